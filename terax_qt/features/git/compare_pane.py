"""The `git-compare` tab: all that differs between two branches or commits."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QSplitter, QWidget

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import describe
from terax_qt.features.git.change_list import ChangeList
from terax_qt.features.git.comparison_pane import ComparisonPane
from terax_qt.features.git.sources import Source, Sources
from terax_qt.hosts.base import Host
from terax_qt.services.git.compare import compare
from terax_qt.services.git.details import changes_between
from terax_qt.services.git.names import printable
from terax_qt.services.git.operations import LISTED_COMMITS, list_commits
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.status import Change
from terax_qt.ui.pane import State
from terax_qt.ui.widgets import Surface, column, restyle


class Difference(NamedTuple):
    """The files that differ, and a text about the commits."""

    changes: list[Change]
    commits: str


def short_name(spec: str) -> str:
    return printable(spec.split("/", 2)[2] if spec.startswith("refs/") else spec[:7])


class ComparePane(ComparisonPane):
    """Lists the commits of each side and the changed files, beside one file's diff."""

    kind = "git-compare"

    def __init__(self, sources: Sources, host: Host, state: State) -> None:
        super().__init__(sources.workbench, host)
        self.state = state
        self._reading = self._listing = Cancel()
        self._shown: Difference | None = None
        self.since_split = QCheckBox("Only since they diverged")
        self.since_split.setChecked(True)
        self.commits = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.commits.setAccessibleName("Commits")
        restyle(self.commits, look="flat")
        self.files = ChangeList(self.workbench.themes)
        lists = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        lists.addWidget(self.files)
        lists.addWidget(self.commits)
        lists.setSizes([2000, 1000])
        self.side = column(column(self.since_split, margins=8))
        self.side.addWidget(lists, 1)
        whole = QSplitter(handleWidth=1, childrenCollapsible=False)
        whole.addWidget(Surface("background", self.side))
        whole.addWidget(self.framed_view(*self.heading_buttons()))
        whole.setStretchFactor(1, 1)
        whole.setSizes([self.workbench.themes.px(280), self.workbench.themes.px(700)])
        self.setLayout(column(whole))
        self.state_label.hide()
        self.since_split.toggled.connect(self.reload)
        self.files.selectionModel().currentRowChanged.connect(self._read_file)
        self.source = Source(sources, self)
        self.source.git_changed.connect(self.reload)
        self.source.follow(host, state["root"])

    def title(self) -> str:
        return f"{short_name(self.state['base'])} → {short_name(self.state['target'])}"

    def folder(self) -> str:
        return str(self.state["root"])

    def save_state(self) -> State:
        return self.state

    def dispose(self) -> None:
        self.source.close()

    def heading_buttons(self) -> list[QWidget]:
        return []

    def reload(self) -> None:
        self._listing.cancel()
        if tracker := self.source.tracker:
            work = partial(self.read, tracker.repository, self.since_split.isChecked())
            self._listing = self.workbench.tasks.run(
                lambda _: work(), self._show, self._fail, owner=self, lane=self
            )
        elif self.source.problem:
            self._fail(self.source.problem)

    def read(self, repository: Repository, since_split: bool) -> Difference:
        """On a worker."""
        base, target, lines = self.state["base"], self.state["target"], list[str]()
        for side, other in ((target, base), (base, target)):
            if own := list_commits(repository, side, f"^{other}"):
                number = f"{len(own)}{'+' * (len(own) == LISTED_COMMITS)}"
                lines += (
                    f"Only in {short_name(side)}: {number}",
                    *(f"{it.name} {it.subject}" for it in own),
                    "",
                )
        split = repository.line("merge-base", base, target, ok=(0, 1)) if since_split else ""
        return Difference(changes_between(repository, split or base, target), "\n".join(lines))

    def _show(self, difference: Difference) -> None:
        if difference == self._shown:
            return
        self._shown = difference
        self.commits.setPlainText(difference.commits)
        self.files.show_groups({"committed": difference.changes})
        if not difference.changes:
            self.describe("", None)
            self.view.show_notice("No file differs")
        elif self.files.current < 0:
            self.files.select(0)

    def _read_file(self) -> None:
        self._reading.cancel()
        if (tracker := self.source.tracker) and isinstance(
            change := self.files.current_change, Change
        ):
            work = partial(compare, tracker.repository, change)
            self._reading = self.workbench.tasks.run(
                lambda _: work(), self.show_comparison, self._fail, owner=self
            )

    def _fail(self, error: Exception) -> None:
        self.view.show_notice("These cannot be compared", printable(describe(error)))
