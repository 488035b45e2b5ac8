"""Content search through `git grep`.

Git marks the matches itself, with a colour that no real file holds. So the user's expression
never runs in this process, where a runaway one could not be stopped.
"""

import re
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cache, lru_cache
from itertools import accumulate

from terax_qt.core.cancel import Cancel
from terax_qt.hosts.base import Host
from terax_qt.services.git.errors import GitError
from terax_qt.services.git.names import decode, fields
from terax_qt.services.search.git_view import GitView
from terax_qt.services.search.ignore import glob_filter
from terax_qt.services.search.query import (
    MAX_TEXT,
    BadQuery,
    Hit,
    SearchQuery,
    expand_globs,
    make_hit,
)

# Paths for one command line: Windows allows it 32,000 characters.
MAX_NAMED_PATHS = 200
_START, _END = "\x1b[38;2;1;2;3m", "\x1b[m"
_PLAIN_PARTS = ("filename", "lineNumber", "column", "selected", "separator")
_CONFIG = {f"color.grep.{part}": "normal" for part in _PLAIN_PARTS} | {
    "color.grep.match": "#010203",
    "color.grep.matchSelected": "#010203",
}
_OPTIONS = ("-z", "-n", "-I", "--color=always", "--no-column", "--no-full-name", "--no-textconv")
_RECORD = re.compile(rb"([^\0]+)\0(\d+)\0([^\n]*)\n")
_BOM = "\ufeff"
_WALK = ("--no-index", "--exclude-standard")
_SUBMODULE = re.compile(rb"\0H 160000 [^\t]*\t([^\0]*)")
# Marked assume-unchanged or skip-worktree: by the index, git would not read these from disk.
_UNWATCHED = re.compile(rb"\0[hsS] [^\t]*\t([^\0]*)")
Batches = Generator[list[Hit], None, None]


def git_grep(host: Host, root: str, query: SearchQuery, cancel: Cancel) -> Batches:
    view = GitView(host, root, cancel)
    pathspecs = [f":(glob,icase){glob}" for glob in expand_globs(query.include)]
    pathspecs += [f":(glob,icase,exclude){glob}" for glob in expand_globs(query.exclude)]
    if not view.in_repository:
        yield from _grep(view, query, _WALK, pathspecs)
        return
    # Going by the index spares git a walk before the first result. What it lacks comes after.
    with (
        view.meanwhile("ls-files", "-z", "-v", "--stage") as index,
        view.meanwhile("ls-files", "-z", "--others", "--directory", "--exclude-standard") as others,
    ):
        unwatched = cache(lambda: _entries(_UNWATCHED, index.result()))
        tracked = _grep(view, query, ("--no-recurse-submodules",), pathspecs)
        yield from _only(tracked, lambda path: path not in unwatched())
        rest = {name.rstrip("/") for name in fields(others.result())}
        rest |= _entries(_SUBMODULE, index.result())
    wanted = glob_filter(query)
    if len(rest) > MAX_NAMED_PATHS:
        walked = _grep(view, query, _WALK, pathspecs)
        yield from _only(walked, lambda path: not rest.isdisjoint(_with_folders(path)))
    elif rest:
        yield from _only(_grep(view, query, _WALK, _literal(rest)), wanted)
    # Many more of these mean a sparse checkout, where they are not on disk.
    if 0 < len(unwatched()) <= MAX_NAMED_PATHS:
        yield from _only(_grep(view, query, ("--no-index",), _literal(unwatched())), wanted)


def _entries(kind: re.Pattern[bytes], index: bytes) -> set[str]:
    return set(map(decode, kind.findall(b"\0" + index)))


def _literal(paths: set[str]) -> list[str]:
    return [f":(literal){path}" for path in paths]


def _with_folders(path: str) -> Iterator[str]:
    return accumulate(path.split("/"), lambda folder, name: f"{folder}/{name}")


def _only(batches: Batches, keeps: Callable[[str], bool]) -> Batches:
    keeps = lru_cache(maxsize=1)(keeps)
    with closing(batches):
        yield from filter(None, ([hit for hit in batch if keeps(hit.path)] for batch in batches))


def _grep(view: GitView, query: SearchQuery, scope: Sequence[str], pathspecs: list[str]) -> Batches:
    arguments = ["grep", *scope, *_OPTIONS, *_matching(query), "--", *pathspecs]
    try:
        with closing(view.output(arguments, _CONFIG)) as chunks:
            yield from _parse(chunks)
    except GitError as error:
        if query.regex and (cause := re.search(r"-e option, '.*': (.*)", error.output)):
            raise BadQuery(f"Not a valid regular expression: {cause[1]}") from None
        raise


def _matching(query: SearchQuery) -> list[str]:
    flags = ["-i"] * (not query.case_sensitive) + ["-w"] * query.whole_word
    if not query.regex:
        return [*flags, "-F", "-e", query.pattern]
    pattern = query.pattern
    if pattern.startswith("^"):
        pattern = rf"^{_BOM}?+\K{pattern[1:]}"
    return [*flags, "-P", "-e", f"(*ANYCRLF){pattern}"]


def _parse(chunks: Iterable[bytes]) -> Iterator[list[Hit]]:
    pending: list[bytes] = []
    for chunk in chunks:
        pending.append(chunk)
        if b"\n" not in chunk:
            continue
        data, at, hits = b"".join(pending), 0, []
        while record := _RECORD.match(data, at):
            at = record.end()
            hits.append(_hit(*record.groups()))
        pending = [data[at:]]
        if hits:
            yield hits


def _hit(path: bytes, number: bytes, marked: bytes) -> Hit:
    line, *matches = marked.decode("utf-8", "replace").split(_START, MAX_TEXT + 1)
    line = line.removeprefix(_BOM)
    spans = []
    for piece in matches[:MAX_TEXT]:
        match, _, after = piece.partition(_END)
        spans.append((len(line), len(line) + len(match.removesuffix("\r"))))
        line += match + after
    return make_hit(decode(path), int(number), line.removesuffix("\r"), spans)
