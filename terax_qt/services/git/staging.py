"""Moving whole files, or chosen lines of one, into and out of the index."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from terax_qt.services.git.compare import Comparison, require_current
from terax_qt.services.git.errors import GitError
from terax_qt.services.git.names import decode, encode, fields
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.status import ABSENT, Change

_NAMES_ON_INPUT = ("--pathspec-from-file=-", "--pathspec-file-nul")


class ChosenLines(NamedTuple):
    """Changed lines of a `Diff`: indexes into its old lines, and into its new ones."""

    removed: Collection[int]
    added: Collection[int]


def stage(repository: Repository, changes: Iterable[Change]) -> None:
    # `git add` compares each file with each pathspec, so it serves only where it knows better.
    if not (names := _listed(change.name.rstrip("/") for change in changes)):
        return
    if _is_sparse(repository):
        repository.git.write("add", "--all", "--force", *_NAMES_ON_INPUT, stdin=names)
    else:
        options = ("--add", "--remove", "--replace", "--ignore-skip-worktree-entries")
        repository.git.write("update-index", *options, "-z", "--stdin", stdin=names)


def unstage(repository: Repository, changes: Iterable[Change]) -> None:
    """Unstage files.

    `git reset` is slow with many names, so it gets only those whose flags it must look after.
    """
    entries: dict[str, str] = {}
    for change in changes:
        if change.old_name:
            entries[change.name] = f"0 {'0' * len(change.old_id)}"
        if change.letter != "C":
            entries[change.old_name or change.name] = f"{change.old_mode} {change.old_id}"
    flagged = {*entries} if _is_sparse(repository) else entries.keys() & _flags(repository)
    _set_entries(
        repository, [f"{it}\t{name}" for name, it in entries.items() if name not in flagged]
    )
    if flagged:
        repository.git.write("reset", "--quiet", *_NAMES_ON_INPUT, stdin=_listed(flagged))


def stage_lines(repository: Repository, comparison: Comparison, lines: ChosenLines) -> None:
    change, diff = comparison.change, comparison.diff
    assert diff
    if change.old_mode != ABSENT:
        _expect(repository, change.name, change.old_id)
    require_current(repository, comparison)
    text = diff.apply_lines(*lines)
    if change.letter == "D" and not text:
        stage(repository, [change])
    elif change.old_mode == ABSENT:
        info = repository.host.stat(repository.path(change.name))
        runs = info and info.mode & 0o100 and repository.config("core.fileMode") != "false"
        content = text.encode(comparison.codec)
        _store(repository, change.name, "100755" if runs else "100644", content, as_on_disk=True)
    else:
        _store(repository, change.name, change.old_mode, text.encode(comparison.codec))


def unstage_lines(repository: Repository, comparison: Comparison, lines: ChosenLines) -> None:
    change, diff = comparison.change, comparison.diff
    assert diff
    text = diff.revert_lines(*lines)
    _expect(repository, change.name, None if change.letter == "D" else change.new_id)
    if change.letter == "A" and not text:
        unstage(repository, [change])
    else:
        mode = change.old_mode if change.letter == "D" else change.new_mode
        _store(repository, change.name, mode, text.encode(comparison.codec))


def _expect(repository: Repository, name: str, object_id: str | None) -> None:
    entries = fields(repository.git.read("ls-files", "--stage", "-z", "--", name))
    if (entries[0].split()[1] if entries else None) != object_id:
        raise GitError(f"{name} changed in the index after this diff was drawn. Try again.")


def _store(
    repository: Repository, name: str, mode: str, content: bytes, as_on_disk: bool = False
) -> None:
    conversion = f"--path={name}" if as_on_disk else "--no-filters"
    stored = repository.git.write("hash-object", "-w", "--stdin", conversion, stdin=content)
    flag = _flags(repository, name).get(name, "")
    _set_entries(repository, [f"{mode} {decode(stored).strip()}\t{name}"])
    if flag.upper() == "S":  # without it, a file that is not checked out would seem deleted
        repository.git.write(
            "update-index", "--skip-worktree", "-z", "--stdin", stdin=_listed([name])
        )


def _set_entries(repository: Repository, entries: list[str]) -> None:
    if entries:
        repository.git.write("update-index", "-z", "--index-info", stdin=_listed(entries))


def _flags(repository: Repository, *names: str) -> dict[str, str]:
    """The tags that `ls-files -v` gives to skip-worktree and assume-unchanged entries."""
    entries = fields(repository.git.read("ls-files", "-v", "-z", "--", *names))
    return {entry[2:]: entry[0] for entry in entries if entry[0] != "H"}


def _is_sparse(repository: Repository) -> bool:
    return repository.line("config", "--type=bool", "core.sparseCheckout", ok=(0, 1)) == "true"


def _listed(names: Iterable[str]) -> bytes:
    return b"".join(encode(name) + b"\0" for name in names)
