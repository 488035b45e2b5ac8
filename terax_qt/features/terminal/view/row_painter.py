"""Paints one row with QPainter, in device pixels. Plain text costs one call a run of cells."""

import functools
from collections.abc import Sequence

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QGlyphRun, QImage, QPainter

from terax_qt.features.terminal.view.fonts import CellFont
from terax_qt.features.terminal.view.scene import Ink, resolve
from terax_qt.features.terminal.view.tiles import Tile, make_line_tile, make_tile, tile_keys
from terax_qt.vt.grid import Palette, Row, Style

MAX_CACHED = 8192


@functools.lru_cache(maxsize=MAX_CACHED)
def color(rgb: int) -> QColor:
    # Wrapping Qt's own method would make PySide load its signatures, at a cost of 40 ms.
    return QColor.fromRgb(rgb)


class RowPainter:
    """Paints the backgrounds and text of a row."""

    def __init__(self, font: CellFont, palette: Palette, cols: int, left: int) -> None:
        self._font, self._palette, self._left = font, palette, left
        self._positions = [QPointF(left + col * font.width, font.baseline) for col in range(cols)]
        self._inks: dict[Style, Ink] = {}
        self._glyph_runs: dict[int, QGlyphRun] = {}

    def inks(self, row: Row) -> list[Ink]:
        inks, palette = self._inks, self._palette
        if len(inks) > MAX_CACHED:
            inks.clear()
        return [
            inks.get(style) or inks.setdefault(style, resolve(style, palette))
            for _, _, style in row
        ]

    def paint_backgrounds(self, painter: QPainter, row: Row, inks: list[Ink], top: int) -> None:
        left, width, height = self._left, self._font.width, self._font.height
        for (col, cells, _), ink in zip(row, inks, strict=True):
            if ink.bg is not None:
                painter.fillRect(left + col * width, top, len(cells) * width, height, color(ink.bg))

    def paint_text(self, painter: QPainter, row: Row, inks: list[Ink], top: int) -> None:
        font = self._font
        batches: dict[tuple[int, int], tuple[list[int], list[QPointF]]] = {}
        for (col, cells, _), ink in zip(row, inks, strict=True):
            if ink.face is None:
                continue
            if ink.underline or ink.lines:
                self._paint_lines(painter, col, len(cells), ink, top)
            if isinstance(cells, str) and cells.isspace() and cells.isascii():
                continue
            face, keys = font.face(ink.face), tile_keys(cells, font.ligatures)
            glyphs = list(map(face.__getitem__, keys))
            if 0 in glyphs:
                self._paint_tiles(painter, col, keys, glyphs, ink.face, ink.fg, top)
                glyphs = [glyph or face.blank for glyph in glyphs]
            positions = self._positions[col : col + len(glyphs)]
            if batch := batches.get((ink.face, ink.fg)):
                batch[0].extend(glyphs)
                batch[1].extend(positions)
            else:
                batches[ink.face, ink.fg] = glyphs, positions
        origin = QPointF(0, top)
        for (number, fg), (glyphs, positions) in batches.items():
            run = self._glyph_runs.get(number) or self._new_glyph_run(number)
            run.setGlyphIndexes(glyphs)
            run.setPositions(positions)
            painter.setPen(color(fg))
            painter.drawGlyphRun(origin, run)

    def _new_glyph_run(self, face: int) -> QGlyphRun:
        run = self._glyph_runs[face] = QGlyphRun()
        run.setRawFont(self._font.face(face).raw)
        return run

    def _paint_tiles(
        self,
        painter: QPainter,
        col: int,
        keys: Sequence[str],
        glyphs: list[int],
        face: int,
        fg: int,
        top: int,
    ) -> None:
        font = self._font
        x = self._left + (col - 1) * font.width
        for key, glyph in zip(keys, glyphs, strict=True):
            if not glyph:
                painter.drawImage(x, top, _tinted_tile(font, face, key, fg))
            x += font.width

    def _paint_lines(self, painter: QPainter, col: int, count: int, ink: Ink, top: int) -> None:
        font = self._font
        first = self._left + (col - 1) * font.width
        for underline, lines, rgb in (
            (ink.underline, 0, ink.underline_color),
            (0, ink.lines, ink.fg),
        ):
            if underline or lines:
                image = _tinted_lines(font, underline, lines, rgb)
                for x in range(first, first + count * font.width, font.width):
                    painter.drawImage(x, top, image)


_tile = functools.lru_cache(maxsize=MAX_CACHED)(make_tile)


@functools.lru_cache(maxsize=MAX_CACHED)
def _tinted_tile(font: CellFont, face: int, key: str, rgb: int) -> QImage:
    return _tint(_tile(font, face, key), rgb)


@functools.lru_cache(maxsize=256)
def _tinted_lines(font: CellFont, underline: int, lines: int, rgb: int) -> QImage:
    return _tint(make_line_tile(font, underline, lines), rgb)


def _tint(tile: Tile, rgb: int) -> QImage:
    if tile.has_color:
        return tile.image
    image = tile.image.copy()
    with QPainter(image) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(image.rect(), color(rgb))
    return image
