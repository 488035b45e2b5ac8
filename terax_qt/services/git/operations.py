"""What moves a branch: merging, rebasing, picking, reverting, resetting. Each can be undone."""

import time
from typing import NamedTuple

from terax_qt.services.git import journal
from terax_qt.services.git.branches import valid_name
from terax_qt.services.git.errors import GitError
from terax_qt.services.git.job import Job
from terax_qt.services.git.names import fields, printable
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.status import operation_in

LISTED_COMMITS = 500


class Revision(NamedTuple):
    """A branch, a tag or a commit, as git takes it and as the user knows it."""

    spec: str
    name: str
    subject: str = ""


def list_commits(repository: Repository, *which: str) -> list[Revision]:
    options = f"-{LISTED_COMMITS}", "-z", "--format=%H %s", "--no-show-signature"
    records = fields(repository.git.read("log", *options, "--ignore-missing", *which, "--"))
    parts = (printable(record).partition(" ") for record in records)
    return [Revision(id, id[:7], subject) for id, _, subject in parts]


def merge(job: Job, other: Revision) -> None:
    # By its short name, which git puts in the message, unless a tag has that too.
    name = job.repository.line("rev-parse", "--abbrev-ref", other.spec) or other.spec
    with journal.recorded(job.repository, f"the merge of {other.name}"):
        job.run("merge", "--no-edit", "--autostash", "--end-of-options", name)


def rebase(job: Job, onto: Revision) -> None:
    with journal.recorded(job.repository, f"the rebase onto {onto.name}"):
        job.run("rebase", "--autostash", onto.spec)


def apply_commit(job: Job, command: str, commit: Revision) -> None:
    """`command` is cherry-pick or revert. A merge counts against its first parent."""
    with journal.recorded(job.repository, f"the {command} of {commit.name}"):
        try:
            job.run(command, "--no-edit", "--mainline=1", commit.spec)
        except GitError as error:
            if not any(it in error.output for it in ("is now empty", "nothing to commit")):
                raise
            if operation_in(job.repository):
                job.run(command, "--quit")
            raise GitError(f"The {command} of {commit.name} would change nothing.") from None


def reset(job: Job, mode: str, target: Revision) -> None:
    """`mode` is soft, mixed or hard."""
    repository, untracked = job.repository, []
    if mode == "hard":
        options = "--cached", "--name-only", "-z", "--no-renames", "--diff-filter=D"
        arriving = fields(repository.git.read("diff-index", *options, target.spec, "--"))
        present = fields(repository.git.read("ls-files", "-z", "--others")) if arriving else []
        untracked = _in_the_way(present, arriving)
    with journal.recorded(
        repository, f"the {mode} reset to {target.name}", untracked, mode != "hard"
    ):
        job.run("reset", f"--{mode}", target.spec, "--")


def _in_the_way(untracked: list[str], arriving: list[str]) -> list[str]:
    """Those with an arriving file's name, inside it, or with the name of one of its folders."""

    def with_folders(name: str) -> set[str]:
        parts = name.split("/")
        return {"/".join(parts[:length]) for length in range(1, len(parts) + 1)}

    files, taken = set(arriving), set[str]().union(*map(with_folders, arriving))
    return [name for name in untracked if name in taken or with_folders(name) & files]


def tag(job: Job, name: str, message: str, target: Revision) -> None:
    """With a message, the tag is annotated."""
    repository, name = job.repository, valid_name(job.repository, name, "tag")
    needs_message = message.strip() or repository.config("tag.gpgSign") == "true"
    job.run("tag", *[f"--message={message or name}"] * bool(needs_message), "--", name, target.spec)
    made = name, repository.line("rev-parse", f"refs/tags/{name}")
    journal.note(repository, journal.Entry(f"the tag {name}", time.time(), tag=made))


def rename_branch(job: Job, old: str, new: str) -> None:
    job.run("branch", "--move", "--", old, new := valid_name(job.repository, new))
    names = printable(old), new
    journal.note(
        job.repository, journal.Entry(f"the renaming of {names[0]}", time.time(), renamed=names)
    )


def end_operation(job: Job, how: str) -> None:
    """Go on with a merge or rebase by `--continue` or `--skip`, or end it by `--abort`."""
    if not (operation := operation_in(job.repository)):
        raise GitError("No merge or rebase is in progress.")
    if (operation.command, how) == ("merge", "--skip"):
        raise GitError("A merge has no commit to skip.")
    job.run(operation.command, how)
    journal.settle(job.repository)
