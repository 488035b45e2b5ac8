"""Small themed controls. All of them show text as text, never as markup."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QEvent, QObject, QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyleOptionButton,
    QWidget,
)

from terax_qt.ui import icons
from terax_qt.ui.theme import Tone

Look = Literal["normal", "primary", "danger", "flat"]
TextSize = Literal["normal", "small", "heading", "title"]
Margins = int | tuple[int, int, int, int]
STRETCH = None


def tooltip(text: str) -> str:
    """Escape text for a tooltip. Qt guesses whether it is markup, so always give it markup."""
    escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return f'<div style="white-space:pre-wrap">{escaped}</div>' if text else ""


def literal(text: str) -> str:
    """Escape `&` for buttons, menus and tabs, where it would mark a mnemonic."""
    return text.replace("&", "&&")


def restyle(widget: QWidget, **properties: object) -> None:
    """Set the properties that `resources/style.qss` selects on, and apply them."""
    changed = [name for name, value in properties.items() if widget.property(name) != value]
    for name in changed:
        widget.setProperty(name, properties[name])
    if changed and widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def row(*items: QWidget | QBoxLayout | None, margins: Margins = 0, spacing: int = 4) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, margins, spacing)


def column(
    *items: QWidget | QBoxLayout | None, margins: Margins = 0, spacing: int = 0
) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margins, spacing)


def _box(
    direction: QBoxLayout.Direction,
    items: tuple[QWidget | QBoxLayout | None, ...],
    margins: Margins,
    spacing: int,
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(*(margins if isinstance(margins, tuple) else (margins,) * 4))
    layout.setSpacing(spacing)
    for item in items:
        if isinstance(item, QWidget):
            layout.addWidget(item)
        elif item is STRETCH:
            layout.addStretch(1)
        else:
            layout.addLayout(item)
    return layout


class Surface(QFrame):
    """A flat area in one of the theme's tones, with an optional hairline on one edge."""

    def __init__(
        self,
        surface: Literal["background", "panel", "card"],
        layout: QBoxLayout | None = None,
        line: Literal["", "top", "bottom"] = "",
    ) -> None:
        super().__init__()
        restyle(self, surface=surface, line=line)
        if layout is not None:
            self.setLayout(layout)


class Label(QLabel):
    """A label that shows plain text."""

    def __init__(
        self,
        text: str = "",
        tone: Tone = "foreground",
        size: TextSize = "normal",
        *,
        wrap: bool = False,
        mono: bool = False,
        selectable: bool = False,
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(wrap)
        if selectable:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        restyle(self, tone=tone, text_size=size, mono=mono)


class ElidedLabel(Label):
    """One line that gives way when there is no room."""

    elide = Qt.TextElideMode.ElideMiddle

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        shown = self.fontMetrics().elidedText(self.text(), self.elide, area.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment() | Qt.TextFlag.TextSingleLine, shown)


class Button(QPushButton):
    """A button whose icon takes the colour of its text, so it follows the theme by itself."""

    _frame_only = False

    def __init__(
        self,
        text: str = "",
        on_click: Callable[[], object] | None = None,
        *,
        icon: str = "",
        look: Look = "normal",
        tip: str = "",
    ) -> None:
        super().__init__()
        self._icon, self._label = icon, text
        self.set_label(text)
        self.setToolTip(tooltip(tip))
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        restyle(self, look=look)
        if on_click:
            self.clicked.connect(lambda: on_click())

    def set_label(self, text: str) -> None:
        self._label = text
        self.setText(literal(text))

    def set_icon(self, name: str) -> None:
        self._icon = name
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        hint = super().sizeHint()
        if self._icon and not self._label:
            side = self._icon_side() + 10
            return QSize(side, side)
        return hint + QSize(self._icon_side() + 5 if self._icon else 0, 0)

    def minimumSizeHint(self) -> QSize:
        hint = self.sizeHint()
        return QSize(min(hint.width(), 3 * hint.height()), hint.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        # Qt paints the frame. Asking QStyle directly would cost each launch its 600 constants.
        self._frame_only = True
        super().paintEvent(event)
        self._frame_only = False
        with QPainter(self) as painter:
            self._paint_content(painter)

    def initStyleOption(self, option: QStyleOptionButton) -> None:
        super().initStyleOption(option)
        if self._frame_only:
            option.text = ""

    def _paint_content(self, painter: QPainter) -> None:
        lit = self.isEnabled() and (self.underMouse() or self.isChecked())
        if lit and self.property("look") == "flat" and not self.property("tone"):
            colour = self.palette().color(QPalette.ColorRole.HighlightedText)
        else:
            colour = self.palette().color(QPalette.ColorRole.ButtonText)
        side = self._icon_side() if self._icon else 0
        lead = side + 5 if self._icon and self._label else side
        metrics = self.fontMetrics()
        padding = (super().sizeHint().width() - metrics.size(0, self._label).width()) // 2
        inside = self.rect().adjusted(padding, 0, -padding, 0)
        text = metrics.elidedText(
            self._label, Qt.TextElideMode.ElideMiddle, inside.width() - lead + 2
        )
        left = (self.width() - lead - metrics.horizontalAdvance(text)) // 2
        if self.property("align_left"):
            left = inside.left()
        if self._icon:
            icons.paint(
                painter, QRect(left, (self.height() - side) // 2, side, side), self._icon, colour
            )
        painter.setPen(colour)
        flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
        painter.drawText(QRect(left + lead, 0, self.width(), self.height()), flags, text)

    def _icon_side(self) -> int:
        return round(self.fontInfo().pixelSize() * 1.22)


class IconButton(Button):
    """A button with an icon and a tooltip."""

    def __init__(self, icon: str, name: str, on_click: Callable[[], object] | None = None) -> None:
        """`name` is both the tooltip and what a screen reader says."""
        super().__init__("", on_click, icon=icon, look="flat", tip=name)
        self.setAccessibleName(name)


class Glyph(Label):
    """An icon in a text tone."""

    def __init__(self, icon: str, tone: Tone = "muted", scale: float = 1.22) -> None:
        super().__init__(tone=tone)
        self._icon, self._scale = icon, scale
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def set_icon(self, name: str, tone: Tone) -> None:
        self._icon = name
        restyle(self, tone=tone)
        self.update()

    def sizeHint(self) -> QSize:
        side = round(self.fontInfo().pixelSize() * self._scale)
        return QSize(side, side)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            colour = self.palette().color(QPalette.ColorRole.WindowText)
            icons.paint(painter, self.rect(), self._icon, colour)


class Page(QScrollArea):
    """A scrolling column, centred and at most `width` ems wide. Add to it through `body`."""

    def __init__(self, *items: QWidget | QBoxLayout, width: int = 60) -> None:
        super().__init__()
        self.body = column(*items, STRETCH, margins=20, spacing=8)
        inner = QWidget()
        inner.setLayout(self.body)
        inner.setMaximumWidth(width * self.fontInfo().pixelSize())
        centred = row(STRETCH, STRETCH)
        centred.insertWidget(1, inner, 1000)
        self.setWidget(Surface("background", centred))
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        restyle(self, surface="background")


class Shrinking(QScrollArea):
    """A column that is as tall as its content, and scrolls when there is no room for that."""

    def __init__(self, content: QBoxLayout) -> None:
        super().__init__(widgetResizable=True)
        self._content = content
        inner = QWidget()
        inner.setObjectName("page")
        inner.setLayout(content)
        self.setWidget(inner)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def sizeHint(self) -> QSize:
        wrapped = self._content.heightForWidth(self.viewport().width())  # -1 if nothing wraps
        return QSize(0, wrapped if wrapped >= 0 else self._content.sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, min(self.sizeHint().height(), 2 * self.fontMetrics().height()))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.updateGeometry()
        return super().eventFilter(watched, event)


class EmptyState(QWidget):
    """What a panel shows when it has nothing else, or an error: the reason and the way on."""

    def __init__(self, icon: str, title: str, text: str = "", *buttons: QWidget) -> None:
        super().__init__()
        self.title = Label(title, size="heading", wrap=True)
        self.detail = Label(text, "muted", wrap=True, selectable=True)
        for label in (self.title, self.detail):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        glyph = row(STRETCH, Glyph(icon, scale=2.4), STRETCH)
        ways_on = row(STRETCH, *buttons, STRETCH, margins=(0, 4, 0, 0), spacing=8)
        self.setLayout(
            column(STRETCH, glyph, self.title, self.detail, ways_on, STRETCH, margins=16, spacing=8)
        )
