"""A map of the repository: the definitions that other files use most, within a budget."""

import marshal
import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import terax_qt
from terax_qt.agent.context import ranking
from terax_qt.agent.context.ranking import ALWAYS_READ, SIDELINE, Source
from terax_qt.agent.workspace import Workspace
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.hosts import open_host
from terax_qt.hosts.run import run
from terax_qt.services.search.content import SearchQuery, search_content
from terax_qt.services.search.files import list_files
from terax_qt.services.search.symbols import GRAMMARS, definitions

MAX_FILE_BYTES = 200_000
MAX_TOTAL_BYTES = 6_000_000
MAX_SECONDS = 2.0  # for each of listing, reading and parsing
# Parsing holds the interpreter, and so the window. More than this goes to a process of its own.
PARSED_HERE_BYTES = 50_000


def repo_map(workspace: Workspace, characters: int, cancel: Cancel) -> str:
    """Map the repository's definitions, shallowest files first, as far as the limits allow."""
    sources, size = [], 0
    for source in _sources(workspace, _all_files(workspace, cancel), cancel):
        sources.append(source)
        if (size := size + len(source[2])) > MAX_TOTAL_BYTES:
            break
    job = sources, characters, MAX_SECONDS
    if size <= PARSED_HERE_BYTES:
        return ranking.draw_map(*job)
    argv = [sys.executable, "-P", "-m", ranking.__name__]
    folder = str(Path(terax_qt.__file__).parent.parent)
    done = run(open_host("local"), argv, folder, stdin=marshal.dumps(job), cancel=cancel)
    if done.exit_code:
        raise TeraxError(
            f"The repository map could not be built: {done.stderr.decode(errors='replace')}"
        )
    return done.stdout.decode()


def find_definitions(
    workspace: Workspace, names: list[str], cancel: Cancel
) -> dict[str, list[str]]:
    """List definitions by name, as `path:line signature`. It searches, so no file is too deep."""
    found: dict[str, list[str]] = {name: [] for name in names}
    query = SearchQuery("|".join(map(re.escape, names)), regex=True, whole_word=True)
    with closing(search_content(workspace.host, workspace.root, query, cancel)) as batches:
        files = {hit.path for batch in batches for hit in batch}
    for path, extension, source in _sources(workspace, files, cancel):
        for symbol in definitions(source, extension):
            if symbol.name in found:
                owner = f" (in {symbol.parent.name})" if symbol.parent else ""
                found[symbol.name].append(f"{path}:{symbol.line} {symbol.signature}{owner}")
    return found


def _all_files(workspace: Workspace, cancel: Cancel) -> Iterator[str]:
    deadline = time.monotonic() + MAX_SECONDS
    with closing(list_files(workspace.host, workspace.root, cancel)) as batches:
        for batch in batches:
            yield from batch
            if batch and time.monotonic() > deadline:
                return


def _sources(workspace: Workspace, files: Iterable[str], cancel: Cancel) -> Iterator[Source]:
    host = workspace.host
    names = [name for name in files if name.endswith(tuple(GRAMMARS)) and name.isprintable()]
    names.sort(key=lambda name: (bool(SIDELINE.search(name)), name.count("/"), name))
    deadline = time.monotonic() + MAX_SECONDS
    for count, name in enumerate(names):
        cancel.check()
        if count >= ALWAYS_READ and time.monotonic() > deadline:
            return
        path = host.paths.join(workspace.root, *name.split("/"))
        try:
            info = host.stat(path)
            if (
                info
                and not info.is_link
                and info.size <= MAX_FILE_BYTES
                and workspace.is_open(path)
            ):
                yield name, name[name.rindex(".") :], host.read_bytes(path)
        except OSError:
            continue
