"""Dragging a tab, a pane or files: onto a pane's edge to split it, or elsewhere for a tab."""

from collections.abc import Sequence
from typing import NamedTuple

import shiboken6
from PySide6.QtCore import QMimeData, QPoint, QRect, Qt
from PySide6.QtGui import (
    QColor,
    QDrag,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QPainter,
    QPaintEvent,
    QRegion,
)
from PySide6.QtWidgets import QWidget

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.ui.frame.tab import Direction, Tab
from terax_qt.ui.pane import Pane
from terax_qt.ui.shell_pane import ShellPane
from terax_qt.ui.workbench import Window

EDGE_SHARE = 0.25
MAX_FILES = 20


class Files(NamedTuple):
    """Files that are being dragged."""

    host: Host
    paths: Sequence[str]


class Target(NamedTuple):
    """Where a drop would go: beside a pane, or else to a tab."""

    area: QRect
    docked: bool
    pane: Pane | None = None
    side: Direction = "right"


def drag(window: Window, load: Tab | Pane | Files, data: QMimeData | None = None) -> None:
    if isinstance(load, Tab):  # pressing it brought it to the front, over what it is to join
        behind = [tab for tab in window.space.recent if tab.docked == load.docked][1:]
        window.focus_pane(behind[0].pane if behind else None)
    if not data:
        (data := QMimeData()).setData("application/x-terax-qt-pane", b"1")
    zones, dragging = DropZones(window, load), QDrag(window)
    dragging.setMimeData(data)
    dragging.exec(Qt.DropAction.MoveAction | Qt.DropAction.CopyAction)
    if shiboken6.isValid(zones):
        zones.finish()


class DropZones(QWidget):
    """Covers the window's tabs during a drag, and shows where it would land."""

    def __init__(self, window: Window, load: Tab | Pane | Files) -> None:
        super().__init__(window)
        self._window, self._load = window, load
        self._aimed: Target | None = None
        self._dropped: Target | None = None
        self.setAcceptDrops(True)
        self.setGeometry(window.rect())
        covered = QRegion(self._area(window.header)) + self._area(window.content)
        for pane in self._visible() if isinstance(load, Files) else ():
            if isinstance(pane, ShellPane):  # which takes a file's path as text
                area = self._area(pane)
                x, y = (int(side * EDGE_SHARE) for side in (area.width(), area.height()))
                covered -= area if window.tab_of(pane).docked else area.adjusted(x, y, -x, -y)
        self.setMask(covered)
        self.show()

    def finish(self) -> None:
        self.hide()
        self.deleteLater()
        try:
            if target := self._dropped:
                self._land(target)
        except TeraxError as error:
            self._window.workbench.report(error)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.accept()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._aimed = self._target_at(event.position().toPoint())
        event.setAccepted(self._aimed is not None)
        self.update()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._aimed = None
        self.update()

    def dropEvent(self, event: QDropEvent) -> None:
        self._dropped = self._target_at(event.position().toPoint())
        event.accept()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._aimed:
            colour = QColor(self._window.workbench.themes.current.accent)
            with QPainter(self) as painter:
                painter.setPen(colour)
                colour.setAlphaF(0.2)
                painter.setBrush(colour)
                painter.drawRect(self._aimed.area.adjusted(0, 0, -1, -1))

    def _panes(self) -> list[Pane]:
        """Those that are being dragged, and are still open."""
        load, window = self._load, self._window
        return [it for it in window.panes() if load is it or load is window.tab_of(it)]

    def _visible(self) -> list[Pane]:
        return [pane for pane in self._window.panes() if pane.isVisible()]

    def _area(self, widget: QWidget) -> QRect:
        return QRect(widget.mapTo(self._window, QPoint()), widget.size())

    def _target_at(self, point: QPoint) -> Target | None:
        window, moving = self._window, self._panes()
        dock = self._area(window.content.dock) if window.space.dock_is_open else QRect()
        docked = dock.contains(point)
        if docked and not (moving and all(isinstance(pane, ShellPane) for pane in moving)):
            return None
        for pane in self._visible():
            if not (area := self._area(pane)).contains(point):
                continue
            if pane in moving:
                return None
            x, y = (point.x() - area.x()) / area.width(), (point.y() - area.y()) / area.height()
            distances: dict[Direction, float] = {"left": x, "right": 1 - x, "up": y, "down": 1 - y}
            side = min(distances, key=distances.__getitem__)
            if distances[side] <= EDGE_SHARE:
                return Target(_half(area, side), docked, pane, side)
        return Target(self._area(window.content.dock.bar if docked else window.header), docked)

    def _land(self, target: Target) -> None:
        window, load, beside = self._window, self._load, target.pane
        if beside and beside not in window.panes():
            return
        moving = self._panes()
        if isinstance(load, Files):
            for path in load.paths[:MAX_FILES]:
                if beside:
                    window.focus_pane(beside)
                split = target.side if beside else None
                pane = window.workbench.open_path(path, host=load.host, split=split)
                moving += [pane] * bool(beside and window.tab_of(pane) is not window.tab_of(beside))
        for pane in moving if beside else ():
            assert beside
            window.move_beside(pane, beside, target.side)
        if moving and not beside:
            if (tab := window.tab_of(moving[0])).panes() == moving:
                window.set_docked(tab, target.docked)
            else:
                window.move_to_tab(moving[0], target.docked)


def _half(area: QRect, side: Direction) -> QRect:
    x, y = area.width() // 2, area.height() // 2
    cuts = {"left": (0, 0, -x, 0), "right": (x, 0, 0, 0), "up": (0, 0, 0, -y), "down": (0, y, 0, 0)}
    return area.adjusted(*cuts[side])
