"""What viewers share: a file that is read on a worker, and again when it or its buffer changes."""

import contextlib
from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import describe
from terax_qt.hosts.base import Host, Watch
from terax_qt.ui.pane import Pane, State
from terax_qt.ui.widgets import Label
from terax_qt.ui.workbench import Workbench

REFRESH_MS = 150


class FilePane(Pane):
    """The base of the tabs that view a file."""

    def __init__(self, workbench: Workbench, host: Host, state: State) -> None:
        super().__init__(host)
        self.workbench = workbench
        self.file: str = state["path"]
        self.problem = Label(tone="error", wrap=True, selectable=True)
        self.problem.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.problem.setMargin(workbench.themes.px(16))
        self.problem.hide()
        self._reading: Cancel | None = None
        self._watches: list[Watch] = []  # touched only in this pane's lane
        self._soon = QTimer(self, singleShot=True, interval=REFRESH_MS)
        self._soon.timeout.connect(self.refresh)
        workbench.editors.changed.connect(self._file_changed)
        workbench.requests.path_moved.connect(self._moved)
        self._watch_and_read()

    def prepare(self, edited: str | None) -> Callable[[], object]:
        """Read the file, or take the editor's text, on a worker. Return what shows the result."""
        raise NotImplementedError

    def title(self) -> str:
        return self.host.paths.basename(self.file)

    def path(self) -> str:
        return self.file

    def save_state(self) -> State:
        return {"path": self.file}

    def dispose(self) -> None:
        self._soon.stop()
        if self._reading:
            self._reading.cancel()
        self.workbench.tasks.run(self._unwatch, lane=id(self), must_finish=True)

    def refresh(self) -> None:
        if self._reading:
            self._reading.cancel()
        edited = self.workbench.editors.text(self.file, self.host)
        self._reading = self.workbench.tasks.run(
            lambda _: self.prepare(edited),
            self._show,
            lambda error: self.complain(describe(error)),
            owner=self,
        )

    def complain(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))

    def _show(self, show: Callable[[], object]) -> None:
        self.complain("")
        show()

    def _file_changed(self, path: str) -> None:
        if path == self.file and not self._soon.isActive():
            self._soon.start()

    def _moved(self, host: Host, old: str, new: str) -> None:
        if host is self.host and (self.file + host.paths.sep).startswith(old + host.paths.sep):
            self.file = new + self.file[len(old) :]
            self.changed.emit()
            self._watch_and_read()

    def _watch_and_read(self) -> None:
        """Watch the file and only then read it, so that no change falls between the two."""
        self.workbench.tasks.run(self._watch, lambda _: self.refresh(), owner=self, lane=id(self))

    def _watch(self, cancel: Cancel) -> None:
        def changed(paths: set[str]) -> None:
            if self.file in paths:
                self.workbench.tasks.post(lambda: self._file_changed(self.file), self)

        self._unwatch(cancel)
        with contextlib.suppress(OSError):  # reading it says what is wrong
            self._watches.append(self.host.watch(self.host.paths.dirname(self.file), changed))

    def _unwatch(self, _cancel: Cancel) -> None:
        while self._watches:
            self._watches.pop().close()
