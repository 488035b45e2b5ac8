"""The `git-blame` tab: a file, with the commit that last changed each line beside it."""

from functools import partial

from PySide6.QtCore import QTimer

from terax_qt.core.errors import describe
from terax_qt.features.git import opening
from terax_qt.features.git.ages import age
from terax_qt.features.git.sources import Source, Sources
from terax_qt.hosts.base import Host
from terax_qt.services.files.languages import language_for
from terax_qt.services.git.blame import Blame, blame_file
from terax_qt.services.git.names import printable
from terax_qt.ui.code.view import CodeView, Sci
from terax_qt.ui.pane import Pane, State
from terax_qt.ui.widgets import Button, ElidedLabel, Surface, column, row

_MARGIN, _AUTHOR_COLUMNS = 3, 14


class BlamePane(Pane):
    """Leads from a line to its commit, and to the blame before that."""

    kind = "git-blame"
    tab_icon = "users"

    def __init__(self, sources: Sources, host: Host, state: State) -> None:
        super().__init__(host)
        self._workbench, self._state = sources.workbench, state
        self.blames: list[Blame] = []
        self._labels: dict[str, str] = {}
        self._line, self._has_begun = 1, False
        hint = self._workbench.actions.with_hint
        self.about = ElidedLabel("Reading the blame…", size="small")
        self.buttons = (
            Button(
                "Show commit",
                self.show_commit,
                look="flat",
                tip=hint("Show commit", "git.blame_commit"),
            ),
            Button(
                "Blame before",
                self.blame_before,
                look="flat",
                tip=hint("Blame before", "git.blame_before"),
            ),
        )
        heading = row(*self.buttons, margins=(12, 4, 8, 4))
        heading.insertWidget(0, self.about, 1)
        self.view = view = CodeView(self._workbench, parent=self)
        self.setLayout(column(Surface("background", heading, "bottom"), view))
        self.setFocusProxy(view)
        view.setAccessibleName("Blame")
        view.setReadOnly(True)
        view.setMarginTypeN(_MARGIN, Sci.MarginType.Text)
        view.caret_moved.connect(self._describe)
        view.painted.connect(self._label_lines)
        view.restyled.connect(self._fit)
        self._fit()
        self._describe()
        self.source = Source(sources, self)
        self.source.changed.connect(self._load)
        self.source.follow(host, state["root"])

    def title(self) -> str:
        name, commit = printable(self._state["file"].rpartition("/")[2]), self._state["commit"]
        return f"{name} (blame{f' at {commit[:7]}' * bool(commit)})"

    def folder(self) -> str:
        return str(self._state["root"])

    def text(self, everything: bool = False) -> str:
        lines = self.view.document.text().split("\n")
        return "\n".join(
            f"{it.id[:7]:7} {line}" for it, line in zip(self.blames, lines, strict=False)
        )

    def save_state(self) -> State:
        return self._state

    def dispose(self) -> None:
        self.source.close()

    def go_to(self, line: int, column: int) -> None:
        self._line = line
        self.view.go_to(line - 1)

    @property
    def current(self) -> Blame | None:
        return self.blames[self.view.caret()[0]] if self.blames else None

    def show_commit(self) -> None:
        if self.source.tracker and self.current and self.current.id:
            opening.show_commit(self.source.tracker, self.current.id)

    def blame_before(self) -> None:
        if self.source.tracker and self.current:
            opening.show_blame_before(self.source.tracker, self.current)

    def _load(self) -> None:
        if (tracker := self.source.tracker) and not self._has_begun:
            self._has_begun = True
            work = partial(
                blame_file, tracker.repository, self._state["file"], self._state["commit"]
            )
            self._workbench.tasks.run(work, self._show, self._fail, owner=self)
        elif self.source.problem:
            self._fail(self.source.problem)

    def _show(self, blamed: tuple[str, list[Blame]]) -> None:
        text, self.blames = blamed
        self._labels = _labels(self.blames)
        self.view.document.set_text(text)
        self.view.document.set_language(language_for(self._state["file"]))
        self.about.setText("The file is empty")
        self._fit()
        self._describe()
        QTimer.singleShot(0, self, lambda: self.view.go_to(self._line - 1))

    def _fail(self, error: Exception) -> None:
        self.about.setText(printable(describe(error)))

    def _describe(self) -> None:
        blame = self.current
        self.buttons[0].setEnabled(bool(blame and blame.id))
        self.buttons[1].setEnabled(bool(blame and blame.earlier))
        if blame:
            said = f"{blame.id[:7]}  {blame.author}, {age(blame.time)} · {blame.subject}"
            self.about.setText(said if blame.id else "Not committed yet")

    def _label_lines(self) -> None:
        """Only those in sight, and of a run from one commit only the first."""
        view = self.view
        for line in (each for each in view.visible_lines() if each < len(self.blames)):
            if not view.marginStyle(line):
                commit = self.blames[line].id
                is_first = not line or commit != self.blames[line - 1].id
                view.marginSetText(line, self._labels[commit] if is_first else " ")
                view.marginSetStyle(line, Sci.StylesCommon.LineNumber)

    def _fit(self) -> None:
        longest = max(self._labels.values(), key=len, default="")
        width = self.view.textWidth(Sci.StylesCommon.LineNumber, f"{longest}  ")
        self.view.setMarginWidthN(_MARGIN, width)


def _labels(blames: list[Blame]) -> dict[str, str]:
    """What the margin says of each commit, in aligned columns."""
    commits = {blame.id: blame for blame in blames if blame.id}.values()
    width = min(_AUTHOR_COLUMNS, max((len(it.author) for it in commits), default=0))
    labels = {it.id: f" {it.id[:7]} {it.author:{width}.{width}} {age(it.time)}" for it in commits}
    return {"": " Not committed yet", **labels}
