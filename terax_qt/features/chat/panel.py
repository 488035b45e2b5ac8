"""The right-hand panel. Each space has its own chat, which goes on while the space is hidden."""

from PySide6.QtWidgets import QApplication, QStackedWidget

from terax_qt.features.chat.links import Links
from terax_qt.features.chat.view import ChatView
from terax_qt.ui.pane import Unfinished
from terax_qt.ui.space import Space
from terax_qt.ui.workbench import Window


class ChatPanel(QStackedWidget):
    """Shows the chat of the space in front."""

    def __init__(self, window: Window, links: Links) -> None:
        super().__init__()
        self._window, self._links = window, links
        self._views: dict[Space, ChatView] = {}
        self._activity = ""
        window.unfinished_work.append(self._unfinished)
        window.layout_changed.connect(self._follow_space)
        window.workbench.window_closing.connect(self._window_closing)
        self._follow_space()

    @property
    def view(self) -> ChatView:
        self._follow_space()
        return self._views[self._window.space]

    def _follow_space(self) -> None:
        space = self._window.space
        if space not in self._views:
            view = self._views[space] = ChatView(self._window, space, self._links)
            view.activity_changed.connect(self._announce)
            self.addWidget(view)
        if self.focusProxy() is not self._views[space]:
            self.setCurrentWidget(self._views[space])
            self.setFocusProxy(self._views[space])
        for gone in [each for each in self._views if each not in self._window.spaces]:
            view = self._views.pop(gone)
            view.session.close()
            view.deleteLater()
            self._announce()

    def _unfinished(self) -> list[Unfinished]:
        busy = [(space, view.activity) for space, view in self._views.items() if view.activity]
        return [Unfinished("agent", f"{space.title()}: {activity}") for space, activity in busy]

    def _announce(self) -> None:
        states = {view.activity for view in self._views.values()}
        activity = next((state for state in ("waiting", "working") if state in states), "")
        if activity != self._activity:
            self._activity = activity
            self._links.activity_changed.emit(self._window, activity)
            if activity == "waiting" and not self._window.isActiveWindow():
                QApplication.alert(self._window)

    def _window_closing(self, window: Window) -> None:
        if window is self._window:
            for view in self._views.values():
                view.session.close()
