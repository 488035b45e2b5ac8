"""One checkpoint for all that a turn changed."""

import os
import random
import shutil
import sqlite3
import time

import pytest

from terax_qt.agent import events
from terax_qt.agent.checkpoints import Checkpoints
from terax_qt.core import paths
from terax_qt.core.errors import TeraxError
from terax_qt.services.store.database import Database
from tests.support.agents import NO, YES
from tests.support.git import Repo
from tests.support.waiting import wait_for


@pytest.fixture
def auto(local_rig, repo):
    local_rig.open().mode = "auto"
    return local_rig


def run(rig, script):
    rig.write({"../script.sh": script})
    rig.user.answers.append(YES)
    result = rig.call("run_command", command="sh ../script.sh")
    assert result.status == "ok", result.output
    return [notice.text for notice in rig.heard(events.Notice)]


def tree(folder):
    """Every folder, link and file, with whether it may be run."""
    return {
        str(path.relative_to(folder)): os.readlink(path)
        if path.is_symlink()
        else path.is_dir() or (path.read_bytes(), os.access(path, os.X_OK))
        for path in folder.rglob("*")
    }


def names(rig, found):
    return [os.path.relpath(path, rig.root) for path in found]


@pytest.mark.parametrize("which", ["local_rig", "rig"])
def test_what_a_command_did_is_undone_and_redone(request, which):
    rig = request.getfixturevalue(which)
    rig.write({"a": "1\n", "b": "2\n", "d/e/f": b"\0\xff", "run.sh": "", "was file": "x"})
    (rig.folder / "link").symlink_to("a")
    before = tree(rig.folder)
    assert not run(
        rig,
        "echo 3 >> a; mv b c; rm -r d; chmod +x run.sh; ln -sf c link; mkdir -p x/y; echo > x/y/z\n"
        "rm 'was file'; mkdir 'was file'; echo > 'was file/in'; echo > \"$(printf 'caf\\351')\"",
    )
    after = tree(rig.folder)
    undone = rig.chat.undo()
    assert tree(rig.folder) == before and not undone.kept
    rig.chat.redo()
    assert {k: v for k, v in tree(rig.folder).items() if k not in ("d", "d/e")} == after
    rig.chat.undo()
    assert tree(rig.folder) == before


def test_the_repository_ignored_files_and_later_edits_stay(auto):
    repo = Repo.create(auto.folder)
    repo.git("config", "core.autocrlf", "true")
    repo.git("config", "filter.strip.clean", "grep -v output")
    lines = "".join(f"{number}\n" for number in range(20))
    rules = {".gitattributes": "*.nb filter=strip\n", ".gitignore": "*.log\n"}
    repo.commit("start", {"a": lines, "b.nb": "code\noutput\n", **rules})
    repo.write("forced.log", "tracked\n")
    repo.git("add", "-f", "forced.log")
    Repo.create(auto.folder / "nested").commit("inner", {"c": "inner\n"})
    run(
        auto, "sed -i 's/^1$/one/' a; echo >b.nb; echo >nested/c; echo >forced.log; echo x >run.log"
    )
    auto.write({"a": auto.read("a").replace("19\n", "mine\n")})
    repository = tree(auto.folder / ".git")
    assert names(auto, auto.chat.undo().restored) == ["a", "b.nb", "forced.log", "nested/c"]
    assert auto.read("a") == lines.replace("19\n", "mine\n") and auto.read("run.log") == "x\n"
    assert (auto.read("b.nb"), auto.read("nested/c")) == ("code\noutput\n", "inner\n")
    assert tree(auto.folder / ".git") == repository


def test_what_the_user_changes_between_commands_is_theirs(auto):
    run(auto, "echo 1 > first")
    auto.write({"mine": "mine"})
    run(auto, "echo 2 > second")
    auto.chat.undo()
    assert auto.files() == {"mine": b"mine"} and len(auto.user.asked) == 2


@pytest.mark.parametrize("answer", [YES, NO])
def test_a_change_that_may_be_the_users_is_shown_and_asked_about(auto, answer):
    auto.write({"a": "old\n"})
    auto.call("write_file", path="b", content="the agent's")
    auto.window.acted_at = time.monotonic() + 1000
    run(auto, "echo new > a")
    auto.user.answers.append(answer)
    undone = auto.chat.undo()
    assert "-old\n+new" in auto.user.asked[-1].detail
    assert auto.files() == {"a": b"old\n" if answer.approved else b"new\n"}
    assert names(auto, undone.declined) == ([] if answer.approved else ["a"])


def test_a_background_commands_changes_are_asked_about(auto):
    auto.call("shell_bg_spawn", command="until [ -e go ]; do sleep 0.05; done; mv go made")
    auto.call("write_file", path="go", content="x")
    wait_for(lambda: (auto.folder / "made").exists())
    auto.runtime.checkpoints.end()
    auto.user.answers.append(YES)
    auto.chat.undo()
    assert not auto.files() and len(auto.user.asked) == 1


def test_a_folder_that_cannot_come_back_is_left_whole_and_its_copy_named(auto):
    auto.write({"d/x": "original"})
    auto.call("delete", path="d")
    auto.call("write_file", path="d/x", content="the agent's")
    auto.write({"d/__pycache__/x.pyc": ""})
    before = auto.files()
    undone = auto.chat.undo()
    assert auto.files() == before and not undone.restored
    [(path, copy)] = undone.copies
    assert names(auto, [path]) == ["d"] and open(f"{copy}/x").read() == "original"  # noqa: SIM115


def test_a_file_that_the_user_copied_back_is_left_as_it_is(auto):
    auto.call("write_file", path="n", content="made")
    auto.call("rename", path="n", new_path="m")
    shutil.copy(auto.folder / "m", auto.folder / "n")
    undone = auto.chat.undo()
    assert auto.files() == {"m": b"made", "n": b"made"}
    assert (undone.restored, names(auto, undone.kept)) == ((), ["n"])


def test_a_workspace_too_large_to_watch_says_so_and_the_command_runs(auto, monkeypatch):
    monkeypatch.setattr("terax_qt.agent.checkpoints.snapshots.MAX_NEW_FILES", 1)
    auto.write({"a": "", "b": ""})
    [notice] = run(auto, "touch c")
    assert "Undo will not cover" in notice and "c" in auto.files()


def test_a_checkpoint_of_format_1_is_undone(local_rig, tmp_path):
    local_rig.write({"a": "new"})
    old = sqlite3.connect(tmp_path / "old.db")
    for script in sorted(paths.bundled("resources", "store", "1").glob("*.sql")):
        old.executescript(script.read_text())
    row = ("chat", "one", time.time(), "write", f"{local_rig.root}/a", "", b"old", b"new")
    old.execute("INSERT INTO checkpoint_steps VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    old.executescript("PRAGMA user_version = 1")
    old.close()
    database = Database(tmp_path / "old.db")
    Checkpoints(database, local_rig.host, "chat").undo(pytest.fail)
    database.close()
    assert local_rig.read("a") == "old"


NAMES = ("a", "b", "d", "d/a", "d/e", "d/e/f")


@pytest.mark.parametrize("seed", range(60))
def test_no_version_of_a_file_is_ever_lost(auto, seed):
    """Whatever the agent or an undo replaces can still be found, and every report is true."""
    rng, checkpoints, folder = random.Random(seed), auto.runtime.checkpoints, auto.folder
    versions, only_the_agent = set(), seed % 3 == 0

    def fresh():
        return f"version {rng.random()}".encode()

    def change_directly(path):
        if path.is_dir() and rng.random() < 0.5:
            shutil.rmtree(path)
        elif path.exists() and rng.random() < 0.3:
            path.rename(folder / rng.choice(NAMES))
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(fresh())

    def act(kind, path):
        if kind == "write":
            checkpoints.write(str(path), fresh(), auto.host.stat(str(path)))
        elif kind == "rename":
            checkpoints.rename(str(path), str(folder / rng.choice(NAMES)))
        elif kind == "delete":
            checkpoints.delete(str(path))
        else:
            with checkpoints.watching():
                change_directly(path)

    def recoverable():
        stored = auto.database.query("SELECT before FROM checkpoint_steps WHERE state != 'spent'")
        files = (*folder.rglob("*"), *(paths.data_dir() / "deleted").rglob("*"))
        return {row[0] for row in stored} | {it.read_bytes() for it in files if it.is_file()}

    auto.write({name: fresh() for name in ("a", "d/a", "d/e/f")})
    start = auto.files()
    for _ in range(rng.randrange(2, 12)):
        kinds = ["write", "rename", "delete", "command", *["user"] * (not only_the_agent)]
        kind, path, before = rng.choice(kinds), folder / rng.choice(NAMES), {*auto.files().values()}
        try:
            change_directly(path) if kind == "user" else act(kind, path)
        except (OSError, TeraxError):
            continue
        if kind == "user":
            versions -= before - {*auto.files().values()}  # they replaced it themselves
            versions |= {*auto.files().values()} - before
    versions |= {*start.values()} if only_the_agent else set()
    if not checkpoints.can_undo:
        return
    before = auto.files()
    undone = auto.chat.undo()
    after = auto.files()
    assert versions | {*before.values()} <= recoverable()
    for kept in names(auto, undone.kept):
        inside = [name for name in {*before, *after} if f"{name}/".startswith(f"{kept}/")]
        assert [after.get(name) for name in inside] == [before.get(name) for name in inside]
    if only_the_agent:
        assert after == start and not undone.kept
    if after != before:
        auto.chat.redo()
        assert auto.files() == before
