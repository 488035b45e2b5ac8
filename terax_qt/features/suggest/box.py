"""The rules answer while the user types. A model is asked only on Enter."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError, describe
from terax_qt.shell.intent import Context, Suggestion, by_rules
from terax_qt.shell.intent.recent import TURNS, Turn, recall
from terax_qt.shell.intent.suggestion import MAX_PHRASE
from terax_qt.shell.safety import Rules
from terax_qt.ui.shell_pane import ShellPane
from terax_qt.ui.theme import Tone
from terax_qt.ui.widgets import STRETCH, ElidedLabel, Glyph, Label, Surface, column, restyle, row
from terax_qt.ui.workbench import Workbench

TYPING_PAUSE_MS = 120
_VERDICTS: dict[str | None, tuple[str, Tone]] = {
    "safe": ("Only reads", "success"),
    "ask": ("Changes something", "warning"),
    "confirm": ("Hard to undo", "error"),
    "block": ("Refused", "error"),
}
_EXAMPLE = "Such as: python files changed yesterday, what is using port 3000, 压缩这些文件"


class SuggestBox(Surface):
    """Turns a phrase into a suggested command."""

    def __init__(self, workbench: Workbench, pane: ShellPane) -> None:
        super().__init__("card")
        for other in pane.findChildren(SuggestBox):
            other.dismiss()
        self.setParent(pane)
        self._workbench, self._pane = workbench, pane
        self._job = Cancel()
        self._found: Suggestion | None = None  # for the text as it is now
        self.field = QLineEdit(placeholderText="Say what the command should do")
        self.field.setAccessibleName(self.field.placeholderText())
        self.field.setMaxLength(MAX_PHRASE)
        restyle(self.field, look="flat")
        self.command = Label(mono=True, wrap=True, selectable=True)
        self._well = Surface("background", column(self.command, margins=8))
        restyle(self._well, well=True)
        self.explanation = Label(tone="muted", wrap=True)
        self.verdict, self.source = Label(size="small"), ElidedLabel("", "muted", "small")
        self._next = Label("", "muted", "small")
        footer = row(self.verdict, self.source, STRETCH, self._next, spacing=8)
        question = row(Glyph("magic-wand", "accent"), self.field)
        self.setLayout(
            column(question, self._well, self.explanation, footer, margins=10, spacing=6)
        )
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._try_rules)
        self.field.textChanged.connect(self._edited)
        self.field.returnPressed.connect(self._enter)
        self.field.installEventFilter(self)
        pane.installEventFilter(self)
        self.show()
        self._say(_EXAMPLE)
        self.field.setFocus()

    def dismiss(self) -> None:
        self._job.cancel()
        self.field.removeEventFilter(self)
        if self.field.hasFocus():
            self._pane.setFocus()
        self.hide()
        self.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is not self.field:
            if event.type() == QEvent.Type.Resize:
                self._place()
        elif event.type() == QEvent.Type.FocusOut:
            if QApplication.focusWidget() not in (None, self.field):
                self.dismiss()
        elif isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            if event.type() == QEvent.Type.KeyPress:
                self.dismiss()
            return True
        return False

    def _edited(self) -> None:
        self._job.cancel()
        self._found = None
        self._pause.start()

    def _enter(self) -> None:
        """Accept the suggestion, but only one that has been on screen."""
        if self._found and self._found.command:
            try:
                self._pane.insert_command(self._found.command)
            except TeraxError as error:
                self._fail(error)
            else:
                self.dismiss()
        elif self.field.text().strip():
            self._pause.stop()
            self._try_rules(then_model=True)

    def _try_rules(self, then_model: bool = False) -> None:
        if not (text := self.field.text()).strip():
            self._say(_EXAMPLE)
            return

        def answered(found: Suggestion) -> None:
            if then_model and not found.source and self._can_ask_model():
                self._ask_model(text)
            else:
                self._present(found)

        context, rules = self._context(), Rules.from_settings(self._workbench.settings)
        self._start(lambda _: by_rules(text, context, rules), answered)

    def _ask_model(self, text: str) -> None:
        context, workbench, host = self._context(), self._workbench, self._pane.host

        def ask(cancel: Cancel) -> Suggestion:
            from terax_qt.shell.intent.model import by_model
            from terax_qt.shell.secrets.scan import learn_around

            learn_around(host, context.folder or host.home)
            rules = Rules.from_settings(workbench.settings)
            return by_model(text, context, rules, workbench.gateway, cancel)

        self._say("Asking the model…", "Esc cancels")
        self._start(ask, self._present)

    def _start(
        self, work: Callable[[Cancel], Suggestion], then: Callable[[Suggestion], None]
    ) -> None:
        self._job.cancel()
        self._job = self._workbench.tasks.run(work, then, self._fail, owner=self)

    def _can_ask_model(self) -> bool:
        return not self._pane.private and self._workbench.gateway.configured

    def _context(self) -> Context:
        pane, host = self._pane, self._pane.host
        folder = pane.folder() or host.home
        turns = [Turn(*block) for block in pane.blocks(TURNS)]
        return Context(
            pane.shell_name(),
            host.system,
            folder,
            host.home,
            lambda: [entry.name for entry in host.list_folder(folder)],
            partial(recall, host, folder, turns),
        )

    def _present(self, found: Suggestion) -> None:
        self._found = found
        if found.command:
            next_step = "Enter inserts it at the prompt"
        elif found.source:
            next_step = ""
        elif self._can_ask_model():
            next_step = "Enter asks the model"
        else:
            next_step = "Private: rules only" if self._pane.private else "No model is set up"
        risks = found.reasons[:3] if found.verdict == "confirm" else ()
        self._say("\n".join([found.explanation, *risks]), next_step, found)

    def _fail(self, error: Exception) -> None:
        self._say(describe(error), tone="error")

    def _say(
        self, text: str, next_step: str = "", found: Suggestion | None = None, tone: Tone = "muted"
    ) -> None:
        found = found or Suggestion(None, "")
        self.command.setText(found.command or "")
        self._well.setVisible(bool(found.command))
        self.explanation.setText(text)
        restyle(self.explanation, tone=tone)
        words, verdict_tone = _VERDICTS.get(found.verdict, ("", "muted"))
        self.verdict.setText(words)
        restyle(self.verdict, tone=verdict_tone)
        giver = {"rules": "rule", "model": "model", None: ""}[found.source]
        self.source.setText(f"from the {giver} {found.origin}" if giver else "")
        self._next.setText(next_step)
        self._place()

    def _place(self) -> None:
        """Place the box below the prompt, or above it where there is no room."""
        pane, cursor = self._pane, self._pane.cursor_rect()
        width = min(self.fontInfo().pixelSize() * 48, pane.width() - 24)
        if layout := self.layout():
            layout.activate()
        height = self.heightForWidth(width)
        below = cursor.bottom() + 8
        top = below if below + height <= pane.height() else max(cursor.top() - 8 - height, 0)
        self.setGeometry(12, top, width, height)
        self.raise_()
