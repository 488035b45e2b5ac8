"""One tab: a tree of splitters with panes for leaves."""

from collections.abc import Callable, Iterator
from typing import Literal

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from terax_qt.ui.frame.pane_title import PaneTitle
from terax_qt.ui.pane import Pane, State
from terax_qt.ui.widgets import column

Direction = Literal["left", "right", "up", "down"]
MAX_PANES = 64
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_RESIZE_STEP = 40


class Tab(QWidget):
    """Arranges the panes of one tab."""

    changed = Signal()  # its panes, their order, or anything that one of them says of itself

    def __init__(self, content: Pane | QSplitter, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.name = ""  # given by the user
        self.zoomed = self.docked = False
        self._root = _splitter(_ACROSS)
        self.setLayout(column(self._root))
        self._root.addWidget(content)  # last, as each change of an ancestor restyles all of it
        self._recent = self.panes()
        self._titles: dict[Pane, PaneTitle] = {}
        for pane in self._recent:
            pane.changed.connect(self.changed)
        self._update_titles()

    @property
    def pane(self) -> Pane:
        return self._recent[0]

    def panes(self) -> list[Pane]:
        """List the panes in reading order."""
        return list(_leaves(self._root))

    def last_used(self, kind: str) -> Pane | None:
        return next((pane for pane in self._recent if pane.kind == kind), None)

    def title(self) -> str:
        return self.name or self.pane.title()

    def activate(self, pane: Pane) -> None:
        if pane is not self.pane:
            self.set_zoomed(False)
            self._recent.remove(pane)
            self._recent.insert(0, pane)
            self._update_titles()
            self.changed.emit()

    def add(self, pane: Pane, direction: Direction) -> None:
        """Add a pane on that side of the active one."""
        self.set_zoomed(False)
        # Moving a pane that has the keyboard passes that on, which is no use of the next one.
        beside, orientation, recent = self.pane, _orientation(direction), list(self._recent)
        parent, focused = _parent(beside), self.window().focusWidget()
        if parent.count() == 1:
            parent.setOrientation(orientation)
        elif parent.orientation() != orientation:
            inner, sizes = _splitter(orientation), parent.sizes()
            _replace(beside, inner)
            inner.addWidget(beside)
            beside.show()
            inner.refresh()  # while it was empty, its largest size was nothing
            parent.setSizes(sizes)
            parent = inner
            if focused:
                QWidget.setFocus(focused)
        parent.insertWidget(parent.indexOf(beside) + (direction in ("right", "down")), pane)
        pane.show()
        parent.setSizes([10_000] * parent.count())
        pane.changed.connect(self.changed)
        self._recent = [*recent, pane]
        self.activate(pane)

    def remove(self, pane: Pane) -> None:
        """Remove a pane. After the last one, the tab is fit only to be deleted."""
        self.set_zoomed(False)
        parent = _parent(pane)
        pane.changed.disconnect(self.changed)
        self._recent.remove(pane)
        self._update_titles()
        pane.hide()
        pane.setParent(None)
        if parent.count() == 1 and parent is not self._root:
            survivor = parent.widget(0)
            assert survivor
            _replace(parent, survivor)
            parent.deleteLater()
        if self._recent:
            self.changed.emit()

    def replace(self, old: Pane, new: Pane) -> None:
        old.changed.disconnect(self.changed)
        recent = [new if pane is old else pane for pane in self._recent]
        _replace(old, new)
        self._recent = recent
        new.changed.connect(self.changed)
        self._update_titles()

    def neighbour(self, direction: Direction) -> Pane | None:
        """The nearest pane on that side; of several, the one used last."""
        self.set_zoomed(False)
        here = self._area(self.pane)
        dx, dy = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}[direction]
        reach = here.translated(dx * 12, dy * 12)
        return next((pane for pane in self._recent[1:] if self._area(pane).intersects(reach)), None)

    def swap(self, other: Pane) -> None:
        placeholder, pane = QWidget(), self.pane
        _replace(other, placeholder)
        _replace(pane, other)
        _replace(placeholder, pane)
        placeholder.deleteLater()
        self.changed.emit()

    def move_divider(self, direction: Direction) -> None:
        widget: QWidget = self.pane
        while widget is not self._root:
            parent = _parent(widget)
            if parent.orientation() == _orientation(direction) and parent.count() > 1:
                sizes, first = parent.sizes(), min(parent.indexOf(widget), parent.count() - 2)
                step = _RESIZE_STEP if direction in ("right", "down") else -_RESIZE_STEP
                sizes[first : first + 2] = (
                    max(1, sizes[first] + step),
                    max(1, sizes[first + 1] - step),
                )
                parent.setSizes(sizes)
                return
            widget = parent

    def set_zoomed(self, zoomed: bool) -> None:
        zoomed = zoomed and len(self._recent) > 1
        if zoomed == self.zoomed:
            return
        self.zoomed = zoomed
        for widget in _branches(self._root):
            widget.setVisible(not zoomed or widget is self.pane or widget.isAncestorOf(self.pane))
        self._update_titles()
        self.changed.emit()

    def describe(self, describe_pane: Callable[[Pane], State | None]) -> State | None:
        """The tree as `build` reads it, without the panes that have nothing to say."""
        return _describe(self._root, describe_pane)

    def _area(self, pane: Pane) -> QRect:
        return QRect(pane.mapTo(self, QPoint()), pane.size())

    def _update_titles(self) -> None:
        titled = self._recent if len(self._recent) > 1 else []
        for pane in self._titles.keys() - titled:
            self._titles.pop(pane).remove()
        for pane in titled:
            if pane not in self._titles:
                self._titles[pane] = PaneTitle(pane)
            self._titles[pane].set_active(pane is self.pane)


def build(node: State, build_pane: Callable[[State], Pane | None]) -> Pane | QSplitter | None:
    if "split" not in node:
        return build_pane(node)
    built = [(build(child, build_pane), child.get("size", 1)) for child in node["children"]]
    children = [(widget, size) for widget, size in built if widget]
    if len(children) < 2:
        return children[0][0] if children else None
    splitter = _splitter(_orientation(node["split"]))
    for widget, _ in children:
        splitter.addWidget(widget)
    splitter.setSizes([max(1, size) * 100 for _, size in children])
    return splitter


def _describe(widget: QWidget, describe_pane: Callable[[Pane], State | None]) -> State | None:
    if isinstance(widget, Pane):
        return describe_pane(widget)
    assert isinstance(widget, QSplitter)
    across = widget.orientation() == _ACROSS
    children = [
        node | {"size": size or (child.width() if across else child.height())}
        for child, size in zip(_children(widget), widget.sizes(), strict=True)
        if (node := _describe(child, describe_pane))
    ]
    if len(children) < 2:
        return children[0] if children else None
    return {"split": "right" if across else "down", "children": children}


def _splitter(orientation: Qt.Orientation) -> QSplitter:
    return QSplitter(orientation, childrenCollapsible=False, handleWidth=1)


def _orientation(direction: Direction) -> Qt.Orientation:
    return _ACROSS if direction in ("left", "right") else _DOWN


def _parent(widget: QWidget) -> QSplitter:
    parent = widget.parentWidget()
    assert isinstance(parent, QSplitter)
    return parent


def _replace(old: QWidget, new: QWidget) -> None:
    parent = _parent(old)
    sizes = parent.sizes()
    parent.insertWidget(parent.indexOf(old), new)
    old.hide()
    old.setParent(None)
    new.show()
    parent.setSizes(sizes)


def _children(splitter: QSplitter) -> list[QWidget]:
    return [child for index in range(splitter.count()) if (child := splitter.widget(index))]


def _branches(splitter: QSplitter) -> Iterator[QWidget]:
    for child in _children(splitter):
        yield child
        if isinstance(child, QSplitter):
            yield from _branches(child)


def _leaves(splitter: QSplitter) -> Iterator[Pane]:
    return (widget for widget in _branches(splitter) if isinstance(widget, Pane))
