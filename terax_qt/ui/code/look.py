"""Puts a theme and a font on a Scintilla view."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPen
from pyside6_scintilla import Scintilla, ScintillaEdit

from terax_qt.ui.code.colours import bgr, rgba
from terax_qt.ui.code.document import send_bytes
from terax_qt.ui.theme import Theme
from terax_qt.ui.theme.colours import mix

NUMBER_MARGIN, CHANGE_MARGIN, FOLD_MARGIN = 0, 1, 2
CHANGE_MARKERS = {"added": 16, "modified": 17, "removed": 18}
MATCH, BRACKET, ERROR, WARNING, HINT, CLOSER, VIM_MATCH = range(8, 15)  # indicators
FAINT_STYLE = 240
_DEFAULT = Scintilla.StylesCommon.Default
_Element = Scintilla.Element
_Outline = Scintilla.MarkerOutline


def space_lines(view: ScintillaEdit, size: int, line_height: float) -> None:
    extra = round((line_height - 1) * size * 1.35)
    view.setExtraAscent(size // 7 + extra // 2)
    view.setExtraDescent(size // 13 + extra - extra // 2)


def apply_look(view: ScintillaEdit, theme: Theme, font: QFont, roles: dict[str, list[int]]) -> None:
    size = font.pixelSize()
    view.styleSetFont(_DEFAULT, font.family())
    view.styleSetSizeFractional(_DEFAULT, round(size * 7200 / view.logicalDpiY()))
    view.styleSetFore(_DEFAULT, bgr(theme.foreground))
    view.styleSetBack(_DEFAULT, bgr(theme.background))
    colour_text(view, theme, roles)
    view.setMarginLeft(size // 3)
    _colour_elements(view, theme)
    _define_indicators(view, theme)
    _define_markers(view, theme, size)


def caret_line_colour(theme: Theme) -> str:
    return mix(theme.background, theme.foreground, 0.04)


def colour_text(view: ScintillaEdit, theme: Theme, roles: dict[str, list[int]]) -> None:
    view.styleClearAll()
    colours = theme.syntax | {"added": theme.success, "removed": theme.error}
    for role, styles in roles.items():
        for style in styles:
            view.styleSetFore(style, bgr(colours.get(role, theme.foreground)))
            view.styleSetBold(style, role in ("heading", "strong"))
            view.styleSetItalic(style, role == "emphasis")
    for style in (Scintilla.StylesCommon.LineNumber, FAINT_STYLE):
        view.styleSetFore(style, bgr(theme.muted))
        view.styleSetBack(style, bgr(theme.background))
    view.styleSetFore(Scintilla.StylesCommon.FoldDisplayText, bgr(theme.muted))
    view.styleSetFore(Scintilla.StylesCommon.IndentGuide, bgr(mix(theme.border, theme.muted, 0.2)))


def _colour_elements(view: ScintillaEdit, theme: Theme) -> None:
    inactive = mix(theme.background, theme.selection, 0.7)
    for element, colour in {
        _Element.SelectionBack: theme.selection,
        _Element.SelectionAdditionalBack: theme.selection,
        _Element.SelectionSecondaryBack: theme.selection,
        _Element.SelectionInactiveBack: inactive,
        _Element.Caret: theme.accent,
        _Element.CaretAdditional: theme.accent,
        _Element.CaretLineBack: caret_line_colour(theme),
        _Element.WhiteSpace: mix(theme.background, theme.muted, 0.5),
    }.items():
        view.setElementColour(element, rgba(colour))
    view.setEdgeColour(bgr(theme.border))
    view.setFoldMarginColour(True, bgr(theme.background))
    view.setFoldMarginHiColour(True, bgr(theme.background))
    view.setMarginBackN(CHANGE_MARGIN, bgr(theme.background))


def _define_indicators(view: ScintillaEdit, theme: Theme) -> None:
    styles = Scintilla.IndicatorStyle
    for indicator, style, colour in (
        (MATCH, styles.FullBox, theme.warning),
        (VIM_MATCH, styles.FullBox, theme.warning),
        (BRACKET, styles.FullBox, theme.muted),
        (ERROR, styles.Squiggle, theme.error),
        (WARNING, styles.Squiggle, theme.warning),
        (HINT, styles.Dots, theme.muted),
        (CLOSER, styles.Hidden, theme.muted),
    ):
        view.indicSetStyle(indicator, style)
        view.indicSetFore(indicator, bgr(colour))
        view.indicSetUnder(indicator, True)
        view.indicSetAlpha(indicator, 50)
        view.indicSetOutlineAlpha(indicator, 130)


def _define_markers(view: ScintillaEdit, theme: Theme, size: int) -> None:
    height, bar = view.textHeight(0), size * 0.22
    for kind, colour, area in (
        ("added", theme.success, QRectF(size * 0.3, 0, bar, height)),
        ("modified", theme.accent, QRectF(size * 0.3, 0, bar, height)),
        ("removed", theme.error, QRectF(size * 0.1, 0, size * 0.6, bar)),
    ):
        image = _blank(size * 0.8, height)
        with QPainter(image) as painter:
            painter.fillRect(area, QColor(colour))
        _define(view, CHANGE_MARKERS[kind], image)
    right = [(0.4, 0.28), (0.62, 0.5), (0.4, 0.72)]
    down = [(y, x) for x, y in right]
    faint = mix(theme.background, theme.muted, 0.6)
    for markers, points, colour in (
        ((_Outline.Folder, _Outline.FolderEnd), right, theme.foreground),
        ((_Outline.FolderOpen, _Outline.FolderOpenMid), down, faint),
    ):
        image = _blank(size, size)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colour), size / 11, c=Qt.PenCapStyle.RoundCap))
            painter.drawPolyline([QPointF(x * size, y * size) for x, y in points])
        for marker in markers:
            _define(view, marker, image)
    for marker in (_Outline.FolderSub, _Outline.FolderTail, _Outline.FolderMidTail):
        view.markerDefine(marker, Scintilla.MarkerSymbol.Empty)


def _blank(width: float, height: float) -> QImage:
    """Make an empty marker.

    At 1× on every screen: Scintilla's Qt port crops a denser marker instead of scaling it.
    """
    image = QImage(round(width), round(height), QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    return image


def _define(view: ScintillaEdit, marker: int, image: QImage) -> None:
    view.rGBAImageSetWidth(image.width())
    view.rGBAImageSetHeight(image.height())
    send_bytes(view, Scintilla.Message.MarkerDefineRGBAImage, marker, bytes(image.constBits()))
