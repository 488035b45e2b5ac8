"""Which commit last changed each line of a file."""

import codecs
import io
from collections.abc import Iterator
from typing import NamedTuple

from terax_qt.core.cancel import Cancel
from terax_qt.services.git.compare import codec_for
from terax_qt.services.git.names import decode, printable
from terax_qt.services.git.repository import Repository


class Blame(NamedTuple):
    """The commit that last changed a line. Its id is empty while that is uncommitted."""

    id: str
    author: str
    time: int
    subject: str
    line: int  # in that commit, from 0
    earlier: tuple[str, str] | None  # the commit before it, and the file's name there


def blame_file(
    repository: Repository, name: str, commit: str, cancel: Cancel
) -> tuple[str, list[Blame]]:
    """The file's text in a commit, or with none on disk, and each line's blame."""
    output = repository.git.read(
        "blame", "--porcelain", *filter(None, [commit]), "--", name, cancel=cancel
    )
    rows = list(_parse(output))
    data = b"\n".join(text.removesuffix(b"\r").replace(b"\r", b" ") for text, _ in rows)
    return data.decode(codec_for(data)).removeprefix("\ufeff"), [blame for _, blame in rows]


def blame_line(
    repository: Repository, name: str, line: int, unsaved: str | None, cancel: Cancel
) -> Blame | None:
    """`line` counts from 0. None for a line that is in no commit yet."""
    options = ["--porcelain", f"-L{line + 1},+1", *([] if unsaved is None else ["--contents=-"])]
    contents = (unsaved or "").encode(errors="replace")
    output = repository.git.read(
        "blame", *options, "--", name, stdin=contents, ok=(0, 128), cancel=cancel
    )
    return next((blame for _, blame in _parse(output) if blame.id), None)


def _parse(output: bytes) -> Iterator[tuple[bytes, Blame]]:
    """Git describes each commit only at its first line."""
    known: dict[str, dict[str, str]] = {}
    lines = io.BytesIO(output)
    for header in lines:
        id, number, *_ = decode(header).split()
        facts = known.setdefault(id, {})
        while (line := next(lines, b"\t").removesuffix(b"\n"))[:1] != b"\t":
            key, _, facts[key] = decode(line).partition(" ")
        before, _, name = facts.get("previous", "").partition(" ")
        author, subject = printable(facts["author"]), printable(facts["summary"])
        earlier = (before, _unquoted(name)) if before else None
        time = int(facts["author-time"])
        yield (
            line[1:],
            Blame(id * bool(id.strip("0")), author, time, subject, int(number) - 1, earlier),
        )


def _unquoted(name: str) -> str:
    """Git writes an unusual name as a C string."""
    if not name.startswith('"'):
        return name
    escaped = name[1:-1].encode(errors="surrogateescape")
    return decode(codecs.decode(escaped, "unicode_escape").encode("latin-1"))
