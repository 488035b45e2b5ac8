"""The `ai-changes` tab: what a tool call or a turn did to files. It only shows."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.services.diff import Diff
from terax_qt.ui.diff.bars import Bar, BarButton
from terax_qt.ui.diff.files_pane import FilesDiffPane
from terax_qt.ui.widgets import Button, restyle
from terax_qt.ui.workbench import Workbench

if TYPE_CHECKING:
    from terax_qt.agent.checkpoints.diffs import FileChange


class ChangesPane(FilesDiffPane):
    """The tab that shows the agent's changes."""

    kind = "ai-changes"

    def __init__(
        self, workbench: Workbench, host: Host, changes: Sequence[FileChange], first: str = ""
    ) -> None:
        """It opens at the file whose path is `first`."""
        paths = [change.path for change in changes]
        super().__init__(workbench, host, paths, self._bar)
        self.changes = changes
        self._loading = Cancel()
        self._start_at_end = False
        tip = workbench.actions.with_hint("Open the file at this change", "diff.open_file")
        self.open_button = Button("Open file", self.open_file, icon="file", look="flat", tip=tip)
        self.lay_out(self.open_button)
        self.state_label.setText("Changed")
        restyle(self.state_label, tone="muted")
        self.files.setCurrentRow(paths.index(first) if first in paths else 0)

    def title(self) -> str:
        return f"{self.subject()} (changes)"

    def step(self, hunks: int) -> None:
        """Go to the next or previous change. Past a file's last comes the next file's first."""
        diff = self.view.diff
        if (diff and 0 <= self.view.current + hunks < len(diff.hunks)) or len(self.changes) == 1:
            super().step(hunks)
        else:
            self._start_at_end = hunks < 0
            self.files.setCurrentRow((self.file + hunks) % len(self.changes))

    def open_file(self, hunk: int | None = None) -> None:
        change, diff = self.changes[self.file], self.view.diff
        if not self.open_button.isEnabled():
            raise TeraxError(f"{self.name_of(change.path)} was deleted.")
        line = self.view.caret_line() if diff else 0
        if diff and hunk is not None:
            line = diff.hunks[hunk].new_start
        kind = "editor" if diff else ""
        self.workbench.open_path(change.path, line + 1, host=self.host, kind=kind)

    def show_file(self, file: int) -> None:
        self.file, change = file, self.changes[file]
        name, at_end, self._start_at_end = self.name_of(change.path), self._start_at_end, False
        created, deleted = change.before is None, change.after is None
        state = "" if created == deleted else "New file" if created else "Deleted"
        self.open_button.setEnabled(state != "Deleted")
        self._loading.cancel()

        def show(diff: Diff) -> None:
            if not diff.hunks:
                self.describe(name, None)
                self.view.show_notice(change.note or state or "The text is the same")
                return
            self.describe(name, diff, [note for note in (state, change.note) if note])
            self.view.show_diff(diff, change.path)
            if at_end:
                self.view.go_to_hunk(len(diff.hunks) - 1)

        self._loading = self.workbench.tasks.run(
            lambda _: Diff(change.before or "", change.after or ""), show, owner=self
        )

    def _bar(self, hunk: int) -> Bar:
        if not self.open_button.isEnabled():
            return Bar()
        keys = self.workbench.actions.hint("diff.open_file")
        return Bar([BarButton("Open", partial(self.open_file, hunk), keys=keys)])
