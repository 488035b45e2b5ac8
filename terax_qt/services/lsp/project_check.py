"""Asks the servers about each file of a project, since most report only on open files."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain

from lsprotocol.types import Diagnostic

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.services.files import read_text
from terax_qt.services.files.languages import language_for
from terax_qt.services.lsp.pool import MAX_FILE_BYTES, LanguageServers, Plan
from terax_qt.services.lsp.queries import fresh_diagnostics
from terax_qt.services.search.files import list_files

MAX_FILES = 5000
FILE_SECONDS = 30


def served_files(pool: LanguageServers, host: Host, root: str, cancel: Cancel) -> list[Plan]:
    """One more than `MAX_FILES`, if there are more."""
    known: dict[tuple[str, str], Plan] = {}
    plans: list[Plan] = []
    with closing(list_files(host, root, cancel)) as batches:
        for name in chain.from_iterable(batches):
            cancel.check()
            language = language_for(path := host.paths.join(root, *name.split("/")))
            if (key := (host.paths.dirname(path), language.id)) not in known:
                known[key] = pool.plan(host, path, language)
            plans += [replace(known[key], path=path)] * bool(known[key].launches)
            if len(plans) > MAX_FILES:
                break
    return plans


def check_files(
    pool: LanguageServers,
    plans: list[Plan],
    unsaved_text: Callable[[str], str | None],
    cancel: Cancel,
) -> Iterator[tuple[str, str, list[Diagnostic]]]:
    """Each file's path, text and problems."""
    for plan in plans[:MAX_FILES]:
        cancel.check()
        try:
            text = unsaved_text(plan.path)
            text = (
                read_text(plan.host, plan.path, limit=MAX_FILE_BYTES).text if text is None else text
            )
        except (TeraxError, OSError):
            continue
        with closing(pool.open(plan, text)) as file:
            found = fresh_diagnostics(file, FILE_SECONDS)
            if down := next((each for each in file.servers if each.state == "failed"), None):
                raise TeraxError(f"{down.spec.name} is down. {down.problem}")
        yield plan.path, text, found
