"""Searching the text of a project's files."""

from collections.abc import Generator

from terax_qt.core.cancel import Cancel
from terax_qt.hosts.base import Host
from terax_qt.services.search.files import require_folder
from terax_qt.services.search.git_grep import git_grep
from terax_qt.services.search.query import MAX_PATTERN, BadQuery, Hit, SearchQuery

__all__ = ["BadQuery", "Hit", "SearchQuery", "search_content"]


def search_content(
    host: Host, root: str, query: SearchQuery, cancel: Cancel | None = None
) -> Generator[list[Hit], None, None]:
    """Batches of matching lines, file by file. Links and binary files are passed over."""
    cancel = cancel or Cancel()
    if not query.pattern:
        raise BadQuery("There is nothing to search for")
    if len(query.pattern) > MAX_PATTERN:
        raise BadQuery(f"A search pattern has at most {MAX_PATTERN:,} characters")
    if set(query.pattern) & set("\r\n\0"):
        raise BadQuery("A search matches within one line, so it cannot hold a line break or NUL")
    require_folder(host, root)
    if host.which("git"):
        yield from git_grep(host, root, query, cancel)
    else:
        from terax_qt.services.search.plain_grep import plain_grep

        yield from plain_grep(host, root, query, cancel)
