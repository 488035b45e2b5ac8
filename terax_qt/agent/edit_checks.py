"""Catches the edits by which a model loses text without meaning to, or breaks a file's format."""

import json
import re
import tomllib
from collections.abc import Iterable

from terax_qt.core.errors import TeraxError
from terax_qt.services.files.notebook import Notebook, is_notebook

MAX_UNREAD_LINES = 20  # that replacing a whole file may drop
_OUR_CUTS = re.compile(r"\[… [\d,]+ (?:more characters|(?:characters|bytes) left out …)\]")
_PLACEHOLDER = re.compile(
    r"(?i)(?:#|//|/\*|\{/\*|<!--|--|;|%|\.\.\.|…|\[)\W*"
    r"(?:(?:the )?(?:rest|remainder|remaining|existing|other|previous|everything else)\b.{0,60}"
    r"(?:unchanged|same|omitted|as before|as is|here|\.\.\.|…)"
    r"|(?:rest|remainder) of (?:the )?\w+|(?:code )?unchanged|same as before)\W*"
)
# These may hold comments, so they are judged only if they were plain JSON before.
_JSON_WITH_COMMENTS = re.compile(r"[tj]sconfig|\.vscode|devcontainer|eslintrc")


class LinesShown:
    """Which lines of each file a model has read or written. Safe on any thread."""

    def __init__(self) -> None:
        self._hashes: dict[str, set[int]] = {}

    def add(self, path: str, lines: Iterable[str]) -> None:
        self._hashes.setdefault(path, set()).update([hash(line.strip()) for line in lines])

    def require_read(self, path: str, old: str, new: str) -> None:
        """Refuse to replace a file if that drops many lines that the model has never seen."""
        known = self._hashes.get(path, set())
        unread = sum(hash(line) not in known for line in _only_in(old, new))
        if unread > MAX_UNREAD_LINES:
            raise TeraxError(
                f"Not written: this would drop {unread} lines that you have not read. Read the "
                "whole file first, or change a part of it with edit_file"
            )


def require_whole(old: str, new: str) -> None:
    """Refuse text in which a remark stands for what was left out."""
    if len(cuts := _OUR_CUTS.findall(new)) > len(_OUR_CUTS.findall(old)):
        raise TeraxError(
            f"Not written: {cuts[-1]} is where your view of the text was cut, and is not part of "
            "it. Change only what you can see, with edit_file"
        )
    added = (line for line in _only_in(new, old) if len(line) < 120)
    if (remark := next(filter(_PLACEHOLDER.fullmatch, added), None)) and _only_in(old, new):
        raise TeraxError(
            f"Not written: the line {remark!r} would replace the text that it stands for. Write "
            "that text out in full, or change only the part that differs with edit_file"
        )


def format_problem(path: str, old: str | None, new: str) -> str:
    """A sentence for the model if the edit left a JSON, TOML or notebook file invalid."""
    problem = _parse_error(path, new)
    was_valid = not _JSON_WITH_COMMENTS.search(path) if old is None else not _parse_error(path, old)
    return f"\nThe file is now invalid, so repair it. {problem}" if problem and was_valid else ""


def _parse_error(path: str, text: str) -> str:
    try:
        if is_notebook(path):
            Notebook(text)
        elif path.lower().endswith(".json"):
            json.loads(text)
        elif path.lower().endswith(".toml"):
            tomllib.loads(text)
    except (ValueError, RecursionError, TeraxError) as error:
        return str(error)
    return ""


def _only_in(text: str, other: str) -> list[str]:
    others = {"", *map(str.strip, other.splitlines())}
    return [line for line in map(str.strip, text.splitlines()) if line not in others]
