"""Other hosts in the window, over a real sshd whose network the tests cut."""

from importlib import import_module

import pytest
from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtWidgets import QApplication, QLineEdit

from terax_qt.features.hosts.status import HostItem
from terax_qt.hosts.remote.names import typed_name
from tests.blocks.desk import Desk
from tests.chat.driver import Driver
from tests.support.machines import HOME, NAMES, PASSPHRASE
from tests.support.model_server import call, say
from tests.support.waiting import PATIENCE, wait_for


class HostDesk(Desk):
    @property
    def item(self):
        return self.window.findChild(HostItem)

    @property
    def strip(self):
        strip = self.item.strip
        return strip.label.text() if strip and strip.isVisible() else ""

    def choose(self, action, typed):
        self.act(action)
        picker = self.picker()
        self.type(typed)
        picker.pick()

    def connect(self, name="ssh:box", action="host.new_space"):
        self.choose(action, name)
        self.wait(lambda: self.pane and self.pane.host.name == name)
        return self.pane

    def listed(self):
        return [entry.name for entry in self.window.panel("explorer").tree.rows]

    def cut(self, machine):
        machine.sshd.wire.cut()
        self.wait(lambda: "was lost" in self.strip)

    def mend(self, machine):
        machine.sshd.wire.mend()
        self.wait(lambda: not self.strip)


@pytest.fixture
def desk(machine, workbench, qtbot):
    return HostDesk(workbench, qtbot)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("box", "ssh:box"),
        (" ssh me@box ", "ssh:me@box"),
        ("me@box:2222", "ssh:ssh://me@box:2222"),
        ("ssh://me@box:2222", "ssh:ssh://me@box:2222"),
        ("Docker:web", "Docker:web"),
        ("local", "local"),
    ],
)
def test_a_host_can_be_typed_as_for_ssh(typed, name):
    assert typed_name(typed) == name


def test_the_picker_and_the_form_list_the_hosts_that_this_machine_knows(desk, home, monkeypatch):
    monkeypatch.delenv("TERAX_QT_NO_DISCOVERY")  # docker and wsl.exe are the stand-ins
    (home / ".ssh").mkdir()
    (home / ".ssh/config").write_bytes(b"Include more\r\nHost box *.example\r\n")
    (home / ".ssh/more").write_text("host=locked\n")
    known = ["ssh:box", "ssh:locked", "wsl:Ubuntu-24.04", "wsl:Debian", "docker:web"]
    desk.act("host.new_space")
    picker = desk.picker()
    assert [item.label for item in picker.shown] == [*known, "docker:database", "local"]
    picker.cancel()

    desk.act("space.new")
    form = desk.dialog()
    desk.settle()
    form.host.setCurrentIndex(form.host.findText("docker:web"))
    form.root.setText("~/missing")
    form.buttons["Create"].click()
    desk.wait(lambda: form.message.text() == f"There is no folder {HOME}/missing")
    form.root.setText("~")
    form.buttons["Create"].click()
    desk.wait(lambda: desk.pane and desk.item.text() == "docker:web")
    desk.pane.send_text("echo $((6 * 7)) $PWD\r")
    desk.wait(lambda: f"42 {HOME}" in desk.pane.text())


def test_a_host_that_does_not_answer_opens_nothing(desk):
    desk.choose("host.new_space", "docker:nothing")
    desk.wait(lambda: "No such container: nothing" in desk.toasts)
    assert (len(desk.window.spaces), desk.pane, desk.item.isVisible()) == (1, None, False)


@pytest.mark.parametrize("kind", ["ssh", "wsl"])
def test_a_space_has_its_shell_files_search_git_and_agent_there(desk, machine, scripted, kind):
    project = machine.near(HOME) / "site"
    project.mkdir()
    (project / "notes.txt").write_text("a needle\n")
    desk.connect(NAMES[kind])
    block = desk.run("cd site && git init -q -b trunk && (exit 3)")
    assert (block.cwd, block.exit_code) == (HOME, 3)
    desk.wait(lambda: "notes.txt" in desk.listed())
    desk.wait(lambda: desk.workbench.decorations.get(desk.window.host, f"{HOME}/site/notes.txt"))

    search = desk.window.show_panel("search")
    search.begin("needle")
    desk.wait(lambda: "1 file" in search.status.text())

    chat = Driver(desk.workbench, desk.qtbot, scripted)
    chat.send("Mark it", call("run_command", command="cat notes.txt > copy.txt"), say("Done."))
    chat.card().approve()
    chat.finish()
    assert (project / "copy.txt").read_text() == "a needle\n"

    # The chat's files are there, so the space stays there.
    desk.connect("local", "host.new_terminal")
    assert desk.window.host.name == NAMES[kind]


def test_a_windows_file_is_pasted_into_wsl_by_its_name_there(desk):
    pane = desk.ready(desk.connect(NAMES["wsl"]))
    files = QMimeData()
    files.setUrls([QUrl("file://wsl.localhost/Ubuntu-24.04/srv/a b")])
    QApplication.clipboard().setMimeData(files)
    desk.act("terminal.paste")
    QApplication.clipboard().clear()
    desk.wait(lambda: "$ '/srv/a b'" in pane.text())


def test_a_space_with_no_root_follows_its_tab_s_host(desk, machine, tmp_path):
    (machine.near(HOME) / "far.txt").touch()
    near = desk.open()
    far = desk.ready(desk.connect(action="host.new_terminal"))
    assert (far.title(), desk.item.text(), desk.window.root) == ("box: ~", "ssh:box", str(tmp_path))

    desk.window.show_panel("explorer")
    desk.act("space.unpin")
    desk.wait(lambda: desk.listed() == ["far.txt"])
    desk.window.focus_pane(near)
    assert (desk.window.host.name, desk.window.root) == ("local", str(tmp_path))
    assert not desk.item.isVisible()

    desk.window.focus_pane(far)
    desk.act("host.open_as_space")
    assert (len(desk.window.spaces), desk.window.space.root) == (2, HOME)


def test_ssh_s_questions_are_dialogs(desk, machine):
    desk.choose("host.new_space", "ssh:locked")
    assert "SHA256:" in desk.dialog().message.text()
    desk.answer("Cancel")
    desk.wait(lambda: "cancelled" in desk.toasts)
    assert not machine.sshd.learned.exists()

    desk.choose("host.new_space", "ssh:locked")
    desk.answer("Trust and connect")
    for phrase in ("wrong", PASSPHRASE):
        field = desk.dialog().findChild(QLineEdit)
        assert field.echoMode() == QLineEdit.EchoMode.Password
        field.setText(phrase)
        desk.dialog().buttons["Log in"].click()
    desk.wait(lambda: desk.pane)
    assert desk.run("echo in").output.strip() == "in"

    # Nobody is asked out of the blue: after a drop it waits for Reconnect.
    desk.cut(machine)
    machine.sshd.wire.mend()
    desk.wait(lambda: "is not connected" in desk.strip)
    desk.item.strip.button.click()
    desk.dialog().findChild(QLineEdit).setText(PASSPHRASE)
    desk.answer("Log in")
    desk.wait(lambda: not desk.strip and "restored" in desk.pane.text())
    assert desk.run("echo again").output.strip() == "again"


def test_a_lost_link_is_shown_comes_back_and_loses_no_edit(desk, machine):
    home = machine.near(HOME)
    (home / "sub").mkdir()
    for name in ("saved", "typed", "late"):
        (home / "sub" / name).write_text("old")
    shell = desk.connect()
    desk.run("cd sub; echo once >> ran")
    editors = {name: desk.workbench.open_path(f"{HOME}/sub/{name}") for name in ("saved", "typed")}
    desk.wait(lambda: all(each.buffer.ready for each in editors.values()))

    desk.cut(machine)
    assert desk.item.text() == "ssh:box · reconnecting"
    desk.wait(lambda: "link lost" in shell.text())
    for editor in editors.values():
        desk.window.focus_pane(editor)
        desk.type("new ")
        desk.act("editor.save")
        desk.wait(lambda: "cannot be reached" in desk.pane.notice.label.text())
    desk.type("more ")
    late = desk.workbench.open_path(f"{HOME}/sub/late")
    desk.wait(lambda: late.buffer.failure)
    (home / "sub/meanwhile").touch()

    desk.mend(machine)
    desk.wait(lambda: late.text() == "old" and not editors["saved"].modified())
    desk.wait(lambda: "meanwhile" in desk.listed() and "restored" in shell.text())
    assert desk.pane is late
    assert (home / "sub/saved").read_text() == "new old"
    assert ((home / "sub/typed").read_text(), editors["typed"].text()) == ("old", "new more old")
    block = desk.run("cat ran", shell)
    assert (block.cwd, block.output.strip()) == (f"{HOME}/sub", "once")
    assert "echo once" in shell.text(everything=True)


def test_a_terminal_in_tmux_survives_and_ends_with_its_tab(desk, machine):
    desk.ready(desk.connect())
    desk.act("host.new_tmux_terminal")
    desk.wait(lambda: len(desk.window.panes()) == 2)
    pane = desk.pane
    desk.wait(lambda: pane.model.tracker.at_prompt)
    pane.send_text("mkdir sub; cd sub; export kept=41; false\r")
    desk.wait(lambda: pane.folder() == f"{HOME}/sub")
    assert pane.environment().variables["kept"] == "41"
    assert pane.blocks()[0].exit_code == 1
    pid = pane.pid()
    pane.send_text("until [ -e go ]; do sleep 0.05; done; echo finished $((kept + 1)) | tee done\r")
    desk.wait(lambda: pane.model.tracker.running)

    desk.cut(machine)
    desk.wait(lambda: "link lost" in pane.text())
    (machine.near(HOME) / "sub/go").touch()
    wait_for((machine.near(HOME) / "sub/done").exists)
    desk.mend(machine)
    desk.wait(lambda: "finished 42" in pane.text() and pane.pid() == pid)
    pane.send_text("echo $$\r")
    desk.wait(lambda: [b for b in pane.blocks() if b.exit_code == 0 and str(pid) in b.output])

    sockets = machine.near("/tmp/tmux-1000")
    assert len(list(sockets.iterdir())) == 1
    desk.act("tab.close")
    desk.wait(lambda: not list(sockets.iterdir()))


def test_without_tmux_the_setting_gives_a_plain_terminal_and_the_action_says_why(desk):
    desk.set("hosts.tmux", True)
    pane = desk.connect("docker:web")
    pane.send_text("echo [$TMUX]\r")
    desk.wait(lambda: "[]" in pane.text())
    desk.act("host.new_tmux_terminal")
    desk.wait(lambda: "docker:web does not have it" in desk.toasts)


def test_a_host_that_nothing_uses_is_let_go(desk, machine, monkeypatch):
    monkeypatch.setattr(import_module("terax_qt.features.hosts.reconnector"), "LOOK_MS", 50)
    host = desk.ready(desk.connect(action="host.new_terminal")).host
    desk.qtbot.wait(300)
    assert host.link.state == "up"
    desk.act("tab.close")
    desk.wait(lambda: host.link.state == "idle" and not machine.leftovers())


@pytest.mark.parametrize("action", ["host.new_terminal", "host.new_tmux_terminal"])
def test_an_idle_terminal_holds_up_no_quit(desk, machine, monkeypatch, action):
    monkeypatch.setattr("terax_qt.hosts.remote.pty.JOB_SECONDS", PATIENCE)
    first = desk.ready(desk.connect(action="host.new_terminal"))
    if "tmux" in action:
        desk.act(action)
        desk.wait(lambda: desk.pane is not first and desk.pane.model.tracker.at_prompt)
    desk.wait(lambda: desk.pane.text().rstrip().endswith("$"))
    assert desk.pane.unfinished() is None
    desk.act("tab.close")
    desk.wait(lambda: not list(machine.near("/tmp").glob("tmux-1000/*")))


def test_closing_says_when_the_host_does_not_answer(desk, machine):
    pane = desk.connect(action="host.new_terminal")
    desk.ready(pane).send_text("exec sh\r")  # a shell with no marks, so the host is asked
    desk.wait(lambda: not pane.model.tracker.at_prompt)
    machine.sshd.wire.is_silent = True
    desk.act("pane.close")
    assert desk.dialog().message.text().startswith("ssh:box did not answer in time")
    desk.answer("Cancel")
    desk.cut(machine)
    desk.mend(machine)
