import os
import random

import pytest

from terax_qt.hosts.local import LocalHost
from terax_qt.services.git import conflicts, discard, staging
from terax_qt.services.git.compare import compare
from terax_qt.services.git.errors import GitError
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.staging import ChosenLines
from terax_qt.services.git.status import read_status
from tests.support.git import Repo

NAMES = ["café.txt", "测试.txt", "a -> b.txt", "*.txt", "-n", ":(top)x", 'q"\n\t', "\udcff"]


def summary(repository):
    groups = read_status(repository).changes.items()
    return {group: [(c.letter, c.name) for c in changes] for group, changes in groups if changes}


def changes(repository, *groups):
    return [change for group in groups for change in read_status(repository).changes[group]]


def shown(repository, group, name):
    return compare(repository, read_status(repository).find(group, name))


def hunk(comparison, index):
    chosen = comparison.diff.hunks[index]
    return ChosenLines(chosen.old, chosen.new)


@pytest.mark.parametrize("name", NAMES, ids=ascii)
def test_an_odd_name_is_that_one_file(repo, repository, name):
    repo.commit("first", {name: "1\n2\n3\n", "other.txt": "old\n"})
    repo.write(name, "one\n2\nthree\n")
    repo.write("other.txt", "new\n")
    comparison = shown(repository, "unstaged", name)
    assert (comparison.diff.old, comparison.diff.new) == ("1\n2\n3\n", "one\n2\nthree\n")
    staging.stage_lines(repository, comparison, hunk(comparison, 0))
    assert shown(repository, "staged", name).diff.new == "one\n2\n3\n"
    staging.stage(repository, [comparison.change])
    assert summary(repository) == {"staged": [("M", name)], "unstaged": [("M", "other.txt")]}
    staging.unstage(repository, changes(repository, "staged"))
    discard.discard(repository, [comparison.change])
    assert summary(repository) == {"unstaged": [("M", "other.txt")]}


def test_a_repository_without_commits(repo, repository):
    repo.script("run", "true")
    status = read_status(repository)
    assert (status.branch, status.commit) == ("main", None)
    staging.stage_lines(repository, shown(repository, "untracked", "run"), ChosenLines((), [0]))
    assert repo.git("ls-files", "-s").startswith("100755")
    assert shown(repository, "staged", "run").diff.new == "#!/bin/sh\n"
    staging.unstage(repository, changes(repository, "staged"))
    assert summary(repository) == {"untracked": [("?", "run")]}


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize(
    ("ending", "autocrlf"), [("\n", "false"), ("\r\n", "false"), ("\r\n", "true")]
)
def test_a_hunk_moves_and_every_other_byte_stays(repo, repository, codec, ending, autocrlf):
    def text(*lines):
        return ending.join(lines).encode(codec)

    repo.git("config", "core.autocrlf", autocrlf)
    repo.commit("first", {"a": text("第一行", "b", "c", "d", "e")})
    repo.write("a", text("第一行", "B", "c", "d", "E"))
    comparison = shown(repository, "unstaged", "a")
    assert len(comparison.diff.hunks) == 2
    staging.stage_lines(repository, comparison, hunk(comparison, 1))
    assert repo.raw("cat-file", "--filters", ":a") == text("第一行", "b", "c", "d", "E")
    staged = shown(repository, "staged", "a")
    staging.unstage_lines(repository, staged, hunk(staged, 0))
    assert list(summary(repository)) == ["unstaged"]
    discarded = discard.discard_lines(repository, comparison, hunk(comparison, 0))
    assert repo.read("a") == text("第一行", "b", "c", "d", "E")
    discard.undo(repository, discarded)
    assert repo.read("a") == text("第一行", "B", "c", "d", "E")


def test_the_disk_side_is_rebuilt_exactly_from_gits_patch(repo, repository):
    rng = random.Random(1)
    pieces = [b"a\n", b"\n", b"b\r\n", b"\\ x\n", b"@@ -1 +1 @@\n", b"--- a\n", b"+\n", b"c", b"\r"]

    def content():
        return b"".join(rng.choices(pieces, k=rng.randrange(9)))

    repo.commit("first", {f"f{number}": content() for number in range(60)})
    for number in range(60):
        repo.write(f"f{number}", content())
    for change in changes(repository, "unstaged"):
        assert compare(repository, change).diff.new.encode() == repo.read(change.name)


def test_discarding_a_hunk_of_a_filtered_file(repo, repository):
    repo.git("config", "filter.upper.clean", "tr a-z A-Z")
    repo.git("config", "filter.upper.smudge", "tr A-Z a-z")
    repo.commit("first", {".gitattributes": "a filter=upper", "a": "a\nb\nc\n"})
    repo.write("a", "x\nb\nyy\n")
    comparison = shown(repository, "unstaged", "a")
    discard.discard_lines(repository, comparison, hunk(comparison, 0))
    assert repo.read("a") == b"a\nb\nyy\n"


def test_renames_modes_and_binary_files(repo, repository):
    body = "".join(f"line {number}\n" for number in range(20))
    repo.commit("first", {"old": body, "tool": "x\n", "blob": b"\0\1"})
    repo.git("mv", "old", "new")
    repo.write("new", body + "more\n")
    (repo.path / "tool").chmod(0o755)
    repo.write("blob", b"\0\1\2")
    staging.stage(repository, changes(repository, "unstaged"))
    assert shown(repository, "staged", "tool").notes == ("Mode changed from regular to executable",)
    assert shown(repository, "staged", "blob").notes == ("Binary file, 2 → 3 bytes",)
    renamed = shown(repository, "staged", "new")
    assert (renamed.notes, renamed.diff.added) == (("Renamed from old",), 1)
    staging.unstage_lines(repository, renamed, hunk(renamed, 0))
    assert ("R", "new") in summary(repository)["staged"]
    staging.unstage(repository, changes(repository, "staged"))
    assert repo.git("diff", "--cached") == ""
    repo.git("add", "-N", "new")
    assert {("A", "new"), ("D", "old")} < set(summary(repository)["unstaged"])


def test_a_stale_diff_changes_nothing(repo, repository):
    repo.commit("first", {"a": "1\n"})
    repo.write("a", "2\n")
    stale = shown(repository, "unstaged", "a")
    repo.write("a", "3\n")
    with pytest.raises(GitError, match="changed after"):
        discard.discard_lines(repository, stale, hunk(stale, 0))
    repo.git("add", "a")
    with pytest.raises(GitError, match="changed in the index"):
        staging.stage_lines(repository, stale, hunk(stale, 0))
    assert repo.read("a") == repo.raw("show", ":a") == b"3\n"
    repo.write("a", "3\n4\n")
    with pytest.raises(GitError, match="changed in the index"):
        compare(repository, stale.change)


def test_discarding_everything_can_be_undone_exactly(repo, repository):
    repo.commit("first", {"kept": "1\n", "gone/file": "2\n", "became_folder": "3\n"})
    repo.script("kept", "edited")
    LocalHost().remove(str(repo.path / "gone"))
    (repo.path / "became_folder").unlink()
    repo.write("became_folder/inner", "4")
    repo.write("new/deep/file", b"\r\n\0")
    (repo.path / "link").symlink_to("nowhere")
    before = summary(repository)
    discarded = discard.discard(repository, changes(repository, "unstaged", "untracked"))
    assert summary(repository) == {}
    assert not (repo.path / "new").exists()
    discard.undo(repository, discarded)
    assert summary(repository) == before
    assert repo.read("new/deep/file") == b"\r\n\0"
    assert os.readlink(repo.path / "link") == "nowhere"
    assert os.access(repo.path / "kept", os.X_OK)


def test_undo_never_overwrites_newer_work(repo, repository):
    repo.commit("first", {"a": "1\n"})
    repo.write("a", "discarded\n")
    discarded = discard.discard(repository, changes(repository, "unstaged"))
    repo.write("a", "newer\n")
    with pytest.raises(GitError, match="nothing was undone"):
        discard.undo(repository, discarded)
    assert repo.read("a") == b"newer\n"


def test_a_failed_discard_puts_the_files_back(repo, repository):
    repo.commit("first", {"a": "1\n"})
    repo.write("a", "mine\n")
    repo.write(".git/index.lock", "")
    with pytest.raises(GitError, match="locked"):
        discard.discard(repository, changes(repository, "unstaged"))
    assert repo.read("a") == b"mine\n"


def test_a_linked_worktree_and_a_submodule(repo, repository, tmp_path):
    inner = Repo.create(repo.path / "inner")
    inner.commit("inner")
    repo.commit("first", {"a": "1\n"})
    inner.commit("moved on")
    assert shown(repository, "unstaged", "inner").notes[0].startswith("Submodule")
    staging.stage(repository, changes(repository, "unstaged"))
    assert summary(repository) == {"staged": [("M", "inner")]}
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    (tmp_path / "linked/a").write_text("2\n")
    linked = Repository(LocalHost(), str(tmp_path / "linked"), lambda _: True)
    assert linked.common_dir == repository.git_dir
    staging.stage(linked, changes(linked, "unstaged"))
    assert summary(linked) == {"staged": [("M", "a")]}


def test_each_conflict_takes_ours_theirs_or_both(repo, repository, conflicted):
    status = read_status(repository)
    assert status.operation[::2] == ("merge", "Merge branch 'other'")
    (change,) = status.changes["conflicted"]
    conflicts.resolve(repository, conflicts.compare_sides(repository, change), 1, "both")
    assert conflicts.has_markers(repository, change)
    conflicts.resolve(repository, conflicts.compare_sides(repository, change), 0, "theirs")
    assert repo.read("a.txt").decode() == f"their top\r\n{conflicted}our end\r\ntheir end\r\n"


@pytest.mark.parametrize(("side", "left"), [("ours", {}), ("theirs", {"staged": [("A", "a")]})])
def test_a_file_deleted_on_one_side(repo, repository, side, left):
    repo.commit("base", {"a": "1\n"})
    repo.git("switch", "-qc", "other")
    repo.commit("change", {"a": "2\n"})
    repo.git("switch", "-q", "main")
    repo.git("rm", "-q", "a")
    repo.commit("delete")
    repo.git("merge", "other", check=False)
    conflicts.take_file(repository, *changes(repository, "conflicted"), side)
    assert summary(repository) == left


def test_a_rebase_shows_its_progress(repo, repository, conflicted):
    repo.git("merge", "--abort")
    repo.git("rebase", "other", check=False)
    status = read_status(repository)
    assert status.operation[:2] == ("rebase", "1 of 1")
    assert status.head == "main"
