"""The branch, the changed files and any unfinished operation, from one `git status`."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from terax_qt.core.cancel import Cancel
from terax_qt.services.git.names import fields, printable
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
    branch: str = ""  # that is being rebased, while HEAD is detached


class SideName(NamedTuple):
    """One side of a conflict, by its branch or commit."""

    short: str
    full: str


class Status(NamedTuple):
    """The state of a worktree."""

    branch: str | None  # None when HEAD is detached
    commit: str | None  # None before the first commit
    upstream: str | None
    ahead: int
    behind: int
    changes: dict[Group, list[Change]]
    operation: Operation | None
    sides: tuple[SideName, SideName] | None = None  # ours and theirs, while there are conflicts

    @property
    def head(self) -> str:
        rebased = self.operation.branch if self.operation else ""
        return self.branch or rebased or f"detached at {(self.commit or '')[:7]}"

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
        operation_in(repository),
        _sides(repository) if changes["conflicted"] else None,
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


def _sides(repository: Repository) -> tuple[SideName, SideName]:
    """In a rebase, "ours" is the branch that it goes onto and "theirs" one's own commit."""

    def named(revision: str, by_branch: bool, role: str) -> SideName:
        refs = "--decorate-refs=refs/heads", "--decorate-refs=refs/remotes"
        line = repository.line(
            "log", "-1", *refs, "--format=%h%n%D%n%s", revision, "--", ok=(0, 128)
        )
        id, branches, subject = (printable(line) or "\n\n").split("\n", 2)
        short = branches.split(", ")[0] * by_branch or id
        return SideName(short, f"{role}{f'{short} at ' * (short != id)}{id} “{subject}”")

    if onto := repository.state_file("rebase-merge", "onto") or repository.state_file(
        "rebase-apply", "onto"
    ):
        return named(onto, True, ""), named("REBASE_HEAD", False, "your commit ")
    ours = named("HEAD", False, "")
    if branch := printable(repository.line("branch", "--show-current")):
        ours = SideName(branch, f"{branch} at {ours.full}")
    for file, role in (
        ("MERGE_HEAD", ""),
        ("CHERRY_PICK_HEAD", ""),
        ("REVERT_HEAD", "the revert of "),
    ):
        if repository.state_file(file):
            return ours, named(file, file == "MERGE_HEAD", role)
    return ours, SideName("the stash", "the stash or patch that was applied")


def operation_in(repository: Repository) -> Operation | None:
    host = repository.host
    for marker, command in _OPERATIONS.items():
        if not host.stat(host.paths.join(repository.git_dir, marker)):
            continue
        if command == "rebase":
            files = ("msgnum", "end") if marker == "rebase-merge" else ("next", "last")
            steps = [repository.state_file(marker, name) or "" for name in files]
            if repository.state_file(marker, "applying") is not None:
                command = "am"
            head = repository.state_file(marker, "head-name") or ""
            branch = head.removeprefix("refs/heads/") * head.startswith("refs/")
            return Operation(command, " of ".join(steps) if all(steps) else "", branch=branch)
        lines = (repository.state_file("MERGE_MSG") or "").splitlines()
        message = "\n".join(line for line in lines if not line.startswith("#"))
        return Operation(command, message=message.strip())
    return None
