"""What one commit says and changes, and which commit last changed a line."""

from typing import NamedTuple

from terax_qt.core.cancel import Cancel
from terax_qt.services.git.names import fields, printable
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.status import Change


class Details(NamedTuple):
    """A commit's author, message and changed files."""

    id: str
    parents: list[str]
    author: str
    time: int
    message: str
    changes: list[Change]  # against the first parent


class Blame(NamedTuple):
    """The commit that last changed a line."""

    id: str
    author: str
    time: int
    subject: str


def read_details(repository: Repository, commit_id: str) -> Details:
    options = ("-1", "--no-show-signature", "--encoding=UTF-8", "--format=%P%n%aN <%aE>%n%at%n%B")
    header = printable(repository.line("log", *options, commit_id, "--"))
    parent_ids, author, time, message = header.split("\n", 3)
    parents = parent_ids.split()
    options = ("-r", "-z", "--find-renames", "--no-commit-id")
    output = repository.git.read(
        "diff-tree", *options, *(parents[:1] or ["--root"]), commit_id, "--"
    )
    changes = []
    records = iter(fields(output))
    for record in records:
        old_mode, new_mode, old_id, new_id, letter = record[1:].split()
        old_name = next(records) if letter[0] in "RC" else ""
        sides = (old_mode, new_mode, old_id, new_id)
        changes.append(Change("committed", next(records), letter[0], old_name, *sides))
    return Details(commit_id, parents, author, int(time or 0), message.strip(), changes)


def former_names(repository: Repository, name: str) -> set[str]:
    options = ("--follow", "--name-only", "--format=", "-z", "--no-show-signature")
    return {
        name,
        *fields(repository.git.read("log", *options, "--ignore-missing", "HEAD", "--", name)),
    }


def blame_line(
    repository: Repository, name: str, line: int, unsaved: str | None, cancel: Cancel
) -> Blame | None:
    """Find the commit that last changed a line.

    `line` counts from 0. None for a line that is in no commit yet.
    """
    options = ["--porcelain", f"-L{line + 1},+1", *([] if unsaved is None else ["--contents=-"])]
    contents = (unsaved or "").encode(errors="replace")
    output = repository.git.read(
        "blame", *options, "--", name, stdin=contents, ok=(0, 128), cancel=cancel
    )
    first, *lines = output.decode(errors="replace").split("\n")
    commit_id = first.partition(" ")[0]
    if not commit_id.strip("0"):
        return None
    facts = dict(line.partition(" ")[::2] for line in lines)
    return Blame(commit_id, facts["author"], int(facts["author-time"]), facts["summary"])
