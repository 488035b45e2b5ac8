"""How a file is laid out: what `.editorconfig` says, else what the text shows."""

import io
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.services.files.encodings import UTF_8, Encoding
from terax_qt.services.files.project import folders_above
from terax_qt.services.files.text_file import MEGABYTE, read_text

SAMPLE_CHARACTERS = 200_000
MAX_INDENT = 16
_ENDINGS = {"lf": "\n", "crlf": "\r\n", "cr": "\r"}
_CHARSETS = {
    "utf-8-bom": Encoding("utf-8", bom=True),
    "latin1": Encoding("latin-1"),
    "utf-16le": Encoding("utf-16-le", bom=True),
    "utf-16be": Encoding("utf-16-be", bom=True),
}


class Indent(NamedTuple):
    """How a file is indented."""

    tabs: bool
    size: int
    tab_width: int

    @property
    def label(self) -> str:
        return f"{'Tabs' if self.tabs else 'Spaces'}: {self.size}"


class Conventions(NamedTuple):
    """A file's indentation, line ending, encoding and rules for saving."""

    indent: Indent
    line_ending: str | None = None  # for a file that has no line ending yet
    encoding: Encoding = UTF_8  # for a new file
    trim_trailing_space: bool = False
    final_newline: bool = False
    ruler: int = 0
    problem: str = ""  # an `.editorconfig` that could not be read


def conventions_for(host: Host, path: str, text: str, default: Indent) -> Conventions:
    from editorconfig.exceptions import ParsingError

    options: dict[str, str] = {}
    problem = ""
    try:
        options = _editorconfig(host, path)
    except ParsingError as error:
        problem = f"{error.source} was ignored: line {error.errors[0][0]} is not a setting"
    except (TeraxError, OSError) as error:
        problem = f".editorconfig was ignored: {error}"
    seen = detect_indent(text, default)
    style = options.get("indent_style")
    tabs = style == "tab" if style in ("tab", "space") else seen.tabs
    tab_width = _number(options, "tab_width", MAX_INDENT)
    size = _number(options, "indent_size", MAX_INDENT)
    if not size and (tabs or options.get("indent_size") == "tab"):
        size = tab_width
    return Conventions(
        Indent(
            tabs, size or seen.size, tab_width or size or (seen.size if tabs else seen.tab_width)
        ),
        _ENDINGS.get(options.get("end_of_line", "")),
        _CHARSETS.get(options.get("charset", ""), UTF_8),
        options.get("trim_trailing_whitespace") == "true",
        options.get("insert_final_newline") == "true",
        _number(options, "max_line_length", 1000),
        problem,
    )


def detect_indent(text: str, default: Indent) -> Indent:
    # A block comment's stars stand one column in, which is no level.
    lines = [line for line in text[:SAMPLE_CHARACTERS].splitlines() if line.strip()[:1] not in "*"]
    tabbed = sum(line[0] == "\t" for line in lines)
    depths = [len(line) - len(line.lstrip(" ")) for line in lines if line[0] != "\t"]
    if tabbed > sum(depth > 1 for depth in depths):
        return default._replace(tabs=True)
    steps = Counter(b - a for a, b in pairwise(depths) if 2 <= b - a <= 8)
    if not steps:
        return default
    return default._replace(tabs=False, size=max(sorted(steps), key=steps.__getitem__))


def _number(options: dict[str, str], name: str, most: int) -> int:
    value = options.get(name, "")
    return min(int(value[:6]), most) if value.isdecimal() else 0


def _editorconfig(host: Host, path: str) -> dict[str, str]:
    from editorconfig.ini import EditorConfigParser

    options: dict[str, str] = {}
    for folder in folders_above(host, path):
        config = host.paths.join(folder, ".editorconfig")
        if not host.stat(config):
            continue
        parser = EditorConfigParser(path.replace(host.paths.sep, "/"))
        # Its public `read` opens files on this machine only.
        text = io.StringIO(read_text(host, config, limit=MEGABYTE).text, newline=None)
        parser._read(text, config.replace(host.paths.sep, "/"))  # type: ignore[arg-type]
        options = {name: value.lower() for name, value in parser.options.items()} | options
        if parser.root_file:
            break
    return options
