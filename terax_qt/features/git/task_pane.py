"""The `git-task` tab: a task's whole diff, comments on its lines, and the ways to land it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QListWidget, QWidget

from terax_qt.core.errors import TeraxError
from terax_qt.core.wording import count, one_line
from terax_qt.features.git import task_commands
from terax_qt.features.git.compare_pane import ComparePane, Difference
from terax_qt.features.git.sources import Source, Sources
from terax_qt.hosts.base import Host
from terax_qt.services.git import landing
from terax_qt.services.git.details import changes_between
from terax_qt.services.git.names import printable
from terax_qt.services.git.operations import list_commits
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.task_record import TaskRecord, task_at
from terax_qt.ui import dialogs
from terax_qt.ui.pane import State
from terax_qt.ui.widgets import STRETCH, Button, column, restyle, row

_NO_TASK = "This is not a task's worktree. Start one with “New task in a worktree”."


def review_task(sources: Sources, host: Host, folder: str) -> None:
    workbench = sources.workbench

    def show(record: TaskRecord | None) -> None:
        if not record:
            workbench.report(TeraxError(_NO_TASK))
            return
        workbench.open_folder(host, record.root)
        window, state = workbench.window, {"root": record.root, "branch": record.branch}
        if pane := next((it for it in window.panes(window.space) if it.kind == "git-task"), None):
            window.focus_pane(pane)
        else:
            window.add_pane(TaskPane(sources, host, state))

    workbench.tasks.run(lambda _: task_at(host, folder), show)


class TaskPane(ComparePane):
    """Reviews all that a task changed since it left its base, committed or not."""

    kind = "git-task"

    def __init__(self, sources: Sources, host: Host, state: State) -> None:
        super().__init__(sources, host, {"comments": [], **state})
        self._origin = Source(sources, self)
        self.since_split.hide()
        self.comments = QListWidget()
        self.comments.setAccessibleName("Comments. Press Enter to edit one")
        self.comments.itemActivated.connect(self._edit_comment)
        restyle(self.comments, look="flat")
        self.send = Button("", partial(self.act, "send"), icon="paper-plane-tilt")
        merge = Button("Merge", partial(self.act, "merge"), look="primary")
        squash = Button("Squash", partial(self.act, "squash"))
        keep = Button("Keep branch", partial(self.act, "keep"), look="flat")
        discard = Button("Discard", partial(self.act, "discard"), look="flat")
        ways = row(merge, squash, STRETCH, spacing=6), row(keep, discard, STRETCH)
        self.side.addWidget(self.comments)
        self.side.addLayout(column(self.send, *ways, margins=8, spacing=6))
        self.source.refreshed.connect(self.reload)
        self._show_comments()

    def title(self) -> str:
        return f"Task: {printable(self.state['branch'])}"

    def dispose(self) -> None:
        self._origin.close()
        super().dispose()

    def heading_buttons(self) -> list[QWidget]:
        tip = self.workbench.actions.with_hint("Comment on this line", "git.task_comment")
        return [Button("Comment", partial(self.act, "comment"), icon="chat-circle", tip=tip)]

    def read(self, repository: Repository, since_split: bool) -> Difference:
        record = _record(repository.host, repository.root)
        work = landing.read_work(repository, record.base)
        commits = list_commits(repository, "HEAD", f"^{work.start}")
        made = count(len(commits), "commit") if commits else "nothing committed yet"
        heading = f"Changes since {printable(record.base)}: {made}"
        lines = (record.title, heading, *(f"{it.name} {it.subject}" for it in commits))
        return Difference(changes_between(repository, *work), "\n".join(filter(None, lines)))

    def act(self, verb: str) -> None:
        if verb == "comment":
            self._comment()
            return
        ways: dict[str, Callable[..., object]] = {
            "merge": partial(task_commands.land, squash=False),
            "squash": partial(task_commands.land, squash=True),
            "keep": task_commands.keep_branch,
            "discard": task_commands.discard,
        }

        def begin(record: TaskRecord) -> None:
            self._origin.follow(self.host, record.origin, lambda it: ways[verb](it, record))

        read = partial(_record, self.host, self.folder())
        then = self._send if verb == "send" else begin
        self.workbench.tasks.run(lambda _: read(), then, owner=self)

    def _comment(self) -> None:
        diff, name = self.view.diff, self.name_label.text()
        if not name:
            self.workbench.toast("There is no file to comment on.", "warning")
            return
        line = self.view.caret_line() if diff else -1
        lines = diff.new.splitlines() if diff else []
        quoted = self.selected_text() or "".join(lines[line : line + 1])
        place = f"{name}:{min(line + 1, len(lines))}" if lines else name
        self._ask(len(self.state["comments"]), place, quoted.strip()[:2000], "")

    def _edit_comment(self) -> None:
        index = self.comments.currentRow()
        self._ask(index, *self.state["comments"][index])

    def _ask(self, index: int, place: str, quoted: str, initial: str) -> None:
        def save(text: str) -> None:
            self.state["comments"][index : index + 1] = [[place, quoted, text]] * bool(text.strip())
            self._show_comments()

        shown = one_line(quoted, 200)
        dialogs.prompt(
            self, f"Comment on {place}", save, text=shown, initial=initial, accept="Save"
        )

    def _show_comments(self) -> None:
        comments = self.state["comments"]
        self.comments.clear()
        self.comments.addItems([f"{place}  {one_line(text, 200)}" for place, _, text in comments])
        self.comments.setMaximumHeight(self.workbench.themes.px(28) * min(len(comments), 5))
        self.send.set_label(f"Send {count(len(comments), 'comment')}")
        for part in (self.comments, self.send):
            part.setVisible(bool(comments))
        self.changed.emit()

    def _send(self, record: TaskRecord) -> None:
        if not self.state["comments"]:
            self.workbench.toast("There are no comments to send.", "warning")
            return
        parts = ["I reviewed your changes. Please address these comments."]
        for place, quoted, text in self.state["comments"]:
            parts.append("\n".join([place, *(f"> {line}" for line in quoted.splitlines()), text]))
        message = "\n\n".join(parts)
        try:
            if agents := task_commands.agents_of(self.workbench, self.host, record):
                agents[0].send(message)
            else:
                self.workbench.open_folder(self.host, record.root)
                self.workbench.requests.ask_agent.emit(message, [])
        except TeraxError as error:
            self.workbench.report(error)
            return
        self.state["comments"] = []
        self._show_comments()


def _record(host: Host, root: str) -> TaskRecord:
    if not (record := task_at(host, root)):
        raise TeraxError(_NO_TASK)
    return record
