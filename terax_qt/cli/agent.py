"""`terax-qt agent`: the agent without a window."""

import argparse
import contextlib
import os
import signal
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import agent as options
from terax_qt.core.schema import models, routing
from terax_qt.core.settings import Settings
from terax_qt.hosts import open_host
from terax_qt.services.models.admission import Priority

if TYPE_CHECKING:
    from terax_qt.agent.chat import Chat
    from terax_qt.agent.events import TurnEnded
    from terax_qt.services.models.client import Gateway
    from terax_qt.services.models.types import Model
    from terax_qt.services.store.database import Database

T = TypeVar("T")
EXIT_CODES = {"done": 0, "error": 1, "step_limit": 3, "repeating": 3, "stopped": 130}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("task", metavar="TASK", nargs="?", help="what to do; - reads it from standard input")
    add("--model", default="", metavar="PROVIDER/NAME", help="default: the setting models.default")
    add("--base-url", metavar="URL", help="the address of the model's server")
    add("--mode", type=str.lower, choices=options.MODE.choices, help="default: agent.mode")
    add("--agent", default="", metavar="NAME", help="a custom agent, such as reviewer")
    add("--team", action="store_true", help="split the task among a team of agents")
    add("--host", default="local", help="the host that the project is on")
    add("--cwd", metavar="DIR", help="default: the current folder")
    add("--worktree", metavar="NAME", help="work on this branch, in a git worktree of its own")
    add("--json", action="store_true", help="print each event as a line of JSON")
    add("--continue", dest="resume", action="store_true", help="continue this project's last chat")
    add(
        "--deliver",
        action="store_true",
        help="end that chat's team run, and apply its finished tasks",
    )
    add("--undo", action="store_true", help="undo that chat's last changes to files")
    add("--redo", action="store_true", help="redo the changes that --undo reverted")


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    task = (sys.stdin.read() if arguments.task == "-" else arguments.task or "").strip()
    taskless = [f"--{name}" for name in ("undo", "redo", "deliver") if getattr(arguments, name)]
    reopens = arguments.resume or bool(taskless)
    if task and taskless:
        raise TeraxError(f"{taskless[0]} takes no task")
    if arguments.team and arguments.agent:
        raise TeraxError("--agent cannot be used with --team, because a team has its own roles")
    if not (task or reopens):
        raise TeraxError('Say what to do, as in: terax-qt agent "fix the failing test"')

    from terax_qt.agent.acp.agents import is_outside
    from terax_qt.agent.approval import Unattended
    from terax_qt.agent.chat import Chat
    from terax_qt.agent.policy import parse_mode
    from terax_qt.agent.team.state import TeamState
    from terax_qt.agent.workspace import find_root
    from terax_qt.cli.agent_console import (
        Printer,
        TerminalApprover,
        offer_lesson,
        print_json,
        print_team_totals,
    )
    from terax_qt.services.models.client import Gateway
    from terax_qt.services.store.database import Database
    from terax_qt.services.store.trust import Trust
    from terax_qt.shell.worktrees.creating import Worktrees

    if arguments.model and not arguments.team:
        settings.override(routing.PLANNING, "")
    if arguments.model and is_outside(settings[models.DEFAULT]):
        settings.override(models.DEFAULT, arguments.model)
    host = open_host(arguments.host)
    cwd = arguments.cwd or (os.getcwd() if host.name == "local" else host.home)
    root = find_root(host, cwd)
    with contextlib.ExitStack() as stack:
        database = stack.enter_context(contextlib.closing(Database(on_damage=_warn)))
        gateway = stack.enter_context(contextlib.closing(Gateway(settings)))
        if arguments.worktree:
            worktrees = Worktrees(host, cwd, settings, Trust(database))
            record = worktrees.find(arguments.worktree)
            if not record and reopens:
                raise TeraxError(f"There is no task on the branch {arguments.worktree}")
            active = os.environ.get("VIRTUAL_ENV", "") if host.name == "local" else ""
            create = partial(worktrees.create, arguments.worktree, task, virtualenv=active)
            record = record or _on_worker(create)
            cwd = root = record.root
            _warn(f"Working in {root}, on the branch {record.branch}.")
        approver = TerminalApprover() if sys.stdin and sys.stdin.isatty() else Unattended()
        chat = Chat(
            host=host,
            root=root,
            settings=settings,
            database=database,
            models=_Models(gateway, arguments.model, arguments.base_url),
            approver=approver,
            on_event=print_json if arguments.json else Printer(),
            chat_id=_last_chat(database, host.name, root) if reopens else None,
        )
        stack.callback(chat.close)
        if arguments.undo or arguments.redo:
            undone = chat.undo() if arguments.undo else chat.redo()
            return 1 if undone.kept or undone.declined else 0
        chat.model = arguments.model if is_outside(arguments.model) else ""
        chat.agent = arguments.agent.lower()
        chat.mode = wanted = parse_mode(arguments.mode or settings[options.MODE])
        if chat.mode != wanted:
            _warn(f"The workspace is {root}, so the mode is {chat.mode}.")
        chat.cwd = cwd = host.resolve(cwd)
        if task and cwd != root:
            task += f"\n\n(I am in the subfolder {chat.workspace.show(cwd)}.)"
        ended = _on_worker(partial(_begin, chat, task, arguments))
        if not arguments.json:
            print_team_totals(database, chat.id)
        team = TeamState(chat.events)
        if ended.reason == "done":
            _on_worker(partial(offer_lesson, chat, approver))
    if ended.reason != "done":
        _warn(ended.message or "Stopped.")
        if team.resumable and team.tasks:
            _warn("--team --continue resumes the team's run; --deliver takes the finished tasks.")
    return EXIT_CODES[ended.reason]


class _Models:
    """Looks models up for the CLI.

    `--base-url` belongs to the chosen model, not to one that a custom agent names.
    """

    def __init__(self, gateway: "Gateway", name: str, base_url: str | None) -> None:
        self._gateway = gateway
        self._name = name
        self._base_url = base_url

    def model(self, name: str = "", *, priority: Priority = Priority.CHAT) -> "Model":
        if self._name or self._base_url or not name:
            chosen = self._gateway.model(self._name, self._base_url, priority=priority)
            if name in ("", chosen.name):
                return chosen
        return self._gateway.model(name, priority=priority)


def _begin(chat: "Chat", task: str, arguments: argparse.Namespace, cancel: Cancel) -> "TurnEnded":
    if task:
        return (chat.send_team if arguments.team else chat.send)(task, (), cancel)
    if arguments.team or arguments.deliver:
        return chat.resume_team(cancel, arguments.deliver)
    return chat.resume(cancel)


def _on_worker(begin: Callable[[Cancel], T]) -> T:
    """Run a turn on a worker, so that a signal can stop it and leave a valid history."""
    from concurrent.futures import ThreadPoolExecutor, wait

    cancel = Cancel()
    with _stopping_on_signals(cancel), ThreadPoolExecutor(1) as pool:
        turn = pool.submit(begin, cancel)
        # Windows delivers Ctrl+C only between waits.
        while not wait([turn], 0.5).done:
            pass
        return turn.result()


@contextlib.contextmanager
def _stopping_on_signals(cancel: Cancel) -> Iterator[None]:
    numbers = [getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP")]
    earlier = {n: signal.signal(n, lambda *_: cancel.cancel()) for n in filter(None, numbers)}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _last_chat(database: "Database", host: str, root: str) -> str:
    from terax_qt.services.store.chats import Chats

    for info in Chats(database).list():
        if (info.host, info.root) == (host, root):
            return info.id
    raise TeraxError(f"There is no earlier chat in {root}")


def _warn(text: str) -> None:
    print(f"terax-qt: {text}", file=sys.stderr)
