"""Starting, keeping and ending the shell of a pane."""

import os
import sys
import threading

import psutil
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from terax_qt.features.terminal.saved_state import VERSION
from terax_qt.hosts.processes import is_running
from tests.support.shells import write_rc


@pytest.mark.parametrize("action", ["tab.new", "pane.split_right"])
def test_a_new_terminal_inherits_the_folder_as_the_user_spelled_it(desk, tmp_path, action):
    (tmp_path / "real").mkdir()
    (tmp_path / "a link").symlink_to("real")
    first = desk.open()
    desk.run("cd 'a link'")
    assert first.title() == "a link"
    assert desk.open(action) is not first
    assert desk.run("pwd").output == desk.pane.folder() == str(tmp_path / "a link")


def test_a_split_follows_a_command_that_is_still_running(desk):
    first = desk.open()
    desk.start("cd /usr && echo up$? && cat")
    desk.wait(lambda: "up0" in first.text())
    assert desk.open("pane.split_down").folder() == "/usr"


def test_a_shell_without_marks_is_followed_and_split_too(desk):
    desk.set("shell.command", ["sh"])
    desk.act("tab.new")
    first = desk.pane
    first.send_text("cd /usr; echo up$?\r")
    desk.wait(lambda: "up0" in first.text())
    desk.act("pane.split_right")
    desk.wait(lambda: desk.pane.folder() == first.folder() == "/usr")
    desk.act("block.rerun")
    assert "Blocks need a supported shell" in desk.toasts


def test_closing_asks_about_a_job_and_leaves_no_orphan(desk):
    pane = desk.open()
    background = int(desk.run("(trap '' HUP; exec sleep 600) & echo $!").output.split()[-1])
    desk.start("sleep 601")
    family = [pane.pid(), background]
    desk.act("pane.close")
    assert "“sleep 601” is still running" in desk.dialog().message.text()
    desk.answer("Cancel")
    assert desk.pane is pane
    family += [child.pid for child in psutil.Process(pane.pid()).children()]
    desk.act("pane.close")
    desk.answer("Close")
    desk.wait(lambda: not any(map(is_running, family)))
    assert not desk.window.panes()


def test_an_idle_shell_closes_at_once_and_exit_closes_its_pane(desk):
    desk.open()
    second = desk.open("pane.split_right")
    desk.open("pane.split_down")
    desk.act("pane.close")
    assert desk.pane is second
    second.send_text("exit 3\r")
    desk.wait(lambda: len(desk.window.panes()) == 1)
    assert desk.terminal.view.hasFocus()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["no-such-shell"], "no-such-shell was not found"),
        (["/no/such/shell"], "/no/such/shell does not exist"),
        (["/etc/passwd"], "not an executable program"),
        (["sh", "-c", "echo bad rc; exit 4"], "exit code 4 before it was used.\n\nbad rc"),
    ],
)
def test_a_shell_that_does_not_start_says_why(desk, command, cause):
    desk.set("shell.command", command)
    desk.act("tab.new")
    desk.wait(lambda: cause in desk.pane.text())
    desk.set("shell.command", [])
    desk.click("Try again")
    assert desk.run("echo fine").output == "fine"
    assert desk.terminal.view.hasFocus()


def test_a_missing_folder_says_so_and_keeps_the_scrollback(desk, home):
    state = {"version": VERSION, "folder": "/no/such", "scrollback": "from before"}
    desk.window.add_pane(desk.workbench.create_pane("terminal", state))
    desk.wait(lambda: "The folder /no/such does not exist" in desk.pane.text())
    desk.click("Start in the home folder")
    assert desk.run("pwd").output == str(home)
    assert desk.pane.text().count("from before") == 1


@pytest.mark.parametrize("name", ["bash", "zsh", "fish"])
def test_blocks_work_on_a_host_whose_paths_are_not_here(desk, far_host, name):
    write_rc(far_host.backing / "home", name)
    desk.workbench.open_terminal("/far/home", [name], host=far_host)
    desk.run("mkdir sub; cd sub")
    assert desk.run("pwd; false") == ("pwd; false", "/far/home/sub", 1, "/far/home/sub")
    assert desk.open("pane.split_right").host is far_host
    assert (desk.run("pwd").output, desk.pane.shell_name()) == ("/far/home/sub", name)


def test_a_lost_connection_keeps_the_pane(desk, far_host):
    write_rc(far_host.backing / "home", "bash")
    pane = desk.workbench.open_terminal("/far/home", host=far_host)
    desk.run("echo kept$?; mkdir sub; cd sub")
    pane.send_text("exit 255\r")
    desk.wait(lambda: pane.problem)
    desk.click("Try again")
    assert desk.run("pwd").output == "/far/home/sub"
    assert "kept0" in pane.text()


def test_the_shell_and_scrollback_outlive_restyling_splitting_and_moving(desk):
    pane = desk.open()
    desk.run("seq 300")
    pid = pane.pid()
    desk.set("keys.bindings", {"tab.new": ["F9"]})
    desk.set("theme.name", "nord")
    desk.set("terminal.font_size", 17)
    for round_ in range(50):
        desk.act("pane.split_right" if round_ % 2 else "pane.split_down")
        if round_ % 10 == 0:
            desk.ready()
        QApplication.processEvents()
        desk.window.discard(desk.pane)
    desk.act("tab.move_to_window")
    assert desk.workbench.window_of(pane) is not desk.window
    assert desk.run("echo $$").output == str(pid)
    numbers = "\n".join(map(str, range(1, 301)))
    assert pane.text(everything=True) == f"> seq 300\n{numbers}\n> echo $$\n{pid}\n>"


def test_threads_and_descriptors_level_off_over_a_hundred_tabs(desk):
    def cycle(count):
        for _ in range(count):
            pane = desk.workbench.open_terminal(argv=["cat"])
            while not pane.pid():
                QApplication.processEvents()
            desk.window.discard(pane)
        desk.wait(lambda: not any("terminal" in each.name for each in threading.enumerate()))
        desk.settle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return psutil.Process().num_fds(), len(QApplication.allWidgets())

    descriptors, widgets = cycle(3)
    after = cycle(100)
    assert after[0] <= descriptors + 2
    assert after[1] <= widgets + 2


def test_a_profile_sets_program_folder_and_environment(desk, home):
    write_rc(home, "zsh")
    (home / "work").mkdir()
    profile = {"command": ["zsh"], "folder": "~/work", "env": {"STAGE": "test"}}
    desk.set("shell.profiles", {"Staging": profile})
    desk.act("tab.new_profile")
    assert {"Staging", "fish"} <= {item.label for item in desk.picker().shown}
    desk.press("Return")
    assert desk.run("echo $STAGE $PWD").output == f"test {home}/work"
    assert (desk.pane.title(), desk.pane.shell_name()) == ("Staging", "zsh")
    desk.open("pane.split_right")
    assert desk.run("echo $STAGE").output == "test"


def test_a_reopened_tab_has_its_folder_and_text_and_runs_nothing(desk, tmp_path):
    desk.open()
    desk.run("echo ran | tee -a log; cd /usr")
    desk.act("tab.close")
    pane = desk.open("tab.reopen")
    assert pane.text() == "> echo ran | tee -a log; cd /usr\nran\n>\n── restored ──\n>"
    assert (pane.folder(), pane.blocks()) == ("/usr", [])
    assert (tmp_path / "log").read_text() == "ran\n"


def test_typing_into_all_panes(desk):
    first = desk.open()
    desk.act("terminal.broadcast")
    assert "Split this tab first" in desk.toasts
    second = desk.open("pane.split_right")
    desk.act("terminal.broadcast")
    desk.type("echo $$")
    desk.press("Return")
    for pane in (first, second):
        desk.wait(lambda pane=pane: [b.output for b in pane.blocks()] == [str(pane.pid())])
    desk.act("terminal.broadcast")
    desk.run("true")
    assert len(first.blocks()) == 1


def test_a_private_pane_leaves_no_trace(desk):
    shared = desk.open()
    pane = desk.open("tab.new_private")
    desk.run("cd /usr; echo hush")
    assert (desk.window.shell, pane.save_state()) == (shared, None)
    desk.act("block.attach")
    assert "cannot see a private terminal" in desk.toasts
    assert desk.open("pane.split_right").private
    desk.act("tab.close")
    desk.act("tab.reopen")
    assert desk.window.panes() == [shared]
    desk.act("terminal.history")
    assert not desk.picker().shown


def test_a_multi_line_paste_asks_unless_the_program_brackets_it(desk):
    pane = desk.open()
    QApplication.clipboard().setText("echo a\x1b[201~\necho b\n")
    desk.act("terminal.paste")
    desk.wait(lambda: "echo b" in pane.text())
    assert not pane.blocks()
    pane.send_text("\x03")
    desk.wait(lambda: pane.text().endswith("\n>"))
    desk.start("wc -l")
    desk.act("terminal.paste")
    desk.answer("Paste")
    pane.send_text("\x04")
    desk.wait(lambda: pane.blocks()[-1].output.endswith("\n2"))


def test_the_environment_has_nothing_of_the_apps_own(launch, home):
    write_rc(home, "bash")
    path = os.environ["PATH"].replace(os.path.dirname(sys.executable), "/nowhere")
    given = {"LANG": None, "LC_ALL": None, "LC_CTYPE": None, "PATH": path}
    app = launch(env=given | {"QT_IM_MODULE": "fcitx", "TERM": "dumb"})
    lines = app.command("env -0 | tr '\\n\\0' ' \\n'")["output"].splitlines()
    env = dict(line.split("=", 1) for line in lines)
    assert (env["TERM"], env["QT_IM_MODULE"]) == ("xterm-256color", "fcitx")
    assert app.command("locale charmap")["output"] == "UTF-8"
    added = env.keys() - os.environ.keys() - {"LANG", "LC_CTYPE", "QT_IM_MODULE", "DISPLAY", "_"}
    assert added <= {
        *("TERM", "COLORTERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "PWD", "SHLVL"),
        *("TERAX_QT_SOCKET", "LC_TERAX_QT"),
    }
    assert not [name for name in env if "PYSIDE" in name]
    assert os.path.dirname(sys.executable) not in env["PATH"]
    assert (
        '"command": "locale charmap"' in app.command("terax-qt ctl blocks | tail -n 20")["output"]
    )
