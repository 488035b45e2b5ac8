"""One commit's message and files, with what can be done to it."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QSplitter, QWidget

from terax_qt.features.git.ages import date
from terax_qt.features.git.branch_commands import branch_from
from terax_qt.features.git.change_list import ChangeList
from terax_qt.features.git.opening import open_history
from terax_qt.features.git.sources import Source
from terax_qt.services.git.details import Details
from terax_qt.services.git.remotes import commit_page
from terax_qt.ui.menus import add_entry, popup_menu
from terax_qt.ui.widgets import STRETCH, Button, ElidedLabel, IconButton, column, restyle, row


class CommitCard(QWidget):
    """Shows the details of one commit."""

    file_chosen = Signal(object)  # a Change

    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source = source
        self.details: Details | None = None
        self.hash = Button("", self.copy_hash, icon="copy", look="flat", tip="Copy the hash")
        self.web = IconButton("arrow-square-out", "Open on the remote's website", self.open_page)
        branch = IconButton("git-branch", "Create a branch here", self.create_branch)
        self._buttons = (self.hash, self.web, branch)
        for button in self._buttons:
            button.setEnabled(False)  # until there is a commit to act on
        self.author = ElidedLabel("", "muted", "small")
        self.author.setContentsMargins(12, 0, 8, 0)
        self.date = ElidedLabel("", "muted", "small")
        self.message = QPlainTextEdit(readOnly=True)
        self.message.setAccessibleName("Commit message")
        restyle(self.message, look="flat")
        self.files = ChangeList(source.workbench.themes)
        parts = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        parts.addWidget(self.message)
        parts.addWidget(self.files)
        parts.setSizes([1000, 2000])
        heading = row(self.hash, self.date, STRETCH, branch, self.web, margins=(6, 4, 6, 0))
        layout = column(heading, self.author)
        layout.addWidget(parts, 1)
        self.setLayout(layout)
        self.files.selectionModel().currentRowChanged.connect(self._on_file)
        self.files.customContextMenuRequested.connect(self._show_file_menu)

    def show_details(self, details: Details, preferred: set[str]) -> None:
        """Selects the first file that is, or lies under, one of `preferred`."""
        self.details = details
        for button in self._buttons:
            button.setEnabled(True)
        self.hash.set_label(details.id[:7])
        self.author.setText(details.author)
        self.date.setText(date(details.time))
        self.message.setPlainText(details.message)
        self.files.clearSelection()
        self.files.show_groups({"committed": details.changes})
        folders = tuple(f"{name}/" for name in preferred)
        rows = (
            row
            for row, change in enumerate(details.changes)
            if f"{change.name}/".startswith(folders)
        )
        self.files.select(next(rows, 0))

    def copy_hash(self) -> None:
        if self.details:
            QApplication.clipboard().setText(self.details.id)

    def create_branch(self) -> None:
        if self.details and self._source.tracker:
            branch_from(self._source.tracker, self.details.id)

    def open_page(self) -> None:
        if self.details and (tracker := self._source.tracker):
            workbench, find = (
                self._source.workbench,
                partial(commit_page, tracker.repository, self.details.id),
            )
            workbench.tasks.run(lambda _: find(), workbench.requests.open_url.emit, owner=self)

    def _on_file(self) -> None:
        if self.files.current >= 0:
            self.file_chosen.emit(self.files.rows[self.files.current])

    def _show_file_menu(self, point: QPoint) -> None:
        if (tracker := self._source.tracker) and (chosen := self.files.chosen()):
            workbench, repository, menu = (
                self._source.workbench,
                tracker.repository,
                popup_menu(self),
            )
            name, host = chosen[0].name, repository.host
            add_entry(
                menu, "Open file", partial(workbench.open_path, repository.path(name), host=host)
            )
            add_entry(
                menu, "File history", partial(open_history, workbench, host, repository.root, name)
            )
            menu.popup(self.files.viewport().mapToGlobal(point))
