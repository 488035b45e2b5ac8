"""The branch in the status bar, and the progress of a long operation."""

from functools import partial

from PySide6.QtWidgets import QWidget

from terax_qt.features.git.sources import WindowSource
from terax_qt.services.git.names import printable
from terax_qt.services.git.status import Status
from terax_qt.ui.widgets import Button, ElidedLabel, IconButton, restyle, row


def distance(status: Status) -> str:
    counts = (("↑", status.ahead), ("↓", status.behind))
    return " ".join(f"{arrow}{count}" for arrow, count in counts if count)


class BranchItem(QWidget):
    """Git's item in the status bar."""

    def __init__(self, source: WindowSource) -> None:
        super().__init__()
        self._source = source
        switch = partial(source.window.run, "git.switch_branch")
        self.branch = Button("", switch, icon="git-branch", look="flat", tip="Switch branch")
        self.progress = ElidedLabel("", "muted")
        self.progress.setMaximumWidth(source.workbench.themes.px(360))
        self.cancel = IconButton("x", "Cancel", self._cancel)
        self.setLayout(row(self.branch, self.progress, self.cancel))
        source.changed.connect(self._show)
        source.progressed.connect(self._show)
        self._show()

    def _show(self) -> None:
        tracker = self._source.tracker
        status = tracker.status if tracker else None
        self.branch.setVisible(status is not None)
        if status:
            head = printable(status.head) + "*" * any(status.changes.values())
            operation = f"({status.operation.command})" if status.operation else ""
            self.branch.set_label(" ".join(filter(None, (head, distance(status), operation))))
            restyle(self.branch, tone="warning" if operation else "")
        progress = tracker.operations.progress if tracker else ""
        self.progress.setText(progress)
        for widget in (self.progress, self.cancel):
            widget.setVisible(bool(progress))

    def _cancel(self) -> None:
        if self._source.tracker:
            self._source.tracker.operations.cancel()
