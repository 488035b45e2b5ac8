"""The `ai-diff` tab. It collects the user's decisions; whoever asked does the writing."""

from collections.abc import Callable, Sequence
from functools import partial

from terax_qt.agent.approval import ProposedChange, Review
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.shell.safety import visible
from terax_qt.ui import dialogs
from terax_qt.ui.diff.bars import Bar, BarButton
from terax_qt.ui.diff.decisions import Decisions, HunkRef
from terax_qt.ui.diff.files_pane import FilesDiffPane
from terax_qt.ui.diff.proposal_editor import ProposalEditor
from terax_qt.ui.pane import Unfinished
from terax_qt.ui.theme import Tone
from terax_qt.ui.widgets import Button, restyle
from terax_qt.ui.workbench import Workbench

_EDITING_NOTE = "Nothing is written until you accept. Esc shows the diff again"


class ReviewPane(FilesDiffPane):
    """The tab in which the user accepts or rejects edits."""

    kind = "ai-diff"

    def __init__(
        self,
        workbench: Workbench,
        host: Host,
        changes: Sequence[ProposedChange],
        on_answer: Callable[[Review], object],
    ) -> None:
        super().__init__(workbench, host, [change.path for change in changes], self._bar)
        self.changes = changes
        self.decisions: Decisions | None = None  # until the diffs are worked out
        self.editor: ProposalEditor | None = None  # while the text of `file` is being edited
        self._on_answer: Callable[[Review], object] | None = on_answer
        hint = workbench.actions.with_hint
        self.accept_button = Button(
            "Accept all",
            self.accept_all,
            icon="check",
            look="primary",
            tip=hint("Accept", "review.accept_all"),
        )
        self.reject_button = Button(
            "Reject all", self.reject_all, icon="x", tip=hint("Reject", "review.reject_all")
        )
        tip = hint("Edit the proposed text", "review.edit")
        self.edit_button = Button("Edit", self._edit, icon="pencil-simple", look="flat", tip=tip)
        self.lay_out(self.edit_button, self.reject_button, self.accept_button)
        restyle(self.state_label, tone="warning")
        workbench.tasks.run(lambda _: Decisions(changes), self._loaded, owner=self)

    def title(self) -> str:
        return f"{self.subject()} (review)"

    def badge(self) -> Tone | None:
        return "warning"

    def unfinished(self) -> Unfinished | None:
        return Unfinished("review", self.subject()) if self._on_answer else None

    def confirm_close(self, proceed: Callable[[], None]) -> None:
        self._finish_editing()
        decisions = self.decisions
        undecided = (
            {p.file for p in decisions.places if p not in decisions.made} if decisions else ()
        )
        if self._on_answer and decisions and decisions.edited.intersection(undecided):
            text = "Closing rejects the undecided changes, and your edits to them are lost."
            dialogs.ask(self, "Close the review?", text, dialogs.Choice("Close", proceed, "danger"))
        else:
            proceed()

    def dispose(self) -> None:
        self._answer(accept_rest=False, close=False)

    def accept_all(self, always: bool = False) -> None:
        self._answer(accept_rest=True, always=always)

    def reject_all(self, note: str = "") -> None:
        self._answer(accept_rest=False, note=note)

    def reveal(self) -> None:
        if self._on_answer:
            self.workbench.reveal(self)

    def withdraw(self) -> None:
        if self._on_answer:
            self._on_answer = None
            self.close_requested.emit()

    def toggle_editing(self) -> None:
        if self.editor:
            self._finish_editing()
            return
        if not self.decisions:
            return
        line = self.decisions.line_to_edit(self.file, self.view.caret_line())
        editor = ProposalEditor(self.workbench, self.frame)
        try:
            editor.load(self.decisions.text_to_edit(self.file), self.changes[self.file].path, line)
        except TeraxError:
            editor.deleteLater()
            raise
        self.editor = editor
        editor.finished.connect(self._finish_editing)
        self.show_in_place_of_view(editor)
        self.workbench.tasks.post(editor.verticalCentreCaret, editor)  # once it has its size
        self.edit_button.set_label("Done")
        self.state_label.setText("Editing")
        self.describe(self.name_label.text(), None, [_EDITING_NOTE])

    def decide(self, accepted: bool, hunk: int | None = None) -> None:
        self._finish_editing()
        if not self.decisions:
            return
        place = self._place() if hunk is None else HunkRef(self.file, hunk)
        self.decisions.made.pop(place, None)
        self.decisions.made[place] = accepted
        if following := self.decisions.next_open(place):
            self._go_to(following)
        else:
            self._answer(accept_rest=False)

    def undo(self, hunk: int | None = None) -> None:
        """Take back the decision on a hunk of this file; by default, the latest one of all."""
        self._finish_editing()
        if self.decisions and self.decisions.made:
            place = (
                next(reversed(self.decisions.made)) if hunk is None else HunkRef(self.file, hunk)
            )
            self.decisions.made.pop(place, None)
            self._go_to(place)

    def step(self, hunks: int) -> None:
        self._finish_editing()
        if self.decisions:
            places = self.decisions.places
            self._go_to(places[(places.index(self._place()) + hunks) % len(places)])

    def _edit(self) -> None:
        try:
            self.toggle_editing()
        except TeraxError as error:
            self.workbench.report(error)

    def _finish_editing(self) -> None:
        editor, self.editor = self.editor, None
        if editor and self.decisions:
            self.decisions.replace_text(self.file, editor.document.text())
            self.show_in_place_of_view(None)
            self.edit_button.set_label("Edit")
            self._show_diff()
            hunks, line = self.decisions.diffs[self.file].hunks, editor.caret()[0]
            self.view.go_to_hunk(sum(hunk.new_start <= line for hunk in hunks) - 1)
            self._show_progress()

    def _place(self) -> HunkRef:
        return HunkRef(self.file, self.view.current)

    def _loaded(self, decisions: Decisions) -> None:
        self.decisions = decisions
        self._go_to(HunkRef(0, 0))

    def _go_to(self, place: HunkRef) -> None:
        self.files.setCurrentRow(place.file)
        self.view.go_to_hunk(place.hunk)
        self._show_progress()

    def _show_progress(self) -> None:
        assert self.decisions
        made, places = self.decisions.made, self.decisions.places
        self.state_label.setText(
            f"{len(made)} of {len(places)} decided" if made else "Pending review"
        )
        self.accept_button.set_label("Accept the rest" if made else "Accept all")
        self.reject_button.set_label("Reject the rest" if made else "Reject all")
        for file, change in enumerate(self.changes):
            done, total = self.decisions.count(file)
            self.files.item(file).setText(f"{self.name_of(change.path)}  {done}/{total}")

    def show_file(self, file: int) -> None:
        if self.decisions:
            self._finish_editing()
            self.file = file
            self._show_diff()

    def _show_diff(self) -> None:
        assert self.decisions
        change, diff = self.changes[self.file], self.decisions.diffs[self.file]
        created = "New file" if diff.new else "New empty file"
        notes = [created] * (change.old is None) + [visible(change.warning)] * bool(change.warning)
        notes += ["Edited by you"] * (self.file in self.decisions.edited)
        self.describe(
            self.name_of(change.path), diff, notes, "warning" if change.warning else "muted"
        )
        self.view.show_diff(diff, change.path)

    def _bar(self, hunk: int) -> Bar:
        accepted = self.decisions.made.get(HunkRef(self.file, hunk)) if self.decisions else None
        hint = self.workbench.actions.hint
        if accepted is None:
            reject = BarButton(
                "Reject", partial(self.decide, False, hunk), "error", hint("review.reject")
            )
            accept = BarButton(
                "Accept", partial(self.decide, True, hunk), "success", hint("review.accept")
            )
            return Bar([reject, accept])
        undo = [BarButton("Undo", partial(self.undo, hunk))]
        if accepted:
            return Bar(undo, "Accepted", "success", "removed")
        return Bar(undo, "Rejected", "error", "added")

    def _answer(
        self, accept_rest: bool, always: bool = False, note: str = "", close: bool = True
    ) -> None:
        on_answer, self._on_answer = self._on_answer, None
        if not on_answer:
            return
        edited: set[str] = set()
        if self.decisions:
            if self.editor:
                self.decisions.replace_text(self.file, self.editor.document.text())
            texts = self.decisions.texts(accept_rest)
            edited = {self.changes[file].path for file in self.decisions.edited}
        else:
            texts = {change.path: change.new for change in self.changes if accept_rest}
        if close:
            self.close_requested.emit()
        on_answer(Review(texts, always, note, frozenset(edited & texts.keys())))
