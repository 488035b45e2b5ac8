"""Works out what a replacement across a project's files would change. It writes nothing."""

from collections.abc import Callable
from contextlib import closing

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.services.files import read_text
from terax_qt.services.files.finding import TIMEOUT_SECONDS, FindQuery, compile_query, expand
from terax_qt.services.files.lines import line_ending, split_lines
from terax_qt.services.search.content import SearchQuery, search_content

MAX_FILES = 5000


def plan_replacement(
    host: Host,
    root: str,
    query: SearchQuery,
    template: str,
    unsaved_text: Callable[[str], str | None],
    cancel: Cancel,
) -> dict[str, tuple[str, str]]:
    """Each file's text before and after, by path."""
    names: dict[str, None] = {}
    with closing(search_content(host, root, query, cancel)) as batches:
        for batch in batches:
            names |= dict.fromkeys(hit.path for hit in batch)
            if len(names) > MAX_FILES:
                raise TeraxError(f"One replacement changes at most {MAX_FILES:,} files")
    planned = {}
    for path in (host.paths.join(root, *name.split("/")) for name in names):
        cancel.check()
        old = unsaved_text(path)
        old = read_text(host, path).text if old is None else old
        if (new := _replaced(old, query, template)) != old:
            planned[path] = old, new
    return planned


def _replaced(text: str, query: SearchQuery, template: str) -> str:
    """Line by line, as the search matches."""
    wanted = FindQuery(query.pattern, query.case_sensitive, query.whole_word, query.regex)
    pattern, ending, lines = compile_query(wanted), line_ending(text), []
    for line in split_lines(text):
        body = line.rstrip("\r\n")
        try:
            new = pattern.sub(
                lambda hit: expand(template, hit) if query.regex else template,
                body,
                timeout=TIMEOUT_SECONDS,
            )
        except TimeoutError:
            raise TeraxError("The regular expression takes too long") from None
        lines.append(new.replace("\n", ending) + line[len(body) :])
    return "".join(lines)
