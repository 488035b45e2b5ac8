import json
import os
import signal
import subprocess

import pytest

from tests.support.app import COMMAND
from tests.support.mcp_client import content
from tests.support.processes import alive, descendants, started_as
from tests.support.waiting import wait_for

UNBOXED = ("--mode", "auto", "-o", "agent.sandbox=false", "-o", "agent.unsandboxed_auto=true")


def sleepers(client):
    return started_as(client.process, "sleep")


def test_sessions_start_at_the_git_root_keep_their_state_and_stay_apart(connect, project):
    secrets = {"OPENAI_API_KEY": "k", "TERAX_QT_SOCKET": "/no", "TERAX_QT_MCP_TOKEN": "t"}
    env = os.environ | secrets | {"INHERITED": "yes"}
    client = connect("--mode", "auto", cwd=project / "sub", env=env)
    assert client.run(f"echo $INHERITED ${' $'.join(secrets)}") == {
        "output": "yes\n",
        "exit_code": 0,
        "cwd": str(project),
        "truncated": False,
        "error_type": None,
        "notes": [],
    }
    client.run("cd sub; name=a; greet() { echo hi $name; }", session="one")
    assert client.run("greet; pwd", session="one")["output"] == f"hi a\n{project}/sub\n"
    for other in ("two", ""):
        assert client.run("echo $name; pwd", session=other)["output"] == f"\n{project}\n"
    exact = "cat <<'X'\n$a !b \\n \"c\" é\nX\nprintf '%s' 'no newline' # remark"
    assert client.run(exact)["output"] == '$a !b \\n "c" é\nno newline'


def test_nothing_wedges_a_session_and_each_failure_has_its_type(connect, project):
    (project / "plain.sh").write_text("echo")
    client = connect("--mode", "auto")
    client.run("cd sub; kept=1")
    for command, exit_code, kind in [
        ("echo begun; sleep 99", None, "timeout"),
        ("exit 3", 3, "command_failed"),
        ("if then fi", 2, "syntax_error"),
        ("echo 'open", 2, "syntax_error"),
        ("read line", 1, "command_failed"),
        ("cat", 0, None),
        ("set -e; false", 1, "command_failed"),
        ("no-such-program", 127, "command_not_found"),
        ("../plain.sh", 126, "permission_error"),
        ("python3 -c 'import no_such_package'", 1, "package_not_found"),
        ("echo 'curl: (6) Could not resolve host: a.invalid'; false", 1, "network_error"),
    ]:
        result = client.run(command, timeout=1 if kind == "timeout" else 30)
        assert (result["exit_code"], result["error_type"]) == (exit_code, kind), result
        assert kind != "timeout" or result["output"] == "begun\n"
        assert client.run("echo $kept $PWD")["output"] == f"1 {project}/sub\n"
    flood = client.run("seq 500000")
    assert flood["truncated"] and len(flood["output"]) < 61_000
    assert flood["output"].startswith("1\n2\n") and flood["output"].endswith("\n500000\n")


def test_fifty_sessions_at_once_cross_no_output(connect):
    client = connect(*UNBOXED)

    def everywhere(command):
        calls = [client.begin("execute_command", command=command(n), session=n) for n in names]
        return [content(call)["output"] for call in calls]

    names = [f"s{n}" for n in range(50)]
    everywhere(lambda name: f"me={name}")
    # None can end until all have begun.
    meet = "touch sub/$me; until set -- sub/*; [ $# = 50 ]; do sleep 0.2; done"
    outputs = everywhere(lambda _: f"{meet}; yes $me | head -200")
    assert outputs == [f"{name}\n" * 200 for name in names]


def test_a_busy_session_says_so_and_a_cancelled_call_frees_it(connect):
    client = connect(*UNBOXED)
    slow = client.begin("execute_command", command="sleep 99")
    wait_for(lambda: sleepers(client))
    assert client.run("true", timeout=0.3)["error_type"] == "session_busy"
    client.send(method="notifications/cancelled", params={"requestId": slow.id})
    assert client.run("echo free")["output"] == "free\n"
    assert not sleepers(client)


def test_a_stream_is_read_line_by_line_by_several_readers(connect, project):
    log = project / "sub" / "app.log"
    log.write_text("one\nskip\n")
    client = connect("--mode", "auto")
    client.run("cd sub; unwanted=skip")
    command = "tail -f app.log | grep -v $unwanted"
    id = client.call("start_stream", command=command)["stream_id"]

    def read(**options):
        piece = client.call("read_stream", stream_id=id, **{"wait": 30} | options)
        return [tuple(chunk.values()) for chunk in piece["chunks"]], piece["is_last"]

    assert read() == ([(1, "one")], False)
    assert read(wait=0) == ([], False)
    waiting = [client.begin("read_stream", stream_id=id, after=1, wait=30) for _ in range(2)]
    with log.open("a") as file:
        file.write("two\n")
    assert [content(each)["chunks"] for each in waiting] == [[{"number": 2, "text": "two"}]] * 2
    assert client.call("stop_stream", stream_id=id)["exit_code"]
    assert read(after=0) == ([(1, "one"), (2, "two")], True)
    assert "no stream with the id 99" in client.call("read_stream", stream_id=99)


def test_a_flooding_stream_counts_what_it_dropped_and_ends_with_its_last_line(connect):
    client = connect("--mode", "auto")
    id = client.call("start_stream", command="seq 200000; printf end; exit 4")["stream_id"]
    wait_for(lambda: client.call("read_stream", stream_id=id, after=10**9)["is_last"])
    piece = client.call("read_stream", stream_id=id, after=0)
    first = piece["chunks"][0]
    assert first["text"] == str(first["number"]) == str(piece["dropped"] + 1) != "1"
    assert not piece["is_last"]
    piece = client.call("read_stream", stream_id=id, after=200_000)
    assert piece["chunks"] == [{"number": 200_001, "text": "end"}]
    assert (piece["is_last"], piece["exit_code"]) == (True, 4)


@pytest.mark.parametrize("how", ["closed", "terminated"])
def test_no_process_outlives_the_server(connect, how):
    client = connect(*UNBOXED)
    client.call("start_stream", command="sleep 98")
    client.begin("execute_command", command="sleep 99")
    wait_for(lambda: len(sleepers(client)) == 2)
    children = descendants(client.process)
    client.close() if how == "closed" else client.process.send_signal(signal.SIGTERM)
    client.process.wait(30)
    wait_for(lambda: not alive(children))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_in_the_middle_of_requests_ends_the_server_quietly(connect, capfd, number):
    client = connect(*UNBOXED)
    pings = [client.request("ping", {}) for _ in range(500)]
    pings[10].result(30)
    client.process.send_signal(number)
    assert client.process.wait(30) == 130
    assert "Traceback" not in capfd.readouterr().err


def test_the_policy_holds_with_nobody_to_ask_and_all_is_audited(connect, project):
    (project / ".env").write_text("KEY=1")
    client = connect("--mode", "edits", name="<b>Agent</b>\n")
    assert client.run("ls")["output"] == "sub\n"
    denied = client.run("touch made")
    assert denied["error_type"] == "denied" and "no Terax Qt window" in denied["notes"][0]
    assert "Refused" in client.run("cat .env")["notes"][0]
    assert "Refused" in client.call("read_file", path=".env")
    assert "Denied" in client.call("start_stream", command="touch made")
    assert "Denied" in client.call("write_file", path="../outside", content="x")
    assert "Denied" in client.call("list_files", path="..")
    assert "No Terax Qt window" in client.call("propose_diff", path="made", new="x")
    assert "No Terax Qt window" in client.call("get_terminal_blocks")
    assert not (project / "made").exists() and not (project.parent / "outside").exists()
    printed = subprocess.check_output([*COMMAND, "mcp", "--audit"], text=True)
    log = [json.loads(line) for line in printed.splitlines()]
    assert [(it["detail"], it["outcome"]) for it in log[:4]] == [
        ("ls", "exit 0"),
        ("touch made", "denied"),
        ("cat .env", "denied"),
        (".env", "denied"),
    ]
    assert len(log) == 9 and {it["client"] for it in log} == {"<b>Agent</b>"}


def test_plan_mode_changes_nothing(connect, project):
    client = connect("--mode", "plan")
    assert "Plan mode" in client.call("write_file", path="made", content="x")
    assert client.run("python3 -c \"open('made','w')\"")["error_type"] == "denied"
    assert not (project / "made").exists()
