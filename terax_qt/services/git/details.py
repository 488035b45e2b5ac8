"""What one commit says and changes."""

from typing import NamedTuple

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


def read_details(repository: Repository, commit_id: str) -> Details:
    options = ("-1", "--no-show-signature", "--encoding=UTF-8", "--format=%P%n%aN <%aE>%n%at%n%B")
    header = printable(repository.line("log", *options, commit_id, "--"))
    parent_ids, author, time, message = header.split("\n", 3)
    parents = parent_ids.split()
    changes = changes_between(repository, parents[0] if parents else "--root", commit_id)
    return Details(commit_id, parents, author, int(time or 0), message.strip(), changes)


def changes_between(repository: Repository, old: str, new: str) -> list[Change]:
    options = ("-r", "-z", "--find-renames", "--no-commit-id")
    changes, records = [], iter(fields(repository.git.read("diff-tree", *options, old, new, "--")))
    for record in records:
        old_mode, new_mode, old_id, new_id, letter = record[1:].split()
        old_name = next(records) if letter[0] in "RC" else ""
        sides = (old_mode, new_mode, old_id, new_id)
        changes.append(Change("committed", next(records), letter[0], old_name, *sides))
    return changes


def former_names(repository: Repository, name: str) -> set[str]:
    options = ("--follow", "--name-only", "--format=", "-z", "--no-show-signature")
    return {
        name,
        *fields(repository.git.read("log", *options, "--ignore-missing", "HEAD", "--", name)),
    }
