"""Helps a model that names a file which is not there."""

import contextlib
import itertools
import re

from terax_qt.agent.workspace import Place, Workspace
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.services.search.files import list_files

_MAX_LISTED = 50_000
_MAX_NEAR = 5


def require_existing(workspace: Workspace, place: Place, written: str) -> None:
    """Refuse a path that does not exist.

    Before the policy, so that nobody is asked about a path that the model made up.
    """
    if place.zone != "secret" and not workspace.host.stat(place.path):
        raise no_such_file(workspace, written)


def no_such_file(workspace: Workspace, written: str) -> TeraxError:
    near = _near_names(workspace, written)
    advice = f"Near names: {', '.join(near)}" if near else "list_directory shows what there is"
    return TeraxError(f"No such file: {written}. Paths start at {workspace.root}. {advice}")


def some_files(workspace: Workspace) -> list[str]:
    """The workspace's unignored files, up to a number that is quick to list."""
    with contextlib.closing(list_files(workspace.host, workspace.root, Cancel())) as batches:
        return list(itertools.islice(itertools.chain.from_iterable(batches), _MAX_LISTED))


def _near_names(workspace: Workspace, written: str) -> list[str]:
    from rapidfuzz import fuzz, process

    if workspace.holds_home:
        return []
    files, join = some_files(workspace), workspace.host.paths.join
    names = [path.rpartition("/")[2].lower() for path in files]
    wanted = re.split(r"[/\\]", written)[-1].lower()
    found = process.extract(wanted, names, scorer=fuzz.ratio, limit=200, score_cutoff=70)
    ranked = sorted(found, key=lambda hit: (-hit[1], -fuzz.ratio(written, files[hit[2]])))
    near = (files[index] for _, _, index in ranked)
    return [path for path in near if workspace.is_open(join(workspace.root, path))][:_MAX_NEAR]
