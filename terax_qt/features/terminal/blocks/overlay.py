"""Paints blocks over a terminal, and knows which one is hovered or selected."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QMouseEvent, QPainter

from terax_qt.core import wording
from terax_qt.core.errors import TeraxError
from terax_qt.features.terminal.blocks.commands import BlockCommands
from terax_qt.features.terminal.model import TerminalModel
from terax_qt.features.terminal.view.widget import TerminalView
from terax_qt.ui.workbench import Workbench
from terax_qt.vt.blocks.block import Block
from terax_qt.vt.grid import BlockLayout, BlockSpan, Point

if TYPE_CHECKING:
    from terax_qt.features.terminal.blocks.bars import FailureBar, HoverBar

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_MARK_PX = 2


class BlockOverlay(QObject):
    """Paints the blocks of each frame, and shows the bars that float over them."""

    def __init__(self, model: TerminalModel, view: TerminalView, workbench: Workbench) -> None:
        super().__init__(view)
        self._model, self._view, self._workbench = model, view, workbench
        self.commands = BlockCommands(model, view, workbench)
        self.layout = BlockLayout()
        self.selected: Block | None = None
        self._hovered: BlockSpan | None = None
        self._failed: Block | None = None
        view.overlays.append(self._paint)
        view.mouse_filters.append(self._on_mouse)
        view.frame_shown.connect(self._on_frame)
        view.pointer_left.connect(self._on_pointer_left)
        model.typed.connect(self._on_typed)
        model.block_finished.connect(self._on_finished)

    @cached_property
    def hover_bar(self) -> HoverBar:
        from terax_qt.features.terminal.blocks.bars import HoverBar

        return HoverBar(self._model, self._view, self.commands)

    @cached_property
    def failure_bar(self) -> FailureBar:
        from terax_qt.features.terminal.blocks.bars import FailureBar

        keys = self._workbench.actions.hint("block.explain")
        return FailureBar(self._model, self._view, self.commands, keys)

    def current(self) -> Block:
        """What an action from the keyboard means: the selected block, else the last one."""
        if block := self.selected or next(reversed(self._model.tracker.blocks()), None):
            return block
        if self._model.tracker.cwd:
            raise TeraxError("No command has run in this terminal yet.")
        raise TeraxError("Blocks need a supported shell, with shell.integration turned on.")

    def select(self, block: Block | None) -> None:
        self.selected = block
        if block:
            self._view.scroll_to(self._model.tracker.top_row(block))
        self._view.update_overlays()

    def step(self, by: int) -> None:
        """Select the previous or next block. Past the last one lies the prompt."""
        placed, frame = self._model.tracker.placed(), self._view.frame
        blocks = [each.block for each in placed]
        if self.selected in blocks:
            index = blocks.index(self.selected) + by
        elif frame.top + self._view.rows < frame.total_rows:
            above = sum(each.top < self._view.top + (by > 0) for each in placed)
            index = above - (by < 0)
        else:
            index = len(blocks) + by
        self.select(blocks[max(index, 0)] if blocks and index < len(blocks) else None)
        if not self.selected:
            self._view.scroll_to_bottom()

    def _on_frame(self) -> None:
        if (layout := self._view.frame.marks.layout) != self.layout:
            self.layout = layout
            self._hover(None)
        if self._failed:
            self.failure_bar.place(self._failed)

    def _row_rect(self, row: int, count: int = 1) -> QRectF:
        cell = self._view.cell_rect(Point(self._view.top + row, 0), self._view.cols)
        cell.setHeight(cell.height() * count)
        return cell

    def _paint(self, painter: QPainter) -> None:
        layout, theme = self.layout, self._workbench.themes.current
        if not layout.blocks:
            return
        painter.setFont(self._status_font())
        for top in (*(shown.top for shown in layout.blocks), layout.prompt or 0):
            if top > 0:
                line = QRectF(0, self._row_rect(top).top(), self._view.width(), 1)
                painter.fillRect(line, QColor(theme.border))
        for shown in layout.blocks:
            self._paint_block(painter, shown)
        if layout.sticky:
            self._paint_header(painter, layout.sticky)

    def _paint_block(self, painter: QPainter, block: BlockSpan) -> None:
        theme = self._workbench.themes.current
        selected = self.selected and self.selected.number == block.number
        if selected or block.failed:
            area = self._row_rect(block.top, block.end - block.top)
            colour = QColor(theme.accent if selected else theme.error)
            painter.fillRect(QRectF(0, area.top(), _MARK_PX, area.height()), colour)
            colour.setAlphaF(0.08 if selected else 0.04)
            painter.fillRect(QRectF(0, area.top(), self._view.width(), area.height()), colour)
        if block.status_at:
            row, end_col = block.status_at
            cell = self._view.cell_rect(Point(self._view.top + row, 0), end_col)
            painter.setPen(QColor(theme.error if block.failed else theme.muted))
            painter.drawText(cell.adjusted(0, 0, -4, 0), _RIGHT, block.status)

    def _paint_header(self, painter: QPainter, block: BlockSpan) -> None:
        theme, row = self._workbench.themes.current, self._row_rect(0)
        band = QRectF(0, 0, self._view.width(), row.bottom())
        painter.fillRect(band, QColor(theme.raised))
        painter.fillRect(QRectF(0, band.bottom() - 1, band.width(), 1), QColor(theme.border))
        text_area, status = QRectF(row.left(), 0, row.width() - 4, band.height()), block.status
        painter.setPen(QColor(theme.error if block.failed else theme.muted))
        painter.drawText(text_area, _RIGHT, status)
        painter.setFont(self._view.cell_font())
        painter.setPen(QColor(theme.foreground))
        room = max(self._view.cols - len(status) - 2, 4)
        painter.drawText(text_area, _LEFT, wording.one_line(block.command, room))

    def _status_font(self) -> QFont:
        font = QFont(self._view.font())
        font.setPixelSize(max(round(self._row_rect(0).height() * 0.62), 6))
        return font

    def _on_mouse(self, event: QMouseEvent, point: Point) -> bool:
        row = point.row - self._view.top
        if event.type() == QEvent.Type.MouseMove:
            under = (shown for shown in self.layout.blocks if shown.top <= row < shown.end)
            idle = event.buttons() == Qt.MouseButton.NoButton
            self._hover(next(under, None) if idle else None)
        elif event.type() == QEvent.Type.MouseButtonPress:
            if self.layout.sticky and row <= 0 and event.button() == Qt.MouseButton.LeftButton:
                self.select(self._model.tracker.block(self.layout.sticky.number))
                return True
            if self.selected:
                self.select(None)
        return False

    def _hover(self, shown: BlockSpan | None) -> None:
        if shown != self._hovered:
            self._hovered, block = shown, self._model.tracker.block(shown.number) if shown else None
            self.hover_bar.place(block, self._row_rect(max(shown.top, 0) if shown else 0))

    def _on_pointer_left(self) -> None:
        if self._hovered and not self.hover_bar.under_pointer():
            self._hover(None)

    def _on_typed(self) -> None:
        self._hover(None)
        self._offer_help(None)
        if self.selected:
            self.select(None)

    def _on_finished(self, block: Block) -> None:
        self._offer_help(block if block.failed else None)
        self._on_frame()

    def _offer_help(self, block: Block | None) -> None:
        if self._failed:
            self.failure_bar.hide()
        self._failed = block
