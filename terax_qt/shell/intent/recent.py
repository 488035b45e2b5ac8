"""What "these" and "that" refer to, read from a pane's last commands. It blocks."""

import re
import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from terax_qt.hosts.base import Host, absolute, is_inside
from terax_qt.shell.intent.context import Recent

TURNS = 5
MAX_FILES = 500
_LISTERS = ("ls", "find", "fd", "eza", "dir", "gci", "get-childitem")
_LONG_LISTING = r"[-dl][-rwxsStT]{9}\S*(?:\s+\S+){7} (.+?)(?: -> .*)?"


class Turn(NamedTuple):
    """A finished command and its output."""

    command: str
    cwd: str
    exit_code: int | None
    output: str


def recall(host: Host, folder: str, turns: Sequence[Turn]) -> Recent:
    """Find the last command and its files. `turns` are oldest first."""
    done = [turn for turn in turns if turn.exit_code is not None and turn.command.strip()][-TURNS:]
    last = done[-1].command if done else ""
    for turn in reversed(done):
        files = _files(host, turn) if turn.exit_code == 0 else []
        # After a listing that is empty or cannot be read, an older one is not what is meant.
        if files or turn.command.split()[0].lower() in _LISTERS:
            inside = all(is_inside(host.paths, path, folder) for path in files)
            return Recent(
                last, tuple(host.paths.relpath(p, folder) if inside else p for p in files)
            )
    return Recent(last)


def _files(host: Host, turn: Turn) -> list[str]:
    """List all the files that the output names, or none: part of a list would mislead."""
    lines = [line.rstrip() for line in turn.output.splitlines() if line.strip()]
    program, *arguments = _words(turn.command) or [""]
    if len(lines) > MAX_FILES or program in ("pwd", "cd", "which", "pushd", "popd"):
        return []
    base = turn.cwd
    operands = [word for word in arguments if not word.startswith("-")]
    if program == "ls" and operands:
        listed = absolute(host, operands[0], base)
        base = listed if (info := host.stat(listed)) and info.kind == "folder" else base
    for names in _readings(lines, program == "ls"):
        names = [name for name in dict.fromkeys(names) if name not in (".", "..")]
        paths = [host.paths.normpath(host.paths.join(base, name)) for name in names]
        if 0 < len(paths) <= MAX_FILES and all(_exists(host, path) for path in paths):
            return paths
    return []


def _readings(lines: list[str], is_ls: bool) -> Iterator[list[str]]:
    yield lines
    if is_ls:
        rows = [re.fullmatch(_LONG_LISTING, line) for line in lines if line[:6] != "total "]
        columns = [row[1] for row in rows if row] if all(rows) else lines
        yield [name for line in columns for name in re.split(r"\t+| {2,}", line.strip())]
        yield [name for line in columns for name in _words(line) or ["\0"]]
    else:  # after a size or a date, as du prints; after the letters of `git status -s`
        yield [re.split(r"\t| {2,}", line.strip(), maxsplit=1)[-1] for line in lines]
        yield [line[3:] if re.match(r"[ MA?]{2} ", line) else "\0" for line in lines]


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        return []


def _exists(host: Host, path: str) -> bool:
    try:
        return host.stat(path) is not None
    except (OSError, ValueError):
        return False
