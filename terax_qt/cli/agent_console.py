"""The agent on a plain terminal: answers go to standard output, all else to standard error."""

import contextlib
import os
import queue
import shlex
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import msgspec

from terax_qt.agent import events
from terax_qt.agent.approval import Answer, Approver, ProposedChange, Request, Review
from terax_qt.agent.chat import Chat
from terax_qt.agent.replay import load_runs
from terax_qt.agent.team.graph import describe, validate
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled, TeraxError
from terax_qt.services.diff import Diff
from terax_qt.services.files import decode
from terax_qt.services.store.database import Database
from terax_qt.shell.safety import visible

_SHOWN_LINES = 3
_printing = threading.Lock()


def print_json(event: events.Event) -> None:
    with _printing:
        sys.stdout.buffer.write(msgspec.json.encode(event) + b"\n")
        sys.stdout.flush()


def print_team_totals(database: Database, chat_id: str) -> None:
    for run in load_runs(database, chat_id)[-1:]:
        if run.is_team:
            _tell(" · ".join(f"{name}: {value}" for name, value in run.totals.figures().items()))


def offer_lesson(chat: Chat, approver: Approver, cancel: Cancel) -> None:
    if lesson := chat.offered_lesson:
        request = Request("", "lesson", "Keep this lesson for later tasks?", lesson.text())
        with contextlib.suppress(Cancelled):
            if approver.approve(request, cancel).approved:
                chat.keep_lesson()


def _harmless(text: str) -> str:
    """Remove control characters, so that a model's text cannot drive the user's terminal."""
    lines = text.replace("\r\n", "\n").split("\n")
    return "\n".join("\t".join(map(visible, line.split("\t"))) for line in lines)


def _tell(text: str, end: str = "\n") -> None:
    print(_harmless(text), end=end, file=sys.stderr, flush=True)


class Printer:
    """Prints a chat's events as they happen."""

    def __init__(self) -> None:
        self._streamed = ""

    def __call__(self, event: events.Event) -> None:
        with _printing:
            self._print(event, "")

    def _print(self, event: events.Event, indent: str) -> None:
        match event:
            case events.TextDelta(text) if not indent:
                self._streamed += text
                print(_harmless(text), end="", flush=True)
            case events.AssistantMessage(text) if not indent:
                shown, self._streamed = self._streamed, ""
                if shown or text:
                    print("" if shown else _harmless(text), flush=True)
            case events.ToolStarted(_, name, summary):
                _tell(f"{indent}• {name} {summary}")
            case events.ToolFinished(_, status, output) if status != "ok":
                for line in output.splitlines()[-_SHOWN_LINES:]:
                    _tell(f"{indent}  {line}")
            case events.TodosChanged(todos):
                marks = {"pending": " ", "in_progress": ">", "completed": "x"}
                for todo in todos:
                    _tell(f"{indent}  [{marks[todo.status]}] {todo.content}")
            case events.Notice(text, retry):
                if retry and self._streamed and not indent:
                    self._streamed = ""
                    print(flush=True)
                _tell(text)
            case events.Compacted():
                _tell("The chat was compacted to fit the model's context window.")
            case events.Undone(restored, kept, copies, declined):
                for path in restored:
                    _tell(f"Restored {path}")
                for path in kept:
                    _tell(f"Left {path} as it is: it has changed since")
                for path, copy in copies:
                    _tell(f"An earlier version of {path} is at {copy}")
                for path in declined:
                    _tell(f"Left {path} as it is: the change may be your own")
            case events.SubagentEvent(_, _, inner):
                self._print(inner, "    ")
            case events.RoleEvent(task, role, inner):
                self._print(inner, f"    {task} {role} " if task else f"    {role} ")
            case events.TeamPlanned(tasks, cause):
                _tell(f"The plan{'' if cause == 'plan' else ' now'}:\n{describe(tasks)}")
            case events.TaskChanged(task, state, _, note):
                _tell(f"[{task}] {state}. {note.partition(chr(10))[0]}".rstrip())
            case events.CheckFinished(task, command, exit_code):
                result = "timed out" if exit_code is None else f"exit code {exit_code}"
                _tell(f"[{task or 'all'}] $ {command}: {result}")


class TerminalApprover:
    """Asks for approvals and reviews on the terminal."""

    def approve(self, request: Request, cancel: Cancel) -> Answer:
        _tell(f"\n{request.title}")
        for line in request.detail.split("\n"):
            _tell(f"    {line}")
        if request.kind == "command":
            _tell(f"  in {request.folder}, {'in the' if request.sandboxed else 'with no'} sandbox")
        for reason in request.reasons:
            _tell(f"  - {reason}")
        if request.kind == "question":
            numbered = {str(number): each for number, each in enumerate(request.choices, 1)}
            for number, choice in numbered.items():
                _tell(f"  {number}. {choice}")
            reply = self._ask("A number, or your own answer: ", cancel)
            return Answer(bool(reply), note=numbered.get(reply, reply))
        if request.word:
            typed = self._ask(f"Type {request.word} to confirm: ", cancel)
            return Answer(bool(typed), typed=typed)
        if request.kind == "lesson":
            return Answer(self._ask("[y]es, [N]o: ", cancel).lower() in ("y", "yes"))
        always = f", [a]lways allow {' and '.join(request.always)}" if request.always else ""
        edit = ", [e]dit" if request.tasks else ""
        reply = self._ask(f"[y]es{always}{edit}, [N]o, or what to do instead: ", cancel)
        if edit and reply.lower() in ("e", "edit"):
            tasks = self._edit(request.tasks, cancel)
            answer = self.approve(request._replace(tasks=tasks, detail=describe(tasks)), cancel)
            return answer._replace(tasks=answer.tasks or tasks)
        if always and reply.lower() in ("a", "always"):
            return Answer(True, always=True)
        if reply.lower() in ("y", "yes"):
            return Answer(True)
        return Answer(False, note="" if reply.lower() in ("n", "no") else reply)

    def review(self, changes: list[ProposedChange], cancel: Cancel) -> Review:
        texts, for_the_rest = {}, ""
        for change in changes:
            diff, accepted = Diff(change.old or "", change.new), []
            for index in range(len(diff.hunks) or 1):
                choice = for_the_rest
                if not choice:
                    _tell(f"\n{'Create' if change.old is None else 'Edit'} {change.path}")
                    _tell(f"  - {change.warning}\n" * bool(change.warning), end="")
                    _tell(diff.unified([index]), end="")
                    question = "[y]es, [N]o, accept [a]ll the rest, [r]eject the rest: "
                    choice = self._ask(question, cancel).lower()
                    for_the_rest = choice if choice in ("a", "r") else ""
                if choice in ("y", "yes", "a"):
                    accepted.append(index)
            if accepted:
                texts[change.path] = diff.apply(accepted)
        return Review(texts)

    def _edit(self, tasks: tuple[events.Task, ...], cancel: Cancel) -> tuple[events.Task, ...]:
        editor = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi")
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "plan.json")
            file.write_bytes(msgspec.json.format(msgspec.json.encode(tasks)))
            while True:
                # Not through a host: the editor needs this very terminal.
                subprocess.run([*editor, file], check=False)
                try:
                    text = decode(file.read_bytes()).text
                    edited = msgspec.json.decode(text, type=tuple[events.Task, ...])
                    validate(edited)
                    return edited
                except (TeraxError, msgspec.MsgspecError) as error:
                    if self._ask(f"{error}. Edit it again? [Y/n] ", cancel).lower() in ("n", "no"):
                        return tasks

    def _ask(self, question: str, cancel: Cancel) -> str:
        _discard_typeahead()
        _tell(question, end="")
        lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

        def read() -> None:
            # Unbuffered: a thread left inside sys.stdin would crash the interpreter's exit.
            with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as keyboard:
                lines.put(keyboard.readline())

        threading.Thread(target=read, daemon=True).start()
        with cancel.interrupting(lambda: lines.put(b"")):
            line = lines.get()
        cancel.check()
        return line.decode(errors="replace").strip()


def _discard_typeahead() -> None:
    """A key pressed before the question was shown is no answer to it."""
    if sys.platform != "win32":
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)
