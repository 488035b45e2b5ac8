"""Staging, unstaging and discarding write what git's own commands would."""

import random
import shutil

import pytest

from terax_qt.hosts.local import LocalHost
from terax_qt.services.git import discard, staging
from terax_qt.services.git.compare import compare
from terax_qt.services.git.errors import GitError
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.staging import ChosenLines
from terax_qt.services.git.status import read_status
from tests.support.git import Repo

NAMES = ("in/a.txt", "in/b c.txt", "out/d.txt")
ROT13 = "tr a-zA-Z n-za-mN-ZA-M"
SETUPS = {
    "plain": {},
    "autocrlf": {"core.autocrlf": "true"},
    "input": {"core.autocrlf": "input"},
    "filter": {"filter.own.clean": ROT13, "filter.own.smudge": ROT13},
    "sparse": {},
    "flags": {},
}
TEXT = "".join(f"line {number}\n" for number in range(30))


def changes(repository, *groups):
    status = read_status(repository)
    return [change for group in groups for change in status.changes[group]]


def hunk(comparison, index):
    return ChosenLines(comparison.diff.hunks[index].old, comparison.diff.hunks[index].new)


def state(repo):
    files = (path for path in repo.path.rglob("*.txt") if ".git" not in path.parts)
    on_disk = {str(path.relative_to(repo.path)): path.read_bytes() for path in files}
    return repo.git("ls-files", "--stage", "-v"), repo.git("status", "--porcelain"), on_disk


def scramble(repo, rng, ending):
    for name in NAMES:
        if rng.random() < 0.15:
            (repo.path / name).unlink(missing_ok=True)
        elif (repo.path / name).exists():
            lines = repo.read(name).decode().splitlines()
            for at in rng.sample(range(0, len(lines), 4), 3):
                new = [f"new {rng.random()}" for _ in range(rng.randrange(3))]
                lines[at : at + rng.randrange(3)] = new
            repo.write(name, ending.join([*lines, ""]))
    repo.write(f"in/new{rng.randrange(3)}.txt", f"{rng.random()}{ending}" * 3)


def patch_of(diff, lines, reverse):
    """One change alone, as `git add -p` would hand it to `git apply`."""
    before = diff.new if reverse else diff.old
    after = diff.revert_lines(*lines) if reverse else diff.apply_lines(*lines)
    return type(diff)(before, after).unified()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("setup", SETUPS)
def test_each_operation_gives_gits_own_result(repo, tmp_path, setup, seed):
    rng, ending = random.Random(f"{setup} {seed}"), "\r\n" if setup == "autocrlf" else "\n"
    for key, value in SETUPS[setup].items():
        repo.git("config", key, value)
    files = dict.fromkeys(NAMES, TEXT.replace("\n", ending))
    repo.commit("first", {".gitattributes": "*.txt filter=own\n", **files})
    scramble(repo, rng, ending)
    repo.commit("second")
    if setup == "sparse":
        repo.git("sparse-checkout", "set", "in")
    repo.git("reset", "-q", "--soft", "HEAD~")
    if setup == "flags":
        for flag, name in (("--skip-worktree", NAMES[0]), ("--assume-unchanged", NAMES[2])):
            repo.git("update-index", flag, name, check=False)
    scramble(repo, rng, ending)
    peer = Repo(shutil.copytree(repo.path, tmp_path / "peer"))
    ours = Repository(LocalHost(), str(repo), lambda _: True)
    for _ in range(8):
        verb = rng.choice(["stage", "unstage", "discard"])
        groups = {"stage": ("unstaged", "untracked"), "unstage": ("staged",)}.get(
            verb, ("unstaged",)
        )
        if not (found := changes(ours, *groups)):
            continue
        change = rng.choice(found)
        comparison = compare(ours, change)
        flagged = not repo.git("ls-files", "-v", "--", change.name).startswith("H")
        if change.letter == "M" and comparison.divisible and not flagged and rng.random() < 0.6:
            lines = hunk(comparison, rng.randrange(len(comparison.diff.hunks)))
            if rng.random() < 0.5:
                lines = ChosenLines(*(list(side)[:1] for side in lines))
            act = {"stage": staging.stage_lines, "unstage": staging.unstage_lines}
            act.get(verb, discard.discard_lines)(ours, comparison, lines)
            header = f"--- a/{change.name}\t\n+++ b/{change.name}\t\n"
            patch = header + patch_of(comparison.diff, lines, verb != "stage")
            peer.raw("apply", *["--cached"] * (verb != "discard"), stdin=patch.encode())
        else:
            chosen = rng.sample(found, rng.randint(1, len(found)))
            {"stage": staging.stage, "unstage": staging.unstage}.get(verb, discard.discard)(
                ours, chosen
            )
            command = {"stage": ["add"], "unstage": ["reset", "-q"], "discard": ["restore"]}[verb]
            names = filter(None, (name for each in chosen for name in (each.name, each.old_name)))
            peer.git(*command, "--", *names)
        assert state(repo) == state(peer), verb


@pytest.mark.parametrize("by_hunk", [False, True])
def test_a_file_outside_a_sparse_checkout_is_never_staged_as_deleted(repo, repository, by_hunk):
    repo.commit("first", dict.fromkeys(NAMES, TEXT))
    repo.commit("second", {"out/d.txt": f"top\n{TEXT}end\n", "in/a.txt": "changed\n"})
    repo.git("sparse-checkout", "set", "in")
    repo.git("reset", "-q", "--soft", "HEAD~")
    if by_hunk:
        comparison = compare(repository, changes(repository, "staged")[1])
        staging.unstage_lines(repository, comparison, hunk(comparison, 0))
    else:
        staging.unstage(repository, changes(repository, "staged"))
    staging.stage(repository, changes(repository, "unstaged", "untracked"))
    assert "D" not in repo.git("status", "--porcelain")
    assert "S out/d.txt" in repo.git("ls-files", "-v")


@pytest.mark.parametrize("cause", ["trust", "edit"])
def test_a_hunk_of_an_outdated_diff_is_not_staged(repo, cause):
    repo.git("config", "filter.own.clean", ROT13)
    repo.commit("first", {".gitattributes": "*.txt filter=own\n", "a.txt": TEXT})
    repo.write("a.txt", f"{TEXT}plain secret\n")
    repository = Repository(LocalHost(), str(repo), lambda _: cause == "edit")
    comparison = compare(repository, changes(repository, "unstaged")[0])
    repository.git.trusted = True
    if cause == "edit":
        repo.write("a.txt", f"{TEXT}something else\n")
    with pytest.raises(GitError, match="changed after this diff"):
        staging.stage_lines(repository, comparison, hunk(comparison, 0))
    assert not repo.git("diff", "--cached")


def test_discarding_a_hunk_keeps_what_a_filter_strips(repo, repository):
    repo.git("config", "filter.strip.clean", "sed /^output/d")
    cells = "".join(f"code {number}\n# cell\noutput {number}\n\n" for number in range(6))
    repo.commit("first", {".gitattributes": "*.nb filter=strip\n", "a.nb": cells})
    repo.write("a.nb", cells.replace("code 1", "edit 1").replace("code 4", "edit 4"))
    comparison = compare(repository, changes(repository, "unstaged")[0])
    discard.discard_lines(repository, comparison, hunk(comparison, 0))
    assert repo.read("a.nb").decode() == cells.replace("code 4", "edit 4")


def test_two_discards_are_undone_in_turn_after_a_restart(repo, repository):
    repo.commit("first", {"é.txt": TEXT})
    repo.write("é.txt", edited := f"top\n{TEXT}end\n")
    for _ in range(2):
        comparison = compare(repository, changes(repository, "unstaged")[0])
        discard.discard_lines(repository, comparison, hunk(comparison, 0))
    restarted = Repository(LocalHost(), str(repo), lambda _: True)
    for _ in range(2):
        discard.undo(restarted, discard.latest(restarted))
    assert repo.read("é.txt").decode() == edited and discard.latest(restarted) is None
