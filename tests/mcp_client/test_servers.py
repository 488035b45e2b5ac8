import http.server
import json
import os
import subprocess
import threading

import pytest

from terax_qt.agent.approval import Answer
from terax_qt.agent.mcp.client import credentials, mount
from terax_qt.core.cancel import Cancel
from tests.support.model_server import call, say
from tests.support.ports import free_port
from tests.support.waiting import wait_for

EVERYTHING = "mcp-server-everything"


def test_the_reference_server_over_stdio_under_the_policy(setup, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-servers")
    env = {"TOKEN": "${command:printf 'fetched-%s' token}", "PLAIN": "${UNSET_HERE:-usual}"}
    setup.configure({"all": {"command": EVERYTHING, "env": env, "autoApprove": ["get-env"]}})
    chat = setup.chat()
    assert "is 42" in setup.use(chat, "get-sum", a=40, b=2).output
    assert chat.asked[0].title == "Call get-sum of the MCP server all?"
    assert setup.use(chat, "get-sum", a="many").status == "error"
    assert setup.use(chat, "get-tiny-image").images[0].data.startswith(b"\x89PNG")

    chat.asked.clear()
    seen = json.loads(setup.use(chat, "get-env").output)
    assert (chat.asked, seen["PLAIN"], "OPENAI_API_KEY" in seen) == ([], "usual", False)
    assert "fetched-token" not in setup.model.requests[-1].text

    chat.answers.append(Answer(False))
    assert setup.use(chat, "echo", message="x").status == "denied"
    chat.chat.mode = "plan"
    assert setup.use(chat, "get-env").status == "denied"


def test_the_reference_servers_instructions_resources_and_prompts(setup):
    setup.configure({"all": {"command": EVERYTHING}})
    chat = setup.chat()
    uri = setup.use(chat, "read_mcp_resource", server="all").output.partition(": ")[0]
    assert "Everything Server" in setup.model.requests[0].text
    assert setup.use(chat, "read_mcp_resource", server="all", uri=uri).output.startswith("# ")
    assert [request.detail for request in chat.asked] == [uri]
    setup.model.script(say("Sunny."))
    chat.chat.send("/all:args-prompt Oslo")
    assert "weather in Oslo" in setup.model.requests[-1].text


@pytest.mark.parametrize(
    ("transport", "entry"), [("streamableHttp", ("http", "mcp")), ("sse", ("", "sse"))]
)
def test_the_reference_server_over_http(setup, transport, entry):
    port = free_port()
    options = {"env": os.environ | {"PORT": str(port)}, "stdout": subprocess.DEVNULL}
    with subprocess.Popen([EVERYTHING, transport], stderr=subprocess.PIPE, **options) as server:
        try:
            next(line for line in server.stderr if str(port).encode() in line)
            setup.configure(
                {"all": {"type": entry[0], "url": f"http://127.0.0.1:{port}/{entry[1]}"}}
            )
            assert setup.use(setup.chat(), "echo", message="héllo").output == "Echo: héllo"
            setup.chats.pop().close()
        finally:
            server.kill()


def test_a_header_is_sent_and_a_refusal_is_reported(setup):
    heard = []

    class Refuses(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            heard.append(self.headers["Authorization"])
            self.send_error(401)

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Refuses) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        headers = {"Authorization": "Bearer ${command:echo expired}"}
        url = f"http://127.0.0.1:{server.server_port}/mcp"
        setup.configure({"remote": {"url": url, "headers": headers}})
        setup.use(chat := setup.chat(), "list_directory")
        server.shutdown()
    assert set(heard) == {"Bearer expired"}
    assert "remote is not available: it needs a sign-in" in chat.notices


def test_each_failure_is_said_and_the_global_tools_remain(setup):
    broken = {
        "absent": {"command": "no-such-program"},
        "dies": {"command": "sh", "args": ["-c", "echo bad licence >&2; exit 7"]},
        "keyless": setup.tiny("keyless", "where", env={"TOKEN": "${keychain:gone}"}),
        "failing": setup.tiny("failing", "where", env={"TOKEN": "${command:exit 4}"}),
        "unset": setup.tiny("unset", "where", env={"TOKEN": "${UNSET_HERE}"}),
    }
    setup.configure({"wide": setup.tiny("wide", "where")}, {setup.folder: broken})
    assert setup.use(chat := setup.chat(), "where").output.startswith("wide in")
    for told in (
        "absent is not available: no-such-program is not installed",
        "dies is not available: it exited with code 7: bad licence",
        "${keychain:gone} gave nothing",
        "`exit 4` exited with code 4",
        "the variable UNSET_HERE is not set",
    ):
        assert told in chat.notices


def test_a_slow_credential_is_given_up(setup, monkeypatch):
    monkeypatch.setattr(credentials, "SECONDS", 0.1)
    setup.configure({"slow": setup.tiny("slow", "where", env={"TOKEN": "${command:sleep 99}"})})
    assert setup.use(chat := setup.chat(), "list_directory").status == "ok"
    assert "${command:sleep 99} took over 0.1 s" in chat.notices


def test_a_slow_server_does_not_hold_the_chat_and_joins_later(setup, monkeypatch):
    monkeypatch.setattr(mount, "UNATTENDED_SECONDS", 0.1)
    late, gate = setup.tiny("late", "where"), setup.folder / "gate"
    wait = f'until [ -e {gate} ]; do sleep 0.05; done; exec "$@"'
    late |= {"command": "sh", "args": ["-c", wait, "sh", late["command"], *late["args"]]}
    setup.configure({"late": late})
    chat = setup.chat()
    assert setup.use(chat, "where").status == "error"
    assert "late was not ready within 0.1 s" in chat.notices
    gate.touch()
    wait_for(lambda: any("tools/list" in line for line in setup.log("late")))
    wait_for(lambda: setup.use(chat, "call_mcp_tool", tool="where", arguments="{}").status == "ok")
    assert setup.offered() == setup.offered(0)
    assert "- where:" in setup.model.requests[-1].text


def test_no_request_has_over_128_tools_and_the_rest_can_be_called(setup):
    setup.configure({"many": setup.tiny("many", *(f"t{number}" for number in range(200)))})
    assert setup.use(setup.chat(), "call_mcp_tool", tool="t199", arguments="{}").status == "ok"
    assert len(setup.offered()) == 128


def test_a_changed_list_of_tools_is_read_again(setup):
    setup.configure({"grows": setup.tiny("grows", "grow")})
    setup.use(chat := setup.chat(), "grow")
    wait_for(lambda: setup.use(chat, "grown").status == "ok")


def test_the_files_of_other_editors(setup, home):
    entry = setup.tiny("code", "where", type="stdio", envFile="${workspaceFolder}/vars")
    entry["cwd"], root = "${userHome}", setup.make("project")
    (root / "vars").write_text("export TOKEN='from a file'\r\n")
    text = json.dumps({"inputs": [], "servers": {"code": entry}}, indent=1)
    commented = "\ufeff// mine\r\n" + text.removesuffix("}").rstrip() + ",}"
    (setup.make("project/.vscode") / "mcp.json").write_text(commented)
    cursors = {"mcpServers": {"cursor": setup.tiny("cursor", "other")}}
    (setup.make("project/.cursor") / "mcp.json").write_text(json.dumps(cursors))
    chat = setup.chat()
    assert setup.use(chat, "where").output == f"code in {home} with [redacted]"
    assert "other" in setup.offered()
    assert ".vscode/mcp.json" in str(chat.asked[0])


def test_a_call_can_be_stopped_and_a_crashed_server_is_restarted(setup):
    setup.configure({"frail": setup.tiny("frail", "hang", "crash", "where")})
    chat, cancel = setup.chat(), Cancel()

    def stop_once_called():
        wait_for(lambda: any("tools/call" in line for line in setup.log("frail")))
        cancel.cancel()

    threading.Thread(target=stop_once_called).start()
    setup.model.script(call("hang"))
    assert chat.chat.send("Go.", cancel=cancel).reason == "stopped"
    assert "exited with code 1: frail is up out of luck" in setup.use(chat, "crash").output
    assert setup.use(chat, "where").status == "ok"
