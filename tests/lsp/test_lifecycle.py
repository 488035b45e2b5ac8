import ntpath
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from lsprotocol.types import Position, Range, TextEdit

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled
from terax_qt.core.schema import lsp as lsp_settings
from terax_qt.hosts.local import LocalHost
from terax_qt.services.files.languages import language_for
from terax_qt.services.lsp import queries, server
from terax_qt.services.lsp.pool import LanguageServers
from terax_qt.services.lsp.protocol import ServerError, to_path, to_uri
from terax_qt.services.lsp.text_edits import apply_edits
from terax_qt.services.store.database import Database
from terax_qt.services.store.trust import Trust
from tests.support.waiting import wait_for

HOST = LocalHost()
COMMAND = [sys.executable, "-S", str(Path(__file__).with_name("scripted_server.py"))]
START = Position(0, 0)


@pytest.fixture
def trust(tmp_path):
    trust = Trust(Database())
    trust.grant(HOST, str(tmp_path))
    return trust


@pytest.fixture
def pool(settings, trust, monkeypatch):
    monkeypatch.setattr(server, "RESTART_DELAYS", (0.01, 0.02))
    settings.set(lsp_settings.ENABLED, True)
    custom = {"command": COMMAND, "languages": ["Lua"], "roots": ["mark"]}
    settings.set(lsp_settings.SERVERS, {"scripted": custom})
    made = LanguageServers(settings, trust)
    yield made
    made.close()


def serve(pool, path, text=""):
    return pool.open(pool.plan(HOST, str(path), language_for(path.name)), text)


def starts(root):
    return [int(word) for word in (root / "starts").read_text().split()]


def test_nothing_starts_until_enabled_and_trusted(pool, settings, trust, tmp_path):
    trust.revoke(HOST, str(tmp_path))
    assert serve(pool, tmp_path / "a.lua").plan.untrusted
    trust.grant(HOST, str(tmp_path))
    settings.set(lsp_settings.ENABLED, False)
    serve(pool, tmp_path / "a.lua")
    assert not pool.running()


def test_a_program_above_the_trusted_folder_is_not_used(pool, settings, trust, tmp_path):
    for folder in (".git", "node_modules/.bin", "part"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "node_modules/.bin/own-server").touch()
    settings.set(lsp_settings.SERVERS, {"own": {"command": ["own-server"], "languages": ["lua"]}})
    path, lua = str(tmp_path / "part/a.lua"), language_for("a.lua")
    assert pool.plan(HOST, path, lua).launches
    trust.revoke(HOST, str(tmp_path))
    trust.grant(HOST, str(tmp_path / "part"))
    assert [spec.name for spec in pool.plan(HOST, path, lua).missing] == ["own"]


def test_one_server_per_root_which_stops_when_idle(pool, settings, tmp_path):
    settings.set(lsp_settings.IDLE_SECONDS, 0)
    for folder in (".git", "a/deep", "a/mark", "b"):
        (tmp_path / folder).mkdir(parents=True)
    first, second, other = (
        serve(pool, tmp_path / name, "bad") for name in ("a/1.lua", "a/deep/2.lua", "b/3.lua")
    )
    assert [each.root for each in pool.running()] == [str(tmp_path / "a"), str(tmp_path)]
    assert queries.fresh_diagnostics(second, 40)
    first.close()
    second.close()
    [pid] = starts(tmp_path / "a")
    wait_for(lambda: not psutil.pid_exists(pid))
    assert pool.running() == other.servers


def test_after_a_crash_it_restarts_with_the_current_text(pool, tmp_path):
    file = serve(pool, tmp_path / "a.lua", "bad")
    assert queries.fresh_diagnostics(file, 40)
    psutil.Process(starts(tmp_path)[0]).kill()
    file.change("\nbad")
    wait_for(lambda: [each.range.start.line for each in file.diagnostics()] == [1])
    assert len(starts(tmp_path)) == 2


@pytest.mark.parametrize(
    ("text", "why"), [("crash", "out of cheese"), ("garbage", "invalid message")]
)
def test_one_that_keeps_failing_stays_down_and_says_why(pool, tmp_path, text, why):
    file = serve(pool, tmp_path / "a.lua", text)
    wait_for(lambda: file.servers[0].state == "failed")
    assert len(starts(tmp_path)) == 3
    with pytest.raises(ServerError, match=why):
        queries.hover(file, START, Cancel())


def test_a_request_that_is_never_answered_can_be_cancelled(pool, tmp_path):
    file, cancel = serve(pool, tmp_path / "a.lua"), Cancel()
    assert file.servers[0].can("hoverProvider", cancel)
    threading.Timer(0.05, cancel.cancel).start()
    with pytest.raises(Cancelled):
        queries.hover(file, START, cancel)


def test_a_rename_stays_inside_the_project(pool, tmp_path):
    file = serve(pool, tmp_path / "a.lua")
    assert queries.rename(file, START, (tmp_path / "b.lua").as_uri(), Cancel())
    with pytest.raises(ServerError, match="outside the project"):
        queries.rename(file, START, f"{tmp_path.as_uri()}/../b.lua", Cancel())


def test_edits_count_utf16_and_take_the_files_line_ending():
    def edit(start, end, text):
        return TextEdit(Range(Position(*start), Position(*end)), text)

    edits = [edit((9, 0), (9, 0), "z"), edit((0, 2), (0, 99), "1\n2"), edit((0, 2), (0, 2), "0")]
    assert apply_edits("🙂ab\r\nc\r\n", edits) == "🙂01\r\n2\r\nc\r\nz"
    with pytest.raises(ServerError, match="overlap"):
        apply_edits("abc", [edit((0, 0), (0, 2), ""), edit((0, 1), (0, 3), "")])


def test_paths_survive_the_trip_through_a_uri():
    windows = SimpleNamespace(system="windows", paths=ntpath)
    for host, path in ((HOST, "/a b/é#?%41.py"), (windows, "C:\\a b\\é"), (windows, "\\\\s\\a\\b")):
        assert to_path(host, to_uri(host, path)) == path
    assert to_path(windows, "file:///c%3A/a") == "C:\\a"
