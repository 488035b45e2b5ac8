"""Keeps the mask that stands for a secret out of the files that agents write."""

from terax_qt.core.errors import TeraxError
from terax_qt.services.diff import Hunk
from terax_qt.services.diff.hunks import find_hunks
from terax_qt.services.files import split_lines
from terax_qt.services.secrets.redact import MARK, redact


def unmask(old: str | None, new: str, literal: bool = False) -> str:
    """Return `new` with the real line back wherever it keeps a masked line of `old`.

    Any other mask raises `TeraxError`. The same text may stay, move or be edited where `old` really
    holds it, and be added if the caller knows that it is `literal`.
    """
    if MARK not in new:
        return new
    real, shown, lines = split_lines(old or ""), split_lines(redact(old or "")), split_lines(new)
    real, written = _bodies(real), _bodies(lines)
    shown = _bodies(shown) if len(shown) == len(real) else real
    originals: dict[str, set[str]] = {}
    for line, masked in zip(real, shown, strict=True):
        if MARK in masked:
            originals.setdefault(masked, set()).add(line)
            originals.setdefault(line, set()).add(line)
    result: list[str] = []
    position = 0
    for hunk in [*find_hunks(shown, written), Hunk(len(real), len(real), len(lines), len(lines))]:
        result += real[position : hunk.old_start]
        position = hunk.old_end
        replaces_secret = any(real[index] != shown[index] for index in hunk.old)
        spare = 0 if replaces_secret else sum(real[index].count(MARK) for index in hunk.old)
        for index in hunk.new:
            line = written[index]
            if len(moved := originals.get(line, set())) == 1:
                [line] = moved
            elif (spare := spare - line.count(MARK)) < 0 and not literal:
                raise TeraxError(
                    f"Not written: line {index + 1} has the mask of a secret that is hidden from "
                    "you, and the real value would be lost. Leave masked lines exactly as they "
                    "are. To copy or move a file, use cp or rename"
                )
            result.append(line)
    endings = (line[len(body) :] for line, body in zip(lines, written, strict=True))
    return "".join(body + ending for body, ending in zip(result, endings, strict=True))


def _bodies(lines: list[str]) -> list[str]:
    return [line.rstrip("\r\n") for line in lines]
