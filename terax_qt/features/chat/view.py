"""One space's chat: its header, the transcript or the setup page, questions and the composer."""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

import msgspec
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent, QTextCursor
from PySide6.QtWidgets import QStackedWidget, QWidget

from terax_qt.agent.messages import MessageDraft
from terax_qt.core.errors import TeraxError
from terax_qt.core.records import Attachment
from terax_qt.core.schema import models
from terax_qt.features.chat.bridge import WindowBridge
from terax_qt.features.chat.choices import MODES, Choices
from terax_qt.features.chat.composer.composer import Composer
from terax_qt.features.chat.keeping import KeptChat
from terax_qt.features.chat.library import Library
from terax_qt.features.chat.links import Links
from terax_qt.features.chat.meter import Meter
from terax_qt.features.chat.opener import Opener
from terax_qt.features.chat.project_notice import ProjectNotice
from terax_qt.features.chat.questions import Questions, WindowApprover
from terax_qt.features.chat.sending import TEAM, Sender
from terax_qt.features.chat.session import ChatController
from terax_qt.features.chat.tabs import Tabs
from terax_qt.features.chat.transcript.handlers import Handlers
from terax_qt.features.chat.transcript.timeline import UserEntry
from terax_qt.features.chat.transcript.view import Transcript
from terax_qt.features.chat.trays import Trays
from terax_qt.services.store.chats import ChatInfo, Chats
from terax_qt.ui import menus
from terax_qt.ui.space import Space
from terax_qt.ui.tasks import Tasks
from terax_qt.ui.widgets import ElidedLabel, EmptyState, IconButton, Surface, column, row, tooltip
from terax_qt.ui.workbench import Window

if TYPE_CHECKING:
    from terax_qt.features.chat.setup.page import SetupPage

LOAD_DELAY_MS = 150  # the panel is drawn first
_MENU = (
    *("chat.new_in_worktree", "agents.overview", "git.review_task", ""),
    *("chat.find", "chat.rename", "chat.export", "chat.close", "chat.delete", ""),
    *("chat.undo", "chat.redo", "chat.compact", "chat.rules", ""),
    *("team.start", "chat.replay", "team.lessons", ""),
    *("chat.new_snippet", "chat.new_command", ""),
    *("chat.choose_model", "chat.outside_options", "mcp.servers", "chat.voice", "chat.providers"),
)


class ChatView(QWidget):
    """Puts one chat's widgets together."""

    activity_changed = Signal()
    asked = Signal()  # a question has appeared
    kept_changed = Signal()  # `kept` may have changed
    show_requested = Signal(object)  # a ChatInfo to open, or None for a new chat

    def __init__(self, parent: QWidget, window: Window, space: Space, links: Links) -> None:
        super().__init__(parent)  # now, since Qt styles every child again at each new parent
        self._window, self._space = window, space
        self._workbench = workbench = window.workbench
        self.activity = ""
        self._reopening: KeptChat | None = None
        self.bridge = WindowBridge(window, space, links)
        self.composer = Composer(window)
        self.questions = Questions(window, self.composer)
        approver = WindowApprover(window, space, self.questions, self.bridge)
        self.session = ChatController(self, window, space, self.bridge, approver)
        self.library = Library(window, self.session, self.show_requested.emit)
        self.tabs = Tabs(window, space, self.session, self.library)
        self.opener = Opener(window, space, self.session)
        self.choices = Choices(window, self.session)
        self.outbox = Sender(window, self.session, self.composer, self.library)
        self.transcript = Transcript(self._handlers())
        QTimer.singleShot(LOAD_DELAY_MS, self, partial(_load_the_rest, workbench.tasks))
        self.trays = Trays(workbench, self.session)
        self.setup: SetupPage | None = None
        self._in_setup = False
        self._empty = EmptyState(
            "sparkle",
            "Ask about this project",
            "The agent sees your terminal's last command and its output, so “fix this” is "
            "enough. It asks before it changes anything.",
        )
        self._pages = QStackedWidget()
        self._pages.setMinimumHeight(workbench.themes.px(48))  # a question matters more
        self._pages.addWidget(self._empty)
        self._pages.addWidget(self.transcript)
        parts = (self._header(), self._pages, self.trays, self.questions, self.composer)
        self.setLayout(layout := column(*parts))
        layout.setStretch(1, 1)
        self.setFocusProxy(self.composer)
        self.session.changed.connect(self._refresh)
        self.session.replaced.connect(self._replaced)
        self.session.returned.connect(self.composer.restore)
        self.questions.changed.connect(self._refresh)
        self.composer.stop_requested.connect(self.session.stop)
        self.outbox.sent.connect(self._sent)
        self.outbox.needs_model.connect(self.show_setup)
        workbench.settings_changed.connect(self._settings_changed)
        self._replaced()
        self.composer.field.textChanged.connect(self.kept_changed)
        self.composer.field.sent_before = self._sent_before
        self.composer.field.find_requested.connect(self.search)
        self.questions.asked.connect(self.asked)

    @property
    def kept(self) -> KeptChat:
        session, draft = self.session, self.composer.field.toPlainText()
        if self._reopening:
            return msgspec.structs.replace(self._reopening, draft=draft)
        mode = session.mode if session.busy else None  # an interrupted turn goes on as it was
        return KeptChat(session.stored_id, draft, session.own_model, mode, session.busy)

    def restore(self, kept: KeptChat) -> None:
        def reopen(stored: ChatInfo | None) -> None:
            # Meanwhile, the user may have begun another chat.
            if self._reopening and stored and stored.host == self._space.host.name:
                self.session.open(stored, model=kept.model)
                if kept.mode:
                    self.session.set_mode(kept.mode)
            self._reopening = None
            self.kept_changed.emit()

        if kept.id:
            self._reopening, chats = kept, Chats(self._workbench.database)
            self._workbench.tasks.run(
                lambda _: chats.get(kept.id), reopen, lambda _: reopen(None), owner=self
            )
        if kept.draft:
            self.composer.restore(MessageDraft(kept.draft))

    def search(self) -> None:
        from terax_qt.features.chat.transcript.search import search

        search(self._window, self.session.timeline, self.transcript)

    def _sent_before(self) -> list[str]:
        entries = self.session.timeline.entries
        return [TEAM * it.to_team + it.message.text for it in entries if isinstance(it, UserEntry)]

    def ask(self, prompt: str, attached: list[Attachment]) -> None:
        """Send a message for another feature. What the user was typing stays in the composer."""
        self.outbox.send(MessageDraft(prompt, tuple(attached)))

    def begin_team(self) -> None:
        """Start a `/team` message. What is typed already becomes the goal."""
        field = self.composer.field
        if not field.toPlainText().startswith(TEAM):
            field.setPlainText(TEAM + field.toPlainText())
        field.moveCursor(QTextCursor.MoveOperation.End)

    def show_servers(self) -> None:
        from terax_qt.features.chat.servers import ServersPanel

        ServersPanel(self._window, self.session, self.questions.queue)

    def show_setup(self) -> None:
        self._in_setup = True
        self._refresh()
        if self.setup:
            self.setup.reload()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _header(self) -> QWidget:
        hint, run = self._workbench.actions.with_hint, self._window.run
        self.title = ElidedLabel("", size="heading")
        self.title.elide = Qt.TextElideMode.ElideRight
        self.meter = Meter(self._workbench.themes, self.session.compact)
        self._more = IconButton("dots-three", "More", self._show_menu)
        line = row(
            self.meter,
            IconButton("plus", hint("New chat", "chat.new"), partial(run, "chat.new")),
            IconButton("clock-counter-clockwise", "Earlier chats", partial(run, "chat.history")),
            self._more,
            margins=(14, 4, 6, 4),
            spacing=2,
        )
        line.insertWidget(0, self.title, 1)
        return Surface(
            "panel", column(line, ProjectNotice(self._window, self._space, self.session))
        )

    def _show_menu(self) -> None:
        menu = menus.action_menu(self._window, _MENU)
        corner = self._more.mapToGlobal(self._more.rect().bottomRight())
        corner.setX(corner.x() - menu.sizeHint().width())
        menu.popup(corner)

    def _handlers(self) -> Handlers:
        return Handlers(
            self._workbench,
            open_link=self.opener.open_link,
            open_changes=self.opener.open_changes,
            open_edit=self.opener.open_edit,
            insert_command=self._insert_command,
            edit=self.outbox.edit,
            resume=self.session.resume,
            undo=self.session.undo,
            redo=self.session.redo,
            show_setup=self.show_setup,
            replay=self.tabs.replay,
            keep_lesson=self.session.keep_lesson,
            run=self._window.run,
        )

    def _insert_command(self, command: str) -> None:
        try:
            self.bridge.insert_command(command)
        except TeraxError as error:
            self._workbench.report(error)
        else:
            self._window.focus_pane()

    def _sent(self) -> None:
        self._in_setup = False
        self.transcript.follow()

    def _settings_changed(self, keys: set[str]) -> None:
        if models.DEFAULT.key in keys:
            if self.isVisible():
                self.session.own_model = ""
            self._leave_setup()

    def _leave_setup(self) -> None:
        self._in_setup = False
        if self.setup and self.setup.isVisible():
            self.composer.setFocus()
        self._refresh()

    def _replaced(self) -> None:
        self._reopening = None
        self.composer.end_editing()
        self.transcript.set_timeline(self.session.timeline)
        self._refresh()

    def _refresh(self) -> None:
        session, timeline = self.session, self.session.timeline
        waiting = self.questions.queue.card is not None
        self.title.setText(session.title or "Agent")
        self.title.setToolTip(tooltip(session.chat.workspace.root if session.chat else ""))
        self.meter.show_usage(timeline.usage, timeline.cost)
        if self.isVisible():  # any number of chats may stream out of sight
            self.transcript.refresh(working=session.busy and not waiting)
        self.composer.show_state(
            MODES[session.mode], session.agent or session.own_model, session.busy, session.sandboxed
        )
        self._pages.setCurrentWidget(self._page())
        activity = "waiting" if waiting else "working" if session.busy else ""
        if activity != self.activity:
            self.activity = activity
            self.activity_changed.emit()
        if session.busy:
            self._reopening = None
        self.kept_changed.emit()

    def _page(self) -> QWidget:
        started = bool(self.session.timeline.entries) or self.session.busy
        first_use = not (started or self.session.model)
        # Setup looks for local servers, which a hidden panel has no reason to do.
        if (self._in_setup or first_use) and self.isVisible():
            if self.setup is None:
                from terax_qt.features.chat.setup.page import SetupPage

                self.setup = SetupPage(self._workbench)
                self.setup.done.connect(self._leave_setup)
                self._pages.addWidget(self.setup)
            return self.setup
        return self.transcript if started else self._empty


def _load_the_rest(tasks: Tasks) -> None:
    """Import what an empty chat does without, before its first message needs it."""
    from terax_qt.features.chat.transcript.segments import load_parser

    widgets = f"{__package__}.transcript.rows", "terax_qt.ui.approvals.cards"
    tasks.run(
        lambda _: (load_parser(), import_module("terax_qt.services.models.client")),
        lambda _: tasks.load(widgets),
    )
