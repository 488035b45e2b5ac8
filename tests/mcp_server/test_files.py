import os
import random

import pytest

from terax_qt.agent.mcp.server.call import ClientCall
from terax_qt.agent.mcp.server.lines import LineBuffer
from terax_qt.agent.mcp.server.service import Service
from terax_qt.agent.mcp.server.tools import TOOLS
from terax_qt.agent.workspace import Workspace
from terax_qt.services.store.database import Database


def test_files_are_listed_read_by_pages_and_written_as_they_were_saved(connect, project):
    script = project / "run.sh"
    script.write_bytes(b"\xef\xbb\xbfone\r\ntwo\r\n")
    script.chmod(0o755)
    (project / "long.txt").write_text("".join(f"{n}\n" for n in range(1, 30_001)))
    (project / os.fsdecode(b"z\xff")).touch()
    client = connect("--mode", "edits")
    names = [entry["name"] for entry in client.call("list_files")["entries"]]
    assert names == [".git", "sub", "long.txt", "run.sh", "z?"]
    page = client.call("read_file", path="long.txt")
    assert page["truncated"] and page["total_lines"] == 30_000
    following = client.call("read_file", path="long.txt", offset=page["lines"] + 1, limit=1)
    assert following["content"] == f"{page['lines'] + 1}\n"

    assert client.call("read_file", path="run.sh")["content"] == "one\r\ntwo\r\n"
    with script.open("rb") as reader_from_before:
        client.call("write_file", path="run.sh", content="one\nthree\n")
        assert reader_from_before.read().endswith(b"two\r\n")
    assert script.read_bytes() == b"\xef\xbb\xbfone\r\nthree\r\n"
    assert script.stat().st_mode & 0o777 == 0o755
    script.write_text("the user's newer work")
    assert "changed since you read it" in client.call("write_file", path="run.sh", content="x")
    client.call("write_file", path="new/deep.txt", content="é")
    assert (project / "new/deep.txt").read_text() == "é"
    assert "No such file" in client.call("read_file", path="absent")
    assert "Bad arguments" in client.call("read_file", path="run.sh", offset="first")


@pytest.mark.parametrize(("writes", "noticed"), [(1, False), (99, True)])
def test_a_change_during_a_read_is_noticed(far_host, settings, monkeypatch, writes, noticed):
    far_host.make_folder("/far/home/p")
    path, read, pending = "/far/home/p/log", far_host.read_bytes, list(range(writes))
    far_host.write_bytes(path, b"")

    def read_while_written(*arguments):
        data = read(*arguments)
        if pending:
            far_host.write_bytes(path, data + b"%d\n" % pending.pop())
        return data

    monkeypatch.setattr(far_host, "read_bytes", read_while_written)
    service = Service(Workspace(far_host, "/far/home/p"), settings, Database(), "ask")
    reply = service.call(
        ClientCall(service.parts, "", "", False), TOOLS["read_file"], {"path": "log"}
    )
    service.close()
    assert reply.structured["changed_during_read"] == noticed
    assert noticed or reply.structured["content"] == "0\n"


def test_processes_and_resources(connect):
    client = connect("--mode", "edits")
    found = client.call("list_processes", containing="QT MCP", limit=150)["processes"]
    [server] = [each for each in found if each["pid"] == client.process.pid]
    assert server["parent"] == os.getpid() and server["memory_bytes"] > 10**7
    status = client.call("get_resource_status")
    assert status["cpu_count"] == os.cpu_count() and len(status["load_average"]) == 3
    assert 0 < status["memory_available_bytes"] < status["memory_total_bytes"]
    assert 0 < status["disk_free_bytes"] < status["disk_total_bytes"]


def test_lines_are_the_same_however_the_output_is_cut():
    key = "-----BEGIN PRIVATE KEY-----\nbody\n-----END PRIVATE KEY-----"
    data = f"\x1b[31mré\x1b[m\r\n\n10%\r100%\n{key}\n{'字' * 9}".encode()
    expected = ["ré", "", "100%", *key.replace("body", "[redacted]").split("\n"), "字" * 9]
    for seed in range(50):
        lines, cuts = LineBuffer(), sorted(random.Random(seed).sample(range(len(data)), 12))
        for start, stop in zip([0, *cuts], [*cuts, len(data)], strict=True):
            lines.feed(data[start:stop])
        lines.finish()
        assert lines.after(0, 10_000) == (list(enumerate(expected, 1)), 7)
