"""The `git-history` tab: the graph above, the chosen commit and its diffs below."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TypeVar

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QSplitter

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import describe
from terax_qt.features.git import history_commands
from terax_qt.features.git.commit_card import CommitCard
from terax_qt.features.git.commit_list import CommitList
from terax_qt.features.git.comparison_pane import ComparisonPane
from terax_qt.features.git.history_loader import HistoryLoader
from terax_qt.features.git.sources import Source, Sources
from terax_qt.hosts.base import Host
from terax_qt.services.git.compare import compare
from terax_qt.services.git.details import Details, read_details
from terax_qt.services.git.history import HistoryQuery
from terax_qt.services.git.names import printable
from terax_qt.services.git.operations import Revision
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.status import Change
from terax_qt.ui.menus import add_actions, add_entry, popup_menu
from terax_qt.ui.pane import State
from terax_qt.ui.search_field import SearchField
from terax_qt.ui.widgets import EmptyState, Glyph, Label, Surface, column, literal, restyle, row

T = TypeVar("T")
SEARCH_DELAY_MS = 250
FILL_DELAY_MS = 1


class HistoryPane(ComparisonPane):
    """The tab that shows the commit graph."""

    kind = "git-history"
    tab_icon = "git-commit"

    def __init__(self, sources: Sources, host: Host, state: State) -> None:
        super().__init__(sources.workbench, host)
        self._root, self._file = str(state["root"]), str(state.get("file", ""))
        self._reading: Cancel | None = None
        self._commit_id = ""
        self.source = Source(sources, self)
        self.search = SearchField(
            "Search the history", "Search messages, authors and hashes, or author:NAME, path:PART"
        )
        restyle(self.search, look="flat")
        self.all_branches = QCheckBox("All branches")
        self.all_branches.setChecked(True)
        self.count = Label("", "muted", "small")
        self.commits = CommitList(self.workbench.themes)
        self.loader = HistoryLoader(self.source, self.commits)
        self.empty = EmptyState("git-commit", "")
        heading = row(
            Glyph("magnifying-glass"),
            self.search,
            self.count,
            self.all_branches,
            margins=(12, 4, 12, 4),
            spacing=8,
        )
        # From the outside in, as each change of an ancestor restyles all that is below it.
        layout = column()
        self.setLayout(column(Surface("background", layout)))
        layout.addWidget(Surface("background", heading, "bottom"))
        self._body = QSplitter(Qt.Orientation.Vertical, handleWidth=1)
        layout.addWidget(self._body, 1)
        layout.addWidget(self.empty, 1)
        self._fill_body()
        self.empty.hide()
        self.all_branches.setVisible(not self._file)
        self.setFocusProxy(self.commits)
        self._typing = QTimer(self, singleShot=True, interval=SEARCH_DELAY_MS)
        self._typing.timeout.connect(self._load)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.search.returnPressed.connect(self.commits.setFocus)
        self.all_branches.toggled.connect(self._load)
        self.commits.customContextMenuRequested.connect(self._show_menu)
        self.loader.changed.connect(self._show_state)
        self.loader.query = HistoryQuery(file=self._file)
        self.source.changed.connect(self._show_state)
        self.source.git_changed.connect(self._follow_refs)
        self.source.follow(host, self._root)

    @cached_property
    def card(self) -> CommitCard:
        card = CommitCard(self.source)
        card.file_chosen.connect(self._read_file)
        return card

    def title(self) -> str:
        return f"{printable(self._file.rpartition('/')[2])} (history)" if self._file else "History"

    def folder(self) -> str:
        return self._root

    def text(self, everything: bool = False) -> str:
        first = 0 if everything else max(self.commits.rowAt(0), 0)
        last = -1 if everything else self.commits.rowAt(self.commits.viewport().height() - 1)
        rows = range(first, self.commits.count if last < 0 else last + 1)
        return "\n".join(f"{c.id[:7]} {c.subject}" for c in map(self.commits.history.commit, rows))

    def save_state(self) -> State:
        return {"root": self._root, "file": self._file}

    def dispose(self) -> None:
        self.source.close()

    def show_commit(self, commit_id: str) -> None:
        self.search.clear()
        self._typing.stop()
        self.loader.go_to(commit_id, HistoryQuery(file=self._file))

    def focus_search(self) -> None:
        self.search.selectAll()
        self.search.setFocus()

    def showEvent(self, event: object) -> None:
        self._follow_refs()

    def _fill_body(self) -> None:
        below = QSplitter(handleWidth=1, childrenCollapsible=False)
        # Each part takes a frame or two to build, so the window handles events between them.
        self._in_turn(
            lambda: below.addWidget(self.card),
            partial(self._add_frame, below),
            lambda: self.view,
            self._add_view,
        )
        self._body.addWidget(self.commits)
        self._body.addWidget(below)
        self._body.setSizes([1000, 1000])

    def _in_turn(self, step: Callable[[], object], *later: Callable[[], object]) -> None:
        def run() -> None:
            step()
            if later:
                self._in_turn(*later)

        QTimer.singleShot(FILL_DELAY_MS, self, run)

    def _add_frame(self, below: QSplitter) -> None:
        below.addWidget(self.frame)
        below.setStretchFactor(1, 1)
        below.setSizes([self.workbench.themes.px(290), self.workbench.themes.px(700)])

    def _add_view(self) -> None:
        self.framed_view()
        self.state_label.hide()
        self.commits.selectionModel().currentRowChanged.connect(self._read_commit)
        self._read_commit()

    def _follow_refs(self) -> None:
        if self.isVisible():
            self.loader.reload_if_moved()

    def _load(self) -> None:
        query = HistoryQuery(file=self._file, all_branches=self.all_branches.isChecked())
        self.loader.load(query.with_search(self.search.text()))

    def _show_state(self) -> None:
        count, loading = self.commits.count, self.loader.loading
        problem = self.source.problem or self.loader.problem
        self.count.setText(f"{count:,} {'commit' if count == 1 else 'commits'}{'…' * loading}")
        bare = bool(problem or (self.loader.started and not (count or loading)))
        self._body.setVisible(not bare)
        self.empty.setVisible(bare)
        searched = "No commit matches" if self.search.text() else "No commits yet"
        self.empty.title.setText("The history cannot be read" if problem else searched)
        self.empty.detail.setText(printable(describe(problem)) if problem else "")

    def _read(self, work: Callable[[Repository], T], then: Callable[[T], object]) -> None:
        """Load a commit in place of the last request, so a held arrow key queues nothing."""
        if self._reading:
            self._reading.cancel()
        if tracker := self.source.tracker:
            self._reading = self.workbench.tasks.run(
                lambda _: work(tracker.repository), then, self._fail, owner=self, lane=self
            )

    def _read_commit(self) -> None:
        if self.commits.current >= 0:
            commit_id = self.commits.history.commit(self.commits.current).id
            if commit_id != self._commit_id:
                self._commit_id = commit_id
                self._read(partial(read_details, commit_id=commit_id), self._show_commit)

    def _show_commit(self, details: Details) -> None:
        self.card.show_details(details, self.loader.names)
        if not details.changes:
            self.describe("", None)
            self.view.show_notice("This commit changes no file")

    def _read_file(self, change: Change) -> None:
        self._read(partial(compare, change=change), self.show_comparison)

    def _fail(self, error: Exception) -> None:
        self.view.show_notice("This commit cannot be read", printable(describe(error)))

    def _show_menu(self, point: QPoint) -> None:
        menu = popup_menu(self)
        if (tracker := self.source.tracker) and self.commits.current >= 0:
            commit = self.commits.history.commit(self.commits.current)
            named = (it for it in commit.refs if it.kind != "tag" and it.name != "HEAD")
            branches = [history_commands.revision_of(it.name, it.kind == "remote") for it in named]
            for revision in (*branches, Revision(commit.id, commit.id[:7])):
                into = menu.addMenu(literal(revision.name)) if revision in branches else menu
                for label, command in history_commands.entries_for(revision).items():
                    add_entry(into, label, partial(command, tracker, revision))
            if any(ref.kind == "head" for ref in commit.refs):
                add_actions(menu, self.workbench.window_of(self), ["git.amend"])
            menu.addSeparator()
        add_entry(menu, "Copy hash", self.card.copy_hash)
        add_entry(menu, "Create a branch here…", self.card.create_branch)
        add_entry(menu, "Open on the remote's website", self.card.open_page)
        menu.popup(self.commits.viewport().mapToGlobal(point))
