"""Ghost text: a model's guess at what comes next. It is painted, and no part of the buffer."""

import re
import time

from PySide6.QtCore import QObject, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError, describe
from terax_qt.core.schema import completion as completion_settings
from terax_qt.features.editor.card import Card
from terax_qt.features.editor.open_file import OpenFile
from terax_qt.features.editor.suggestion_list import SuggestionList
from terax_qt.services.files import infill
from terax_qt.ui.code import look
from terax_qt.ui.code.view import CodeView, Sci

READ_BYTES = 32_000  # on each side
QUIET_SECONDS = 60  # after a failure, before `auto` asks again
_CLOSERS = " \t)]}\"'`;,:>"
_NEXT_WORD = re.compile(r"\s*(\w+|\S)")


class Ghost(QObject):
    """Requests, paints and accepts inline suggestions."""

    waiting_changed = Signal(bool)

    def __init__(self, file: OpenFile, view: CodeView, card: Card, words: SuggestionList) -> None:
        super().__init__(view)
        self.text = ""
        self.waiting = False
        self._buffer, self._view, self._document = file.buffer, view, view.document
        self._workbench, self._settings = file.workbench, file.workbench.settings
        self._card, self._words = card, words
        self._position = -1
        self._quiet_until = 0.0
        self._task = Cancel()
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._on_pause)
        self._view.assistants.insert(0, self._on_key)
        self._view.typed.connect(self._on_typed)
        self._view.caret_moved.connect(self._on_caret)
        self._view.focusChanged.connect(self.dismiss)
        self._document.edited.connect(self.dismiss)

    def request(self, by_key: bool = True) -> None:
        buffer, document, caret = self._buffer, self._document, self._view.currentPos()
        if self._settings[completion_settings.MODE] == "off":
            raise TeraxError("Completion by a model is off. Set completion.mode to use it")
        self.dismiss()
        before = document.slice(max(0, caret - READ_BYTES), caret)
        after = document.slice(caret, caret + READ_BYTES)
        paths = list(filter(None, (buffer.path, buffer.real_path)))
        name, language = buffer.title, document.language.name
        model = self._settings[completion_settings.MODEL]
        host, window = buffer.host, self._workbench.window
        root = window.root if window.host is host else host.home  # for a file with no path yet

        def ask(cancel: Cancel) -> str | None:
            from terax_qt.shell.safety.secret_paths import secret_reason
            from terax_qt.shell.secrets.scan import learn_around

            if any(map(secret_reason, paths)):
                return None
            learn_around(host, host.paths.dirname(paths[0]) if paths else root, search=by_key)
            if not (prompt := infill.prompt_for(name, language, before, after)):
                return None
            answer = self._workbench.gateway.ask(
                prompt, infill.SYSTEM, model, infill.MAX_TOKENS, cancel
            )
            return infill.insertion(answer, before, after)

        def answered(text: str | None) -> None:
            self._set_waiting(False)
            if text:
                self._show(text)
            elif by_key:
                why = (
                    "No suggestion"
                    if text == ""
                    else "This file is secret, so it is not sent to a model"
                )
                self._card.show_text(caret, why)

        self._position = caret
        self._task = self._workbench.tasks.run(ask, answered, self._failed, owner=self)
        self._set_waiting(True)

    def dismiss(self, _cause: object = None) -> None:
        self._pause.stop()
        self._task.cancel()
        self._set_waiting(False)
        if self.text:
            self.text = ""
            self._view.overlays.remove(self._paint)
            self._view.annotationSetVisible(Sci.AnnotationVisible.Hidden)
            self._view.annotationClearAll()
            self._view.viewport().update()

    def _show(self, text: str) -> None:
        view = self._view
        self._words.dismiss()
        self.text, self._position = text, view.currentPos()
        if more_lines := text.count("\n"):  # blank annotation lines make room for them
            line = view.lineFromPosition(self._position)
            view.annotationSetText(line, "\n".join(" " * more_lines))
            view.annotationSetStyle(line, look.FAINT_STYLE)
            view.annotationSetVisible(Sci.AnnotationVisible.Standard)
        view.overlays.append(self._paint)
        view.viewport().update()

    def _accept(self, length: int) -> None:
        taken, rest, position = self.text[:length], self.text[length:], self._position
        self.dismiss()
        with self._document.undo_group():
            ending = self._buffer.ending
            end = self._document.replace(position, position, taken.replace("\n", ending))
        self._view.gotoPos(end)
        self._view.chooseCaretX()
        if rest:
            self._show(rest)

    def _on_key(self, event: QKeyEvent) -> bool:
        key, held = event.key(), event.modifiers()
        shown = bool(self.text) and self._view.currentPos() == self._position
        if shown and key == Qt.Key.Key_Tab and not held:
            self._accept(len(self.text))
            return True
        if shown and key == Qt.Key.Key_Right and held == Qt.KeyboardModifier.ControlModifier:
            word = _NEXT_WORD.match(self.text)
            self._accept(word.end() if word else len(self.text))
            return True
        if key == Qt.Key.Key_Escape:
            self.dismiss()
        return False

    def _on_typed(self, _text: str) -> None:
        if self._settings[completion_settings.MODE] == "auto":
            self._position = self._view.currentPos()
            self._pause.start(self._settings[completion_settings.DELAY_MS])

    def _on_pause(self) -> None:
        if self._words.isVisible():
            self._pause.start()
            return
        wanted = self._settings[completion_settings.MODE] == "auto" and self._view.selections() == 1
        if wanted and time.monotonic() >= self._quiet_until and not self._rest().strip(_CLOSERS):
            self.request(by_key=False)

    def _on_caret(self) -> None:
        if self._view.currentPos() != self._position:
            self.dismiss()

    def _failed(self, error: Exception) -> None:
        self._set_waiting(False)
        self._quiet_until = time.monotonic() + QUIET_SECONDS
        self._workbench.tasks.fail(TeraxError(f"No completion. {describe(error)}"))

    def _set_waiting(self, waiting: bool) -> None:
        if waiting != self.waiting:
            self.waiting = waiting
            self.waiting_changed.emit(waiting)

    def _rest(self) -> str:
        end = self._view.lineEndPosition(self._view.lineFromPosition(self._position))
        return self._document.slice(self._position, min(end, self._position + 500))

    def _paint(self, painter: QPainter) -> None:
        """The rest of the caret's line is covered, and drawn again after the ghost."""
        view, theme = self._view, self._view.theme
        line, height = view.lineFromPosition(self._position), view.textHeight(0)
        caret, left = view.point_at(self._position), view.point_at(view.positionFromLine(line)).x()
        area = QRect(caret.x(), caret.y(), 100_000, height)
        painter.fillRect(area.adjusted(1, 0, 0, 0), QColor(look.caret_line_colour(theme)))
        below = view.point_at(view.lineEndPosition(line)).y()
        flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
        for number, text in enumerate(self.text.expandtabs(view.tabWidth()).split("\n")):
            if number:
                area.moveTo(left, below + number * height)
            painter.drawText(area, flags, text)
        area.translate(painter.fontMetrics().horizontalAdvance(text), 0)
        painter.setPen(QColor(theme.foreground))
        painter.drawText(area, flags, self._rest())
