"""News from a terminal that nobody is looking at: a sign on its tab, a toast, a notification."""

import time

from PySide6.QtCore import QEvent, QObject, QRectF, QTimer
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QApplication

from terax_qt.core import wording
from terax_qt.core.schema import blocks as block_settings
from terax_qt.features.terminal.model import TerminalModel
from terax_qt.features.terminal.states import LOOKS
from terax_qt.features.terminal.view.widget import TerminalView
from terax_qt.ui.pane import Pane
from terax_qt.ui.screen_readers import announce
from terax_qt.ui.theme import Tone
from terax_qt.ui.workbench import Workbench
from terax_qt.vt.blocks.activity import Status
from terax_qt.vt.blocks.block import Block

MIN_SECONDS_BETWEEN_MESSAGES = 2
_PROGRESS_TONES: dict[str, Tone] = {"error": "error", "paused": "warning"}


class Attention(QObject):
    """Tells the user what happened in a terminal while it was out of sight."""

    def __init__(
        self, model: TerminalModel, view: TerminalView, workbench: Workbench, pane: Pane
    ) -> None:
        super().__init__(view)
        self._model, self._view, self._workbench = model, view, workbench
        self._pane = pane
        self._unseen, self._unseen_message = "idle", ""
        self._status = Status()
        self._painted: object = None
        self._quiet_until = 0.0
        view.installEventFilter(self)
        view.focused.connect(self._seen)
        model.block_finished.connect(self._on_finished)
        model.changed.connect(self._repaint)
        model.activity.changed.connect(workbench.tasks.forwarder(self._on_status, self))
        model.session.bell.connect(workbench.tasks.forwarder(self._on_bell, self))
        model.session.notified.connect(workbench.tasks.forwarder(self._on_message, self))
        view.overlays.append(self._paint)

    @property
    def state(self) -> str:
        """A key of `LOOKS`. An outcome counts until it has been seen."""
        live = self._status.state in ("working", "attention")
        return self._status.state if live else self._unseen

    @property
    def message(self) -> str:
        return self._status.message or self._unseen_message

    def reveal(self) -> None:
        if self._pane in self._workbench.panes():
            self._workbench.reveal(self._pane)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        shown = event.type() in (QEvent.Type.Show, QEvent.Type.WindowActivate)
        if shown and self._unseen != "idle":
            QTimer.singleShot(0, self, self._seen)
        return False

    @property
    def _in_sight(self) -> bool:
        return self._view.isVisible() and self._view.isActiveWindow()

    def _seen(self) -> None:
        if self._view.isVisible():
            self._set_unseen("idle")

    def _set_unseen(self, state: str, message: str = "") -> None:
        if (state, message) != (self._unseen, self._unseen_message):
            self._unseen, self._unseen_message = state, message
            self._model.changed.emit()

    def _on_status(self) -> None:
        before, status = self._status, self._model.activity.status
        self._status = status
        self._model.changed.emit()
        if status.state in ("idle", "working", before.state) or self._in_sight:
            return
        if status.state != "attention":
            self._set_unseen(status.state, status.message)
        look, message = LOOKS[status.state], wording.one_line(status.message, 300)
        name = self._model.name or self._pane.title()
        self._announce_calmly(name, f"{look.words}: {message}".removesuffix(": "), look.tone, " ")

    def _on_bell(self) -> None:
        if not self._in_sight and self._unseen == self._model.activity.status.state == "idle":
            self._set_unseen("message", "Rang the bell")
            QApplication.alert(self._view.window())

    def _on_finished(self, block: Block) -> None:
        if self._in_sight:
            ending = f"failed with exit code {block.exit_code}" if block.failed else "finished"
            announce(self._view, f"Command {ending}")
        if self._in_sight or self._model.activity.status.state != "idle":
            return
        state = "failed" if block.failed else "finished"
        threshold = self._workbench.settings[block_settings.NOTIFY_AFTER]
        long = 0 < threshold <= block.elapsed
        name = "A command" if block.off_record else wording.one_line(block.command)
        if long or not self._view.isVisible():
            self._set_unseen(state, name)
        if long:
            outcome = f"failed with exit code {block.exit_code}" if block.failed else "finished"
            after = wording.duration(block.elapsed)
            self._announce(name, f"{outcome} after {after}", LOOKS[state].tone, " ")

    def _on_message(self, title: str, body: str) -> None:
        if self._model.activity.status.message == (body or title):
            return  # it has become part of the status, which speaks for itself
        if not self._in_sight:
            self._set_unseen("message", body or title)
        title = wording.one_line(title or self._pane.title())
        self._announce_calmly(title, wording.one_line(body, 300), "accent", ": ")

    def _announce_calmly(self, title: str, body: str, tone: Tone, joint: str) -> None:
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + MIN_SECONDS_BETWEEN_MESSAGES
            self._announce(title, body, tone, joint)

    def _announce(self, title: str, body: str, tone: Tone, joint: str) -> None:
        workbench = self._workbench
        if self._model.private and not self._in_sight:
            title, body, joint = "A private terminal", "has news", " "
        show = None if self._in_sight else ("Show", self.reveal)
        workbench.toast(f"{title}{joint}{body}", tone, show)
        if not QApplication.activeWindow():
            from terax_qt.ui.desktop import notify

            QApplication.alert(self._view.window())
            notify(workbench, title, body, self.reveal)

    def _repaint(self) -> None:
        state = self._model.progress, self._model.percent, self._model.broadcasting
        if state != self._painted:
            self._painted = state
            self._view.update_overlays()

    def _paint(self, painter: QPainter) -> None:
        view, theme = self._view, self._workbench.themes.current
        if self._model.progress != "none":
            share = self._model.percent / 100 if self._model.percent >= 0 else 1
            colour = QColor(theme.tone(_PROGRESS_TONES.get(self._model.progress, "accent")))
            colour.setAlphaF(1 if self._model.percent >= 0 else 0.5)
            painter.fillRect(QRectF(0, 0, view.width() * share, 2), colour)
        if self._model.broadcasting:
            painter.setPen(QColor(theme.warning))
            painter.setBrush(QColor(0, 0, 0, 0))
            painter.drawRect(QRectF(view.rect()).adjusted(0.5, 0.5, -0.5, -0.5))
