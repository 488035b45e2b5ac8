"""The dock, splits and small windows, with real shells and the real pointer."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from terax_qt.agent.approval import ProposedChange
from terax_qt.ui.diff.review import ReviewPane
from terax_qt.ui.frame.pane_title import PaneTitle
from terax_qt.ui.picker import Picker
from terax_qt.ui.widgets import Button, Surface, row
from tests.support.waiting import PATIENCE, wait_for


@pytest.fixture
def show(workbench, tmp_path, qtbot):
    def show_file(name, **options):
        (tmp_path / name).write_text(name)
        pane = workbench.open_path(str(tmp_path / name), **options)
        qtbot.waitUntil(lambda: pane.buffer.ready, timeout=PATIENCE * 1000)
        return pane

    return show_file


def press(window, keys):
    QTest.keySequence(window.focusWidget(), keys)


def test_a_docked_terminal_stays_in_sight(workbench, show, tmp_path):
    window, shell = workbench.window, workbench.open_terminal()
    first = show("a")
    press(window, "Ctrl+`")
    assert (window.pane, window.tab.docked, first.isVisible()) == (shell, True, True)
    second = show("b", focus=False)
    assert second.isVisible() and shell.isVisible() and window.pane is shell
    change = ProposedChange(str(tmp_path / "a"), "a", "b")
    window.add_quietly(review := ReviewPane(workbench, shell.host, [change], bool), window.space)
    assert review.isVisible() and shell.isVisible() and window.pane_has_keyboard()
    press(window, "Ctrl+W")
    assert shell in window.panes()
    window.run("tab.new")
    assert (window.header.tabs.count(), window.content.dock.tabs.count()) == (3, 2)
    window.run("pane.close")
    window.run("pane.focus_up")
    press(window, "Ctrl+W")
    assert (window.pane, shell.isVisible()) == (second, True)
    window.run("view.move_dock")
    assert window.content.dock.x() > 0
    window.run("view.toggle_dock")
    assert not shell.isVisible()
    window.focus_pane(shell)
    window.run("pane.toggle_docked")
    assert shell.isVisible() and not (window.space.dock_is_open or second.isVisible())


def test_in_a_split_a_file_takes_the_last_editors_place(workbench, show):
    window, left = workbench.window, show("a")
    right = show("b", split="right")
    window.focus_pane(left)
    shell = workbench.open_terminal(split="down")
    third = show("c", transient=True)
    assert window.tab.panes() == [third, shell, right] and left in window.panes()
    assert workbench.open_path(left.path()) is left
    assert window.tab.panes() == [left, shell, right] and third not in window.panes()
    assert [it.label.text() for it in left.findChildren(PaneTitle) if it.isVisible()] == ["a"]
    window.run("pane.to_tab")
    assert left.isVisible() and left.contentsMargins().top() == 0


def test_the_sides_give_way_in_a_small_window(workbench, qtbot):
    window, shell = workbench.window, workbench.open_terminal()
    window.add_pane(workbench.create_pane("welcome", {}), "right")
    window.show_panel("explorer")
    window.show_panel("chat")
    window.resize(760, 520)
    qtbot.waitUntil(lambda: window.body.left.isHidden() and window.width() == 760)
    qtbot.waitUntil(lambda: shell.width() >= 190)
    window.resize(1280, 800)
    qtbot.waitUntil(window.body.left.isVisible)


def test_a_toast_leaves_the_sidebar_and_an_editors_bar_in_reach(workbench, tmp_path, qtbot):
    window = workbench.window
    window.resize(900, 600)
    (path := tmp_path / "a.txt").write_text("a\n")
    window.add_pane(workbench.create_pane("editor", {"path": str(path)}))
    qtbot.waitUntil(lambda: window.pane.kind == "editor")
    window.pane.add_bar(bar := Surface("panel", row(Button("Next"), margins=4)))
    workbench.toast("News")
    window.show_panel("explorer")
    qtbot.waitUntil(lambda: bar.isVisible() and window.content.x() > 0)
    toast = window.toasts.shown["News"].geometry()
    assert toast.left() > window.body.left.width()
    assert toast.bottom() < bar.mapTo(window, bar.rect().topLeft()).y()


def test_a_folder_opens_in_a_space_of_its_own(workbench, show, tmp_path, qtbot):
    window, first = workbench.window, workbench.window.space
    (other := tmp_path / "other").mkdir()
    show("a")
    press(window, "Ctrl+O")
    (picker := window.findChild(Picker)).field.setText(str(other))
    qtbot.waitUntil(lambda: bool(picker.shown) and picker.shown[0].value == (str(other), True))
    picker.pick()
    assert (first.root, len(first.tabs), window.root) == (str(tmp_path), 1, str(other))
    assert (window.pane.folder(), window.panel("explorer").isVisible()) == (str(other), True)


def drag(app, start, end):
    window = app.window_id()
    app.xdotool("mousemove", "--window", window, start.x(), start.y(), "mousedown", 1)
    for step in range(1, 9):
        point = start + (end - start) * (step / 8)
        app.xdotool("mousemove", "--window", window, point.x(), point.y(), "sleep", 0.04)
        app.ctl("ls")
    app.xdotool("mouseup", 1)


def test_dragging_files_panes_and_tabs(launch, tmp_path):
    (root := tmp_path / "p").mkdir()
    (root / "a.txt").write_text("a")
    app = launch(root)
    pid = wait_for(lambda: app.command("true") and app.tabs()[0]["pid"])

    def wait_until(*wanted):
        def layout():
            return [[pane["kind"] for pane in tab["panes"]] for tab in app.tabs()]

        wait_for(lambda: layout() == list(wanted), explain=layout)

    def the_tree_shows_the_file():
        app.screenshot(tmp_path / "window.png")
        picture = QImage(str(tmp_path / "window.png"))
        return len({picture.pixel(x, 88) for x in range(44, 76)}) > 3

    wait_for(the_tree_shows_the_file)
    drag(app, QPoint(80, 88), QPoint(300, 400))  # the file, to the terminal's left edge
    wait_until(["editor", "terminal"])
    drag(app, QPoint(1000, 52), QPoint(700, 18))  # the terminal's title, to the header
    wait_until(["editor"], ["terminal"])
    drag(app, QPoint(205, 18), QPoint(700, 740))  # its tab, to the editor's lower edge
    wait_until(["editor", "terminal"])
    assert app.command("echo $$")["output"].strip() == str(pid)


def test_the_dock_comes_back_after_a_restart(launch, tmp_path):
    (tmp_path / "a.txt").write_text("a")
    app = launch(tmp_path / "a.txt", listen=False)
    app.run("view.toggle_dock")
    app.quit()
    tabs = launch(listen=False).tabs()
    assert [(it["kind"], it["active"]) for it in tabs if it["docked"]] == [("terminal", True)]
