"""The real process, with real key presses."""

import signal

import pytest

from terax_qt.core import paths
from terax_qt.hosts.processes import is_running
from tests.support.app import end_kept_sessions
from tests.support.shells import write_rc
from tests.support.waiting import wait_for


@pytest.fixture(autouse=True)
def plain_prompt(home):
    write_rc(home, "bash")


def enter(app, line):
    before = len(app.blocks())
    app.type(line)
    app.key("Return")
    wait_for(lambda: [b for b in app.blocks()[before:] if b["exit_code"] is not None], 40, app.text)
    return app.blocks()[before]["output"]


def active(app):
    return next(tab for tab in app.tabs() if tab["active"])


def press(app, keys, until):
    app.key(*keys.split())
    wait_for(until, explain=lambda: f"{keys}\n{app.text()}\n{app.tabs()}")


def test_panes_and_tabs_by_keyboard(launch):
    app = launch("-o", 'shell.key_text={F5 = "echo bound\\r", "Ctrl+Shift+Y" = "echo also\\r"}')

    def pids():
        return [pane["pid"] for tab in app.tabs() for pane in tab["panes"]]

    def size():
        return tuple(map(int, enter(app, "stty size").split()))

    rows, cols = size()
    press(app, "ctrl+shift+d ctrl+shift+alt+d", lambda: len([*filter(None, pids())]) == 3)
    left, upper, lower = pids()
    assert enter(app, "echo $$") == str(lower)
    press(app, "ctrl+shift+alt+Up", lambda: active(app)["pid"] == upper)
    press(app, "ctrl+shift+alt+Left", lambda: active(app)["pid"] == left)
    half = size()[1]
    app.key("ctrl+shift+alt+l")
    wait_for(lambda: size()[1] > half)
    app.key("ctrl+shift+Return")
    wait_for(lambda: size()[1] == cols)
    rows = size()[0]  # less the pane's title
    for keys, grown in (("equal", -1), ("0", 0), ("minus", 1), ("0", 0)):
        app.key("ctrl+minus" if keys == "minus" else f"ctrl+shift+{keys}")
        wait_for(lambda grown=grown: ((now := size()[0]) > rows) - (now < rows) == grown)
    app.key("ctrl+shift+Return")
    app.run("pane.swap_right")
    assert pids() == [upper, left, lower]

    press(app, "F5", lambda: "\nbound" in app.text())
    press(app, "ctrl+shift+y", lambda: "\nalso" in app.text())
    app.key("ctrl+shift+alt+b")
    enter(app, "echo everywhere")
    press(app, "ctrl+shift+alt+b ctrl+shift+bracketright", lambda: active(app)["pid"] == lower)
    app.wait_text("\neverywhere")

    press(app, "ctrl+shift+t ctrl+shift+t", lambda: len([*filter(None, pids())]) == 5)
    second, third = pids()[3:]
    press(app, "ctrl+1", lambda: active(app)["pid"] == lower)
    press(app, "ctrl+Tab", lambda: active(app)["pid"] == third)
    press(app, "ctrl+alt+Prior", lambda: pids()[3:] == [third, second])
    enter(app, "echo remembered")
    press(app, "ctrl+shift+w", lambda: not is_running(third))
    press(app, "ctrl+shift+alt+t", lambda: "\nremembered" in app.text())

    press(app, "ctrl+shift+alt+p", lambda: not any(tab["active"] for tab in app.tabs()))
    assert (app.text(), app.blocks(), len(app.tabs())) == ("", [], 3)
    press(app, "ctrl+shift+w", lambda: any(tab["active"] for tab in app.tabs()))
    press(app, "ctrl+shift+n", lambda: {tab["window"] for tab in app.tabs()} == {0, 1})

    everyone = wait_for(lambda: all(pids()) and pids())
    assert app.quit() == 0
    wait_for(lambda: not any(map(is_running, everyone)))


def test_blocks_search_and_copying_by_keyboard(launch):
    app = launch()

    def clipboard():
        app.ctl("ls")
        return app.display.run("sh", "-c", "xclip -o -selection clipboard 2>/dev/null || true")

    enter(app, "echo alpha beta")
    enter(app, "echo http://example.test/page")
    press(app, "ctrl+shift+Up ctrl+shift+Up ctrl+shift+alt+c", lambda: clipboard() == "alpha beta")
    press(app, "ctrl+shift+alt+r", lambda: len(app.blocks()) == 3)
    app.key("ctrl+shift+f")
    app.type("EXAMPLE")
    app.run("terminal.find")  # returns once the search has
    press(app, "Escape ctrl+shift+c", lambda: clipboard() == "example")
    press(app, "ctrl+shift+x k 0 w v e y", lambda: clipboard() == "beta")
    app.run("terminal.link_hints")
    press(app, "shift+a", lambda: clipboard() == "http://example.test/page")
    app.type("echo ")
    press(app, "ctrl+shift+v", lambda: app.text().endswith("> echo http://example.test/page"))
    press(app, "ctrl+shift+BackSpace", lambda: app.text(True) == "> echo http://example.test/page")


def stored_text():
    """Of the database and its log."""
    return b"".join(file.read_bytes() for file in paths.data_dir().glob("*.db*"))


def test_scrollback_comes_back_after_a_crash_and_nothing_reruns(launch, tmp_path):
    (tmp_path / "sub").mkdir()
    app = launch(tmp_path, listen=False)
    app.key("ctrl+shift+alt+p")
    wait_for(lambda: not any(tab["active"] for tab in app.tabs()))
    app.type("echo hush-hush")
    press(app, "Return ctrl+1", lambda: any(tab["active"] for tab in app.tabs()))
    app.command("cd sub; echo ran >> log; seq 200; printf '\\e[31mlast%s\\e[m\\n' words")
    shell = active(app)["pid"]
    wait_for(lambda: b"lastwords" in stored_text())
    app.process.send_signal(signal.SIGKILL)
    end_kept_sessions()  # as a reboot does
    wait_for(lambda: not is_running(shell))
    assert b"hush-hush" not in stored_text()

    app = launch(listen=False)
    # The terminal echoes what is typed before the new shell's first prompt.
    wait_for(lambda: app.text().endswith("── restored ──\n>"), explain=app.text)
    assert app.command("pwd")["output"] == str(tmp_path / "sub")
    text = app.text(everything=True)
    assert "\n1\n2\n3\n" in text
    assert "200\nlastwords\n>\n── restored ──\n> pwd" in text
    assert len(app.tabs()) == 1
    assert (tmp_path / "sub" / "log").read_text() == "ran\n"
