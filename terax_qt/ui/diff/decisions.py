"""The state of a review: which hunks of which files are accepted. No Qt."""

from collections.abc import Sequence
from typing import NamedTuple

from terax_qt.agent.approval import ProposedChange
from terax_qt.services.diff import Diff


class HunkRef(NamedTuple):
    """Names one hunk of one file."""

    file: int
    hunk: int


class Decisions:
    """Records which hunks the user has accepted, rejected or edited."""

    def __init__(self, changes: Sequence[ProposedChange]) -> None:
        self.changes = changes
        self.diffs = [Diff(change.old or "", change.new) for change in changes]
        self.places = self._all_places()
        self.made: dict[HunkRef, bool] = {}  # oldest first
        self.edited: set[int] = set()  # the files whose proposed text the user changed

    def text_to_edit(self, file: int) -> str:
        """The proposed text, less the hunks that are rejected."""
        diff = self.diffs[file]
        return diff.apply(
            n for n in range(len(diff.hunks)) if self.made.get(HunkRef(file, n), True)
        )

    def line_to_edit(self, file: int, line: int) -> int:
        """Where that line of the proposed text is in `text_to_edit`."""
        return line - sum(
            len(hunk.new) - len(hunk.old)
            for index, hunk in enumerate(self.diffs[file].hunks)
            if self.made.get(HunkRef(file, index)) is False
            and hunk.new_start < line >= hunk.new_end
        )

    def replace_text(self, file: int, text: str) -> None:
        """Propose the user's text instead. An accepted hunk that is still there stays accepted."""
        if text == self.text_to_edit(file):
            return
        before, after = self.diffs[file], Diff(self.diffs[file].old, text)
        now = {_content(after, index): index for index in range(len(after.hunks))}
        made = {}
        for place, accepted in self.made.items():
            if place.file != file:
                made[place] = accepted
            elif accepted and before.hunks and (same := _content(before, place.hunk)) in now:
                made[HunkRef(file, now[same])] = True
        self.diffs[file], self.made = after, made
        self.places = self._all_places()
        self.edited.add(file)
        if text == self.changes[file].new:
            self.edited.remove(file)

    def next_open(self, after: HunkRef) -> HunkRef | None:
        waiting = [place for place in self.places if place not in self.made]
        return next((place for place in waiting if place > after), waiting[0] if waiting else None)

    def count(self, file: int) -> tuple[int, int]:
        """How many of the file's hunks are decided, and how many it has."""
        return sum(place.file == file for place in self.made), len(self.diffs[file].hunks) or 1

    def texts(self, accept_rest: bool) -> dict[str, str]:
        accepted: dict[int, list[int]] = {}
        for place in self.places:
            if self.made.get(place, accept_rest):
                accepted.setdefault(place.file, []).append(place.hunk)
        return {
            self.changes[file].path: self.diffs[file].apply(hunks)
            for file, hunks in accepted.items()
        }

    def _all_places(self) -> list[HunkRef]:
        # An empty new file has no hunk, but is still one thing to decide.
        return [
            HunkRef(file, hunk)
            for file, diff in enumerate(self.diffs)
            for hunk in range(len(diff.hunks) or 1)
        ]


def _content(diff: Diff, index: int) -> tuple[int, int, str]:
    hunk = diff.hunks[index]
    return hunk.old_start, hunk.old_end, "".join(diff.new_lines[hunk.new_start : hunk.new_end])
