"""The Mac's behaviour, as far as Qt lets it run on any system."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFileOpenEvent

from terax_qt.app import macos
from terax_qt.app.macos import add_menu_bar, handle
from terax_qt.ui import actions
from terax_qt.ui.dialogs import Dialog
from tests.support.panes import open_note


def test_a_folder_from_finder_becomes_a_space(workbench, qtbot, home):
    assert handle(workbench, QFileOpenEvent(str(home)))
    qtbot.waitUntil(lambda: workbench.window.space.root == str(home), timeout=30_000)


def test_the_command_line_is_not_opened_twice(workbench, qtbot, home, monkeypatch):
    monkeypatch.setattr(macos, "LAUNCH_MS", 0)
    (file := home / "notes.txt").touch()
    macos.ignore_at_launch([str(file)])
    handle(workbench, QFileOpenEvent(str(file)))
    qtbot.wait(20)
    qtbot.waitUntil(lambda: workbench.tasks.idle, timeout=30_000)
    assert not workbench.panes()
    handle(workbench, QFileOpenEvent(str(file)))
    qtbot.waitUntil(lambda: [each.path() for each in workbench.panes()] == [str(file)])


def test_quitting_from_the_dock_asks_about_unfinished_work(workbench):
    open_note(workbench, "unsaved").modified = lambda: True
    assert handle(workbench, QEvent(QEvent.Type.Quit))
    assert workbench.window.findChild(Dialog).windowTitle() == "Quit Terax Qt?"


def test_the_menu_bar_holds_every_action(workbench):
    menus = [entry.menu() for entry in add_menu_bar(workbench.window).actions()]
    titles = {entry.text().split("\t")[0] for menu in menus for entry in menu.actions()}
    assert titles == {action.title.replace("&", "&&") for action in workbench.actions}


def test_mod_is_cmd_there_and_control_stays_control(qapp, monkeypatch):
    monkeypatch.setattr(actions.sys, "platform", "darwin")
    # Qt calls the Cmd key Ctrl, and the Control key Meta.
    spelled = [actions.parse_keys(keys).toString() for keys in ("Mod+T", "Control+Tab", "Cmd+1")]
    assert spelled == ["Ctrl+T", "Meta+Tab", "Ctrl+1"]
