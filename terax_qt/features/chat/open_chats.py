"""The chats that are open in one space. One is in front, and all go on working."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from terax_qt.core.errors import TeraxError
from terax_qt.core.wording import one_line
from terax_qt.features.chat import reports
from terax_qt.features.chat.chips import ChipRow
from terax_qt.features.chat.keeping import keep_chats, kept_chats
from terax_qt.features.chat.links import PANEL, Links
from terax_qt.features.chat.view import ChatView
from terax_qt.services.store.chats import ChatInfo
from terax_qt.ui import dialogs
from terax_qt.ui.agents import AgentReport
from terax_qt.ui.screen_readers import announce
from terax_qt.ui.space import Space
from terax_qt.ui.widgets import Button, IconButton, Surface, column, restyle
from terax_qt.ui.workbench import Window

MAX_OPEN = 32
_ICONS = {"waiting": "hand", "working": "circle-dashed", "": "chat-circle"}
_NEWS = {"waiting": "needs your answer", "finished": "has finished", "failed": "has failed"}


class OpenChats(QWidget):
    """Shows the chat in front, under a row of them all once there are two."""

    activity_changed = Signal()
    show_requested = Signal(object)  # a ChatInfo, or None for a new chat

    def __init__(self, parent: QWidget, window: Window, space: Space, links: Links) -> None:
        super().__init__(parent)
        self._window, self._space, self._links = window, space, links
        self.views: list[ChatView] = []
        self._stack, self.chips = QStackedWidget(), ChipRow()
        self._chips_show: object = None
        self._strip = Surface("panel", column(self.chips, margins=(10, 6, 6, 2)))
        self.setLayout(column(self._strip, self._stack))
        self._restoring = True
        for kept in kept_chats(space)[:MAX_OPEN]:
            self._add().restore(kept)
        self._restoring = False
        self.bring_to_front(self.views[0])

    @property
    def front(self) -> ChatView:
        view = self._stack.currentWidget()
        assert isinstance(view, ChatView)
        return view

    def open(self, stored: ChatInfo | None = None, model: str = "") -> ChatView:
        """It takes the place of the chat in front, unless that one is at work."""
        session = self.front.session
        view = self._add() if session.busy or session.has_jobs else self.front
        view.session.open(stored, model=model)
        self.bring_to_front(view)
        return view

    def bring_to_front(self, view: ChatView) -> None:
        had_keyboard = self.isAncestorOf(self._window.focusWidget() or self._window)
        self._stack.setCurrentWidget(view)
        self.setFocusProxy(view)
        if had_keyboard:
            view.setFocus()
        self._changed()

    def reveal(self, view: ChatView) -> None:
        if view in self.views:
            self._window.workbench.make_active(self._window)
            self._window.switch_space(self._space)
            self.bring_to_front(view)
            self._window.show_panel(PANEL)
            self._window.activateWindow()
            self._window.raise_()

    def close_front(self) -> None:
        view = self.front

        def close() -> None:
            if self.views == [view]:
                view.session.open()
                return
            self.views.remove(view)
            self.bring_to_front(self.views[-1])
            view.session.open()  # which closes its tabs
            view.session.close()
            self._stack.removeWidget(view)
            view.deleteLater()
            self.activity_changed.emit()

        if view.session.busy or (view.session.has_jobs):
            text = "Its background jobs end too. You can continue it later."
            choice = dialogs.Choice("Stop and close", close, "danger")
            dialogs.ask(self._window, "This chat is still running", text, choice)
        else:
            close()

    def end(self) -> None:
        """The space or the window closes. What is kept stays as it was."""
        views, self.views = self.views, []
        for view in views:
            view.session.close()

    def reports(self) -> list[AgentReport]:
        begun = (view for view in self.views if view.session.timeline.entries or view.session.busy)
        return [self._report(view) for view in begun]

    def _report(self, view: ChatView) -> AgentReport:
        return reports.describe(view, self._space, partial(self.reveal, view))

    def _add(self) -> ChatView:
        if len(self.views) >= MAX_OPEN:
            raise TeraxError(f"A space can have at most {MAX_OPEN} open chats. Close one first.")
        self.views.append(view := ChatView(self._stack, self._window, self._space, self._links))
        self._stack.addWidget(view)
        view.kept_changed.connect(self._changed)
        view.show_requested.connect(self.show_requested)
        view.activity_changed.connect(self.activity_changed)
        view.asked.connect(partial(self._asked, view))
        view.session.turn_ended.connect(partial(self._notify, view))
        return view

    def _changed(self) -> None:
        if self._restoring or not self.views:
            return
        others = (view.kept for view in self.views if view is not self.front)
        keep_chats(self._window, self._space, self.front.kept, *others)
        self._strip.setVisible(len(self.views) > 1)
        wanted = [(it, it.session.title, it.activity, it is self.front) for it in self.views]
        if len(wanted) == 1 and self._chips_show:
            self._chips_show = None
            self.chips.set_chips([])
        elif len(wanted) > 1 and wanted != self._chips_show:
            self._chips_show = wanted
            close = IconButton("x", "Close this chat", self.close_front)
            self.chips.set_chips([*map(self._chip, self.views), close])

    def _chip(self, view: ChatView) -> Button:
        title, show = view.session.title or "New chat", partial(self.bring_to_front, view)
        chip = Button(one_line(title, 20), show, icon=_ICONS[view.activity], tip=title)
        tone = "warning" if view.activity == "waiting" else "accent" if view is self.front else ""
        restyle(chip, chip=True, tone=tone)
        return chip

    def _asked(self, view: ChatView) -> None:
        # The keyboard stays where it is, so that typing can never answer by accident.
        if self._window.space is self._space and view is self.front:
            self._window.show_panel(PANEL, focus=False)
        self._notify(view)

    def _notify(self, view: ChatView) -> None:
        workbench, report = self._window.workbench, self._report(view)
        if news := _NEWS.get(report.state):
            title = one_line(report.task, 60)
            if view.isVisible():
                hint = workbench.actions.hint("chat.approve")
                how = f" {hint} approves." * bool(report.question and hint)
                announce(view, f"The agent {news}: {report.step.rstrip('.')}.{how}")
            else:
                tone = "success" if report.state == "finished" else "warning"
                workbench.toasted.emit(f"“{title}” {news}.", tone, ("Show", report.reveal))
            if not QApplication.activeWindow():
                from terax_qt.ui import desktop

                desktop.notify(workbench, title, f"The agent {news}.", report.reveal)
