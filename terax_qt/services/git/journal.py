"""Records the state around each merge, rebase or reset, so that it can be undone.

Uncommitted work is kept as trees that no ref names, which git holds on to for two weeks.
"""

import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import msgspec

from terax_qt.core.errors import Cancelled
from terax_qt.services.git.errors import GitError
from terax_qt.services.git.names import decode, printable
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.status import operation_in

FILE, KEPT, KEPT_DAYS = "terax-undo.json", 20, 14
SCRATCH_INDEX = "terax-index-"  # how its name begins, in the git folder
# What the reflog says of an operation that was finished elsewhere, as in a shell.
_FINISHING = re.compile(
    r"rebase|merge|pull|cherry-pick|revert|commit \((merge|cherry)|commit: (Revert|fixup!)"
)


class Snapshot(msgspec.Struct):
    """Where HEAD is, and the staged and the saved contents of tracked files."""

    branch: str  # empty while detached
    commit: str
    index: str  # empty while there are conflicts
    files: str


class Entry(msgspec.Struct):
    """One operation. It has no `after` while it waits for conflicts to be resolved."""

    title: str
    time: float
    before: Snapshot | None = None
    after: Snapshot | None = None
    keeps_files: bool = False  # then only which of them are tracked can differ
    tag: tuple[str, str] | None = None  # its name and object
    renamed: tuple[str, str] | None = None  # a branch's old and new name


@contextmanager
def recorded(
    repository: Repository, title: str, overwritten: Sequence[str] = (), keeps_files: bool = False
) -> Iterator[None]:
    """A cancelled operation is taken back at once. It may overwrite untracked files."""
    if operation := operation_in(repository):
        raise GitError(f"A {operation.command} is in progress. Continue or abort it first.")
    before = _snapshot(repository, overwritten)
    if not before.index:
        raise GitError("Resolve the conflicted files first.")
    earlier = _read(repository)
    _write(repository, [*earlier, Entry(printable(title), time.time(), before, None, keeps_files)])
    try:
        yield
    except Cancelled:
        if not keeps_files:
            _roll_back(repository, before)
        raise
    finally:
        settle(repository)


def note(repository: Repository, entry: Entry) -> None:
    _write(repository, [*_read(repository), entry])


def settle(repository: Repository) -> None:
    """Complete the last entry, if its operation has just ended. One with no effect goes."""
    entries = _read(repository)
    if entries and entries[-1].before and not (entries[-1].after or operation_in(repository)):
        after = entries[-1].after = _snapshot(repository)
        after.files = entries[-1].before.files if entries[-1].keeps_files else after.files
        _write(repository, entries[:-1] if entries[-1].after == entries[-1].before else entries)


def latest(repository: Repository) -> Entry:
    """What `undo` would take back."""
    if operation := operation_in(repository):
        raise GitError(f"The {operation.command} is still in progress. Abort it to undo it.")
    entries = _read(repository)
    while entries and (before := entries[-1].before) and not entries[-1].after:
        if _resolve(repository, _ref(before)) != before.commit:
            break
        _write(repository, entries := entries[:-1])  # it was aborted
    if not entries:
        raise GitError("There is no git operation to undo.")
    return entries[-1]


def undo(repository: Repository, entry: Entry) -> None:
    if entry != latest(repository):
        raise GitError("Another operation has run since. Try again.")
    git = repository.git
    if entry.tag:
        git.write("update-ref", "-d", f"refs/tags/{entry.tag[0]}", entry.tag[1])
    elif entry.renamed:
        git.write("branch", "--move", "--", *reversed(entry.renamed))
    elif before := entry.before:
        now = _snapshot(repository)
        if now.branch != before.branch:
            raise GitError(f"That was on {before.branch or 'a detached HEAD'}. Switch to it first.")
        after = entry.after or _finished_elsewhere(repository, before, now)
        if not after or now.commit != after.commit:
            raise GitError(
                f"{now.branch or 'HEAD'} has moved since, so later commits would be lost."
            )
        _restore(repository, after, before)
    _write(repository, _read(repository)[:-1])


def _finished_elsewhere(repository: Repository, before: Snapshot, now: Snapshot) -> Snapshot | None:
    moves = repository.line("log", "--walk-reflogs", "-3", "--format=%H %gs", _ref(before), "--")
    for id, _, what in (line.partition(" ") for line in moves.splitlines()):
        if id == before.commit:
            tree = _resolve(repository, "HEAD^{tree}")
            return Snapshot(now.branch, now.commit, tree, tree)
        if not _FINISHING.match(what):
            break
    return None


def _roll_back(repository: Repository, before: Snapshot) -> None:
    """A killed git may have changed the files without noting that it had begun."""
    if operation := operation_in(repository):
        try:
            repository.git.write(operation.command, "--abort")
        except GitError:  # it had not got far enough for that
            repository.git.write(operation.command, "--quit")
    repository.git.write("merge", "--quit")  # which moves an automatic stash to the list
    if (now := _snapshot(repository)).branch == before.branch and now != before:
        _restore(repository, now, before)


def _restore(repository: Repository, current: Snapshot, wanted: Snapshot) -> None:
    """Later changes to other files stay. One to a file that must change stops it all."""
    git = repository.git
    move_index = ("-m", "-i", current.index) if current.index else ("--reset", "-i")
    try:
        git.write("read-tree", "--dry-run", *move_index, wanted.index)
        if current.files != wanted.files:
            with _index_of(repository, current.files) as env:
                git.write("update-index", "-q", "--refresh", env=env)
                git.write("read-tree", "-m", "-u", current.files, wanted.files, env=env)
    except GitError as error:
        if not (
            found := re.search(r"(?:Entry|file) '(.*?)' (?:not uptodate|would be)", error.output)
        ):
            raise
        raise GitError(f"{found[1]} has changed since, and undoing would lose that.") from None
    git.write("read-tree", *move_index, wanted.index)
    git.write("update-ref", "-m", "undo", "HEAD", wanted.commit, current.commit)
    git.write("update-index", "-q", "--refresh")


def _snapshot(repository: Repository, untracked: Sequence[str] = ()) -> Snapshot:
    git = repository.git
    if not (commit := _resolve(repository, "HEAD")):
        raise GitError("There is no commit yet.")
    index = "" if git.read("ls-files", "--unmerged") else decode(git.write("write-tree")).strip()
    branch = printable(repository.line("branch", "--show-current"))
    return Snapshot(branch, commit, index, saved_tree(repository, untracked))


def saved_tree(repository: Repository, untracked: Sequence[str] = ()) -> str:
    """Store the tracked files as they are on disk, and these others. The index stays as it is."""
    git = repository.git
    changed = git.read("diff-index", "--name-only", "-z", "--ignore-submodules", "HEAD", "--")
    changed += "".join(f"{name}\0" for name in untracked).encode(errors="surrogateescape")
    files = _resolve(repository, "HEAD^{tree}")
    if changed:
        with _index_of(repository, files) as env:
            options = "--add", "--remove", "--replace", "-z", "--stdin"
            git.write("update-index", *options, stdin=changed, env=env)
            files = decode(git.write("write-tree", env=env)).strip()
    return files


@contextmanager
def _index_of(repository: Repository, tree: str) -> Iterator[dict[str, str]]:
    name = SCRATCH_INDEX + os.urandom(4).hex()
    env = {"GIT_INDEX_FILE": repository.host.paths.join(repository.git_dir, name)}
    repository.git.write("read-tree", tree, env=env)
    try:
        yield env
    finally:
        repository.host.remove(env["GIT_INDEX_FILE"])


def _ref(snapshot: Snapshot) -> str:
    return f"refs/heads/{snapshot.branch}" if snapshot.branch else "HEAD"


def _resolve(repository: Repository, revision: str) -> str:
    return repository.line("rev-parse", "--quiet", "--verify", revision, ok=(0, 1))


def _read(repository: Repository) -> list[Entry]:
    with suppress(msgspec.DecodeError):
        entries = msgspec.json.decode(repository.state_file(FILE) or "[]", type=list[Entry])
        return [each for each in entries if time.time() - each.time < KEPT_DAYS * 86_400]
    return []


def _write(repository: Repository, entries: list[Entry]) -> None:
    path = repository.host.paths.join(repository.git_dir, FILE)
    repository.host.write_bytes(path, msgspec.json.encode(entries[-KEPT:]))
