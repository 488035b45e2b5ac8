"""What is particular to ssh, WSL and Docker. The last two are stand-ins."""

import random
from contextlib import ExitStack, closing

import pytest

from terax_qt.core.errors import TeraxError
from terax_qt.hosts import open_host
from terax_qt.hosts.base import LINK_LOST, UNKNOWN_JOB, absolute
from terax_qt.hosts.remote import ssh
from terax_qt.hosts.run import run
from tests.support.machines import HOME, NAMES
from tests.support.waiting import wait_for


def test_programs_share_one_login_until_the_server_s_sessions_run_out(machine):
    before, host = machine.sshd.logins(), open_host("ssh:box")
    with ExitStack() as stack:

        def start(count):
            cats = [stack.enter_context(closing(host.spawn(["cat"], HOME))) for _ in range(count)]
            for cat in cats:
                cat.stdin.write(b"here\n")
                cat.stdin.flush()
            assert [cat.stdout.readline() for cat in cats] == [b"here\n"] * count

        start(5)
        assert machine.sshd.logins() == before + 1
        start(8)
        assert machine.sshd.logins() == before + 2
    host.close()
    wait_for(lambda: not machine.leftovers())


def test_the_config_s_jump_host_is_used(machine):
    before = machine.sshd.logins()
    assert run(open_host("ssh:behind"), ["pwd"], HOME).stdout == f"{HOME}\n".encode()
    assert machine.sshd.logins() == before + 2


def test_a_link_that_goes_silent_is_noticed_and_made_again(machine, monkeypatch):
    impatient = ("ServerAliveInterval=1", "ServerAliveCountMax=1", "ConnectTimeout=3")
    monkeypatch.setattr(ssh, "_OPTIONS", (*impatient, *ssh._OPTIONS))
    host = open_host("ssh:box")
    pty = host.open_pty(["cat"], HOME, {}, 80, 24)
    machine.sshd.wire.is_silent = True
    with pytest.raises(ConnectionError):
        host.write_bytes(f"{HOME}/file", b"lost")
    wait_for(lambda: pty.read(0.1) == b"")
    assert pty.close() == LINK_LOST
    machine.sshd.wire.cut()
    machine.sshd.wire.mend()
    wait_for(lambda: host.link.state == "up")
    assert host.list_folder(HOME) == []


def test_a_terminal_whose_host_is_slow_to_answer_does_not_count_as_idle(machine):
    with closing(open_host("ssh:box").open_pty(["cat"], HOME, {}, 80, 24)) as pty:
        wait_for(lambda: pty.foreground_job() is None)
        machine.sshd.wire.is_silent = True
        assert pty.foreground_job() == pty.background_job() == UNKNOWN_JOB
        machine.sshd.wire.cut()


@pytest.mark.parametrize("name", ["ssh:", "ssh:-v", "ssh:a b", "docker:a;b", "ftp:box", "box"])
def test_a_name_that_is_no_host_is_refused(name):
    with pytest.raises(TeraxError, match="Unknown host"):
        open_host(name, connect=False)


def test_wsl_has_a_default_and_explains_itself_in_utf_16(machine, monkeypatch):
    monkeypatch.setenv("WSL_UTF8", "1")
    host = open_host("wsl")
    assert (host.name, host.home) == (NAMES["wsl"], HOME)
    with pytest.raises(ConnectionError, match="There is no distribution with the supplied name"):
        open_host("wsl:Other")


@pytest.mark.parametrize(
    ("windows", "inside"),
    [
        (r"C:\Users\me\my site", "/mnt/c/Users/me/my site"),
        ("D:\\", "/mnt/d"),
        (r"\\wsl.localhost\Ubuntu-24.04\home\me", "/home/me"),
        (r"\\wsl.localhost\Ubuntu-24.04\mnt\cd", "/mnt/cd"),
    ],
)
def test_wsl_paths_are_translated_both_ways(windows, inside):
    host = open_host(NAMES["wsl"], connect=False)
    assert (absolute(host, windows, "/"), host.to_windows(inside)) == (inside, windows)


def test_any_wsl_path_survives_the_round_trip():
    host, dice = open_host(NAMES["wsl"], connect=False), random.Random(1)
    assert absolute(host, r"//WSL$/ubuntu-24.04/etc", "/") == "/etc"
    for _ in range(500):
        path = "/" + "/".join(dice.choices(["mnt", "c", "z", "C", "é ü", "a.b", "wsl$"], k=4))
        assert absolute(host, host.to_windows(path), "/") == path
