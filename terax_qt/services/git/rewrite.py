"""Edits a branch's recent commits, through git's own interactive rebase."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from terax_qt.services.git import journal
from terax_qt.services.git.errors import GitError
from terax_qt.services.git.job import Job
from terax_qt.services.git.names import encode, fields, printable
from terax_qt.services.git.repository import Repository

LISTED, MAX_COMMITS = 50, 1000
Verb = Literal["pick", "squash", "fixup", "drop"]
_FOLDER = "terax-rebase"


@dataclass(frozen=True)
class PlannedCommit:
    """A commit, and what is to become of it."""

    id: str
    message: str
    is_pushed: bool
    verb: Verb = "pick"
    new_message: str = ""
    takes_staged: bool = False


def editable(repository: Repository, back_to: str = "") -> list[PlannedCommit]:
    """The commits since the last merge, newest first: a page of them, or as far as `back_to`."""
    options = f"-{MAX_COMMITS}", "-z", "--first-parent", "--format=%H %P%n%B", "--no-show-signature"
    log = fields(repository.git.read("log", *options, "--encoding=UTF-8", "HEAD", "--"))
    records = [printable(record).partition("\n") for record in log]
    line = list(takewhile(lambda record: len(record[0].split()) < 3, records))
    ids = [record[0].split()[0] for record in line]
    if not ids or (back_to and back_to not in ids):
        raise GitError("Only this branch's commits since its last merge can be edited.")
    count = max(LISTED, ids.index(back_to) + 1 if back_to else 0)
    own = repository.line("rev-list", f"-{count}", "HEAD", "--not", "--remotes", "--").split()
    pairs = zip(ids[:count], line, strict=False)
    return [PlannedCommit(id, record[2].strip(), id not in own) for id, record in pairs]


def rewrite(job: Job, before: list[PlannedCommit], plan: list[PlannedCommit]) -> None:
    """Both lists are newest first."""
    repository, host = job.repository, job.repository.host
    if repository.line("rev-parse", "HEAD") != before[0].id:
        raise GitError("The branch has moved since this list was made. Open it again.")
    same = len(list(takewhile(bool, map(PlannedCommit.__eq__, before[::-1], plan[::-1]))))
    if same == len(plan):
        raise GitError("You have not changed anything yet.")
    kept = [each for each in reversed(plan) if each.verb != "drop"]
    if kept and kept[0].verb != "pick":
        raise GitError("The oldest commit cannot be joined to an earlier one.")
    oldest = before[-max(same, 1)].id  # one that stays, for a later one to be joined to
    parent = repository.line("rev-parse", "--quiet", "--verify", f"{oldest}^", ok=(0, 1))
    if not (parent or kept):
        raise GitError("A branch must keep at least one commit.")
    folder, todo = host.paths.join(repository.git_dir, _FOLDER), []
    with journal.recorded(repository, "the edit of the history"):
        host.make_folder(folder)
        # Git's own squash would take a message's lines that begin with `#` for comments.
        for group in _groups(plan[::-1][max(same - 1, 0) :]):
            for each in group:
                todo.append(f"{'pick' if each is group[0] else 'fixup'} {each.id}")
                todo += [f"fixup {_commit_staged(job, each)}"] if each.takes_staged else []
            first, said = (
                group[0],
                (it.new_message or it.message for it in group if it.verb != "fixup"),
            )
            if (message := "\n\n".join(said)) != first.message:
                host.write_bytes(host.paths.join(folder, first.id), encode(message))
                file = f'"$(git rev-parse --git-path {_FOLDER}/{first.id})"'
                todo.append(f"exec git commit --amend --allow-empty --file={file}")
        todo += [f"drop {each.id}" for each in plan if each.verb == "drop"]
        host.write_bytes(path := host.paths.join(folder, "todo"), "\n".join([*todo, ""]).encode())
        options = "--interactive", "--autostash", "--reschedule-failed-exec", "--no-autosquash"
        editor = {"GIT_SEQUENCE_EDITOR": 'cp "$TERAX_QT_TODO"', "TERAX_QT_TODO": path}
        job.run("rebase", *options, parent or "--root", stdin=b"", **editor)
    host.remove(folder)


def _groups(oldest_first: list[PlannedCommit]) -> list[list[PlannedCommit]]:
    """Each becomes one commit."""
    groups: list[list[PlannedCommit]] = []
    for each in (it for it in oldest_first if it.verb != "drop"):
        groups += [[]] * (each.verb == "pick")
        groups[-1].append(each)
    return groups


def _commit_staged(job: Job, target: PlannedCommit) -> str:
    if not job.repository.git.read("diff-index", "--cached", "--name-only", "HEAD", "--"):
        raise GitError("Nothing is staged to fold in.")
    job.run("commit", f"--fixup={target.id}")
    return job.repository.line("rev-parse", "HEAD")
