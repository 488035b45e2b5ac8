"""The agent panel, the model in the status bar, and their actions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, cast

from terax_qt.core.lazy import lazy_modules
from terax_qt.core.records import Attachment
from terax_qt.features.chat.links import OPEN_CHATS, PANEL, Links
from terax_qt.ui.frame.side import Panel
from terax_qt.ui.pane import PaneKind
from terax_qt.ui.workbench import StatusItem, Window, Workbench

if TYPE_CHECKING:
    from terax_qt.features.chat import panel, status, task_form
    from terax_qt.features.chat.links import CodingAgentsFor, PreviewFor
    from terax_qt.features.chat.setup import model_picker
    from terax_qt.features.chat.team import lessons_pane
    from terax_qt.features.chat.view import ChatView
else:
    panel, status, task_form = lazy_modules(__package__, "panel status task_form")
    model_picker, lessons_pane = lazy_modules(__package__, "setup.model_picker team.lessons_pane")


def install(workbench: Workbench, preview_for: PreviewFor, agents_for: CodingAgentsFor) -> None:
    links = Links(workbench, preview_for, agents_for)

    def attach(attachment: Attachment) -> None:
        _with_view(lambda view: view.composer.add(attachment), workbench.window)

    def ask(prompt: str, attachments: list[Attachment]) -> None:
        _with_view(lambda view: view.ask(prompt, attachments), workbench.window)

    chat = Panel(PANEL, "Agent", "sparkle", "right", lambda it: panel.ChatPanel(it, links))
    workbench.panels.append(chat._replace(modules=(f"{__package__}.panel",)))
    workbench.status_items.append(StatusItem("right", 90, lambda it: status.ModelStatus(it, links)))
    workbench.requests.attach.connect(attach)
    workbench.requests.ask_agent.connect(ask)
    workbench.add_kind(PaneKind("lessons", lambda *_: lessons_pane.LessonsPane(workbench)))
    workbench.agent_sources.append(
        lambda: [report for each in links.panels.values() for report in each.reports()]
    )
    workbench.window_opened.connect(_reopen_chats)
    workbench.actions.register("chat.new_in_worktree", "New task in a worktree…", remote=True)(
        lambda window: task_form.new_task(window, links)
    )
    _register_actions(workbench)
    _register_team_actions(workbench)


def _register_actions(workbench: Workbench) -> None:
    register = workbench.actions.register

    register("chat.toggle", "Show or hide the agent", "Mod+I", remote=True)(
        lambda window: window.body.load(PANEL, partial(_toggle, window))
    )

    @register("chat.attach_selection", "Attach the selection for the agent", "Mod+L", remote=True)
    def attach_selection(window: Window) -> None:
        from terax_qt.features.chat.composer.attachments import from_pane

        make = from_pane(window.pane)
        _with_view(lambda view: view.composer.attach(make), window)

    def on_view(
        verb: str, title: str, act: Callable[[ChatView], object], *keys: str, remote: bool = False
    ) -> None:
        register(f"chat.{verb}", title, *keys, remote=remote)(partial(_with_view, act))

    register("chat.choose_model", "Choose a model…")(model_picker.ModelPicker)
    on_view("providers", "Set up providers and keys", lambda it: it.show_setup(), remote=True)
    on_view("new", "New chat", lambda view: view.library.new(), "Mod+Alt+I", remote=True)
    on_view("history", "Open a chat…", lambda view: view.library.pick(), remote=True)
    register("chat.close", "Close the chat", remote=True)(
        lambda window: _shown(window).chats.close_front()
    )
    on_view("find", "Find in the chat…", lambda view: view.search(), remote=True)
    on_view("cycle_mode", "Switch to the next mode", lambda v: v.choices.cycle_mode(), "Mod+.")
    on_view("rename", "Rename the chat…", lambda view: view.library.rename())
    on_view("export", "Export the chat as Markdown…", lambda view: view.library.export())
    on_view("delete", "Delete the chat…", lambda view: view.library.delete())
    on_view("stop", "Stop the agent", lambda view: view.session.stop(), remote=True)
    on_view("continue", "Continue the interrupted turn", lambda view: view.session.resume())
    on_view("undo", "Undo the agent's last changes", lambda view: view.session.undo())
    on_view("redo", "Redo the agent's changes", lambda view: view.session.redo())
    on_view("compact", "Compact the chat", lambda view: view.session.compact())
    on_view("replay", "Replay a run of this chat", lambda view: view.tabs.replay(), remote=True)
    on_view("replay_stored", "Replay another chat…", lambda v: v.tabs.replay_stored(), remote=True)
    on_view("mode", "Choose what the agent may do…", lambda view: view.choices.pick_mode())
    on_view("agent", "Choose an agent…", lambda view: view.choices.pick_agent())
    on_view(
        "outside_options",
        "Choose the outside agent's model and settings…",
        lambda v: v.choices.pick_outside_option(),
    )
    register("mcp.servers", "MCP servers")(partial(_with_view, lambda view: view.show_servers()))
    on_view("rules", "Remove an always-allow rule…", lambda view: view.choices.pick_rule())
    register("chat.approve", "Approve the agent's request", "Mod+Y")(partial(_answer, yes=True))
    register("chat.deny", "Deny the agent's request", "Mod+Alt+Y")(partial(_answer, yes=False))
    on_view("dictate", "Start or end dictation", lambda v: v.composer.voice.toggle(), "Mod+Alt+V")
    on_view("voice", "Choose how speech is transcribed…", lambda v: v.composer.voice.choose())
    on_view("new_snippet", "New snippet…", lambda view: view.choices.new_template("snippets"))
    on_view("new_command", "New slash command…", lambda v: v.choices.new_template("commands"))


def _register_team_actions(workbench: Workbench) -> None:
    register = workbench.actions.register

    def on_view(
        verb: str, title: str, act: Callable[[ChatView], object], remote: bool = False
    ) -> None:
        register(f"team.{verb}", title, remote=remote)(partial(_with_view, act))

    on_view("start", "Give a goal to a team…", lambda view: view.begin_team(), remote=True)
    on_view("graph", "Show the team's graph", lambda view: view.tabs.show_graph(), remote=True)
    on_view("pause", "Pause the team", lambda view: view.session.pause_team(), remote=True)
    on_view("resume", "Resume the team", lambda view: view.session.resume_team())
    on_view(
        "deliver", "Apply the team's finished tasks", lambda view: view.session.resume_team(True)
    )
    register("team.lessons", "Show the lessons", remote=True)(
        lambda _: workbench.open_single("lessons")
    )


def _answer(window: Window, yes: bool) -> None:
    if not (window.pane and window.pane.answer_request(yes)):
        queue = _shown(window).view.questions.queue
        (queue.approve if yes else queue.deny)()


def _reopen_chats(window: Window) -> None:
    """Agents that were at work are there again, even if their panel is out of sight."""
    if any(OPEN_CHATS in space.kept for space in window.spaces):
        window.body.load(PANEL, partial(window.panel, PANEL), hold_keys=False)


def _toggle(window: Window) -> None:
    chat, focused = window.panel(PANEL), window.focusWidget()
    if chat.isVisible() and not (focused and chat.isAncestorOf(focused)):
        chat.setFocus()
    else:
        window.toggle_panel(PANEL)


def _with_view(act: Callable[[ChatView], object], window: Window) -> None:
    window.body.load(PANEL, lambda: act(_shown(window).view))


def _shown(window: Window) -> panel.ChatPanel:
    return cast("panel.ChatPanel", window.show_panel(PANEL))
