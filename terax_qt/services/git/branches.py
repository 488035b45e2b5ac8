"""Branches, stashes and worktrees."""

from typing import NamedTuple

from terax_qt.services.git.errors import GitError
from terax_qt.services.git.job import Job
from terax_qt.services.git.names import fields
from terax_qt.services.git.repository import Repository


class Branch(NamedTuple):
    """A local or remote branch."""

    name: str
    remote: bool
    current: bool
    time: int
    subject: str
    track: str  # "ahead 1, behind 2", "gone" or empty


class Stash(NamedTuple):
    """One entry of the stash."""

    id: str
    time: int
    subject: str


class Worktree(NamedTuple):
    """One checkout of a repository."""

    path: str
    branch: str


class NotMerged(GitError):
    """Deleting the branch would lose commits."""


def list_branches(repository: Repository) -> list[Branch]:
    """List the branches: local ones first, and the most recent first."""
    shape = "%(refname)%00%(symref)%00%(HEAD)%00%(committerdate:unix)%00%(upstream:track,nobracket)%00%(subject)"  # noqa: E501
    output = repository.line("for-each-ref", f"--format={shape}", "refs/heads", "refs/remotes")
    branches = []
    for line in filter(None, output.split("\n")):
        ref, alias, head, time, track, subject = line.split("\0")
        _, kind, name = ref.split("/", 2)
        if not alias:
            branches.append(
                Branch(name, kind == "remotes", head == "*", int(time or 0), subject, track)
            )
    return sorted(branches, key=lambda branch: (branch.remote, -branch.time))


def create_branch(job: Job, name: str, start: str | None = None) -> None:
    name = valid_name(job.repository, name)
    job.run("switch", "--no-track", "--create", name, *filter(None, [start]))


def switch(job: Job, branch: Branch) -> None:
    if branch.remote:
        job.run("switch", "--track", f"refs/remotes/{branch.name}")
    else:
        job.run("switch", "--no-guess", "--", branch.name)


def delete_branch(job: Job, name: str, force: bool = False) -> None:
    try:
        job.run("branch", "-D" if force else "-d", "--", name)
    except GitError as error:
        if "not fully merged" in error.output:
            raise NotMerged(f"{name} has commits that are not merged.", error.output) from None
        raise


def list_stashes(repository: Repository) -> list[Stash]:
    options = ("--walk-reflogs", "-z", "--format=%H %ct %gs", "--ignore-missing")
    records = fields(repository.git.read("log", *options, "refs/stash", "--"))
    parts = (record.split(" ", 2) for record in records)
    return [Stash(stash_id, int(time), subject) for stash_id, time, subject in parts]


def stash(job: Job, message: str) -> None:
    named = [f"--message={message}"] if message.strip() else []
    if b"No local changes" in job.run("stash", "push", "--include-untracked", *named):
        raise GitError("There are no changes to stash.")


def use_stash(job: Job, verb: str, chosen: Stash) -> None:
    """Pop, apply or drop a stash.

    `verb` is pop, apply or drop. Stashes are renumbered all the time, so look it up now.
    """
    ids = [found.id for found in list_stashes(job.repository)]
    if chosen.id not in ids:
        raise GitError("That stash no longer exists.")
    job.run("stash", verb, f"stash@{{{ids.index(chosen.id)}}}")


def list_worktrees(repository: Repository) -> list[Worktree]:
    worktrees = []
    for block in repository.line("worktree", "list", "--porcelain").strip().split("\n\n"):
        facts = dict(line.partition(" ")[::2] for line in block.split("\n"))
        if "bare" not in facts:
            branch = facts.get("branch", "detached").removeprefix("refs/heads/")
            worktrees.append(Worktree(repository.host.paths.normpath(facts["worktree"]), branch))
    return worktrees


def worktree_path(repository: Repository, branch: str) -> str:
    return f"{list_worktrees(repository)[0].path}-{branch.replace('/', '-')}"


def add_worktree(job: Job, branch: str) -> str:
    """Add a worktree beside the main one, on `branch`, made if it is new. Return its folder."""
    repository = job.repository
    branch = valid_name(repository, branch)
    path = worktree_path(repository, branch)
    known = {b.name.partition("/")[2] if b.remote else b.name for b in list_branches(repository)}
    job.run("worktree", "add", *([path, branch] if branch in known else ["-b", branch, path]))
    return path


def valid_name(repository: Repository, typed: str, kind: str = "branch") -> str:
    name = "-".join(typed.split())
    checked = repository.line("check-ref-format", "--normalize", f"refs/heads/{name}", ok=(0, 1))
    if checked != f"refs/heads/{name}" or name.startswith("-") or name == "HEAD":
        raise GitError(f"{name!r} is not a valid {kind} name.")
    return name
