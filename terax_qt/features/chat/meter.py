"""How full the model's context window is, and what the chat has cost."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QPushButton

from terax_qt.agent.events import Usage
from terax_qt.ui.theme import ThemeManager
from terax_qt.ui.widgets import restyle, tooltip

NEARLY_FULL = 0.75


class Meter(QPushButton):
    """Shows the context used and the cost so far."""

    def __init__(self, themes: ThemeManager, compact: Callable[[], object]) -> None:
        super().__init__()
        self._themes = themes
        self._share = 0.0
        self.setObjectName("meter")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: compact())
        restyle(self, look="flat", text_size="small")
        self.hide()

    def show_usage(self, usage: Usage | None, cost: float | None) -> None:
        self.setVisible(usage is not None)
        if usage is None:
            return
        used = usage.input_tokens + usage.output_tokens
        self._share = min(1, used / max(1, usage.context_window))
        price = "" if cost is None else f" · ${cost:.{2 if cost >= 0.1 else 3}f}"
        self.setText(f"{self._share:.0%}{price}")
        facts = f"{used:,} of {usage.context_window:,} tokens, {usage.cached_tokens:,} cached"
        self.setToolTip(tooltip(f"{facts}\nClick to compact the chat"))
        self.setAccessibleName(f"Context: {facts}")

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        theme, side = self._themes.current, self._themes.px(11)
        ring = QRectF(self._themes.px(6), (self.height() - side) / 2, side, side)
        colour = theme.warning if self._share >= NEARLY_FULL else theme.accent
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.border), 2))
            painter.drawEllipse(ring)
            painter.setPen(QPen(QColor(colour), 2))
            painter.drawArc(ring, 90 * 16, -round(self._share * 360 * 16))
