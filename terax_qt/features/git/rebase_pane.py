"""The `git-rebase` tab: reorder, reword, join and drop a branch's commits, and then apply it."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from terax_qt.core.errors import describe
from terax_qt.features.git.asking import run_to_conflicts
from terax_qt.features.git.row_list import RowList, draw_text
from terax_qt.features.git.sources import Source, Sources
from terax_qt.features.git.task import task
from terax_qt.features.git.tracker import Tracker
from terax_qt.hosts.base import Host
from terax_qt.services.git import rewrite
from terax_qt.services.git.job import Job
from terax_qt.services.git.names import printable
from terax_qt.services.git.rewrite import PlannedCommit, Verb
from terax_qt.ui import steps
from terax_qt.ui.pane import Pane, State
from terax_qt.ui.theme.manager import ThemeManager
from terax_qt.ui.widgets import STRETCH, Button, IconButton, Label, Surface, column, row

_VERBS: dict[str, Verb] = {"squash": "squash", "fixup": "fixup", "drop": "drop"}
_HELP = "Newest first. Squash and Fix up join a commit to the one below; Fix up drops its message."
_PUSHED = "This rewrites commits that are pushed, so the next push must be forced."


class _Plan(RowList):
    def __init__(self, themes: ThemeManager) -> None:
        super().__init__(themes, "Commits, newest first")
        self.commits: list[PlannedCommit] = []

    def row_text(self, row: int) -> str:
        return " ".join(filter(None, self._parts(row)))

    def paint_row(self, painter: QPainter, area: QRect, row: int, lit: bool) -> None:
        theme, px = self.themes.current, self.themes.px
        verb, id, subject, remark = self._parts(row)
        colour = {"pick": theme.muted, "drop": theme.error}.get(verb, theme.accent)
        draw_text(painter, area.adjusted(px(12), 0, 0, 0), verb, colour)
        draw_text(painter, area.adjusted(px(76), 0, 0, 0), id, theme.muted)
        free = area.adjusted(px(146), 0, -px(12), 0)
        draw_text(painter, free, subject, theme.muted if verb == "drop" else theme.foreground)
        draw_text(painter, free, remark, theme.muted)

    def _parts(self, row: int) -> tuple[str, str, str, str]:
        it = self.commits[row]
        remarks = ["gets the staged changes"] * it.takes_staged + ["pushed"] * it.is_pushed
        verb = "reword" if it.new_message and it.verb == "pick" else it.verb
        return (
            verb,
            it.id[:7],
            (it.new_message or it.message).partition("\n")[0],
            " · ".join(remarks),
        )


class RebasePane(Pane):
    """Nothing changes until the plan is applied."""

    kind = "git-rebase"
    tab_title, tab_icon = "Edit history", "list-numbers"

    def __init__(self, sources: Sources, host: Host, state: State) -> None:
        super().__init__(host)
        self._workbench, self._state = sources.workbench, state
        self._before: list[PlannedCommit] | None = None
        self.list = _Plan(self._workbench.themes)
        self.note = Label("Reading the commits…", "muted", "small", wrap=True)

        def tip(verb: str) -> str:
            action = self._workbench.actions[f"git.commit_{verb}"]
            return self._workbench.actions.with_hint(action.title, action.id)

        labels = {
            "reword": "Reword…",
            "squash": "Squash",
            "fixup": "Fix up",
            "drop": "Drop",
            "fold": "Fold staged",
        }
        buttons = [
            *(
                IconButton(f"arrow-{way}", tip(way), partial(self.act, way))
                for way in ("up", "down")
            ),
            *(
                Button(it, partial(self.act, verb), look="flat", tip=tip(verb))
                for verb, it in labels.items()
            ),
        ]
        self.apply_button = Button(
            "Apply", partial(self.act, "apply"), look="primary", tip=tip("apply")
        )
        self.apply_button.setEnabled(False)
        heading = Surface(
            "background", row(*buttons, STRETCH, self.apply_button, margins=(8, 4, 8, 4)), "bottom"
        )
        self.setLayout(
            column(
                Surface(
                    "background",
                    column(heading, column(self.note, margins=(12, 6, 12, 6)), self.list),
                )
            )
        )
        self.setFocusProxy(self.list)
        self.source = Source(sources, self)
        self.source.follow(host, state["root"], self._load)

    def folder(self) -> str:
        return str(self._state["root"])

    def text(self, everything: bool = False) -> str:
        return "\n".join(map(self.list.row_text, range(self.list.count)))

    def dispose(self) -> None:
        self.source.close()

    def act(self, verb: str) -> None:
        """A verb that a commit already has is taken off again."""
        commits, at, tracker = list(self.list.commits), self.list.current, self.source.tracker
        if not (tracker and commits and at >= 0):
            return
        if verb in ("reword", "apply"):
            task(self._reword if verb == "reword" else self._apply)(tracker)
            return
        if verb in _VERBS:
            commits[at] = replace(
                commits[at], verb="pick" if commits[at].verb == verb else _VERBS[verb]
            )
        elif verb == "fold":
            commits = [
                replace(it, takes_staged=it is commits[at] and not it.takes_staged)
                for it in commits
            ]
        else:
            moved, at = (
                commits.pop(at),
                max(0, min(at + (1 if verb == "down" else -1), len(commits))),
            )
            commits.insert(at, moved)
        self._show(commits, at)

    def _load(self, tracker: Tracker) -> None:
        def loaded(commits: list[PlannedCommit]) -> None:
            self._before, ids = commits, [each.id for each in commits]
            self.list.reset_rows(len(commits))
            self._show(commits, ids.index(oldest) if oldest else 0)

        def failed(error: Exception) -> None:
            self.note.setText(printable(describe(error)))

        oldest = self._state.get("commit", "")
        self._workbench.tasks.run(
            lambda _: rewrite.editable(tracker.repository, oldest), loaded, failed, owner=self
        )

    def _show(self, commits: list[PlannedCommit], at: int) -> None:
        self.list.commits = commits
        self.list.select(at)
        self.list.viewport().update()
        changed = [old for old, new in zip(self._before or (), commits, strict=True) if old != new]
        self.apply_button.setEnabled(bool(changed))
        self.note.setText(f"{_HELP} {_PUSHED * any(each.is_pushed for each in changed)}".strip())

    async def _reword(self, tracker: Tracker) -> None:
        commits, at = list(self.list.commits), self.list.current
        initial = commits[at].new_message or commits[at].message
        message = (await steps.write(self, "Commit message", "", "Reword", initial)).strip()
        commits[at] = replace(
            commits[at], verb="pick", new_message=message * (message != commits[at].message)
        )
        self._show(commits, at)

    async def _apply(self, tracker: Tracker) -> None:
        before, plan = self._before or [], self.list.commits
        close = partial(self._workbench.tasks.post, self.close_requested.emit, self)

        def work(job: Job) -> None:
            try:
                rewrite.rewrite(job, before, plan)
            finally:
                if job.repository.line("rev-parse", "HEAD") != before[0].id:
                    close()

        await run_to_conflicts(tracker, work, "Editing the history", "Edited the history.")
