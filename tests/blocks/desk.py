"""Drives terminal panes in the `workbench` fixture as a user would."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QPushButton

from terax_qt.core import schema
from terax_qt.ui.dialogs import Dialog
from terax_qt.ui.picker import Picker
from terax_qt.vt.grid import Point

PATIENCE_MS = 30_000


class Desk:
    def __init__(self, workbench, qtbot):
        self.workbench, self.qtbot = workbench, qtbot
        self.window = workbench.window

    @property
    def pane(self):
        return self.workbench.window.pane

    @property
    def terminal(self):
        return self.pane.terminal

    @property
    def toasts(self):
        return "\n".join(self.workbench.window.toasts.shown)

    def wait(self, condition):
        found = []

        def check():
            found[:] = [condition()]
            assert found[0], f"{self.toasts}\n{self.pane and self.pane.text()}"

        self.qtbot.waitUntil(check, timeout=PATIENCE_MS)
        return found[0]

    def settle(self):
        self.catch_up()
        self.wait(lambda: self.workbench.tasks.idle)

    def catch_up(self):
        """Let the window hear of all that the terminals' reader threads have seen so far."""
        for pane in self.workbench.panes():
            if pane.kind == "terminal":
                with pane.model.session.locked():  # a reader posts its news before it lets go
                    pass
        delivered = []
        self.workbench.tasks.post(lambda: delivered.append(True))
        self.wait(lambda: delivered)

    def set(self, key, value):
        self.workbench.settings.set(schema.find(key), value)

    def act(self, action):
        self.workbench.window.run(action)

    def open(self, action="tab.new"):
        self.act(action)
        return self.ready()

    def ready(self, pane=None):
        pane = pane or self.pane
        self.wait(lambda: pane.model.tracker.reading)
        self.catch_up()
        return pane

    def run(self, line, pane=None):
        pane = self.ready(pane)
        with self.qtbot.waitSignal(pane.command_finished, timeout=PATIENCE_MS):
            pane.send_text(line + "\r")
        self.ready(pane).terminal.view.redraw()
        return pane.blocks(1)[0]

    def start(self, line, pane=None):
        """A command that keeps running."""
        pane = self.ready(pane)
        pane.send_text(line + "\r")
        self.wait(lambda: pane.model.tracker.running)

    def type(self, text):
        self.qtbot.keyClicks(QApplication.focusWidget(), text)

    def press(self, key, modifiers=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(QApplication.focusWidget(), getattr(Qt.Key, f"Key_{key}"), modifiers)

    def dialog(self):
        return self.wait(lambda: self._showing(Dialog))[0]

    def picker(self):
        picker = self.wait(lambda: self._showing(Picker))[0]
        self.settle()
        return picker

    def answer(self, label):
        self.dialog().buttons[label].click()
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)

    def click(self, label):
        buttons = self.pane.findChildren(QPushButton)
        [button] = [b for b in buttons if b.isVisible() and label in (b.text(), b.accessibleName())]
        button.click()

    def point_of(self, text):
        """The last place where `text` is."""
        with self.pane.model.session.locked() as emulator:
            rows = emulator.row_texts(0, emulator.total_rows)
        row = max(index for index, line in enumerate(rows) if text in line)
        return Point(row, rows[row].index(text))

    def mouse(self, point, *buttons, modifiers=Qt.KeyboardModifier.NoModifier):
        """Move there, and click with the button if one is given."""
        view, none = self.terminal.view, Qt.MouseButton.NoButton
        at = view.cell_rect(point).center()
        steps = [(QEvent.Type.MouseMove, none, none)]
        for button in buttons:
            steps += [(QEvent.Type.MouseButtonPress, button, button)]
            steps += [(QEvent.Type.MouseButtonRelease, button, none)]
        for kind, button, held in steps:
            event = QMouseEvent(kind, at, view.mapToGlobal(at), button, held, modifiers)
            QApplication.sendEvent(view, event)

    def _showing(self, kind):
        return [each for each in self.workbench.window.findChildren(kind) if each.isVisible()]


def heard(signal):
    """A list that collects what the signal carries."""
    found = []
    signal.connect(lambda *values: found.append(values[0] if len(values) == 1 else values))
    return found
