"""A conflicted file as two texts, ours and theirs, with one hunk for each conflict."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Literal, NamedTuple

from terax_qt.services.diff import Diff, Hunk
from terax_qt.services.diff.hunks import find_hunks
from terax_qt.services.files import is_binary, split_lines
from terax_qt.services.git.compare import MAX_BYTES, Comparison, codec_for, read_blob
from terax_qt.services.git.errors import GitError
from terax_qt.services.git.names import encode
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.staging import stage
from terax_qt.services.git.status import SUBMODULE, Change, SideName

Side = Literal["ours", "theirs", "both"]
_MARKER = re.compile(r"(<{7,}|\|{7,}|={7,}|>{7,})(?: (.*?))?[\r\n]*")
_KINDS = {
    "UU": "Changed on both sides",
    "AA": "Added on both sides",
    "DD": "Deleted on both sides",
    "AU": "Added by {0}",
    "UA": "Added by {1}",
    "DU": "Deleted by {0}, changed by {1}",
    "UD": "Changed by {0}, deleted by {1}",
}


class Conflict(NamedTuple):
    """The lines from one conflict's first marker to its last."""

    start: int
    end: int
    ours: list[str]
    theirs: list[str]
    labels: tuple[str, str]

    def kept(self, side: Side) -> list[str]:
        return self.ours * (side != "theirs") + self.theirs * (side != "ours")


def compare_sides(
    repository: Repository, change: Change, sides: tuple[SideName, SideName] | None = None
) -> Comparison:
    kind = _KINDS[change.letter].format(*([it.short for it in sides] if sides else ("us", "them")))
    content = _content(repository, change)
    if content is None:
        return Comparison(change, None, (kind,))
    codec = codec_for(content)
    lines = split_lines(content.decode(codec))
    ours: list[str] = []
    theirs: list[str] = []
    hunks = []
    note, position = "No conflict markers", 0
    for conflict in conflicts_in(lines):
        ours += lines[position : conflict.start]
        theirs += lines[position : conflict.start]
        old, new = len(ours), len(theirs)
        ours += conflict.ours
        theirs += conflict.theirs
        hunks.append(Hunk(old, len(ours), new, len(theirs)))
        labels = [side.full for side in sides] if sides else conflict.labels
        note, position = "− is {}, and + is {}".format(*labels), conflict.end
    diff = Diff("".join(ours + lines[position:]), "".join(theirs + lines[position:]), hunks)
    return Comparison(change, diff, (kind, note), codec)


def resolve(repository: Repository, shown: Comparison, index: int, side: Side) -> None:
    """Settle one conflict in the file on disk, and leave the others as they are."""
    host, path = repository.host, repository.path(shown.change.name)
    info = host.stat(path)
    now = compare_sides(repository, shown.change).diff
    if not (now and shown.diff and (now.old, now.new) == (shown.diff.old, shown.diff.new)):
        raise GitError(f"{shown.change.name} changed after this diff was drawn. Try again.")
    lines = split_lines(host.read_bytes(path).decode(shown.codec))
    conflict = list(conflicts_in(lines))[index]
    lines[conflict.start : conflict.end] = conflict.kept(side)
    host.write_bytes(path, "".join(lines).encode(shown.codec), info)


def take_file(repository: Repository, change: Change, side: Side) -> None:
    """Resolve with one side's whole file, or with its absence."""
    index = 0 if side == "ours" else 1
    if change.letter[index] == "D" or change.letter == ("UA", "AU")[index]:
        repository.git.write("rm", "--force", "--quiet", "--", change.name)
        return
    if change.new_mode == SUBMODULE:
        raise GitError(
            f"{change.name} is a submodule. Check out the commit to keep, then stage it."
        )
    options = ("--force", f"--stage={index + 2}", "-z", "--stdin")
    repository.git.write("checkout-index", *options, stdin=encode(change.name) + b"\0")
    stage(repository, [change])


def base_of(repository: Repository, name: str, conflict: Conflict) -> str:
    """The common ancestor's lines that both sides changed there; if those are unclear, all."""
    try:
        blobs = [read_blob(repository, f":{stage}:{name}") or b"" for stage in (1, 2, 3)]
    except GitError:
        return ""
    codec = codec_for(*blobs)
    base, *sides = ([it.rstrip("\r\n") for it in split_lines(blob.decode(codec))] for blob in blobs)
    spans: list[list[Hunk]] = []
    for lines, shown in zip(sides, (conflict.ours, conflict.theirs), strict=True):
        wanted = {line.strip() for line in shown} - {""}
        hunks = find_hunks(base, lines)
        spans.append(
            [it for it in hunks if not wanted or wanted & {lines[n].strip() for n in it.new}]
        )
    pairs = [
        (a, b) for a, b in product(*spans) if a.old_start <= b.old_end and b.old_start <= a.old_end
    ]
    start = min((hunk.old_start for pair in pairs for hunk in pair), default=0)
    end = max((hunk.old_end for pair in pairs for hunk in pair), default=len(base))
    return "\n".join(base[start:end])


def has_markers(repository: Repository, change: Change) -> bool:
    diff = compare_sides(repository, change).diff
    return bool(diff and diff.hunks)


def _content(repository: Repository, change: Change) -> bytes | None:
    path = repository.path(change.name)
    info = repository.host.stat(path)
    if not info or info.kind != "file" or info.is_link or info.size > MAX_BYTES:
        return None
    content = repository.host.read_bytes(path)
    return None if is_binary(content) else content


def conflicts_in(lines: list[str]) -> Iterator[Conflict]:
    marks: dict[str, int] = {}  # where each marker of the open conflict is
    size, label = 0, ""
    for number, line in enumerate(lines):
        if not (found := _MARKER.fullmatch(line)):
            continue
        sign = found[1][0]
        if sign == "<" and (not marks or len(found[1]) == size):
            marks, size, label = {sign: number}, len(found[1]), found[2] or "ours"
        elif not marks or len(found[1]) != size:
            continue
        elif sign in "|=" and "=" not in marks:
            marks.setdefault(sign, number)
        elif sign == ">" and "=" in marks:
            ours = lines[marks["<"] + 1 : marks.get("|", marks["="])]
            theirs = lines[marks["="] + 1 : number]
            yield Conflict(marks["<"], number + 1, ours, theirs, (label, found[2] or "theirs"))
            marks = {}
