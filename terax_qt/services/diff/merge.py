"""Joins two people's changes to one file."""

from terax_qt.services.diff import Diff
from terax_qt.services.files import is_binary


class Overlap(Exception):
    """Both sides changed the same lines, or a file that has no lines."""


def merge(base: bytes | None, ours: bytes | None, theirs: bytes | None) -> bytes | None:
    """`base` with both changes. None stands for no file."""
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    if base is None or ours is None or theirs is None or any(map(is_binary, (base, ours, theirs))):
        raise Overlap
    # Latin-1 maps bytes to characters one to one, so any encoding passes through unchanged.
    diffs = [Diff(base.decode("latin-1"), side.decode("latin-1")) for side in (ours, theirs)]
    edits = {
        (hunk.old_start, hunk.old_end, "".join(diff.new_lines[hunk.new_start : hunk.new_end]))
        for diff in diffs
        for hunk in diff.hunks
    }
    lines, pieces, position, last_start = diffs[0].old_lines, [], 0, -1
    for start, end, text in sorted(edits):
        if start < position or start == last_start:
            raise Overlap
        pieces += [*lines[position:start], text]
        position, last_start = end, start
    pieces = [piece for piece in pieces + lines[position:] if piece]
    if not all(piece.endswith(("\n", "\r")) for piece in pieces[:-1]):
        raise Overlap  # one took the last line's ending away, and the other added lines after it
    return "".join(pieces).encode("latin-1")
