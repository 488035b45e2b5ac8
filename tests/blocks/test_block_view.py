"""Blocks as the user sees and uses them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from terax_qt.vt.grid import Point
from tests.blocks.desk import heard

LEFT = Qt.MouseButton.LeftButton


def test_a_failure_is_marked_and_the_mark_follows_reflow(desk):
    def marked_rows():
        view = desk.terminal.view
        image, error = view.grab().toImage(), QColor(desk.workbench.themes.current.error)
        middles = (view.cell_rect(Point(view.top + y, 0)).center().y() for y in range(view.rows))
        reds = (image.pixelColor(0, int(at)).red() for at in middles)
        return [y for y, red in enumerate(reds) if abs(red - error.red()) < 4]

    desk.open()
    cols = desk.terminal.view.cols
    desk.run(f"printf '%0{cols - 10}d\\n' 0")
    desk.run("echo bad; (exit 3)")
    first, second = desk.terminal.overlay.layout.blocks
    assert first.status.endswith("s") and second.status.startswith("exit 3 · ")
    assert marked_rows() == [2, 3]
    desk.open("pane.split_right")
    desk.act("pane.previous")
    desk.wait(lambda: marked_rows() == [3, 4])
    desk.set("blocks.show", False)
    assert marked_rows() == []


def test_the_hover_bar_copies_reruns_and_attaches(desk, tmp_path):
    pane, attached = desk.open(), heard(desk.workbench.requests.attach)
    desk.run("echo one$?")
    desk.run("echo two")
    desk.mouse(desk.point_of("one0"))
    desk.click("Copy output")
    assert QApplication.clipboard().text() == "one0"
    desk.click("Copy command")
    assert QApplication.clipboard().text() == "echo one$?"
    desk.click("Attach to the agent")
    assert attached[0].content == (
        f"Command: echo one$?\nFolder: {tmp_path}\nExit code: 0\nOutput:\none0"
    )
    pane.setFocus()
    desk.type("half a line")
    desk.wait(lambda: "half a line" in pane.text())
    desk.terminal.view.redraw()
    desk.mouse(desk.point_of("one0"))
    desk.click("Rerun")
    desk.wait(lambda: [block.command for block in pane.blocks()][2:] == ["echo one$?"])


def test_rerun_waits_for_the_prompt(desk):
    desk.open()
    desk.start("cat")
    desk.act("block.rerun")
    assert "This terminal is busy" in desk.toasts


def test_a_failure_gets_a_hint_and_an_offer_to_fix_it(desk):
    desk.open()
    requests = desk.workbench.requests
    asked = heard(requests.ask_agent)
    desk.run("nosuchtool --flag")
    bar = desk.terminal.overlay.failure_bar
    assert bar.isVisible() and "nosuchtool" in bar.hint.text()
    desk.type("x")
    assert not bar.isVisible()
    desk.press("Backspace")
    desk.run("nosuchtool --flag")
    desk.click("Explain and fix")
    [(prompt, [attachment])] = asked
    assert "fix" in prompt
    assert "Exit code: 127" in attachment.content and "command not found" in attachment.content


def test_stepping_through_blocks_and_the_sticky_header(desk):
    desk.open()
    for line in ("echo first", "seq 300", "echo last"):
        desk.run(line)
    overlay, view = desk.terminal.overlay, desk.terminal.view
    assert overlay.layout.sticky.command == "seq 300"
    visited = []
    for action in ["previous"] * 4 + ["next"] * 3:
        desk.act(f"block.{action}")
        visited.append(overlay.selected and overlay.selected.command)
    forth = ["seq 300", "echo last", None]
    assert visited == ["echo last", "seq 300", "echo first", "echo first", *forth]
    view.scroll_to(100)
    desk.mouse(Point(100, 3), LEFT)
    assert (view.top, overlay.layout.sticky) == (2, None)


def test_the_context_menu_offers_the_link_and_the_block(desk):
    desk.open()
    desk.run("echo https://example.test/$?")
    desk.run("true")
    desk.mouse(desk.point_of("example.test/0"), Qt.MouseButton.RightButton)
    menu = desk.wait(QApplication.activePopupWidget)
    entries = {action.text().partition("\t")[0]: action for action in menu.actions()}
    assert not entries["Copy"].isEnabled()
    assert {"Paste", "Split right", "Open https://example.test/0"} <= entries.keys()
    entries["Copy command"].trigger()
    assert QApplication.clipboard().text() == "echo https://example.test/$?"
    entries["Copy link"].trigger()
    assert QApplication.clipboard().text() == "https://example.test/0"
    menu.close()


def test_a_long_command_that_ends_out_of_sight_notifies(desk):
    desk.set("blocks.notify_after", 0.05)
    pane = desk.open()
    desk.run("sleep 0.1")
    assert (desk.toasts, pane.badge()) == ("", None)
    desk.open()
    desk.run("sleep 0.1; false", pane)
    assert "sleep 0.1; false failed with exit code 1 after" in desk.toasts
    assert pane.badge() == "error"
    desk.act("tab.previous")
    desk.wait(lambda: pane.badge() is None)


def test_the_desktop_is_told_when_no_window_is_in_front(desk, tmp_path, monkeypatch):
    program = tmp_path / "notify-send"
    program.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" > {tmp_path}/told\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    pane = desk.open()
    desk.window.hide()
    desk.wait(lambda: not QApplication.activeWindow())
    desk.run(r"printf '\e]777;notify;-Build;<b>done</b>\a'", pane)
    desk.settle()
    told = (tmp_path / "told").read_text().splitlines()
    assert told[-3:] == ["--", "-Build", "&lt;b&gt;done&lt;/b&gt;"]


def test_history_is_searched_by_folder_and_exit_code(desk, tmp_path):
    pane = desk.open()
    for line in ("echo '100%'", " echo hidden", "cd /usr", "ls nothing", "echo É"):
        desk.run(line)
    desk.act("terminal.history")
    picker = desk.picker()

    def found(query):
        picker.field.setText(query)
        desk.settle()
        return [item.label for item in picker.shown]

    assert found("echo") == ["echo É", "echo '100%'"]
    assert found("é") == found("is:here is:ok") == ["echo É"]
    assert found("%") == ["echo '100%'"]
    assert found("exit:2") == found("is:failed /usr") == ["ls nothing"]
    assert (picker.shown[0].detail, picker.shown[0].hint[:6]) == ("/usr", "exit 2")
    desk.press("Return")
    desk.wait(lambda: pane.text().endswith("É\n> ls nothing"))
    assert len(pane.blocks()) == 5

    desk.act("terminal.clear_history")
    desk.answer("Clear")
    desk.act("terminal.history")
    assert not desk.picker().shown


def test_the_tab_is_named_after_the_program_then_the_folder_again(desk, tmp_path):
    pane = desk.open()
    desk.start("cat")
    desk.wait(lambda: desk.window.header.tabs.tabText(0) == "cat")
    pane.send_text("\x1b]2;Own title\a\r")
    desk.wait(lambda: pane.title() == "Own title")
    pane.send_text("\x04")
    desk.wait(lambda: pane.title() == tmp_path.name)
