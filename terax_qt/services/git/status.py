"""The branch, the changed files and any unfinished operation, from one `git status`."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from terax_qt.core.cancel import Cancel
from terax_qt.services.git.names import fields
from terax_qt.services.git.repository import Repository

Group = Literal["conflicted", "staged", "unstaged", "untracked", "committed"]
GROUPS: tuple[Group, ...] = ("conflicted", "staged", "unstaged", "untracked")
ABSENT, LINK, SUBMODULE = "000000", "120000", "160000"
_OPERATIONS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


class Change(NamedTuple):
    """One changed file."""

    group: Group
    name: str
    letter: str  # A, M, D, R, C or T as in git, "?" when untracked, both sides for a conflict
    old_name: str = ""  # of a rename or copy
    old_mode: str = ABSENT
    new_mode: str = ABSENT
    old_id: str = ""
    new_id: str = ""  # empty when the new side is the file on disk


class Operation(NamedTuple):
    """A merge, rebase or similar operation that is under way."""

    command: str
    progress: str = ""  # "2 of 5"
    message: str = ""  # what git proposes for the commit


class Status(NamedTuple):
    """The state of a worktree."""

    branch: str | None  # None when HEAD is detached
    commit: str | None  # None before the first commit
    upstream: str | None
    ahead: int
    behind: int
    changes: dict[Group, list[Change]]
    operation: Operation | None

    @property
    def head(self) -> str:
        return self.branch or f"detached at {(self.commit or '')[:7]}"

    def find(self, group: Group, name: str) -> Change | None:
        return next((change for change in self.changes[group] if change.name == name), None)


def read_status(repository: Repository, cancel: Cancel | None = None) -> Status:
    output = repository.git.read(
        "status", "--porcelain=v2", "-z", "--branch", "--untracked-files=all", "--renames",
        cancel=cancel,
    )  # fmt: skip
    headers: dict[str, str] = {}
    changes: dict[Group, list[Change]] = {group: [] for group in GROUPS}
    records = iter(fields(output))
    for record in records:
        if record[0] == "#":
            key, _, value = record[2:].partition(" ")
            headers[key] = value
        else:
            for change in _changes(record, records):
                changes[change.group].append(change)
    ahead, behind = (abs(int(count)) for count in headers.get("branch.ab", "0 0").split())
    branch, commit = headers["branch.head"], headers["branch.oid"]
    return Status(
        None if branch == "(detached)" else branch,
        None if commit == "(initial)" else commit,
        headers.get("branch.upstream"),
        ahead,
        behind,
        changes,
        _operation(repository),
    )


def _changes(record: str, records: Iterator[str]) -> Iterator[Change]:
    kind = record[0]
    if kind == "?":
        yield Change("untracked", record[2:], "?")
    elif kind == "u":
        parts = record.split(" ", 10)
        yield Change("conflicted", parts[10], parts[1], new_mode=parts[6])
    elif kind in "12":
        parts = record.split(" ", 8 if kind == "1" else 9)
        staged, unstaged = parts[1][0], parts[1][1]
        head_mode, index_mode, disk_mode, head_id, index_id = parts[3:8]
        name = parts[-1]
        old_name = next(records) if kind == "2" else ""
        if unstaged in "RC":  # after `git add -N`; staging treats it as two files
            yield Change("unstaged", name, "A", new_mode=disk_mode)
            if unstaged == "C":
                return
            name, old_name, unstaged, disk_mode = old_name, "", "D", ABSENT
        if staged != ".":
            yield Change("staged", name, staged, old_name, head_mode, index_mode, head_id, index_id)
        if unstaged != ".":
            yield Change("unstaged", name, unstaged, "", index_mode, disk_mode, index_id)


def _operation(repository: Repository) -> Operation | None:
    host = repository.host
    for marker, command in _OPERATIONS.items():
        if not host.stat(host.paths.join(repository.git_dir, marker)):
            continue
        if command == "rebase":
            files = ("msgnum", "end") if marker == "rebase-merge" else ("next", "last")
            steps = [repository.state_file(marker, name) or "" for name in files]
            if repository.state_file(marker, "applying") is not None:
                command = "am"
            return Operation(command, " of ".join(steps) if all(steps) else "")
        lines = (repository.state_file("MERGE_MSG") or "").splitlines()
        message = "\n".join(line for line in lines if not line.startswith("#"))
        return Operation(command, message=message.strip())
    return None
