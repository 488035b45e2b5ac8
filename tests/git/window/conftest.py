import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from terax_qt.ui.dialogs import Dialog
from terax_qt.ui.picker import Picker

LEFT = Qt.MouseButton.LeftButton


class User:
    """Someone at a window whose root is the repository."""

    def __init__(self, workbench, qtbot):
        self.workbench, self.window, self.qtbot = workbench, workbench.window, qtbot

    def open(self, folder, host=None):
        self.window.space.host = host or self.window.host
        self.window.pin_root(str(folder))
        self.panel = self.window.show_panel("git")
        self.box = self.panel.commit_box
        self.settle()
        return self

    def until(self, condition):
        def check():
            assert condition(), list(self.window.toasts.shown)

        self.qtbot.waitUntil(check, timeout=30_000)
        return condition()

    def settle(self):
        self.until(lambda: self.workbench.tasks.idle)

    def run(self, action):
        self.window.run(action)
        self.settle()

    def click(self, button):
        assert button.isVisible() and button.isEnabled()
        self.qtbot.mouseClick(button, LEFT)

    def rows(self):
        return [self.panel.list.row_text(row) for row in range(self.panel.list.count)]

    def sees(self, *rows):
        def check():
            assert self.rows() == list(rows)

        self.qtbot.waitUntil(check, timeout=30_000)

    def click_row(self, text, button=None):
        files, row = self.panel.list, self.rows().index(text)
        whole = files.visualRect(files.model().index(row, 0))
        area = dict(files.buttons(row))[button] if button else whole
        self.qtbot.mouseClick(files.viewport(), LEFT, pos=area.center())
        self.settle()

    def open_diff(self, text):
        self.click_row(text)
        self.qtbot.keyClick(self.panel.list, Qt.Key.Key_Return)
        self.until(lambda: self.window.pane.shown)
        return self.window.pane

    def dialog(self):
        return self.until(lambda: [d for d in self.window.findChildren(Dialog) if d.isVisible()])[0]

    def answer(self, button, text=None):
        dialog = self.dialog()
        if text is not None:
            dialog.findChild(QLineEdit).setText(text)
        self.click(dialog.buttons[button])

    def pick(self, action, query):
        self.run(action)
        (picker,) = (each for each in self.window.findChildren(Picker) if each.isVisible())
        picker.field.setText(query)
        self.qtbot.keyClick(picker.field, Qt.Key.Key_Return)
        self.settle()

    def toast(self, part):
        return self.until(lambda: [text for text in self.window.toasts.shown if part in text])[0]

    def trust(self, folder):
        self.workbench.trust.grant(self.window.host, str(folder))


@pytest.fixture
def user(repo, workbench, qtbot):
    return User(workbench, qtbot)
