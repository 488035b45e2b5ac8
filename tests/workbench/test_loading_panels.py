"""A panel whose code takes a while to import."""

import sys
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from terax_qt.core.errors import TeraxError
from terax_qt.ui.frame.side import Panel


@pytest.fixture(autouse=True)
def slow_panel(workbench, tmp_path, monkeypatch):
    (tmp_path / "slow_panel.py").write_text("import threading\nTHREAD = threading.current_thread()")
    monkeypatch.syspath_prepend(tmp_path)
    slow = Panel("slow", "Slow", "file", "right", lambda _: QLineEdit(), modules=("slow_panel",))
    workbench.window.body.right.panels["slow"] = slow
    yield
    sys.modules.pop("slow_panel", None)


def test_what_is_typed_meanwhile_goes_to_the_panel_alone(workbench, qtbot):
    window, typed = workbench.window, []
    workbench.open_terminal(argv=["cat"]).terminal.view.typed.connect(typed.append)
    window.body.load("slow", lambda: window.show_panel("slow"))
    qtbot.keyClicks(window.focusWidget(), "Fix itt")
    qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Backspace)
    assert window.body.right.isHidden()
    qtbot.waitUntil(window.body.right.isVisible, timeout=20_000)
    assert window.focusWidget() is window.panel("slow")
    assert (window.panel("slow").text(), typed) == ("Fix it", [])
    assert sys.modules["slow_panel"].THREAD is threading.main_thread()


def test_a_shortcut_keeps_its_place_among_the_keys(workbench, qtbot):
    window = workbench.window
    workbench.open_terminal(argv=["cat"])
    window.body.load("slow", lambda: window.show_panel("slow"))
    qtbot.keyClicks(window.focusWidget(), "ab")
    keys = workbench.actions.keys(workbench.actions["view.zen"])[0][0]
    qtbot.keyClick(window.focusWidget(), keys.key(), keys.keyboardModifiers())
    assert not window.zen
    qtbot.waitUntil(lambda: window.zen, timeout=20_000)
    assert window.panel("slow").text() == "ab"


def test_after_a_failure_the_keyboard_comes_back_without_those_keys(workbench, qtbot):
    def fail():
        raise TeraxError("No room")

    window, typed = workbench.window, []
    view = workbench.open_terminal(argv=["cat"]).terminal.view
    view.typed.connect(typed.append)
    window.body.load("slow", fail)
    qtbot.keyClicks(window.focusWidget(), "remove it")
    with qtbot.waitSignal(workbench.toasted, timeout=20_000) as toast:
        assert window.focusWidget() is not view
    assert (toast.args[0], window.focusWidget(), typed) == ("No room", view, [])
