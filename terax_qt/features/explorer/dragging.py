"""Dragging rows to move them, and dropping files from other programs to copy them."""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QDragMoveEvent, QDropEvent, QMouseEvent
from PySide6.QtWidgets import QApplication

from terax_qt.features.explorer import transfer
from terax_qt.features.explorer.operations import Operations
from terax_qt.features.explorer.tree import Tree
from terax_qt.hosts.base import Host
from terax_qt.ui.frame.dropping import Files, drag
from terax_qt.ui.workbench import Window

EXPAND_AFTER_MS = 700
_COPYING_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


class Dragging(QObject):
    """Handles drags from and drops onto the tree."""

    def __init__(self, tree: Tree, operations: Operations, local: Host) -> None:
        super().__init__(tree)
        self._tree, self._operations, self._local = tree, operations, local
        self._pressed: QPoint | None = None
        self._expand = QTimer(self, singleShot=True, interval=EXPAND_AFTER_MS)
        self._expand.timeout.connect(self._expand_target)
        tree.viewport().setAcceptDrops(True)
        tree.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent):
            return self._mouse(event)
        if isinstance(event, QDropEvent):
            self._drag(event)
            return True
        if event.type() == QEvent.Type.DragLeave:
            self._aim(None)
        return False

    def _mouse(self, event: QMouseEvent) -> bool:
        tree, point = self._tree, event.position().toPoint()
        if event.type() == QEvent.Type.MouseButtonPress:
            entry = tree.row_at(point) if event.button() == Qt.MouseButton.LeftButton else None
            self._pressed = point if entry else None
            # A press would shrink the selection before it could be dragged.
            selected = tree.selected()
            return not event.modifiers() and len(selected) > 1 and entry in selected
        if event.type() == QEvent.Type.MouseButtonRelease:
            if self._pressed and not event.modifiers() and len(tree.selected()) > 1:
                tree.select(tree.rowAt(self._pressed.y()))
            self._pressed = None
        elif event.type() == QEvent.Type.MouseMove and self._pressed and event.buttons():
            if (point - self._pressed).manhattanLength() >= QApplication.startDragDistance():
                self._pressed = None
                host, window = tree.folders.host, tree.window()
                assert isinstance(window, Window)
                files = Files(host, [it.path for it in tree.selected() if not it.is_folder])
                drag(window, files, transfer.pack(host, self._operations.chosen(), True))
            return True
        return False

    def _drag(self, event: QDropEvent) -> None:
        tree, point = self._tree, event.position().toPoint()
        if not (parcel := transfer.unpack(event.mimeData(), self._local)):
            event.ignore()
            return
        moves = parcel.moves and not event.modifiers() & _COPYING_KEYS
        event.setDropAction(Qt.DropAction.MoveAction if moves else Qt.DropAction.CopyAction)
        event.accept()
        folder = tree.folder_of(tree.row_at(point))
        if isinstance(event, QDragMoveEvent):
            self._aim(folder)
            edge = tree.rowHeight(0) // 2
            step = (point.y() > tree.viewport().height() - edge) - (point.y() < edge)
            tree.verticalScrollBar().setValue(tree.verticalScrollBar().value() + step * edge)
        else:
            self._aim(None)
            self._operations.receive(parcel._replace(moves=moves), folder)

    def _aim(self, folder: str | None) -> None:
        if folder != self._tree.drop_folder:
            self._tree.drop_folder = folder
            self._tree.viewport().update()
            self._expand.start()

    def _expand_target(self) -> None:
        if self._tree.drop_folder:
            self._tree.folders.expand_to(self._tree.drop_folder)
