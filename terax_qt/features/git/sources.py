"""Which repository a window, a tab or an editor belongs to."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from terax_qt.core.cancel import Cancel
from terax_qt.features.git.tracker import Tracker
from terax_qt.hosts.base import Host
from terax_qt.services.git.errors import NotARepository
from terax_qt.services.git.repository import Repository
from terax_qt.ui.pane import Pane
from terax_qt.ui.shell_pane import ShellPane
from terax_qt.ui.workbench import Window, Workbench


class Sources(QObject):
    """One tracker for each worktree that is in use."""

    maybe_changed = Signal()  # the user or a host came back: anything may have changed
    command_ended = Signal(object, str)  # on that host, in that folder

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        self.workbench = workbench
        self._trackers: dict[tuple[str, str], Tracker] = {}
        for pane in workbench.panes():
            self._listen_to(pane)
        workbench.pane_opened.connect(self._listen_to)
        workbench.host_connected.connect(self.maybe_changed)
        workbench.quitting.connect(self._close)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.applicationStateChanged.connect(self._on_application_state)

    def of(self, window: Window) -> WindowSource:
        found = window.findChild(WindowSource, options=Qt.FindChildOption.FindDirectChildrenOnly)
        return found or WindowSource(self, window)

    def locate(self, host: Host, folder: str) -> Repository:
        """Find the folder's repository.

        Blocks. Outside one it starts no process and loads nothing.
        """
        above = folder
        while not host.stat(host.paths.join(above, ".git")):
            if above == (above := host.paths.dirname(above)):
                if (real := host.resolve(folder)) != folder:
                    return self.locate(host, real)
                raise NotARepository("This folder is not in a git repository.")
        known = self._trackers.get((host.name, above))
        if known and not known.problem and host.resolve(folder).startswith(host.resolve(above)):
            return known.repository
        return Repository(host, folder, partial(self.workbench.trust.covers, host))

    def tracker_for(self, repository: Repository) -> Tracker:
        key = (repository.host.name, repository.root)
        if key not in self._trackers:
            tracker = self._trackers[key] = Tracker(self.workbench, repository)
            tracker.unused.connect(partial(self._drop, key))
            self.maybe_changed.connect(tracker.refresh)
            self.command_ended.connect(tracker.command_ended)
            tracker.refresh()
        return self._trackers[key]

    def _drop(self, key: tuple[str, str]) -> None:
        if tracker := self._trackers.pop(key, None):
            tracker.close()
            tracker.deleteLater()

    def _close(self) -> None:
        for key in list(self._trackers):
            self._drop(key)

    def _listen_to(self, pane: Pane) -> None:
        if isinstance(pane, ShellPane):
            pane.command_finished.connect(partial(self._on_command, pane))

    def _on_command(self, pane: ShellPane) -> None:
        self.command_ended.emit(pane.host, pane.folder() or "")

    def _on_application_state(self, state: Qt.ApplicationState) -> None:
        if state == Qt.ApplicationState.ApplicationActive:
            self.maybe_changed.emit()


class Source(QObject):
    """Follows the repository that holds a folder, and passes its tracker's signals on."""

    changed = Signal()  # `tracker`, `problem` or the status
    refreshed = Signal()
    git_changed = Signal()
    progressed = Signal()

    def __init__(self, sources: Sources, parent: QObject) -> None:
        super().__init__(parent)
        self.sources = sources
        self.workbench = sources.workbench
        self.tracker: Tracker | None = None
        self._problem: Exception | None = None
        self._place: tuple[Host, str] | None = None
        sources.maybe_changed.connect(self._look_again)
        sources.command_ended.connect(self._look_again)  # it may have made a repository

    @property
    def problem(self) -> Exception | None:
        return self.tracker.problem if self.tracker else self._problem

    def follow(
        self, host: Host, folder: str, then: Callable[[Tracker], object] | None = None
    ) -> None:
        """Switch to the repository that holds a folder.

        With `then`, a folder outside any repository is also reported to the user.
        """
        place = self._place = (host, folder)

        def find(_: Cancel) -> Repository:
            try:
                return self.sources.locate(host, folder)
            except Exception as error:
                self.workbench.tasks.post(partial(lose, error), self)
                raise

        def found(repository: Repository) -> None:
            if place == self._place:
                tracker = self.sources.tracker_for(repository)
                self._use(tracker, None)
                if then:
                    then(tracker)

        def lose(error: Exception) -> None:
            if place == self._place:
                self._use(None, error)

        self.workbench.tasks.run(find, found, None if then else lambda _: None, owner=self)

    def close(self) -> None:
        self._place = None
        self.blockSignals(True)
        self._use(None, None)

    def _look_again(self) -> None:
        if self._place:
            self.follow(*self._place)

    def _use(self, tracker: Tracker | None, problem: Exception | None) -> None:
        if tracker is self.tracker and str(problem) == str(self._problem):
            return
        old, self.tracker, self._problem = self.tracker, tracker, problem
        if old:
            old.disconnect(self)
            old.operations.disconnect(self)
            old.release()
        if tracker:
            tracker.hold()
            tracker.changed.connect(self.changed)
            tracker.refreshed.connect(self.refreshed)
            tracker.git_changed.connect(self.git_changed)
            tracker.operations.changed.connect(self.progressed)
        for signal in (self.changed, self.refreshed, self.git_changed, self.progressed):
            signal.emit()


class WindowSource(Source):
    """The repository of whatever a window has in front."""

    def __init__(self, sources: Sources, window: Window) -> None:
        super().__init__(sources, window)
        self.window = window
        window.root_changed.connect(self._follow_root)
        self.workbench.window_closing.connect(self._on_window_closing)
        self._follow_root()

    def with_tracker(self, then: Callable[[Tracker], object]) -> None:
        self.follow(self.window.host, self.window.root, then)

    def _follow_root(self) -> None:
        self.follow(self.window.host, self.window.root)

    def _on_window_closing(self, window: Window) -> None:
        if window is self.window:
            self.close()
