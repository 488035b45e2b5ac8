"""What every `Host` does with processes, terminals and ports."""

import random
import socket
import threading
from contextlib import closing

import pytest

from terax_qt.hosts.run import TimedOut, run
from tests.support.processes import runs_on
from tests.support.waiting import PATIENCE, wait_for


def sh(script):
    return ["sh", "-c", script]


def read_until(pty, wanted):
    seen = b""
    while wanted not in seen:
        data = pty.read(PATIENCE)
        assert data, seen
        seen += data
    return seen


def test_it_knows_its_user(host):
    assert host.stat(host.home).kind == "folder"
    assert host.which(host.login_shell()) == host.login_shell()
    assert host.which("sh").endswith("/sh")
    assert host.which("no-such-program") is host.which("cd") is None
    assert "UTF-8" in host.environment()["LANG"]


def test_arguments_folder_and_environment_arrive_unchanged(host, folders):
    words = ["", "a b", "it's", '$(x) `y` "z" \\', "two\nlines\n", "测试", "*", "x" * 100_000]
    script = 'printf "%s\\0" "$PWD" "$ADDED" "${HOME-unset}" "$@"; echo no >&2; exit 255'
    env = {"ADDED": "'\n$x", "HOME": None, "odd-name": "1"}
    done = run(host, [*sh(script), "sh", *words], folders[0], env=env)
    assert done.stdout.decode().split("\0")[:-1] == [folders[0], "'\n$x", "unset", *words]
    assert (done.exit_code, done.stderr) == (255, b"no\n")


def test_both_pipes_carry_any_bytes(host, folders):
    data = random.Random(1).randbytes(1_000_000) + b"\x01"
    done = run(host, sh("cat >data; cat data; cat data >&2"), folders[0], stdin=data)
    assert done == (0, data, data)


def test_a_conversation_with_merged_errors(host):
    with closing(host.spawn(sh('while read x; do echo "$x" >&2; done'), "/", None, True)) as child:
        assert child.stderr is None
        for line in (b"one\n", b"two\n"):
            child.stdin.write(line)
            child.stdin.flush()
            assert child.stdout.readline() == line
        assert child.wait(0) is None
        child.stdin.close()
        assert child.wait(PATIENCE) == 0


@pytest.mark.parametrize(("program", "folder"), [("no-such", "/"), ("sh", "/no-such")])
def test_what_is_missing_is_named(host, program, folder):
    with pytest.raises(FileNotFoundError, match="no-such"):
        host.spawn([program], folder)
    with pytest.raises(FileNotFoundError, match="no-such"):
        host.open_pty([program], folder, {}, 80, 24)


def test_killing_reaches_a_descendant_in_another_session(host):
    with closing(host.spawn(sh("setsid sh -c 'echo $$; exec sleep 99' & wait"), "/")) as child:
        descendant = int(child.stdout.readline())
        assert runs_on(host, child.pid)
        child.kill()
        assert child.wait(PATIENCE) == -9
    wait_for(lambda: not runs_on(host, descendant))


def test_a_grace_period_lets_it_tidy_up(host):
    script = "trap 'echo tidy; exit 3' TERM; echo ready; while :; do sleep 0.1; done"
    with closing(host.spawn(sh(script), "/")) as child:
        child.stdout.readline()
        child.kill(PATIENCE)
        assert (child.wait(), child.stdout.read()) == (3, b"tidy\n")


def test_it_ends_while_a_daemon_holds_its_pipes(host):
    with closing(host.spawn(sh("sleep 99 & echo $!"), "/")) as child:
        daemon = int(child.stdout.readline())
        assert child.wait(PATIENCE) == 0
        child.kill()
        assert child.stdout.read() == b""
    wait_for(lambda: not runs_on(host, daemon))


def test_a_time_limit(host):
    with pytest.raises(TimedOut):
        run(host, ["sleep", "99"], "/", timeout=0.05)


def test_a_terminal(host, folders, monkeypatch):
    monkeypatch.setattr("terax_qt.hosts.remote.pty.JOB_SECONDS", PATIENCE)
    far, _ = folders
    pty = host.open_pty(["sh", "-i"], far, {"PS1": "ready>", "WORD": "é'"}, 91, 17)
    try:
        read_until(pty, b"ready>")
        pty.write(b'echo "$$ $WORD $(stty size)"\r')
        read_until(pty, f"{pty.pid} é' 17 91".encode())
        # Each program of a stand-in has a user namespace of its own, which hides the folder.
        sees_folders = not host.name.startswith(("docker:", "wsl:"))
        assert pty.folder() == (far if sees_folders else None)
        pty.resize(50, 10)
        pty.write(b'until [ "$(stty size)" = "10 50" ]; do :; done; cd /; echo $((6*7))x; cat\r')
        read_until(pty, b"42x")
        wait_for(lambda: pty.foreground_job() == "cat")
        assert pty.folder() == ("/" if sees_folders else None)
        pty.write(b"\x03")
        read_until(pty, b"ready>")
        assert pty.foreground_job() is pty.background_job() is None
        pty.write(b"sleep 601 &\r")
        wait_for(lambda: (pty.foreground_job(), pty.background_job()) == (None, "sleep"))
        pty.write(b"kill $!; wait\r")
        wait_for(lambda: pty.background_job() is None)
        pty.write(b"exit 7\r")
        while pty.read(PATIENCE):
            pass
    finally:
        assert pty.close() == 7


def test_closing_a_terminal_ends_its_jobs(host):
    pty = host.open_pty(sh("trap '' HUP; sleep 99 & echo $!; wait"), "/", {}, 80, 24)
    job = int(read_until(pty, b"\n"))
    pty.close()
    assert pty.read() == b""
    wait_for(lambda: not runs_on(host, job) and not runs_on(host, pty.pid))


def test_a_forwarded_port_carries_both_ways(host):
    data = random.Random(2).randbytes(50_000)

    def reverse_once():
        with server.accept()[0] as client, client.makefile("rb") as received:
            client.sendall(received.read(len(data))[::-1])

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=reverse_once, daemon=True).start()
        forward = host.forward(server.getsockname()[1])
        with socket.create_connection(("127.0.0.1", forward.port), PATIENCE) as client:
            client.sendall(data)
            assert client.makefile("rb").read(len(data)) == data[::-1]
        forward.close()
