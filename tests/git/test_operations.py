"""Each operation gives what git itself gives on a copy, and undo gives back what was there."""

import random
import shutil
from dataclasses import replace

import pytest

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled
from terax_qt.hosts.local import LocalHost
from terax_qt.services.git import commit, journal, operations, remotes, rewrite
from terax_qt.services.git.blame import blame_file
from terax_qt.services.git.errors import Diverged, GitError
from terax_qt.services.git.job import Job
from terax_qt.services.git.operations import Revision
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.status import read_status
from tests.support.git import Repo

SIDE = Revision("refs/heads/side", "side")


def job_in(repo):
    """A new one each time, as after a restart."""
    return Job(Repository(LocalHost(), str(repo), lambda _: True), Cancel())


def undo(repo):
    repository = job_in(repo).repository
    journal.undo(repository, journal.latest(repository))


def state(repo):
    files = {it.name: it.read_bytes() for it in repo.path.iterdir() if it.is_file()}
    log = repo.git("log", "--all", "--topo-order", "--format=%T %D %B")
    return files, repo.git("ls-files", "--stage"), repo.git("status", "--short", "-b"), log


@pytest.fixture
def forked(repo, monkeypatch):
    """`main` and `side` each have commits of their own, and `notes` has an unstaged change."""
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2030-01-01T00:00:00Z")
    repo.commit("base", {"a": "a\n", "notes": "n\n"})
    repo.git("switch", "-qc", "side")
    repo.commit("on side", {"s": "s\n"})
    repo.git("switch", "-q", "main")
    repo.commit("one", {"one": "1\n"})
    repo.commit("two", {"two": "2\n"})
    repo.write("notes", "mine\n")
    return repo


CASES = {
    "merge --autostash --no-edit side": lambda job: operations.merge(job, SIDE),
    "rebase --autostash side": lambda job: operations.rebase(job, SIDE),
    "cherry-pick side": lambda job: operations.apply_commit(job, "cherry-pick", SIDE),
    "revert --no-edit HEAD~": lambda job: operations.apply_commit(
        job, "revert", Revision("HEAD~", "")
    ),
    **{
        f"reset --{mode} side": lambda job, mode=mode: operations.reset(job, mode, SIDE)
        for mode in ("soft", "mixed", "hard")
    },
    "tag -m first v1 side": lambda job: operations.tag(job, "v1", "first", SIDE),
    "branch -m main trunk": lambda job: operations.rename_branch(job, "main", "trunk"),
    "commit --amend -m new": lambda job: commit.commit(job, "new", amend=True),
}


@pytest.mark.parametrize("command", CASES)
def test_like_git_and_undone(forked, tmp_path, command):
    if command.startswith(("reset", "commit")):
        forked.write("staged", "s")
        forked.git("add", "staged")
        forked.write("staged", "changed again")
        forked.write("s", "untracked, and in the way")
    before = state(forked)
    twin = Repo(shutil.copytree(forked.path, tmp_path / "twin"))
    twin.git(*command.split())
    CASES[command](job_in(forked))
    assert state(forked) == state(twin) != before
    undo(forked)
    assert state(forked) == before
    with pytest.raises(GitError, match="no git operation"):
        undo(forked)


def test_undo_keeps_later_work_or_refuses(forked):
    operations.merge(job_in(forked), SIDE)
    forked.write("s", "later")
    with pytest.raises(GitError, match="s has changed since"):
        undo(forked)
    forked.git("checkout", "s")
    forked.git("commit", "--allow-empty", "-m", "later")
    with pytest.raises(GitError, match="later commits would be lost"):
        undo(forked)
    forked.git("reset", "HEAD~")
    forked.write("one", "staged later")
    forked.git("add", "one")
    undo(forked)
    assert forked.git("status", "--short") == " M notes\nM  one"
    assert not (forked.path / "s").exists()


@pytest.mark.parametrize("ending", ["app", "shell", "abort"])
def test_a_rebase_with_a_conflict(forked, ending):
    forked.git("checkout", ".")
    mine = forked.commit("my s", {"s": "mine\n"})
    before = state(forked)
    with pytest.raises(GitError):
        operations.rebase(job := job_in(forked), SIDE)
    status = read_status(job.repository)
    assert (status.head, [it.short for it in status.sides]) == ("main", ["side", mine[:7]])
    assert status.sides[1].full == f"your commit {mine[:7]} “my s”"
    with pytest.raises(GitError, match="still in progress"):
        undo(forked)
    forked.write("s", "both\n")
    forked.git("add", "s")
    if ending == "shell":
        forked.git("-c", "core.editor=true", "rebase", "--continue")
    else:
        operations.end_operation(job, "--continue" if ending == "app" else "--abort")
    if ending != "abort":
        undo(forked)
    assert state(forked) == before


@pytest.mark.parametrize(
    ("hook", "name"),
    [("pre-merge-commit", "merge"), ("post-commit", "rebase"), ("pre-rebase", "rebase")],
)
def test_cancelling_midway_leaves_all_as_it_was(forked, hook, name):
    before = state(forked)[:3], forked.git("rev-parse", "HEAD")
    forked.script(f".git/hooks/{hook}", "echo waiting >&2; exec sleep 60")
    job = job_in(forked)
    with pytest.raises(Cancelled):
        getattr(operations, name)(
            job._replace(progress=lambda it: "waiting" in it and job.cancel.cancel()), SIDE
        )
    assert (state(forked)[:3], forked.git("rev-parse", "HEAD")) == before
    assert not read_status(job.repository).operation


def test_a_failing_hook_is_reported_and_the_edit_can_be_aborted(forked):
    before, commits = state(forked), rewrite.editable(job_in(forked).repository)
    forked.script(".git/hooks/commit-msg", "echo no ticket >&2; exit 1")
    with pytest.raises(GitError) as raised:
        rewrite.rewrite(
            job_in(forked), commits, [replace(commits[0], new_message="x"), *commits[1:]]
        )
    assert "no ticket" in raised.value.output
    operations.end_operation(job_in(forked), "--abort")
    assert state(forked) == before


def test_random_edits_of_the_history(forked):
    dice = random.Random(2)
    forked.git("checkout", ".")
    for name in ("three", "four"):
        forked.commit(name, {name: name})
    forked.write("extra", "x")
    forked.git("add", "extra")
    before = state(forked)
    for _ in range(8):
        commits = rewrite.editable((job := job_in(forked)).repository)
        plan = [
            replace(it, verb=dice.choice(["pick", "squash", "fixup", "drop"])) for it in commits[:4]
        ]
        dice.shuffle(plan)
        plan.append(replace(commits[4], new_message="#1 it's new"))
        target = dice.choice([it for it in plan if it.verb != "drop"])
        plan = [replace(it, takes_staged=it is target) for it in plan]
        rewrite.rewrite(job, commits, plan)
        wanted = []
        for each in (it for it in reversed(plan) if it.verb != "drop"):
            wanted += [set()] * (each.verb == "pick")
            wanted[-1] |= {"a", "notes"} if each.message == "base" else {each.message}
            wanted[-1] |= {"extra"} if each.takes_staged else set()
        ids = forked.git("rev-list", "--reverse", "HEAD").split()
        assert [
            set(forked.git("show", "--format=", "--name-only", it).split()) for it in ids
        ] == wanted
        assert forked.git("log", "--format=%B", ids[0]).startswith("#1 it's new")
        undo(forked)
        assert state(forked) == before


@pytest.fixture
def other(forked, tmp_path):
    """Someone else's clone, who has pushed a commit that `forked` lacks."""
    remote = Repo.create(tmp_path / "remote", "--bare")
    forked.git("remote", "add", "origin", str(remote))
    forked.git("push", "-u", "origin", "main")
    forked.git("clone", "-q", str(remote), str(tmp_path / "other"))
    (clone := Repo(tmp_path / "other")).commit("theirs", {"t": "t"})
    clone.git("push")
    forked.git("commit", "--allow-empty", "-m", "ours")
    return clone


@pytest.mark.parametrize(
    ("config", "how", "parents"),
    [("true", "", 1), ("false", "", 2), ("", "rebase", 1), ("", "merge", 2)],
)
def test_pull_follows_the_config_or_the_choice(forked, other, config, how, parents):
    before = forked.git("rev-parse", "HEAD")
    with pytest.raises(Diverged):
        remotes.pull(job_in(forked))
    if config:
        forked.git("config", "pull.rebase", config)
    remotes.pull(job_in(forked), how)
    assert (len(forked.git("log", "-1", "--format=%P").split()), forked.read("notes")) == (
        parents,
        b"mine\n",
    )
    undo(forked)
    assert forked.git("rev-parse", "HEAD") == before


def test_a_forced_push_removes_only_what_was_shown(forked, other):
    seen = remotes.prepare_force(job := job_in(forked))
    assert [line[8:] for line in seen.lost] == ["theirs (Test Author)"]
    other.commit("unseen")
    other.git("push")
    forked.git("fetch")
    with pytest.raises(GitError, match="changed since you looked"):
        remotes.force_push(job, seen)
    remotes.force_push(job, remotes.prepare_force(job))
    assert forked.git("rev-parse", "origin/main") == forked.git("rev-parse", "HEAD")


def test_blame_leads_back_across_a_rename(repo):
    first = repo.commit("first", {"é.txt": "".join(f"line {n}\r\n" for n in range(9))})
    repo.git("mv", "é.txt", "b")
    second = repo.commit("second", {"b": repo.read("b").replace(b"line 1", b"other")})
    repo.write("b", repo.read("b") + b"new")
    text, blames = blame_file(job_in(repo).repository, "b", "", Cancel())
    assert [it.id for it in blames] == [first, second, *[first] * 7, ""]
    assert (text.split("\n")[1], blames[1].earlier) == ("other", (first, "é.txt"))
