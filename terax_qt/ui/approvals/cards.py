"""The cards that ask for permission: for a command, a path or a plan, and for a review of edits."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QBoxLayout, QLineEdit, QPlainTextEdit, QWidget

from terax_qt.agent.approval import Answer, ProposedChange, Request, Review
from terax_qt.agent.events import Mode
from terax_qt.core.wording import count, one_line
from terax_qt.hosts.base import Host, is_inside, shorten
from terax_qt.shell.safety import visible
from terax_qt.ui.pane import Pane
from terax_qt.ui.space import Space
from terax_qt.ui.text import TextBlock
from terax_qt.ui.theme import Tone
from terax_qt.ui.widgets import (
    STRETCH,
    Button,
    ElidedLabel,
    Glyph,
    Label,
    Shrinking,
    Surface,
    column,
    restyle,
    row,
)
from terax_qt.ui.workbench import Window

DETAIL_LINES = 10
_ICONS = {
    "command": "terminal",
    "path": "folder",
    "url": "globe",
    "input": "keyboard",
    "plan": "list-bullets",
}
_RISKS: dict[str, tuple[str, Tone]] = {
    "safe": ("Low risk", "success"),
    "ask": ("Needs approval", "warning"),
    "confirm": ("High risk", "error"),
}


class Card(Surface):
    """The base of the cards that wait for an answer."""

    def __init__(self, window: Window, yes: str, no: str) -> None:
        super().__init__("card")
        hint = window.workbench.actions.with_hint
        self.yes = Button(yes, self.approve, look="primary", tip=hint(yes, "chat.approve"))
        self.no = Button(no, self.deny, tip=hint(no, "chat.deny"))
        self.note = QLineEdit(placeholderText="Or say what to do instead")
        self.note.setAccessibleName(self.note.placeholderText())
        self.note.returnPressed.connect(self._deny_with_note)

    def approve(self) -> None:
        raise NotImplementedError

    def deny(self) -> None:
        raise NotImplementedError

    def whole_text(self) -> str:
        raise NotImplementedError

    def answers(self) -> tuple[str, str, str]:
        return self.yes.text(), self.no.text(), self.note.placeholderText()

    def answer(self, yes: bool, typed: str) -> None:
        self.note.setText(typed)
        (self.approve if yes else self.deny)()

    def withdraw(self) -> None:
        """Remove the card: the question is over, with or without an answer."""

    def had_keyboard(self) -> bool:
        focused = self.window().focusWidget()
        return bool(focused and self.isAncestorOf(focused))

    def _deny_with_note(self) -> None:
        if self.note.text().strip():
            self.deny()

    def _lay_out(
        self,
        icon: str,
        title: str,
        risk: tuple[str, Tone],
        parts: Sequence[QWidget | QBoxLayout],
        answers: QBoxLayout,
    ) -> None:
        """In a small window the parts scroll, so that the answers stay in sight."""
        label, tone = risk
        heading = ElidedLabel(visible(title), size="heading")
        head = row(Glyph(icon, tone), heading, STRETCH, Label(label, tone, "small"), spacing=7)
        self.setLayout(
            column(
                head,
                Shrinking(column(*parts, self.note, spacing=8)),
                answers,
                margins=10,
                spacing=8,
            )
        )
        self.setAccessibleName(title)
        restyle(self, edge="error" if tone == "error" else "accent")


class ApprovalCard(Card):
    """Asks whether a command or other tool call may run."""

    def __init__(
        self, window: Window, host: Host, request: Request, answer: Callable[[Answer], None]
    ) -> None:
        is_plan = request.kind == "plan"
        yes = {"command": "Run", "plan": "Approve", "input": "Type it"}.get(request.kind, "Allow")
        super().__init__(window, yes, "Keep planning" if is_plan else "Deny")
        self.request, self._answer, self._host = request, answer, host
        self.detail = TextBlock(visible(request.detail), mono=True, max_lines=DETAIL_LINES)
        self.word = QLineEdit(placeholderText=f"Type {request.word} to confirm")
        self.word.setAccessibleName(self.word.placeholderText())
        self.word.textChanged.connect(self._check_word)
        self.word.returnPressed.connect(self.approve)
        self.always: Button | None = None
        if is_plan:
            self.always = Button("Approve and allow edits", partial(self._allow, mode="edits"))
        elif request.always:
            rules = visible(", ".join(request.always))
            tip = f"From now on, run without asking in this project: {rules}"
            self.always = Button(f"Always allow {rules}", partial(self._allow, True), tip=tip)
        # A plan is the answer just above the card, so it is not shown twice.
        parts: list[QWidget] = [] if is_plan else self._facts(host)
        if request.always and not is_plan:
            rules = "".join(f"\n• {visible(rule)}" for rule in request.always)
            parts.append(granted := TextBlock(f"“Always allow” covers, in this project:{rules}"))
            restyle(granted, tone="muted", text_size="small")
        if request.word:
            parts += [Label(f"To confirm, type: {request.word}", "error"), self.word]
        if self.always:
            restyle(self.always, look="flat")
        answers = row(*filter(None, [self.always]), STRETCH, self.no, self.yes, spacing=6)
        risk = _RISKS.get(request.verdict, _RISKS["ask"])
        icon = _ICONS.get(request.kind, "wrench")
        self._lay_out(icon, request.title, risk, parts, answers)
        self._check_word()

    def approve(self) -> None:
        if self.yes.isEnabled():
            self._allow(mode="ask" if self.request.kind == "plan" else None)
        else:
            self.word.setFocus()

    def deny(self) -> None:
        self._answer(Answer(False, note=self.note.text().strip()))

    def whole_text(self) -> str:
        request = self.request
        place = (
            request.folder
            and f"In {shorten(self._host, request.folder)}" + ", sandboxed" * request.sandboxed
        )
        lines = (request.title, *request.detail.splitlines(), place, *request.reasons)
        return "\n".join(map(visible, filter(None, lines)))

    def answers(self) -> tuple[str, str, str]:
        yes, no, note = super().answers()
        return yes, no, self.word.placeholderText() if self.request.word else note

    def answer(self, yes: bool, typed: str) -> None:
        is_word = yes and bool(self.request.word)
        self.word.setText(typed * is_word)
        if self.yes.isEnabled() or not yes:
            super().answer(yes, typed * (not is_word))

    def _allow(self, always: bool = False, mode: Mode | None = None) -> None:
        typed, note = self.word.text().strip().lower(), self.note.text().strip()
        self._answer(Answer(True, always, typed, note, mode))

    def _check_word(self) -> None:
        self.yes.setEnabled(self.word.text().strip().lower() == self.request.word.lower())

    def _facts(self, host: Host) -> list[QWidget]:
        request = self.request
        well = Surface("background", column(self.detail, margins=8))
        restyle(well, well=True)
        lines = request.detail.count("\n") + 1
        place = [f"in {shorten(host, request.folder)}"] if request.folder else []
        place += ["sandboxed"] if request.sandboxed else []
        # What scrolls out of sight must not pass for the whole.
        if lines > DETAIL_LINES or len(request.detail) > 300:
            place.append(f"{count(lines, 'line')}, {len(request.detail):,} characters in all")
        environment = f"Environment: {request.environment}" if request.environment else ""
        text = "\n".join(filter(None, [" · ".join(place), environment, *request.reasons[:6]]))
        self.facts = TextBlock(visible(text), max_lines=10)
        restyle(self.facts, tone="muted", text_size="small")
        return [well, self.facts] if text else [well]


class QuestionCard(Card):
    """Asks the user to choose, or to write an answer."""

    def __init__(self, window: Window, request: Request, answer: Callable[[Answer], None]) -> None:
        super().__init__(window, "Answer", "Skip")
        self._answer = answer
        self.note.setPlaceholderText("Or write your own answer")
        self.note.setAccessibleName(self.note.placeholderText())
        self.choices = [
            Button(one_line(each, 60), partial(answer, Answer(True, note=each)), tip=each)
            for each in request.choices
        ]
        question = "\n".join(map(visible, request.detail.splitlines()))
        self._text = "\n".join([question, *(f"• {visible(each)}" for each in request.choices)])
        parts = TextBlock(question, max_lines=DETAIL_LINES), *self.choices
        answers = row(STRETCH, self.no, self.yes, spacing=6)
        self._lay_out("question", request.title, ("", "accent"), parts, answers)

    def approve(self) -> None:
        if text := self.note.text().strip():
            self._answer(Answer(True, note=text))
        else:
            (self.choices[0] if self.choices else self.note).setFocus()

    def whole_text(self) -> str:
        return self._text

    def deny(self) -> None:
        self._answer(Answer(False))

    def _deny_with_note(self) -> None:
        self.approve()


class ReviewCard(Card):
    """Stands for a pending review, and opens its tab."""

    def __init__(
        self,
        window: Window,
        space: Space,
        changes: list[ProposedChange],
        answer: Callable[[Review], None],
    ) -> None:
        from terax_qt.ui.diff.review import ReviewPane

        super().__init__(window, "Accept", "Reject")
        self.tab = ReviewPane(window.workbench, space.host, changes, answer)
        self._window, self._tab_had_keyboard = window, False
        self.tab.close_requested.connect(self._note_keyboard)
        _open_tab(window, space, self.tab)
        lines = [_describe(space.host, window.root, change) for change in changes]
        self._described = list(zip(lines, changes, strict=True))
        files = TextBlock("\n".join(lines), mono=True, max_lines=6)
        restyle(files, tone="muted")
        show = Button("Show", self.tab.reveal, look="flat", tip="Decide hunk by hunk")
        self.always = Button(
            "Allow all edits",
            partial(self.tab.accept_all, always=True),
            look="flat",
            tip="Accept these, and stop asking about edits in this chat",
        )
        answers = row(show, self.always, STRETCH, self.no, self.yes, spacing=4)
        title = f"Edit {count(len(changes), 'file')}"
        self._lay_out("git-diff", title, ("Needs review", "warning"), [files], answers)

    def whole_text(self) -> str:
        from terax_qt.services.diff.text import Diff

        diffs = (f"{line}\n{Diff(it.old or '', it.new).unified()}" for line, it in self._described)
        return "\n".join(map(visible, "\n".join(diffs).splitlines()))

    def approve(self) -> None:
        self.tab.accept_all()

    def deny(self) -> None:
        self.tab.reject_all(note=self.note.text().strip())

    def withdraw(self) -> None:
        self.tab.withdraw()

    def had_keyboard(self) -> bool:
        return self._tab_had_keyboard or super().had_keyboard()

    def _note_keyboard(self) -> None:
        self._tab_had_keyboard = self._window.pane is self.tab and self._window.pane_has_keyboard()


def _open_tab(window: Window, space: Space, pane: Pane) -> None:
    """Open the review's tab.

    It comes to the front, and takes the keyboard, only where that interrupts no typing.
    """
    if window.space is not space or window.pane_has_keyboard():
        window.add_quietly(pane, space)
    else:
        field = window.focusWidget()
        typing = isinstance(field, QLineEdit) or (
            isinstance(field, QPlainTextEdit) and field.toPlainText()
        )
        window.add_pane(pane, focus=not typing)


def _describe(host: Host, root: str, change: ProposedChange) -> str:
    inside = is_inside(host.paths, change.path, root)
    name = host.paths.relpath(change.path, root) if inside else shorten(host, change.path)
    remarks = filter(None, ["new" if change.old is None else "", change.warning])
    return visible(" · ".join([name, *remarks]))
