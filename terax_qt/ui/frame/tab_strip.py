"""A row of tabs, in the header or the dock."""

from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent
from PySide6.QtWidgets import QTabBar

from terax_qt.ui import icons
from terax_qt.ui.base_window import BaseWindow
from terax_qt.ui.frame.tab import Tab
from terax_qt.ui.menus import action_menu
from terax_qt.ui.widgets import IconButton, literal, tooltip

_URGENCY = {None: 0, "success": 2, "error": 3, "warning": 4}  # of a badge; any other is 1
MAX_TITLE = 120
_MENU = (
    "tab.rename",
    "pane.toggle_docked",
    "tab.move_to_window",
    "",
    "tab.close",
    "tab.close_others",
)


class TabStrip(QTabBar):
    """Shows and reorders a space's tabs."""

    def __init__(self, window: BaseWindow, docked: bool = False) -> None:
        super().__init__()
        self._window, self._docked = window, docked
        self._pressed: Tab | None = None
        self._tabs: list[Tab] = []
        self._looks: dict[Tab, tuple[object, ...]] = {}
        self._refreshing = False
        self.setAccessibleName("Docked tabs" if docked else "Tabs")
        self.setMovable(True)
        self.setExpanding(False)
        self.setUsesScrollButtons(True)
        self.setElideMode(Qt.TextElideMode.ElideRight)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.currentChanged.connect(self._chosen)
        self.tabMoved.connect(self._moved)
        self.tabBarDoubleClicked.connect(self._double_clicked)

    def refresh(self) -> None:
        space = self._window.space
        tabs = space.row(self._docked)
        self._refreshing = True
        for index in reversed(range(len(self._tabs))):
            if self._tabs[index] not in tabs:
                self._looks.pop(self._tabs.pop(index), None)
                self.removeTab(index)
        for index, tab in enumerate(tabs):
            if tab not in self._tabs:
                self._insert(index, tab)
            elif (now := self._tabs.index(tab)) != index:
                self.moveTab(now, index)
            self._describe(index, tab)
        if front := space.front(self._docked):
            self.setCurrentIndex(self._tabs.index(front))
        self._refreshing = False

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().boundedTo(self.sizeHint())

    def minimumTabSizeHint(self, index: int) -> QSize:
        hint = self.tabSizeHint(index)
        return QSize(min(hint.width(), hint.height() * 4), hint.height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.tabAt(event.position().toPoint())
        is_on_tab = index >= 0 and event.button() == Qt.MouseButton.LeftButton
        self._pressed = self._tabs[index] if is_on_tab else None
        super().mousePressEvent(event)
        if is_on_tab and self._window.tab is not self._pressed:
            self._chosen(index)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """A tab that is pulled out of the row can be dropped on a pane."""
        is_near = -self.height() < event.position().y() < 2 * self.height()
        if is_near or not (event.buttons() and (tab := self._pressed) in self._tabs):
            super().mouseMoveEvent(event)
            return
        self._pressed, button = None, Qt.MouseButton
        kind, here, there = QEvent.Type.MouseButtonRelease, event.position(), event.globalPosition()
        super().mouseReleaseEvent(
            QMouseEvent(kind, here, there, button.LeftButton, button.NoButton, event.modifiers())
        )
        self._window.drag_started.emit(tab)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        index = self.tabAt(event.position().toPoint())
        if event.button() == Qt.MouseButton.MiddleButton and index >= 0:
            self._window.close_tab(self._tabs[index])
        else:
            super().mouseReleaseEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (index := self.tabAt(event.pos())) >= 0:
            self._chosen(index)
            action_menu(self._window, _MENU).popup(event.globalPos())

    def _insert(self, index: int, tab: Tab) -> None:
        self._tabs.insert(index, tab)
        self.insertTab(index, "")
        close = IconButton("x", "Close tab", partial(self._window.close_tab, tab))
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setTabButton(index, QTabBar.ButtonPosition.RightSide, close)

    def _describe(self, index: int, tab: Tab) -> None:
        themes, pane, panes = self._window.services.themes, tab.pane, tab.panes()
        theme = themes.current
        loudest = max(panes, key=lambda each: _URGENCY.get(each.badge(), 1))
        icon, colour = pane.icon(), pane.icon_colour() or theme.muted
        if badge := loudest.badge():
            icon, colour = loudest.badge_icon(), theme.tone(badge)
        elif tab.zoomed:
            icon = "corners-out"
        elif pane.transient:
            icon = "eye"
        title = " ".join(tab.title()[:MAX_TITLE].split())
        text = f"{title} •" if any(each.modified() for each in panes) else title
        tip = pane.path() or pane.folder() or title
        # Each change of an icon or a text measures every tab again.
        size = themes.px(15)
        if self.iconSize().width() != size:
            self.setIconSize(QSize(size, size))
        if self._looks.get(tab) != (look := (icon, colour, size)):
            self._looks[tab] = look
            self.setTabIcon(index, icons.icon(*look))
        if self.tabText(index) != literal(text):
            self.setTabText(index, literal(text))
        self.setTabToolTip(index, tooltip(tip))

    def _chosen(self, index: int) -> None:
        if not self._refreshing and index >= 0:
            self._window.focus_pane(self._tabs[index].pane)

    def _moved(self, source: int, target: int) -> None:
        self._tabs.insert(target, self._tabs.pop(source))
        if not self._refreshing:
            space = self._window.space
            space.tabs[:] = self._tabs + space.row(not self._docked)

    def _double_clicked(self, index: int) -> None:
        pane = self._tabs[index].pane if index >= 0 else None
        if pane and pane.transient:
            pane.transient = False
            pane.changed.emit()
        elif pane:
            self._window.run("tab.rename")
