"""Draws what cells hold, fitted to the grid. Both renderers show these same pixels.

A tile is a row high, with a spare column on each side for ink that overhangs. It is white, to be
tinted, unless it has colours of its own.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QGlyphRun, QImage, QPainter, QRawFont

from terax_qt.features.terminal.view.fonts import CellFont
from terax_qt.features.terminal.view.shapes import draw_lines, draw_shape, is_shape
from terax_qt.features.terminal.view.symbols import is_private_use, symbol_font

# Icons are square and followed by a space, so they may reach into it.
ICON_COLUMNS = 1.6
# From here on are symbols, which may be drawn by hand or have to be fitted.
_FIRST_SYMBOL = "\u2100"
_INVISIBLE = ("\U0010eeee", "\ufeff")


def make_tile(font: CellFont, face_number: int, text: str, columns: int) -> QImage:
    face, own = font.face(face_number)
    is_letter = columns == len(text) == 1 and text < _FIRST_SYMBOL
    with _canvas(font, columns) as (image, painter):
        if is_letter and (glyph := own.glyphIndexesForString(text)[0]):
            _draw_glyph(painter, own, glyph, QPointF(0, font.baseline))
        elif is_shape(text[0]):
            draw_shape(painter, text[0], font)
        elif text.startswith(_INVISIBLE):
            pass
        elif is_private_use(text[0]) and (raw := symbol_font(text[0], face)):
            _draw_icon(painter, raw, text[0], font)
        else:
            _draw_fitted(painter, face, text, font, columns)
    return image


def make_line_tile(font: CellFont, underline: int, flags: int) -> QImage:
    with _canvas(font, 1) as (image, painter):
        draw_lines(painter, underline, flags, font)
    return image


@contextmanager
def _canvas(font: CellFont, columns: int) -> Iterator[tuple[QImage, QPainter]]:
    size = (columns + 2) * font.width, font.height
    image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.translate(font.width, 0)
        painter.setPen(Qt.GlobalColor.white)
        yield image, painter


def _draw_glyph(painter: QPainter, raw: QRawFont, glyph: int, at: QPointF) -> None:
    run = QGlyphRun()
    run.setRawFont(raw)
    run.setGlyphIndexes([glyph])
    run.setPositions([at])
    painter.drawGlyphRun(QPointF(), run)


def _draw_icon(painter: QPainter, raw: QRawFont, char: str, font: CellFont) -> None:
    path = raw.pathForGlyph(raw.glyphIndexesForString(char)[0])
    ink: QRectF = path.boundingRect()
    if ink.isEmpty():
        return
    scale = min(1, ICON_COLUMNS * font.width / ink.width(), font.height / ink.height())
    painter.translate(max(font.width - ink.width() * scale, 0) / 2, font.height / 2)
    painter.scale(scale, scale)
    painter.translate(-ink.left(), -ink.center().y())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillPath(path, Qt.GlobalColor.white)


def _draw_fitted(painter: QPainter, face: QFont, text: str, font: CellFont, columns: int) -> None:
    """Qt shapes the text and finds a fallback font; it is centred, and shrunk if too wide."""
    room = columns * font.width
    advance = QFontMetricsF(face).horizontalAdvance(text)
    # A narrow cell's symbol from another font is unreadable if squeezed all the way.
    scale = min(1, max(room, 1.4 * font.width) / max(advance, 1))
    painter.translate(round((room - advance * scale) / 2), font.baseline)
    if scale < 1:
        painter.translate(0, (1 - scale) * (font.strike - font.baseline))
        painter.scale(scale, scale)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.setFont(face)
    painter.drawText(QPointF(), text)
