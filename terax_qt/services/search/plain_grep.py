"""Content search for a host without git. Much slower: every file is read through the host."""

from collections.abc import Generator, Iterator

import regex

from terax_qt.core.cancel import Cancel
from terax_qt.hosts.base import Host
from terax_qt.services.search.files import walk_files
from terax_qt.services.search.ignore import glob_filter
from terax_qt.services.search.query import MAX_TEXT, BadQuery, Hit, SearchQuery, make_hit

MAX_FILE_BYTES = 64 << 20
# As git does it.
BINARY_PROBE_BYTES = 8000
LINE_SECONDS = 2.0


def plain_grep(
    host: Host, root: str, query: SearchQuery, cancel: Cancel
) -> Generator[list[Hit], None, None]:
    pattern = _compile(query)
    wanted = glob_filter(query)
    for batch in walk_files(host, root, cancel, links=False):
        for path in filter(wanted, batch):
            cancel.check()
            try:
                data = host.read_bytes(host.paths.join(root, *path.split("/")), MAX_FILE_BYTES)
            except OSError:
                continue
            if b"\0" not in data[:BINARY_PROBE_BYTES] and (
                hits := list(_hits(path, data.decode("utf-8-sig", "replace"), pattern))
            ):
                yield hits


def _compile(query: SearchQuery) -> regex.Pattern[str]:
    source = query.pattern if query.regex else regex.escape(query.pattern)
    try:
        regex.compile(source)
        if query.whole_word:
            source = rf"(?<!\w)(?:{source})(?!\w)"
        return regex.compile(source, 0 if query.case_sensitive else regex.IGNORECASE)
    except regex.error as error:
        raise BadQuery(f"Not a valid regular expression: {error}") from None


def _hits(path: str, text: str, pattern: regex.Pattern[str]) -> Iterator[Hit]:
    for number, line in enumerate(text.removesuffix("\n").split("\n") if text else (), 1):
        line = line.removesuffix("\r")
        try:
            matches = zip(
                range(MAX_TEXT), pattern.finditer(line, timeout=LINE_SECONDS), strict=False
            )
            spans = [match.span() for _, match in matches]
        except TimeoutError:
            raise BadQuery(f"The regular expression takes too long on {path}:{number}") from None
        if spans:
            yield make_hit(path, number, line, [span for span in spans if span[0] < span[1]])
