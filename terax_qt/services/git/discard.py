"""Throwing away changes on disk, in a way that can be taken back.

A discarded file is moved into the git folder, so its bytes, mode and links are kept exactly.
"""

import contextlib
import hashlib
import time
from collections.abc import Iterable, Sequence
from urllib.parse import quote, unquote

import msgspec

from terax_qt.services.diff.merge import Overlap, merge
from terax_qt.services.files import keep_line_endings
from terax_qt.services.git.compare import Comparison, require_current
from terax_qt.services.git.errors import GitError
from terax_qt.services.git.names import decode, encode, printable
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.staging import ChosenLines
from terax_qt.services.git.status import SUBMODULE, Change

FOLDER = "terax-discarded"
KEPT_DAYS = 14


class Discarded(msgspec.Struct):
    """A record of discarded changes.

    Stored as JSON beside its folder, so that it can be undone after a restart.
    """

    folder: str
    left: dict[str, str]  # by each file's quoted name: its fingerprint as the discard left it
    in_place: bool = False  # the folder holds a copy, and the file itself was edited


def discard(repository: Repository, changes: Sequence[Change]) -> Discarded:
    host = repository.host
    if module := next((change for change in changes if change.old_mode == SUBMODULE), None):
        raise GitError(f"{module.name} is a submodule. Open its folder to discard changes in it.")
    repository.git.check_trust()
    folder = _new_folder(repository)
    names = [change.name.rstrip("/") for change in changes]
    tracked = [change.name for change in changes if change.letter not in "?A"]
    going = set(names)
    for name in tracked:
        _refuse_obstacle(repository, name, going)
    moved = []
    try:
        for name in names:
            if host.stat(repository.path(name)):
                _move(repository, repository.path(name), host.paths.join(folder, name))
                moved.append(name)
        _run_on(repository, tracked, "checkout-index", "--force", "--index")
        announced = [change.name for change in changes if change.letter == "A"]
        _run_on(repository, announced, "update-index", "--force-remove")
    except Exception:
        _move_back(repository, folder, moved)
        raise
    for name in moved:
        _remove_empty_folders(repository, name)
    return _remember(repository, folder, names, in_place=False)


def discard_lines(repository: Repository, comparison: Comparison, lines: ChosenLines) -> Discarded:
    host, change, diff = repository.host, comparison.change, comparison.diff
    assert diff
    text = diff.revert_lines(*lines)
    if text == diff.old and change.letter != "M":
        return discard(repository, [change])
    path = repository.path(change.name)
    info = host.stat(path)
    on_disk = host.read_bytes(path) if info else b""
    require_current(repository, comparison)
    content = _as_on_disk(repository, comparison, on_disk, text)
    folder = _new_folder(repository)
    if info:
        copy = host.paths.join(folder, change.name)
        host.make_folder(host.paths.dirname(copy))
        host.write_bytes(copy, on_disk)
    else:
        _refuse_obstacle(repository, change.name, set())
        _run_on(repository, [change.name], "checkout-index")  # for its folders and its mode
    host.write_bytes(path, content, info)
    return _remember(repository, folder, [change.name], in_place=bool(info))


def latest(repository: Repository) -> Discarded | None:
    """The last discard in this worktree that has not been undone."""
    host = repository.host
    parent = host.paths.join(repository.git_dir, FOLDER)
    names = [entry.name for entry in host.list_folder(parent)] if host.stat(parent) else []
    for name in sorted((name for name in names if name.endswith(".json")), reverse=True):
        with contextlib.suppress(msgspec.DecodeError):
            stored = host.read_bytes(path := host.paths.join(parent, name))
            found = msgspec.json.decode(stored, type=Discarded)
            found.folder = path.removesuffix(".json")  # the repository may have moved
            return found
    return None


def undo(repository: Repository, discarded: Discarded) -> None:
    host, record = repository.host, f"{discarded.folder}.json"
    if not host.stat(record):
        raise GitError("That discard has been undone already.")
    left = {unquote(name, errors="surrogateescape"): it for name, it in discarded.left.items()}
    for name, fingerprint in left.items():
        if _fingerprint(repository, name, discarded.in_place) != fingerprint:
            host.remove(record)  # or it would stand before all earlier ones for two weeks
            raise GitError(
                f"{name} changed after the discard, so nothing was undone. "
                f"What was discarded is in {discarded.folder}."
            )
    if discarded.in_place:
        for name in left:
            copy = host.read_bytes(host.paths.join(discarded.folder, name))
            host.write_bytes(repository.path(name), copy)
    else:
        _move_back(repository, discarded.folder, left)
    host.remove(record)
    host.remove(discarded.folder)


def _remember(repository: Repository, folder: str, names: list[str], in_place: bool) -> Discarded:
    left = {quote(encode(name)): _fingerprint(repository, name, in_place) for name in names}
    discarded = Discarded(printable(folder), left, in_place)
    repository.host.write_bytes(f"{folder}.json", msgspec.json.encode(discarded))
    discarded.folder = folder
    return discarded


def _fingerprint(repository: Repository, name: str, by_content: bool) -> str:
    """Identify a file's current version.

    By content for a file that was edited in place, since undoing a later edit rewrites it.
    """
    info = repository.host.stat(path := repository.path(name))
    if info and by_content and info.kind == "file":
        return hashlib.sha256(repository.host.read_bytes(path)).hexdigest()
    return f"{info.size} {info.modified_ns} {info.mode}" if info else ""


def _as_on_disk(repository: Repository, comparison: Comparison, on_disk: bytes, text: str) -> bytes:
    """Convert `text` from the form that git stores to the file's line endings and filter."""
    assert comparison.diff
    stored = comparison.diff.new.encode(comparison.codec)
    if on_disk and on_disk == stored:
        return text.encode(comparison.codec)
    if on_disk and on_disk.replace(b"\r\n", b"\n") == stored:
        return keep_line_endings(on_disk.decode(comparison.codec), text).encode(comparison.codec)
    name, content = comparison.change.name, text.encode(comparison.codec)
    wanted = _checked_out(repository, name, content)
    if not on_disk or (base := _checked_out(repository, name, stored)) == on_disk:
        return wanted
    # The filter drops something, such as a notebook's output, which must stay in the file.
    with contextlib.suppress(Overlap):
        merged = merge(base, wanted, on_disk) or b""
        if _hash(repository, merged, f"--path={name}") == _hash(
            repository, content, "--no-filters"
        ):
            return merged
    raise GitError(
        f"This change to {name} cannot be discarded separately, because a git filter hides "
        "part of the file."
    )


def _checked_out(repository: Repository, name: str, content: bytes) -> bytes:
    blob = _hash(repository, content, "-w", "--no-filters")
    return repository.git.write("cat-file", "--filters", f"--path={name}", blob)


def _hash(repository: Repository, content: bytes, *options: str) -> str:
    return decode(repository.git.write("hash-object", "--stdin", *options, stdin=content)).strip()


def _refuse_obstacle(repository: Repository, name: str, discarded: set[str]) -> None:
    """Git would delete a file that stands where a folder of `name` has to be."""
    while name := name.rpartition("/")[0]:
        info = repository.host.stat(repository.path(name))
        if info and (info.is_link or info.kind != "folder") and name not in discarded:
            raise GitError(f"{name} is in the way of a folder. Move or discard it first.")


def _run_on(repository: Repository, names: Iterable[str], *arguments: str) -> None:
    if listed := b"".join(encode(name) + b"\0" for name in names):
        repository.git.write(*arguments, "-z", "--stdin", stdin=listed)


def _move(repository: Repository, source: str, target: str) -> None:
    repository.host.make_folder(repository.host.paths.dirname(target))
    repository.host.rename(source, target)


def _move_back(repository: Repository, folder: str, names: Iterable[str]) -> None:
    host = repository.host
    ordered = sorted(names)  # a folder that was moved whole comes before what it holds
    for path in map(repository.path, ordered):
        if host.stat(path):
            host.remove(path)
    for name in ordered:
        if host.stat(kept := host.paths.join(folder, name)):
            _move(repository, kept, repository.path(name))


def _remove_empty_folders(repository: Repository, name: str) -> None:
    with contextlib.suppress(OSError):
        while name := name.rpartition("/")[0]:
            if repository.host.list_folder(repository.path(name)):
                return
            repository.host.remove(repository.path(name))


def _new_folder(repository: Repository) -> str:
    host = repository.host
    parent = host.paths.join(repository.git_dir, FOLDER)
    now = time.time_ns()
    host.make_folder(folder := host.paths.join(parent, str(now)))
    for entry in host.list_folder(parent):
        made = entry.name.removesuffix(".json")
        if made.isdigit() and now - int(made) > KEPT_DAYS * 86_400 * 10**9:
            host.remove(host.paths.join(parent, entry.name))
    return folder
