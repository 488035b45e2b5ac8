"""The history as rows: the graph, the refs, the subject, the author and the age."""

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QWheelEvent

from terax_qt.features.git.ages import age
from terax_qt.features.git.row_list import RIGHT, RowList, draw_text
from terax_qt.services.git.graph import TRUNK, Row
from terax_qt.services.git.history import Commit, History, HistoryQuery, Ref
from terax_qt.ui import icons
from terax_qt.ui.theme import ThemeManager
from terax_qt.ui.theme.colours import mix, readable

LANE_WIDTH = 14
MAX_BADGES = 4
_LANE_ANSI = (2, 5, 3, 6, 1)
_REF_ICONS = {"head": "check", "branch": "git-branch", "remote": "cloud", "tag": "tag"}


class CommitList(RowList):
    """Shows commits beside their graph.

    Lanes that do not fit in half the width are squeezed, then scrolled sideways.
    """

    def __init__(self, themes: ThemeManager) -> None:
        super().__init__(themes, "Commits")
        self.history = History(HistoryQuery())
        self._lanes = 1  # the most on screen
        self._scrolled = 0.0
        self._pitch = float(LANE_WIDTH)
        self._graph_width = 0
        self._palette: list[str] = []

    def show_history(self, history: History) -> None:
        self.history = history
        self.reset_rows(len(history))

    def row_text(self, row: int) -> str:
        commit = self.history.commit(row)
        return f"{commit.subject}, {commit.author}, {age(commit.time)}"

    def paintEvent(self, event: QPaintEvent) -> None:
        self._measure()
        super().paintEvent(event)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if self._measure():
            self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        delta = event.angleDelta()
        if shifted or abs(delta.x()) > abs(delta.y()):
            self._scrolled -= (delta.x() or delta.y()) / 40
            self.viewport().update()
        else:
            super().wheelEvent(event)

    def paint_row(self, painter: QPainter, area: QRect, row: int, lit: bool) -> None:
        theme, px = self.themes.current, self.themes.px
        commit, graph = self.history.commit(row), self.history.row(row)
        free = area.adjusted(px(10), 0, -px(12), 0)
        self._paint_graph(
            painter, QRect(free.left(), area.top(), self._graph_width, area.height()), graph, commit
        )
        free.setLeft(free.left() + self._graph_width + px(6))
        for text, width, room in (
            (commit.id[:7], 66, 620),
            (age(commit.time), 104, 340),
            (commit.author, 130, 480),
        ):
            if area.width() - self._graph_width > px(room):
                painter.setPen(QColor(theme.muted))
                shown = painter.fontMetrics().elidedText(
                    text, Qt.TextElideMode.ElideRight, px(width - 8)
                )
                painter.drawText(free, RIGHT, shown)
                free.setRight(free.right() - px(width))
        for ref in commit.refs[:MAX_BADGES]:
            self._paint_badge(painter, free, ref, self._colour(graph.colour))
        if len(commit.refs) > MAX_BADGES:
            draw_text(painter, free, f"+{len(commit.refs) - MAX_BADGES}", theme.muted)
        draw_text(painter, free, commit.subject, theme.muted if commit.merge else theme.foreground)

    def _measure(self) -> bool:
        """Fit the graph's column to the rows on screen. True if that changed it."""
        theme, before = self.themes.current, (self._graph_width, self._pitch, self._scrolled)
        self._palette = [theme.terminal.ansi[index] for index in _LANE_ANSI]
        self._palette.append(mix(theme.terminal.ansi[1], theme.terminal.ansi[3], 0.5))
        first = max(self.rowAt(0), 0)
        last = min(
            first + self.height() // self.verticalHeader().defaultSectionSize() + 2, self.count
        )
        widest = max((self.history.row(row).width for row in range(first, last)), default=1)
        self._lanes = (
            widest if widest < 4 else -(-widest // 4) * 4
        )  # in steps, so text seldom moves
        room, full = self.viewport().width() // 2, self.themes.px(LANE_WIDTH)
        self._pitch = max(min(full, room / self._lanes), full / 2)
        self._graph_width = min(room, round(self._lanes * self._pitch))
        self._scrolled = max(0, min(self._scrolled, self._lanes - self._graph_width / self._pitch))
        return before != (self._graph_width, self._pitch, self._scrolled)

    def _colour(self, number: int) -> str:
        return (
            self.themes.current.accent
            if number == TRUNK
            else self._palette[number % len(self._palette)]
        )

    def _paint_graph(self, painter: QPainter, area: QRect, row: Row, commit: Commit) -> None:
        def x(lane: int) -> float:
            return round(area.left() + (lane - self._scrolled + 0.5) * self._pitch)

        top, bottom, zoom = area.top(), area.top() + area.height(), self.themes.zoom
        centre = QPointF(x(row.lane), (top + bottom) / 2)
        painter.save()
        painter.setClipRect(area)
        thickness = max(2, round(2 * zoom))
        for lane, colour in row.passing:
            if area.left() <= (left := round(x(lane)) - thickness // 2) <= area.right():
                painter.fillRect(left, top, thickness, area.height(), self._colour(colour))
        for edges, y in ((row.arriving, top), (row.leaving, bottom)):
            for lane, colour in edges:
                path, corner = QPainterPath(QPointF(x(lane), y)), QPointF(x(lane), centre.y())
                bend = min(area.height() / 2, abs(corner.x() - centre.x())) * (
                    1 if lane < row.lane else -1
                )
                path.quadTo(corner, corner + QPointF(bend, 0))
                path.lineTo(centre)
                painter.strokePath(
                    path, QPen(QColor(self._colour(colour)), thickness, c=Qt.PenCapStyle.FlatCap)
                )
        own = QColor(self._colour(row.colour))
        painter.setPen(QPen(own, thickness))
        painter.setBrush(QColor(self.themes.current.background) if commit.merge else own)
        painter.drawEllipse(centre, 3.2 * zoom, 3.2 * zoom)
        painter.restore()

    def _paint_badge(self, painter: QPainter, free: QRect, ref: Ref, lane_colour: str) -> None:
        theme, px = self.themes.current, self.themes.px
        colour = theme.warning if ref.kind == "tag" else lane_colour
        fill = mix(theme.background, colour, 0.34 if ref.kind == "head" else 0.16)
        ink = theme.foreground if ref.kind == "head" else readable(colour, fill)
        width = min(painter.fontMetrics().horizontalAdvance(ref.name) + 2, px(180)) + px(27)
        if width > free.width():
            return
        box = QRect(free.left(), free.top() + px(3), width, free.height() - px(6))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(fill))
        painter.drawRoundedRect(box, 5, 5)
        icons.paint(
            painter,
            QRect(box.left() + px(5), box.top() + px(3), px(12), px(12)),
            _REF_ICONS[ref.kind],
            ink,
        )
        draw_text(painter, box.adjusted(px(21), 0, -px(5), 0), ref.name, ink)
        free.setLeft(box.right() + px(6))
