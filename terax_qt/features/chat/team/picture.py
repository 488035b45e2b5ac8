"""The task graph as a picture. A click or the arrow keys choose a task."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from terax_qt.agent.events import Task
from terax_qt.agent.team.graph import layers
from terax_qt.agent.team.state import AT_WORK, Node
from terax_qt.features.chat.team.layout import Arrow, GraphLayout, Measures, lay_out
from terax_qt.features.chat.team.words import LOOKS, one_line, standing
from terax_qt.ui import icons
from terax_qt.ui.theme import ThemeManager

MARGIN, ACROSS, DOWN, LINE, NARROWEST, WIDEST = 16, 36, 12, 18, 156, 232
_STEPS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Picture(QAbstractScrollArea):
    """Paints the graph of a team's tasks."""

    chosen = Signal(str)  # a task's id, or nothing

    def __init__(self, themes: ThemeManager, lines: int = 4) -> None:
        """A box has that many of these lines: the title, the state, the model, what it spent."""
        super().__init__()
        self._themes, self._lines = themes, lines
        self._height = lines * LINE + 12
        self.nodes: dict[str, Node] = {}
        self.current = ""
        self.placeholder = ""  # shown while there is no task
        self._tasks: list[Task] = []
        self._columns = 0
        self._measures = Measures(0, 0, 0, 0)
        self._layout = GraphLayout({}, [], 0, 0)
        self._paths: list[QPainterPath] = []
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Task graph")
        self.setMinimumHeight(themes.px(self._height + MARGIN))
        themes.changed.connect(self._arrange)

    def show_nodes(self, nodes: Sequence[Node]) -> None:
        self.nodes = {node.task.id: node for node in nodes if node.state != "dropped"}
        tasks = [Task(id, "", (), needs=node.task.needs) for id, node in self.nodes.items()]
        if tasks != self._tasks:
            self._tasks, self._columns = tasks, len(layers(tasks))
            self._arrange(anew=True)
        if self.current not in self.nodes:
            self.current = ""
        self.viewport().update()

    def choose(self, id: str) -> None:
        self.current = id if id in self.nodes else ""
        if self.current:
            node, box = self.nodes[id], self.box(id).adjusted(-8, -8, 8, 8)
            self.setAccessibleDescription(f"{one_line(node.task.title)}: {standing(node)}")
            for bar, start, end, room in (
                (self.horizontalScrollBar(), box.left(), box.right(), self.viewport().width()),
                (self.verticalScrollBar(), box.top(), box.bottom(), self.viewport().height()),
            ):
                bar.setValue(bar.value() + round(min(start, max(0, end - room))))
        self.viewport().update()
        self.chosen.emit(self.current)

    def box(self, id: str) -> QRectF:
        """Return a task's box, in the viewport's coordinates."""
        x, y = self._layout.corners[id]
        return QRectF(x, y, self._measures.width, self._measures.height).translated(self._origin())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.choose(next((id for id in self.nodes if self.box(id).contains(event.position())), ""))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.current:
            self.choose("")
        elif event.key() in _STEPS and self.nodes:
            self.choose(self._neighbour(*_STEPS[event.key()]))
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, area = self._themes.current, QRectF(self.viewport().rect())
        with QPainter(self.viewport()) as painter:
            painter.fillRect(area, QColor(theme.background))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not self.nodes:
                painter.setPen(QColor(theme.muted))
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self.placeholder)
            self._paint_arrows(painter)
            for id, node in self.nodes.items():
                if (box := self.box(id)).intersects(area):
                    self._paint_node(painter, box, node)

    def _neighbour(self, right: int, down: int) -> str:
        corners = self._layout.corners
        if not self.current:
            return next(iter(corners))
        x, y = corners[self.current]
        ahead = [
            (abs(ox - x), abs(oy - y), id)
            for id, (ox, oy) in corners.items()
            if (ox - x) * right > 0 or (ox == x and (oy - y) * down > 0)
        ]
        return min(ahead)[2] if ahead else self.current

    def _arrange(self, anew: bool = False) -> None:
        px, view = self._themes.px, self.viewport()
        room = (view.width() - 2 * px(MARGIN) + px(ACROSS)) // max(self._columns, 1) - px(ACROSS)
        width = max(px(NARROWEST), min(px(WIDEST), room))
        measures = Measures(width, px(self._height), px(ACROSS), px(DOWN))
        if anew or measures != self._measures:
            self._measures, self._layout = measures, lay_out(self._tasks, measures)
            self._paths = [_path(arrow, px(4)) for arrow in self._layout.arrows]
        for bar, size, shown in (
            (self.horizontalScrollBar(), self._layout.width, view.width()),
            (self.verticalScrollBar(), self._layout.height, view.height()),
        ):
            bar.setRange(0, max(0, round(size) + 2 * px(MARGIN) - shown))
            bar.setPageStep(shown)
            bar.setSingleStep(px(20))
        view.update()

    def _origin(self) -> QPointF:
        view, margin = self.viewport(), self._themes.px(MARGIN)
        left = max(margin, (view.width() - self._layout.width) // 2)
        top = max(margin, (view.height() - self._layout.height) // 2)
        across, down = self.horizontalScrollBar().value(), self.verticalScrollBar().value()
        return QPointF(left - across + 0.5, top - down + 0.5)

    def _paint_arrows(self, painter: QPainter) -> None:
        theme = self._themes.current
        painter.save()
        painter.translate(self._origin())
        for lit in (False, True):
            painter.setPen(QPen(QColor(theme.accent if lit else theme.muted), 1))
            for arrow, path in zip(self._layout.arrows, self._paths, strict=True):
                if (self.current in (arrow.source, arrow.target)) == lit:
                    painter.drawPath(path)
        painter.restore()

    def _paint_node(self, painter: QPainter, box: QRectF, node: Node) -> None:
        theme, px = self._themes.current, self._themes.px
        icon, tone, _ = LOOKS[node.state]
        is_current = node.task.id == self.current
        edge = theme.tone(tone) if node.state in (*AT_WORK, "failed") else theme.border
        if is_current:
            edge = theme.accent if self.hasFocus() else theme.muted
        painter.setPen(QPen(QColor(edge), 2 if is_current else 1))
        painter.setBrush(QColor(theme.hover if is_current else theme.raised))
        painter.drawRoundedRect(box, px(8), px(8))
        line = QRectF(box.left() + px(10), box.top() + px(6), box.width() - px(20), px(LINE))
        icons.paint(
            painter, QRectF(line.left(), line.top() + px(2), px(14), px(14)), icon, theme.tone(tone)
        )
        bold, small = QFont(self.font()), QFont(self.font())
        bold.setWeight(QFont.Weight.DemiBold)
        small.setPixelSize(px(12))
        spent, checks = node.spent, node.task.checks
        texts = (
            (node.task.title, theme.foreground),
            (f"{standing(node)} · {node.task.id}", theme.tone(tone)),
            (spent.model.partition("/")[2] or "".join(f"$ {c}" for c in checks[:1]), theme.muted),
            (
                str(spent) if spent.model else f"and {len(checks) - 1} more" * (len(checks) > 1),
                theme.muted,
            ),
        )
        for number, (text, colour) in enumerate(texts[: self._lines]):
            painter.setFont(small if number else bold)
            painter.setPen(QColor(colour))
            area = line.adjusted(0 if number else px(20), 0, 0, 0).translated(0, number * px(LINE))
            shown = painter.fontMetrics().elidedText(
                one_line(text), Qt.TextElideMode.ElideRight, round(area.width())
            )
            painter.drawText(
                area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown
            )


def _path(arrow: Arrow, head: float) -> QPainterPath:
    path = QPainterPath(QPointF(*arrow.points[0]))
    for (x, y), (to_x, to_y) in zip(arrow.points[::2], arrow.points[1::2], strict=True):
        middle = (x + to_x - head) / 2
        path.lineTo(x, y)
        path.cubicTo(middle, y, middle, to_y, to_x - head, to_y)
        path.lineTo(to_x, to_y)
    x, y = arrow.points[-1]
    path.moveTo(x - head, y - head)
    path.lineTo(x, y)
    path.lineTo(x - head, y + head)
    return path
