"""Uses the agent panel as a person does: by keys, and by the buttons that can be seen."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPushButton, QTextEdit

from terax_qt.ui.dialogs import Dialog
from terax_qt.ui.picker import Picker
from tests.support.waiting import PATIENCE


class Driver:
    def __init__(self, workbench, qtbot, server):
        self.workbench, self.window, self.server = workbench, workbench.window, server
        self._qtbot = qtbot
        self.window.run("chat.toggle")

    @property
    def view(self):
        return self.window.panel("chat").view

    @property
    def composer(self):
        return self.view.composer

    @property
    def typed(self):
        return self.composer.field.toPlainText()

    def wait(self, condition):
        try:
            self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE * 1000)
        except self._qtbot.TimeoutError:
            raise AssertionError(f"The window shows:\n{self.text(self.window)}") from None
        return condition()

    def type(self, text):
        self.composer.setFocus()
        QTest.keyClicks(self.composer.field, text)

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(QApplication.focusWidget(), getattr(Qt.Key, f"Key_{key}"), modifier)

    def send(self, text, *answers):
        self.server.script(*answers)
        self.type(text)
        self.press("Return")

    def ask(self, text, *answers):
        """A whole turn that needs no approval."""
        self.send(text, *answers)
        self.finish()

    def finish(self):
        self.wait(lambda: self.workbench.tasks.idle and not self.view.session.busy)

    def card(self):
        return self.wait(lambda: self.view.questions.queue.card)

    def text(self, within=None):
        """All that can be read there."""
        within = within or self.view
        kinds = {
            QLabel: QLabel.text,
            QPushButton: QPushButton.text,
            QTextEdit: QTextEdit.toPlainText,
        }
        return "\n".join(
            read(widget)
            for kind, read in kinds.items()
            for widget in within.findChildren(kind)
            if widget.isVisible() and read(widget)
        )

    def see(self, text, within=None):
        self.wait(lambda: text in self.text(within))

    def buttons(self, label, within=None):
        return [
            button
            for button in (within or self.view).findChildren(QPushButton)
            if button.isVisible() and label in (button.text(), button.accessibleName())
        ]

    def click(self, label, within=None, nth=-1):
        button = self.wait(lambda: self.buttons(label, within))[nth]
        self.wait(lambda: not button.size().isEmpty())  # a new one is laid out a moment later
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)

    def picker(self):
        return self.wait(lambda: self._shown(Picker))

    def listed(self):
        return [item.label for item in self.picker().shown]

    def pick(self, label):
        self.wait(lambda: label in self.listed())
        self.picker().list.setCurrentRow(self.listed().index(label))
        self.press("Return")

    def dialog(self):
        return self.wait(lambda: self._shown(Dialog))

    def answer(self, label):
        self.click(label, self.dialog())
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)

    def open_shell(self):
        shell = self.workbench.open_terminal()
        self.run(shell, "true")
        return shell

    def run(self, shell, command):
        before = len(shell.blocks())
        shell.send_text(command + "\r")
        return self.wait(lambda: [b for b in shell.blocks()[before:] if b.exit_code is not None])[0]

    def _shown(self, kind):
        return next((each for each in self.window.findChildren(kind) if each.isVisible()), None)
