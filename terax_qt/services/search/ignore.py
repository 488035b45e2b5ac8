"""`.gitignore` rules read without git: for hosts that lack it, and folders outside a repository."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from terax_qt.hosts.base import Host, is_inside
from terax_qt.services.search.query import SearchQuery, expand_globs

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

MAX_IGNORE_BYTES = 1 << 20


class IgnoreRules:
    """The `.gitignore` files in `root` and below. Each is read once, when first needed."""

    def __init__(self, host: Host, root: str) -> None:
        self._host = host
        self._root = root
        self._specs: dict[str, GitIgnoreSpec | None] = {}
        self._folders: dict[str, bool] = {}

    def is_ignored(self, path: str, is_folder: bool) -> bool:
        paths = self._host.paths
        if path == self._root or not is_inside(paths, path, self._root):
            return False
        relative = path[len(self._root) :].replace(paths.sep, "/").strip("/")
        return self.ignores(relative, is_folder)

    def ignores(self, relative: str, is_folder: bool) -> bool:
        folder, _, name = relative.rpartition("/")
        if folder and folder not in self._folders:
            self._folders[folder] = self.ignores(folder, True)
        if name == ".git" or self._folders.get(folder):
            return True
        # The nearest file with a rule for the path decides.
        while True:
            if spec := self._spec(folder):
                below = relative[len(folder) :].lstrip("/") + ("/" if is_folder else "")
                if (ignored := spec.check_file(below).include) is not None:
                    return ignored
            if not folder:
                return False
            folder = folder.rpartition("/")[0]

    def _spec(self, folder: str) -> GitIgnoreSpec | None:
        if folder not in self._specs:
            path = self._host.paths.join(self._root, *folder.split("/"), ".gitignore")
            try:
                text = self._host.read_bytes(path, MAX_IGNORE_BYTES).decode("utf-8-sig", "replace")
            except OSError:
                text = ""
            self._specs[folder] = _parse_patterns(text.splitlines()) if text else None
        return self._specs[folder]


def glob_filter(query: SearchQuery) -> Callable[[str], bool]:
    """Whether the query's file patterns let a path through."""
    include, exclude = (
        _parse_patterns([f"/{glob.lower()}" for glob in expand_globs(globs)])
        for globs in (query.include, query.exclude)
    )
    return lambda path: (
        (not include or include.match_file(path.lower())) and not exclude.match_file(path.lower())
    )


def _parse_patterns(lines: list[str]) -> GitIgnoreSpec:
    """Parse an ignore file. Like git, skip a line that is no pattern."""
    from pathspec import GitIgnoreSpec  # here, on a worker

    spec = GitIgnoreSpec([])
    for line in lines:
        try:
            spec += GitIgnoreSpec.from_lines([line])
        except ValueError:
            continue
    return spec
