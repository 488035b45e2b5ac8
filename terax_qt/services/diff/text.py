"""Two versions of a text. Lines keep their endings, so applying a part changes nothing else."""

from collections.abc import Collection, Iterable, Iterator

from terax_qt.services.diff.abridge import abridged
from terax_qt.services.diff.hunks import Hunk, find_hunks
from terax_qt.services.files.lines import split_lines

_ENDINGS = ("\n", "\r")


def ending_of(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


class Diff:
    """The hunks between two texts, which can be applied one by one."""

    def __init__(self, old: str, new: str, hunks: list[Hunk] | None = None) -> None:
        self.old = old
        self.new = new
        self.old_lines = split_lines(old)
        self.new_lines = split_lines(new)
        self.hunks = find_hunks(self.old_lines, self.new_lines) if hunks is None else hunks
        self.added = sum(len(hunk.new) for hunk in self.hunks)
        self.removed = sum(len(hunk.old) for hunk in self.hunks)
        short = abridged(self.old_lines, self.new_lines, self.hunks)
        self._abridged = short and Diff("".join(short[0]), "".join(short[1]), self.hunks)

    @property
    def shown(self) -> "Diff":
        """The same hunks, with very long lines shortened."""
        return self._abridged or self

    def apply(self, accepted: Iterable[int]) -> str:
        """The old text with the hunks at these indexes changed."""
        wanted = set(accepted)
        chosen = [hunk for index, hunk in enumerate(self.hunks) if index in wanted]
        return self.apply_lines(
            {line for hunk in chosen for line in hunk.old},
            {line for hunk in chosen for line in hunk.new},
        )

    def apply_lines(self, removed: Collection[int], added: Collection[int]) -> str:
        """The old text without the old lines `removed` and with the new lines `added`."""
        lines: list[str] = []
        position = 0
        for hunk in self.hunks:
            lines += self.old_lines[position : hunk.old_start]
            lines += self._mixed(hunk, removed, added)
            position = hunk.old_end
        lines += self.old_lines[position:]
        # A last line without an ending needs one when it is last no longer.
        for index, line in enumerate(lines[:-1]):
            if not line.endswith(_ENDINGS):
                lines[index] += ending_of(lines[index - 1] if index else lines[1]) or "\n"
        return "".join(lines)

    def revert_lines(self, removed: Collection[int], added: Collection[int]) -> str:
        """The new text with these changed lines taken back."""
        return self.apply_lines(
            {line for hunk in self.hunks for line in hunk.old if line not in removed},
            {line for hunk in self.hunks for line in hunk.new if line not in added},
        )

    def unified(self, only: Iterable[int] | None = None, context: int = 3) -> str:
        """The body of a patch, without file names, for all hunks or those at `only`."""
        if only is not None:
            return Diff(self.old, self.apply(only)).unified(context=context)
        groups: list[list[Hunk]] = []
        for hunk in self.hunks:
            if not groups or hunk.old_start - groups[-1][-1].old_end > 2 * context:
                groups.append([])
            groups[-1].append(hunk)
        lines = (line for group in groups for line in self._patch_lines(group, context))
        return "".join(
            line if line.endswith(_ENDINGS) else f"{line}\n\\ No newline at end of file\n"
            for line in lines
        )

    def _mixed(self, hunk: Hunk, removed: Collection[int], added: Collection[int]) -> Iterator[str]:
        """Old and new lines go in step, so a replaced line stays in its place among kept ones."""
        for offset in range(max(len(hunk.old), len(hunk.new))):
            if offset < len(hunk.old) and hunk.old[offset] not in removed:
                yield self.old_lines[hunk.old[offset]]
            if offset < len(hunk.new) and hunk.new[offset] in added:
                yield self.new_lines[hunk.new[offset]]

    def _patch_lines(self, group: list[Hunk], context: int) -> Iterator[str]:
        first, last = group[0], group[-1]
        before = min(context, first.old_start)
        after = min(context, len(self.old_lines) - last.old_end)
        old = range(first.old_start - before, last.old_end + after)
        new = range(first.new_start - before, last.new_end + after)
        yield f"@@ -{old.start + bool(old)},{len(old)} +{new.start + bool(new)},{len(new)} @@\n"
        position = old.start
        for hunk in group:
            yield from (" " + line for line in self.old_lines[position : hunk.old_start])
            yield from ("-" + self.old_lines[line] for line in hunk.old)
            yield from ("+" + self.new_lines[line] for line in hunk.new)
            position = hunk.old_end
        yield from (" " + line for line in self.old_lines[position : old.stop])
