"""The half of the terminal widget that shows a session: geometry, frames and scrolling."""

import logging
import math
from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont, QHideEvent, QPainter, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QScrollBar, QWidget

from terax_qt.core.schema import blocks as block_options
from terax_qt.core.schema import terminal as options
from terax_qt.core.settings import Settings
from terax_qt.features.terminal.view.caret import Caret, paint_caret
from terax_qt.features.terminal.view.fonts import cell_font
from terax_qt.features.terminal.view.pacing import Pacer
from terax_qt.features.terminal.view.raster import RasterSurface
from terax_qt.features.terminal.view.renderer_trial import RendererTrial
from terax_qt.features.terminal.view.renderers import Surface, gl_renderer
from terax_qt.features.terminal.view.resizer import Resizer
from terax_qt.features.terminal.view.scene import compose
from terax_qt.ui import graphics
from terax_qt.vt import cells
from terax_qt.vt.emulator import MAX_COLS
from terax_qt.vt.grid import CursorShape, Palette, Point, Span
from terax_qt.vt.viewport import Viewport

SCROLLBAR_WIDTH = 12
DESCENT_ROOM = 2  # that the last row has below its letters anyway
# While a window is dragged to a new size, the program is told at most this often.
RESIZE_GAP_MS = 40
_SHAPES: dict[str, CursorShape] = {"block": "block", "bar": "bar", "underline": "underline"}

log = logging.getLogger(__name__)


class TerminalDisplay(QWidget):
    """Draws the frames of a terminal's model."""

    frame_shown = Signal()
    grid_changed = Signal(int, int)

    def __init__(self, viewport: Viewport, settings: Settings) -> None:
        super().__init__()
        self.viewport, self.session, self.settings = viewport, viewport.session, settings
        self.overlays: list[Callable[[QPainter], object]] = []
        self.frame = viewport.frame()
        self.pacer = Pacer(self, self.session, self._draw)
        self._zoom, self._selection_color = 1.0, 0x44475A
        self._preedit, self._preedit_cursor = "", 0
        self._on_screen = self._flashing = self._gpu_failed = False
        self._resizer = Resizer(self, self.session)
        self._resizer.finished.connect(self._reflowed)
        self._caret = Caret(self)
        self._caret.blinked.connect(self.redraw)
        self._caret_shown: tuple[CursorShape, int, int, int] | None = None
        self._resize_timer = QTimer(self, singleShot=True, interval=RESIZE_GAP_MS)
        self._resize_timer.timeout.connect(self._fit)
        self.scrollbar = QScrollBar(Qt.Orientation.Vertical, self)
        self.scrollbar.setAccessibleName("Scrollback")
        self.scrollbar.setCursor(Qt.CursorShape.ArrowCursor)
        self.scrollbar.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.scrollbar.valueChanged.connect(self._scrollbar_moved)
        self.scrollbar.hide()
        self.trial = RendererTrial(self, self._replace_surface)
        self.surface = self._new_surface()
        self._apply_settings()
        unsubscribe = settings.subscribe(self._settings_changed)
        self.destroyed.connect(lambda: unsubscribe())

    @property
    def cols(self) -> int:
        return self.frame.cells.cols

    @property
    def rows(self) -> int:
        return self.frame.cells.rows

    @property
    def top(self) -> int:
        return self.frame.top

    @property
    def alternate(self) -> bool:
        return self.frame.alternate

    def set_colors(self, palette: Palette, selection: int) -> None:
        self._selection_color = selection
        self.session.set_palette(palette)
        self.redraw()

    def set_zoom(self, factor: float) -> None:
        self._zoom = factor
        self._apply_settings()

    def cell_font(self) -> QFont:
        font = QFont(self.metrics.font)
        font.setPixelSize(max(round(font.pixelSize() / self._ratio), 1))
        return font

    def size_for_grid(self, cols: int, rows: int) -> QSize:
        left, top = self._origin
        return QSize(
            math.ceil((left + cols * self.metrics.width) / self._ratio) + self._pad_right,
            math.ceil((top + rows * self.metrics.height) / self._ratio) + self._pad_bottom,
        )

    def sizeHint(self) -> QSize:
        return self.size_for_grid(80, 24)

    def minimumSizeHint(self) -> QSize:
        return self.size_for_grid(2, 1)

    def cell_rect(self, point: Point, columns: int = 1) -> QRectF:
        width, height = self.metrics.width / self._ratio, self.metrics.height / self._ratio
        left, top = (edge / self._ratio for edge in self._origin)
        x, y = left + point.col * width, top + (point.row - self.top) * height
        return QRectF(x, y, columns * width, height)

    def span_rects(self, span: Span) -> list[QRectF]:
        """The visible part of a range, as one rectangle a row."""
        rects, (start, end) = [], span
        for row in range(max(start.row, self.top), min(end.row + 1, self.top + self.rows)):
            first = start.col if row == start.row else 0
            last = end.col if row == end.row else self.cols
            rects.append(self.cell_rect(Point(row, first), last - first))
        return rects

    def pixel_at(self, position: QPointF) -> tuple[int, int]:
        """In device pixels from the first cell, and never outside the grid."""
        x = int(position.x() * self._ratio) - self._origin[0]
        y = int(position.y() * self._ratio) - self._origin[1]
        width, height = self.cols * self.metrics.width, self.rows * self.metrics.height
        return min(max(x, 0), width - 1), min(max(y, 0), height - 1)

    def point_at(self, position: QPointF) -> Point:
        x, y = self.pixel_at(position)
        return Point(self.top + y // self.metrics.height, x // self.metrics.width)

    def scroll_to(self, row: int, relative: bool = False) -> None:
        if self.viewport.scroll_to(row, relative):
            self.redraw()

    def scroll_by(self, rows: int) -> None:
        self.scroll_to(rows, relative=True)

    def scroll_smoothly(self, row: int, relative: bool = False) -> None:
        """Scroll for the wheel or the scroll bar, whose events come faster than frames."""
        if self.viewport.scroll_to(row, relative):
            self.pacer.request()

    def scroll_to_bottom(self) -> None:
        self.scroll_to(1 << 31)

    def reveal(self, row: int) -> None:
        if not self.top <= row < self.top + self.rows:
            self.scroll_to(row - self.rows // 2)

    def set_preedit(self, text: str, cursor: int) -> None:
        if (text, cursor) != (self._preedit, self._preedit_cursor):
            self._preedit, self._preedit_cursor = text, cursor
            self.redraw()

    def flash(self, on: bool) -> None:
        self._flashing = on
        self.update_overlays()

    def redraw(self) -> None:
        self.pacer.draw_now()

    def update_overlays(self) -> None:
        self.surface.update()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self._apply_settings()
        return super().event(event)

    def showEvent(self, event: QShowEvent) -> None:
        self._on_screen = True
        self._apply_settings()

    def hideEvent(self, event: QHideEvent) -> None:
        self._on_screen = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.surface.resize(self.size())
        self.scrollbar.setGeometry(
            self.width() - SCROLLBAR_WIDTH, 0, SCROLLBAR_WIDTH, self.height()
        )
        if self._resize_timer.isActive() and self.session.pty:
            self.redraw()
        else:
            self._resize_timer.start()
            self._fit()

    def _settings_changed(self, keys: set[str]) -> None:
        if options.RENDERER.key in keys:
            self._replace_surface()
        if any(key.startswith(("terminal.", "blocks.")) for key in keys):
            self._apply_settings()

    def _apply_settings(self) -> None:
        settings = self.settings
        self._ratio = ratio = self.devicePixelRatioF()
        x, y = settings[options.PADDING_X], settings[options.PADDING_Y]
        self._origin = round(x * ratio), round(y * ratio)
        self._pad_right, self._pad_bottom = max(x, SCROLLBAR_WIDTH), max(y - DESCENT_ROOM, 0)
        self.metrics = cell_font(
            settings[options.FONT_FAMILY],
            max(round(settings[options.FONT_SIZE] * self._zoom * ratio), 4),
            settings[options.LINE_HEIGHT],
            settings[options.LIGATURES],
        )
        shape = _SHAPES[settings[options.CURSOR_SHAPE]]
        switches = settings[options.CURSOR_BLINK], settings[options.SCREEN_CHECKSUMS]
        self.session.configure(settings[options.SCROLLBACK], shape, *switches)
        self._fit()

    def _fit(self) -> None:
        if not self._on_screen:
            return
        font, (left, top) = self.metrics, self._origin
        cols = int((self.width() - self._pad_right) * self._ratio - left) // font.width
        rows = int((self.height() - self._pad_bottom) * self._ratio - top) // font.height
        before = self.cols, self.rows
        if cols >= 2 and rows >= 1:  # else a split is half laid out, and bash crashes at that size
            to_reflow = self.frame.total_rows * (min(cols, MAX_COLS) != self.cols)
            self._resizer.resize(cols, rows, (font.width, font.height), to_reflow)
        self.redraw()
        if (self.cols, self.rows) != before:
            self.grid_changed.emit(self.cols, self.rows)

    def _reflowed(self) -> None:
        self.redraw()
        self.grid_changed.emit(self.cols, self.rows)
        self._fit()

    def _new_surface(self) -> Surface:
        surface: Surface
        choice = self.settings[options.RENDERER]
        wants_gpu = self.trial.wants_gpu if choice == "auto" else choice == "gpu"
        if wants_gpu and not self._gpu_failed and gl_renderer():
            from terax_qt.features.terminal.view.gpu.surface import GpuSurface

            graphics.note_opengl_in_use()
            surface = GpuSurface(self, self._paint_overlays)
            surface.failed.connect(self._fall_back, Qt.ConnectionType.QueuedConnection)
        else:
            surface = RasterSurface(self, self._paint_overlays)
        surface.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        surface.resize(self.size())
        surface.lower()
        return surface

    def _replace_surface(self) -> None:
        window, was_active = self.window(), self.isActiveWindow()
        before = window.internalWinId()
        self.surface.hide()
        self.surface.deleteLater()
        self.surface = self._new_surface()
        self.surface.show()
        # For its first OpenGL widget, Qt replaces the system's window.
        if was_active and window.internalWinId() != before:
            window.activateWindow()
        self.redraw()

    def _fall_back(self, cause: str) -> None:
        log.warning("The GPU renderer failed, so the raster one takes over: %s", cause)
        self._gpu_failed = True
        self._replace_surface()

    def _draw(self) -> float | None:
        if not self._on_screen or self._resizer.busy:
            return None  # the session stays damaged, and so says no more until it is shown
        if self.settings[options.RENDERER] == "auto" and not self._gpu_failed:
            pixels = round(self.width() * self.height() * self._ratio**2)
            self.trial.begin_frame(pixels, self.pacer.frame_time)
        blocks = self.settings[block_options.SHOW], self.settings[block_options.STICKY_HEADER]
        before, frame = self.frame, self.viewport.frame(*blocks)
        self.frame, cursor, caret = frame, frame.cursor, None
        shape = self._caret.follow(cursor, self.hasFocus())
        if cursor and (text := self._preedit):
            frame = frame._replace(cells=cells.with_preedit(frame.cells, cursor.x, cursor.y, text))
            x = cursor.x + len(cells.text_cells(text[: self._preedit_cursor]))
            caret = _SHAPES["bar"], min(x, self.cols - 1), cursor.y, 1
        elif cursor and shape and shape != "block":
            caret = shape, cursor.x, cursor.y, cells.columns_at(frame.cells, cursor.x, cursor.y)
        block = shape == "block" and not caret
        self.surface.present(
            compose(frame, self.metrics, self._origin, self._selection_color, block)
        )
        if caret != self._caret_shown:
            for _, x, y, columns in filter(None, (caret, self._caret_shown)):
                self.surface.update(self.cell_rect(Point(self.top + y, x), columns).toAlignedRect())
            self._caret_shown = caret
        if frame.marks != before.marks:
            self.update_overlays()
        self._update_scrollbar()
        self.frame_shown.emit()
        return frame.held_until

    def _update_scrollbar(self) -> None:
        bar, above = self.scrollbar, self.frame.total_rows - self.rows
        if (bar.maximum(), bar.value(), bar.pageStep()) != (above, self.top, self.rows):
            bar.blockSignals(True)
            bar.setRange(0, above)
            bar.setPageStep(self.rows)
            bar.setValue(self.top)
            bar.blockSignals(False)
            bar.setVisible(above > 0)

    def _scrollbar_moved(self, row: int) -> None:
        # The bottom has moved on, if output is still coming.
        self.scroll_smoothly(1 << 31 if row == self.scrollbar.maximum() else row)

    def _paint_overlays(self, painter: QPainter) -> None:
        palette = self.frame.palette
        if self._caret_shown:
            shape, x, y, columns = self._caret_shown
            cell = self.cell_rect(Point(self.top + y, x), columns)
            paint_caret(painter, shape, cell, self.metrics.stroke / self._ratio, palette.cursor)
        for overlay in self.overlays:
            painter.save()
            overlay(painter)
            painter.restore()
        if self._flashing:
            painter.fillRect(self.rect(), QColor.fromRgba(0x14000000 | palette.foreground))
