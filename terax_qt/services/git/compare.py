"""The two sides of a changed file, as text that turns back into the very same bytes."""

import io
import re
from itertools import dropwhile
from typing import NamedTuple

from terax_qt.services import files
from terax_qt.services.diff import Diff
from terax_qt.services.git.errors import Outdated
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.status import ABSENT, LINK, SUBMODULE, Change

MAX_BYTES = 20 << 20
_HUNK_HEADER = re.compile(rb"@@ -(\d+)(?:,(\d+))? ")
_PATCH_BASE = re.compile(rb"^index (\w+)\.\.", re.MULTILINE)
_MODES = {"100644": "regular", "100755": "executable", LINK: "link", SUBMODULE: "submodule"}


class Comparison(NamedTuple):
    """One changed file's diff, with notes on what a diff cannot show."""

    change: Change
    diff: Diff | None  # None when the content cannot be shown
    notes: tuple[str, ...]
    codec: str = "utf-8"

    @property
    def divisible(self) -> bool:
        """Whether a part of it can be staged or discarded."""
        modes = (self.change.old_mode, self.change.new_mode)
        return bool(self.diff and self.diff.hunks) and LINK not in modes


class _NotShown(Exception):
    pass


def compare(repository: Repository, change: Change) -> Comparison:
    notes = []
    if change.old_name:
        notes.append(f"{'Copied' if change.letter == 'C' else 'Renamed'} from {change.old_name}")
    if ABSENT not in (change.old_mode, change.new_mode) and change.old_mode != change.new_mode:
        notes.append(f"Mode changed from {_MODES[change.old_mode]} to {_MODES[change.new_mode]}")
    try:
        old, new = _contents(repository, change)
    except _NotShown as reason:
        return Comparison(change, None, (*notes, str(reason)))
    if files.is_binary(old) or files.is_binary(new):
        return Comparison(change, None, (*notes, f"Binary file, {len(old):,} → {len(new):,} bytes"))
    codec = codec_for(new, old)
    return Comparison(change, Diff(old.decode(codec), new.decode(codec)), tuple(notes), codec)


def require_current(repository: Repository, comparison: Comparison) -> None:
    """Refuse to act on a diff that is no longer true: the file or its filters have changed."""
    change = comparison.change
    exists = repository.host.stat(repository.path(change.name)) is not None
    if exists == (change.letter == "D") or not same_content(
        comparison, compare(repository, change)
    ):
        raise Outdated(f"{change.name} changed after this diff was drawn. Try again.")


def same_content(first: Comparison, second: Comparison) -> bool:
    texts = [each.diff and (each.diff.old, each.diff.new) for each in (first, second)]
    return texts[0] == texts[1] and first.notes == second.notes


def codec_for(*contents: bytes) -> str:
    """One codec that loses nothing of any of them. A byte order mark stays a character."""
    for content in filter(None, contents):
        codec = files.decode(content).encoding.name
        if all(
            other.decode(codec, "replace").encode(codec, "replace") == other for other in contents
        ):
            return codec
    return "latin-1"


def read_blob(repository: Repository, object_name: str, limit: int = MAX_BYTES) -> bytes | None:
    """Read a blob, or return None when it is larger than `limit`."""
    content = bytearray()
    for chunk in repository.git.stream("cat-file", "blob", object_name):
        content += chunk
        if len(content) > limit:
            return None
    return bytes(content)


def _contents(repository: Repository, change: Change) -> tuple[bytes, bytes]:
    if SUBMODULE in (change.old_mode, change.new_mode):
        ids = (change.old_id.strip("0") and change.old_id[:7], change.new_id[:7] or "its checkout")
        raise _NotShown(f"Submodule, {ids[0] or 'new'} → {ids[1]}")
    old = _stored(repository, change.old_mode, change.old_id)
    if change.new_id or change.letter == "D":
        return old, _stored(repository, change.new_mode, change.new_id)
    path = repository.path(change.name)
    info = repository.host.stat(path)
    if info and info.is_link and change.letter != "M":
        raise _NotShown(f"Symbolic link to {repository.host.resolve(path)}")
    if info and not info.is_link and info.kind != "file":
        raise _NotShown("A nested repository" if info.kind == "folder" else "A special file")
    if info and not info.is_link and info.size > MAX_BYTES:
        raise _too_large()
    if change.letter != "M":
        return old, repository.host.read_bytes(path)
    # Only git knows what the file becomes once its line endings and filters are applied.
    options = ("--patch", "--unified=0", "--inter-hunk-context=0", "--text", "--full-index")
    patch = repository.git.read("diff-files", *options, "--", change.name)
    if (base := _PATCH_BASE.search(patch, 0, 10_000)) and base[1].decode() != change.old_id:
        raise Outdated(f"{change.name} changed in the index after this diff was drawn. Try again.")
    return old, _patched(old, patch)


def _stored(repository: Repository, mode: str, object_id: str) -> bytes:
    content = b"" if mode == ABSENT else read_blob(repository, object_id)
    if content is None:
        raise _too_large()
    return content


def _too_large() -> _NotShown:
    return _NotShown(f"Larger than {MAX_BYTES >> 20} MB, so its lines are not shown")


def _patched(old: bytes, patch: bytes) -> bytes:
    old_lines = io.BytesIO(old).readlines()
    new: list[bytes] = []
    position, previous = 0, b""
    for line in dropwhile(lambda it: not it.startswith(b"@@"), io.BytesIO(patch)):
        if header := _HUNK_HEADER.match(line):
            count = int(header[2] or 1)
            start = int(header[1]) - bool(count)
            new += old_lines[position:start]
            position = start + count
        elif line.startswith(b"\\") and not previous.startswith(b"-"):
            new[-1] = new[-1][:-1]  # "\ No newline at end of file"
        elif not line.startswith((b"-", b"\\")):
            new.append(line[1:] or line)
        previous = line
    return b"".join(new + old_lines[position:])
