"""Reads and applies the patch format that OpenAI's models are trained on."""

import re
from collections.abc import Callable
from typing import NamedTuple

from terax_qt.core.errors import TeraxError

_FILE = re.compile(r"\*\*\* (Add|Update|Delete) File: *(.+?) *$")
_MOVE, _AT_END = "*** Move to:", "*** End of File"
# A match that is exact comes before one that ignores blanks.
_COMPARISONS: tuple[Callable[[str], str], ...] = str, str.rstrip, str.strip


class FilePatch(NamedTuple):
    """What a patch does to one file."""

    action: str  # Add, Update or Delete
    path: str
    new_path: str
    lines: list[str]

    def apply(self, text: str | None) -> str:
        if self.action == "Add":
            if text is not None:
                raise TeraxError(f"{self.path} exists already. Update it instead")
            return "".join(f"{line[1:]}\n" for line in self.lines)
        if text is None:
            raise TeraxError(f"There is no file {self.path}")
        newline = "\r\n" if "\r\n" in text else "\n"
        lines, position = re.findall(r".*\n|.+", text), 0
        if is_open := bool(lines) and not text.endswith("\n"):
            lines[-1] += newline
        for hunk in filter(None, re.split(r"(?m)^(?=@@)", "".join(f"{it}\n" for it in self.lines))):
            position = self._apply_hunk(lines, position, hunk.split("\n")[:-1], newline)
        return "".join(lines).removesuffix(newline * is_open)

    def _apply_hunk(self, lines: list[str], position: int, hunk: list[str], newline: str) -> int:
        if hunk[0].startswith("@@") and (heading := hunk.pop(0)[2:].strip()):
            # It names a line above the change. One with line numbers names none.
            position = (_find(lines, [heading], position) or [position])[0]
        at_end = bool(hunk) and hunk[-1] == _AT_END and bool(hunk.pop())
        if not hunk:
            return position
        old = [line[1:] for line in hunk if not line.startswith("+")]
        places = _find(lines, old, position) if old else [len(lines)]
        if not places:
            raise TeraxError(f"These lines are not in {self.path}:\n" + "\n".join(old[:20]))
        start = source = places[-1 if at_end else 0]
        new = []
        for line in hunk:
            if line.startswith("+"):
                new.append(line[1:] + newline)
            else:
                new += [lines[source]] * (not line.startswith("-"))
                source += 1
        lines[start:source] = new
        return start + len(new)


def parse_patch(text: str) -> list[FilePatch]:
    found = re.search(
        r"(?ms)^\*\*\* Begin Patch *\n(.*)^\*\*\* End Patch", text.replace("\r\n", "\n")
    )
    if not found:
        raise TeraxError("A patch must be between `*** Begin Patch` and `*** End Patch`")
    files: list[FilePatch] = []
    for line in found[1].split("\n")[:-1]:
        if header := _FILE.match(line):
            files.append(FilePatch(header[1], header[2], "", []))
        elif files and line.startswith(_MOVE):
            files[-1] = files[-1]._replace(new_path=line.removeprefix(_MOVE).strip())
        elif files and re.match(
            r"\+|$" if files[-1].action == "Add" else r"[ +-]|@@|$|\*\*\* End of", line
        ):
            files[-1].lines.append(line)
        elif line.strip():
            raise TeraxError(f"This line of the patch is not understood: {line[:200]}")
    if not files:
        raise TeraxError("The patch names no file")
    return files


def _find(lines: list[str], wanted: list[str], start: int) -> list[int]:
    for compare in _COMPARISONS:
        have, sought = [compare(it.rstrip("\r\n")) for it in lines], list(map(compare, wanted))
        starts = (at for at in range(start, len(have)) if have[at] == sought[0])
        if places := [at for at in starts if have[at : at + len(sought)] == sought]:
            return places
    return []
