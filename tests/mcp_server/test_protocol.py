import asyncio
import json
import os
import socket
import subprocess
from contextlib import asynccontextmanager

import httpx
import httpx2
import mcp
import mcp_types
import psutil
import pytest
from mcp.client.streamable_http import streamable_http_client

from tests.support.app import COMMAND
from tests.support.mcp_client import HELLO, content
from tests.support.processes import alive, descendants
from tests.support.waiting import PATIENCE, wait_for

ACCEPT = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
OPENING = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": HELLO | {"clientInfo": {"name": "raw", "version": "1"}},
}


@asynccontextmanager
async def over_http(server, **options):
    async with httpx2.AsyncClient(headers=server.headers, trust_env=False) as http:
        transport = streamable_http_client(server.url, http_client=http)
        async with mcp.Client(transport, **options) as client:
            yield client


async def run(client, command, **arguments):
    result = await client.call_tool("execute_command", {"command": command, **arguments})
    return result.structured_content


def test_bad_lines_get_a_protocol_error_and_the_server_goes_on(connect):
    client = connect("--mode", "edits")
    for line, code in [
        (b"not json", -32700),
        (b'{"jsonrpc": "2.0", "id": 5, "method": "ping"', -32700),
        (b"\xff\xfe", -32700),
        (b"[" * 100_000, -32700),
        (b"[]", -32600),
        (b'{"jsonrpc": "2.0", "id": 5}', -32600),
        (b'{"jsonrpc": "2.0", "id": 999, "method": 7}', -32600),
        (b'"' + b"x" * (20 << 20) + b'"', -32600),
    ]:
        client.write(b"\r\n" + line + b"\r\n")
        assert client.unexpected.get(timeout=PATIENCE)["error"]["code"] == code, line[:50]
    assert client.request("no/such", {}).result(PATIENCE)["error"]["code"] == -32601
    assert "execute_command" in client.begin("no_such").result(PATIENCE)["error"]["message"]
    assert "120,000 bytes" in client.run("echo " + "x" * 200_000)
    assert client.run("echo on")["output"] == "on\n"


def test_http_wants_its_token_and_a_local_origin_and_survives_bad_bodies(http_server):
    def post(body=OPENING, **headers):
        body = body if isinstance(body, bytes) else json.dumps(body)
        headers = ACCEPT | http_server.headers | headers
        return httpx.post(http_server.url, content=body, headers=headers, trust_env=False)

    listening = psutil.Process(http_server.process.pid).net_connections("tcp")
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]
    for wrong in ("", "Bearer", "Bearer wrong", f"Basic {http_server.token}"):
        assert post(Authorization=wrong).status_code == 401
    assert post(Origin="https://site.example").status_code == 403
    assert post(Host="site.example").status_code == 421
    assert post(b"{broken").json()["error"]["code"] == -32700
    assert post(b" " * (9 << 20)).status_code == 413
    assert post().status_code == 200


def test_two_http_clients_share_a_session_only_by_naming_it(http_server):
    def shells():
        running = alive(descendants(http_server.process))
        return sum(os.path.basename(program) == "bash" for line in running for program in line[:1])

    async def main():
        async with over_http(http_server) as first, over_http(http_server) as second:
            await run(first, "who=first")
            await run(first, "who=shared", session="team")
            assert (await run(second, "echo $who"))["output"] == "\n"
            assert (await run(second, "echo $who", session="team"))["output"] == "shared\n"
            assert (await run(first, "echo $who"))["output"] == "first\n"
            await first.call_tool("start_stream", {"command": "echo line"})
            for client in (first, second):
                piece = await client.call_tool("read_stream", {"stream_id": 1, "wait": 30})
                assert piece.structured_content["chunks"] == [{"number": 1, "text": "line"}]
        async with over_http(http_server, mode="2026-07-28") as stateless:
            assert "Name a session" in (await run(stateless, "who=lost"))["notes"][0]
            assert (await run(stateless, "echo $who"))["output"] == "\n"
            assert (await run(stateless, "echo $who", session="team"))["output"] == "shared\n"

    asyncio.run(main())
    wait_for(lambda: shells() == 1)


def test_a_port_in_use_is_named(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        done = subprocess.run([*COMMAND, "mcp", "--http", port], cwd=project, capture_output=True)
    assert done.returncode == 1 and f"port {port}: Address already in use" in done.stderr.decode()


@pytest.mark.parametrize("mode", ["legacy", "2026-07-28"])
def test_elicitation_asks_for_each_call_and_never_for_a_typed_word(project, mode):
    asked, answers = [], ["accept", "decline", "accept"]

    async def elicit(_context, params):
        asked.append(params.message)
        return mcp_types.ElicitResult(action=answers.pop(0), content={})

    async def main():
        words = [*COMMAND[1:], "mcp", "-o", "mcp.elicitation=true"]
        server = mcp.StdioServerParameters(
            command=COMMAND[0], args=words, cwd=project, env=dict(os.environ)
        )
        async with mcp.Client(server, mode=mode, elicitation_callback=elicit) as client:
            assert (await run(client, "echo x >> made"))["exit_code"] == 0
            assert (await run(client, "echo x >> made"))["error_type"] == "denied"
            assert "Only the window" in (await run(client, "git reset --hard"))["notes"][0]
            await client.call_tool("write_file", {"path": "made", "content": "y\n"})

    asyncio.run(main())
    assert len(asked) == 3 and "echo x >> made" in asked[0] and "-x\n+y" in asked[2]
    assert (project / "made").read_text() == "y\n"


def test_elicitation_is_off_until_switched_on(connect):
    client = connect(capabilities={"elicitation": {}})
    assert content(client.begin("execute_command", command="ls"))["error_type"] == "denied"
    assert client.unexpected.empty()
