"""What a server asks of its client: settings, folders, and news of files that change."""

import contextlib
from collections.abc import Callable
from typing import Any

from terax_qt.hosts.base import Host, Watch
from terax_qt.services.files.languages import language_for
from terax_qt.services.files.project import project_folders, project_program
from terax_qt.services.lsp.presets import ServerSpec
from terax_qt.services.lsp.protocol import CAPABILITIES, to_uri

_WATCHED_FILES = "workspace/didChangeWatchedFiles"
_CREATED, _CHANGED, _DELETED = 1, 2, 3
_NOISE = {".git", "node_modules", "__pycache__", "target"}
_ACKNOWLEDGED = ("client/unregisterCapability", "window/workDoneProgress/create")


class Workspace:
    """Answers a language server's requests about its root folder."""

    def __init__(
        self, host: Host, spec: ServerSpec, root: str, notify: Callable[[str, object], object]
    ) -> None:
        self._host, self._spec, self._root, self._notify = host, spec, root, notify
        self._folders = [{"uri": to_uri(host, root), "name": host.paths.basename(root)}]
        self._watch: Watch | None = None
        self._known: set[str] = set()

    def introduction(self) -> dict[str, object]:
        return {
            "processId": None,  # it would mean nothing on another host
            "clientInfo": {"name": "Terax Qt"},
            "rootUri": self._folders[0]["uri"],
            "workspaceFolders": self._folders,
            "capabilities": CAPABILITIES,
            # tsserver would otherwise download type packages, and answer from half a project.
            "initializationOptions": {
                "disableAutomaticTypingAcquisition": True,
                "tsserver": {"useSyntaxServer": "never"},
            }
            if "typescript" in self._spec.languages
            else {},
        }

    def answer(self, method: str, params: Any) -> object:
        if method == "workspace/configuration":
            return [self._section(item.get("section")) for item in params["items"]]
        if method == "workspace/workspaceFolders":
            return self._folders
        if method == "client/registerCapability":
            if any(each["method"] == _WATCHED_FILES for each in params["registrations"]):
                self._start_watching()
        elif method not in _ACKNOWLEDGED:
            raise NotImplementedError
        return None

    def close(self) -> None:
        if self._watch:
            self._watch.close()
            self._watch = None

    def _section(self, name: str | None) -> object:
        if name == "python":
            folders = project_folders(self._host, self._host.paths.join(self._root, "_"))
            if python := project_program(self._host, folders, "python"):
                return {"pythonPath": python}
        return None

    def _start_watching(self) -> None:
        if not self._watch and self._root != self._host.home:
            with contextlib.suppress(OSError):
                self._watch = self._host.watch(self._root, self._files_changed, recursive=True)

    def _files_changed(self, paths: set[str]) -> None:
        changes = []
        for path in filter(self._matters, paths):
            with contextlib.suppress(OSError):
                # A watch does not say which it was, and "created" makes a server look afresh.
                kind = _CHANGED if path in self._known else _CREATED
                self._known.add(path)
                if not self._host.stat(path):
                    kind = _DELETED
                    self._known.discard(path)
                changes.append({"uri": to_uri(self._host, path), "type": kind})
        if changes:
            self._notify(_WATCHED_FILES, {"changes": changes})

    def _matters(self, path: str) -> bool:
        parts = path[len(self._root) :].split(self._host.paths.sep)
        if not _NOISE.isdisjoint(parts):
            return False
        languages = (*self._spec.languages, "toml")
        return parts[-1] in self._spec.roots or language_for(path).id in languages
