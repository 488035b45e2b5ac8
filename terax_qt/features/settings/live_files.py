"""Applies `settings.toml` and the user's themes when they are saved, by any editor."""

import contextlib
from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer

from terax_qt.features.settings.font_choice import FONT_SETTINGS, missing_font
from terax_qt.ui.theme import catalogue
from terax_qt.ui.workbench import Workbench

# An editor may empty the file and then write it.
SETTLE_MS = 120


class LiveFiles(QObject):
    """Watches the settings and theme files, and reloads them."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        self._workbench = workbench
        self._problem = ""
        self._theme_times: dict[Path, int] = {}
        self._watcher = QFileSystemWatcher(self)
        self._settle = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settle.timeout.connect(self._reload)
        self._watcher.fileChanged.connect(lambda _: self._settle.start())
        self._watcher.directoryChanged.connect(lambda _: self._settle.start())
        workbench.window_opened.connect(self._start)
        workbench.quitting.connect(self._settle.stop)
        workbench.settings_changed.connect(self._settings_changed)

    def _start(self) -> None:
        self._watch()
        self._theme_times = _theme_times()
        self._tell()

    def _watch(self) -> None:
        """Watch the files.

        Again after each change: saving by rename leaves the old watch on a file that is gone.
        """
        path = self._workbench.settings.path
        with contextlib.suppress(OSError):
            catalogue.user_folder().mkdir(parents=True, exist_ok=True)
        wanted = [catalogue.user_folder(), *_theme_times(), *([path.parent, path] if path else [])]
        watched = {*self._watcher.files(), *self._watcher.directories()}
        if new := [str(each) for each in wanted if str(each) not in watched and each.exists()]:
            self._watcher.addPaths(new)

    def _reload(self) -> None:
        self._watch()
        self._workbench.settings.reload()
        if (times := _theme_times()) != self._theme_times:
            self._theme_times = times
            self._workbench.themes.reload()
        self._tell()

    def _settings_changed(self, keys: set[str]) -> None:
        if any(key.startswith("keys.") or key.endswith(".font_family") for key in keys):
            self._tell()

    def _tell(self) -> None:
        workbench = self._workbench
        problem = workbench.settings.problem or workbench.actions.binding_problem() or ""
        missing = (missing_font(workbench.settings, setting) for setting in FONT_SETTINGS)
        problem = problem or next(filter(None, missing), "")
        if problem != self._problem and workbench.windows:
            workbench.window.toasts.dismiss(self._problem)
            self._problem = problem
            if problem:
                mend = partial(workbench.window.run, "settings.open_file")
                workbench.toast(problem, "error", ("Open", mend))


def _theme_times() -> dict[Path, int]:
    files = catalogue.user_folder().glob("*.json")
    return {path: path.stat().st_mtime_ns for path in files if path.exists()}
