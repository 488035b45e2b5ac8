"""The `git-diff` tab: one file's staged or unstaged changes, or its conflicts, kept up to date."""

from collections.abc import Callable
from functools import partial

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import describe
from terax_qt.features.git import change_commands as commands
from terax_qt.features.git.comparison_pane import ComparisonPane
from terax_qt.features.git.editor_conflicts import ask_agent
from terax_qt.features.git.sources import Source, Sources
from terax_qt.features.git.tracker import Tracker
from terax_qt.hosts.base import Host
from terax_qt.services.git import conflicts, staging
from terax_qt.services.git.compare import Comparison, compare, same_content
from terax_qt.services.git.discard import discard_lines
from terax_qt.services.git.errors import Outdated
from terax_qt.services.git.names import printable
from terax_qt.services.git.staging import ChosenLines
from terax_qt.services.git.status import Change, Group, SideName
from terax_qt.ui.diff.bars import Bar, BarButton
from terax_qt.ui.pane import State
from terax_qt.ui.theme import Tone
from terax_qt.ui.widgets import Button, IconButton, column

_VERBS: dict[Group, tuple[str, ...]] = {
    "unstaged": ("discard", "stage"),
    "untracked": ("discard", "stage"),
    "staged": ("unstage",),
    "conflicted": ("ours", "theirs", "both"),
}
_TONES: dict[str, Tone] = {
    "discard": "error",
    "stage": "success",
    "ours": "error",
    "theirs": "success",
}
_SIDES: dict[str, conflicts.Side] = {"ours": "ours", "theirs": "theirs", "both": "both"}


class ChangePane(ComparisonPane):
    """The tab that shows and stages one file's changes."""

    kind = "git-diff"

    def __init__(self, sources: Sources, host: Host, state: State) -> None:
        super().__init__(sources.workbench, host, self._bar)
        self._root, self._file = str(state["root"]), str(state["file"])
        self._staged = bool(state.get("staged"))
        self.shown: Comparison | None = None
        self._selected: tuple[set[int], set[int]] | None = None
        self._loading: Cancel | None = None
        self._wanted_line = 0
        self._wanted_verb = ""  # whose key came while the diff was loading
        self._stale = False
        self.other_side = Button("", self._switch_side, look="flat")
        labels = {"discard": "Discard file", "ours": "Use ours", "theirs": "Use theirs"}
        labels |= {
            "stage": "Stage file",
            "unstage": "Unstage file",
            "agent": "Resolve with the agent",
        }
        self.buttons = {
            verb: Button(label, partial(self.act_on_file, verb)) for verb, label in labels.items()
        }
        edit = IconButton("pencil-simple", "Open the file at this line", self._edit)
        self.setLayout(column(self.framed_view(edit, self.other_side, *self.buttons.values())))
        for button in (self.other_side, *self.buttons.values()):
            button.hide()
        self.view.moved.connect(self._note_selection)
        self.source = Source(sources, self)
        self.source.changed.connect(self._show_problem)
        self.source.refreshed.connect(self._reload)
        self.source.follow(host, self._root)

    def title(self) -> str:
        name = printable(self._file.rstrip("/").rpartition("/")[2])
        return f"{name} ({'staged' if self._staged else 'changes'})"

    def path(self) -> str:
        return self.host.paths.normpath(self.host.paths.join(self._root, self._file))

    def save_state(self) -> State:
        return {"root": self._root, "file": self._file, "staged": self._staged}

    def dispose(self) -> None:
        self.source.close()

    def go_to(self, line: int, column: int) -> None:
        self._wanted_line = 0 if self.shown else line
        if line and self.view.diff:
            self.view.go_to_hunk(
                sum(max(h.new_end, h.new_start + 1) < line for h in self.view.diff.hunks)
            )

    def showEvent(self, event: object) -> None:
        if self._stale:
            self._reload()

    def act_on_hunk(self, verb: str, hunk: int | None = None) -> None:
        """Stage, unstage or discard the selected lines, or else the hunk."""
        tracker, shown = self.source.tracker, self.shown
        self._wanted_verb = verb * (not shown and verb in _SIDES)
        if (
            not (tracker and shown and shown.diff and shown.divisible)
            or verb not in _VERBS[shown.change.group]
        ):
            return
        index = self.view.current if hunk is None else hunk
        lines = ChosenLines(
            *(
                self._selection_in(index)
                or (shown.diff.hunks[index].old, shown.diff.hunks[index].new)
            )
        )
        self.transient = False
        repository = tracker.repository
        if verb == "discard":
            what = f"a change to {printable(self._file)}"
            commands.discard_with(tracker, what, lambda _: discard_lines(repository, shown, lines))
        elif verb in _SIDES:
            commands.apply(
                tracker, lambda _: conflicts.resolve(repository, shown, index, _SIDES[verb])
            )
        else:
            move = staging.stage_lines if verb == "stage" else staging.unstage_lines
            commands.apply(tracker, lambda _: move(repository, shown, lines))

    def act_on_file(self, verb: str) -> None:
        if self.source.tracker and self.shown:
            whole: dict[str, Callable[[Tracker, list[Change]], None]] = {
                "stage": commands.stage,
                "unstage": commands.unstage,
                "discard": commands.discard,
                "agent": lambda tracker, changes: ask_agent(tracker, changes[0]),
                "ours": partial(commands.take_side, side="ours"),
                "theirs": partial(commands.take_side, side="theirs"),
            }
            whole[verb](self.source.tracker, [self.shown.change])

    def _change(self, staged: bool) -> Change | None:
        status = self.source.tracker.status if self.source.tracker else None
        groups: tuple[Group, ...] = (
            ("staged",) if staged else ("conflicted", "unstaged", "untracked")
        )
        found = (status.find(group, self._file) for group in groups) if status else ()
        return next(filter(None, found), None)

    def _reload(self) -> None:
        tracker = self.source.tracker
        self._stale = not self.isVisible()
        if self._stale or not (tracker and tracker.status):
            return
        if self._loading:
            self._loading.cancel()
        self.other_side.set_label("Show unstaged" if self._staged else "Show staged")
        self.other_side.setVisible(self._change(not self._staged) is not None)
        if change := self._change(self._staged):
            work = partial(compare, tracker.repository, change)
            if change.group == "conflicted":
                work = partial(
                    conflicts.compare_sides, tracker.repository, change, tracker.status.sides
                )
            self._loading = self.workbench.tasks.run(
                lambda _: work(), self._show, self._fail, owner=self
            )
        else:
            self._show_nothing(
                f"No {'staged' if self._staged else 'unstaged'} changes in this file"
            )

    def _show(self, comparison: Comparison) -> None:
        before, self.shown = self.shown, comparison
        group = comparison.change.group
        self.state_label.setText(group.capitalize())
        self._offer({*_VERBS[group], *(["stage", "agent"] if group == "conflicted" else [])})
        for side in commands.SIDES:
            self.buttons[side].set_label(self._label(side))
        self.buttons["stage"].set_label("Mark resolved" if group == "conflicted" else "Stage file")
        if not (before and same_content(before, comparison)):
            self.show_comparison(comparison, keep_place=before is not None)
            self.go_to(self._wanted_line, 0)
        if verb := self._wanted_verb:
            self._wanted_verb = ""
            self.act_on_hunk(verb)

    def _label(self, verb: str) -> str:
        names = dict[str, SideName](
            zip(commands.SIDES, commands.side_names(self.source.tracker), strict=True)
        )
        return f"Use {names[verb].short}" if verb in names else verb.capitalize()

    def _show_problem(self) -> None:
        if self.source.problem:
            self._fail(self.source.problem)

    def _fail(self, error: Exception) -> None:
        if isinstance(error, Outdated) and self.source.tracker:
            self.source.tracker.refresh()
        else:
            self._show_nothing("This diff cannot be shown", printable(describe(error)))

    def _show_nothing(self, title: str, text: str = "") -> None:
        self.shown, self._wanted_verb = None, ""
        self.state_label.clear()
        self._offer(set())
        self.describe(printable(self._file), None)
        self.view.show_notice(title, text)

    def _offer(self, verbs: set[str]) -> None:
        for verb, button in self.buttons.items():
            button.setVisible(verb in verbs)

    def _switch_side(self) -> None:
        self._staged, self.shown = not self._staged, None
        self.changed.emit()
        self._reload()

    def _edit(self) -> None:
        self.workbench.open_path(self.path(), self.view.caret_line() + 1, host=self.host)

    def _note_selection(self) -> None:
        self._selected = self.view.selected_lines()

    def _selection_in(self, index: int) -> tuple[set[int], set[int]] | None:
        """The whole selection, if it touches that hunk."""
        if not (self._selected and self.view.diff):
            return None
        hunk, (removed, added) = self.view.diff.hunks[index], self._selected
        return (
            None if removed.isdisjoint(hunk.old) and added.isdisjoint(hunk.new) else self._selected
        )

    def _bar(self, hunk: int) -> Bar:
        if not (self.shown and self.shown.diff and self.shown.divisible):
            return Bar()
        group, hint = self.shown.change.group, self.workbench.actions.hint
        some = " lines" if group != "conflicted" and self._selection_in(hunk) else ""
        buttons = [
            BarButton(
                self._label(verb) + some,
                partial(self.act_on_hunk, verb, hunk),
                _TONES.get(verb, "foreground"),
                hint(f"git.{verb}_hunk"),
            )
            for verb in _VERBS[group]
        ]
        return Bar(
            buttons,
            f"Conflict {hunk + 1} of {len(self.shown.diff.hunks)}" if group == "conflicted" else "",
        )
