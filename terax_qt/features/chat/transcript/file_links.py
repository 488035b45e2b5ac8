"""Finds `path:line` in an answer, and the file that it means. No Qt."""

import html
import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote, unquote

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.services.files.languages import language_for, plain_text

_PLACE = r"(?::|#L)(?P<line>\d{1,9})(?::(?P<column>\d{1,9}))?(?:[-–]L?\d{1,9})?"
_PATH = r"(?:[A-Za-z]:[/\\])?[\w.~/\\@+-][\w.~/\\@+\[\]-]{0,400}"
_IN_PROSE = re.compile(rf"(?<![\w.~/\\@+:-])(?P<path>{_PATH}){_PLACE}(?![\w/])")
_WHOLE = re.compile(rf"(?P<path>(?:[A-Za-z]:[/\\])?[^:\n]{{1,400}}?){_PLACE}")
_PLAIN_SUFFIXES = (".txt", ".log", ".csv", ".tsv", ".rst", ".lock", ".in", ".mod", "ignore")


class FileLink(NamedTuple):
    """A place in a file that an answer mentions."""

    path: str
    line: int = 0
    column: int = 0

    def address(self) -> str:
        return f"{quote(self.path)}#L{self.line}" + (f"C{self.column}" if self.column else "")


def with_links(text: str, is_code: bool = False) -> str:
    """`text` as HTML, with each `path:line` as a link. In code, a path may have spaces."""
    whole = is_code and re.match(r"[\w.~-]*[/\\]", text) and _WHOLE.fullmatch(text)
    parts, done = [], 0
    for match in [whole] if whole else _IN_PROSE.finditer(text):
        if _names_a_file(match["path"]):
            parts.append(html.escape(text[done : match.start()]))
            parts.append(f'<a href="{_link(match).address()}">{html.escape(match[0])}</a>')
            done = match.end()
    return "".join(parts) + html.escape(text[done:])


def normalised_address(address: str) -> str:
    """Rewrite a Markdown link's target.

    For a Markdown link. As a URL, `app.py:12` would have the scheme `app.py`.
    """
    match = _WHOLE.fullmatch(unquote(address))
    return _link(match).address() if match and _names_a_file(match["path"]) else address


def from_address(path: str, fragment: str) -> FileLink:
    place = re.match(r"L?(\d{1,9})(?:C(\d{1,9}))?", fragment)
    return FileLink(path, int(place[1]), int(place[2] or 0)) if place else FileLink(path)


def find_files(host: Host, folders: Iterable[str], written: str) -> list[str]:
    """Find the files that a link may mean.

    Blocks. The file under the first of `folders` that has it; else all that end that way.
    """
    from terax_qt.services.search.files import list_files

    paths, folders = host.paths, list(folders)
    name = host.home + written[1:] if written.startswith("~/") else written
    for folder in folders:
        if host.stat(path := paths.normpath(paths.join(folder, name))):
            return [path]
    ending = "/" + name.replace("\\", "/").removeprefix("./")
    batches = () if paths.isabs(name) else list_files(host, folders[0])
    found = [one for batch in batches for one in batch if f"/{one}".endswith(ending)]
    if not found:
        raise TeraxError(f"There is no file {written} in this project.")
    return [paths.normpath(paths.join(folders[0], one)) for one in sorted(found)]


def _link(match: re.Match[str]) -> FileLink:
    return FileLink(match["path"], int(match["line"]), int(match["column"] or 0))


def _names_a_file(path: str) -> bool:
    """Whether it is a path, unlike `localhost:3000`, `10/12:30` or `library/python:3`."""
    if path.startswith("//"):
        return False
    if language_for(path) != plain_text() or path.lower().endswith(_PLAIN_SUFFIXES):
        return True
    return bool(re.search(r"[/\\][^/\\]*\.[A-Za-z]\w*$|^(?:\.{0,2}|~|bin|scripts)/\w", path))
