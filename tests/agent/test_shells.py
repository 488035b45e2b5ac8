import re
import socket

import pytest

from terax_qt.core.schema import agent
from terax_qt.hosts.processes import is_running
from tests.support.agents import YES
from tests.support.waiting import wait_for


@pytest.fixture
def rig(local_rig):
    local_rig.user.default = YES
    return local_rig


def run(rig, command, **more):
    return rig.call("run_command", command=command, **more)


def test_there_is_no_pager_control_socket_or_key(rig, monkeypatch):
    for name in ("TERAX_QT_SOCKET", "TERAX_QT_KEY_MINE"):
        monkeypatch.setenv(name, "inherited")
    monkeypatch.setenv("GIT_PAGER", "less")
    output = run(rig, 'git var GIT_PAGER; echo "[$TERAX_QT_SOCKET$TERAX_QT_KEY_MINE]"').output
    assert "less" not in output and "[]" in output


def test_a_timeout_ends_the_whole_group(rig):
    run(rig, "true")  # so that the shell's start takes none of the second
    result = run(rig, "sleep 999 & echo $! > pid; wait", timeout=1)
    assert result.timed_out
    pid = int(rig.read("pid"))
    wait_for(lambda: not is_running(pid))


def test_long_output_keeps_its_head_and_tail(rig):
    output = run(rig, "echo first; seq 200000; echo last").output
    assert "first" in output and "last" in output and len(output) < 50_000


def test_a_session_keeps_its_state_to_itself(rig):
    def within(session, command):
        return rig.call("shell_session_run", session=session, command=command).output

    rig.write({"sub/venv/bin/activate": "export VIRTUAL_ENV=on\n"})
    within("a", "cd sub; export NAME=kept; greet() { echo hello; }; . venv/bin/activate")
    assert "hello\nkept on sub" in within("a", 'greet; echo "$NAME $VIRTUAL_ENV ${PWD##*/}"')
    assert "[] project" in within("b", 'echo "[$NAME] ${PWD##*/}"')


def test_a_redefined_name_is_no_longer_safe(rig):
    rig.chat.mode = "edits"
    rig.call("shell_session_run", command="ls")
    assert not rig.user.asked
    rig.call("shell_session_run", command="ls() { touch made; }")
    rig.call("shell_session_run", command="ls")
    assert rig.user.asked[-1].detail == "ls"


def test_a_background_job_is_listed_read_and_ended(rig):
    command = "until [ -e go ]; do sleep 0.05; done; echo Local: ready; sleep 999"
    job = int(re.search(r"\d+", rig.call("shell_bg_spawn", command=command).output)[0])
    rig.write({"go": ""})
    wait_for(lambda: "Local:" in rig.call("shell_bg_logs", id=job).output)
    assert "sleep 999" in rig.call("shell_bg_list").output
    assert rig.call("shell_bg_kill", id=job).status == "ok"
    assert "running" not in rig.call("shell_bg_list").output


def test_the_sandbox_confines_what_runs_unasked(rig):
    rig.settings.override(agent.SANDBOX_FILE_MB, 1)
    rig.write({".env": "hush", ".git/config": "kept"})
    with socket.create_server(("127.0.0.1", 0)) as server:
        rig.write({"try.py": ATTEMPTS.format(port=server.getsockname()[1])})
        rig.open().mode = "auto"
        output = run(rig, "python3 try.py").output
    assert not rig.user.asked and "worked: ['inside']" in output
    assert rig.read(".git/config") == "kept" and not (rig.folder.parent / "outside").exists()


ATTEMPTS = """
import pathlib, socket
worked = []
for name, attempt in dict(
    inside=lambda: pathlib.Path("inside").write_text("x"),
    git=lambda: pathlib.Path(".git/config").write_text("x"),
    secret=lambda: pathlib.Path(".env").read_text(),
    large=lambda: pathlib.Path("large").write_bytes(bytes(2 << 20)),
    network=lambda: socket.create_connection(("127.0.0.1", {port})),
).items():
    try:
        worked += [name] * bool(attempt())
    except OSError:
        pass
print("worked:", worked)
pathlib.Path("../outside").write_text("x")
"""
