"""Resolving conflicts in the editor: buttons on each, and a bar for the whole file."""

from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer

from terax_qt.core.records import Attachment
from terax_qt.core.wording import count
from terax_qt.features.git import change_commands
from terax_qt.features.git.sources import Source
from terax_qt.features.git.tracker import Tracker
from terax_qt.services.files.lines import split_lines
from terax_qt.services.git.conflicts import Conflict, Side, base_of, conflicts_in
from terax_qt.services.git.names import printable
from terax_qt.services.git.status import Change, SideName
from terax_qt.ui.code import look
from terax_qt.ui.code.colours import bgr
from terax_qt.ui.code.view import Sci
from terax_qt.ui.editors import TextPane
from terax_qt.ui.theme.colours import mix
from terax_qt.ui.widgets import Button, ElidedLabel, Surface, restyle, row

PAUSE_MS, MAX_BASE_LINES = 150, 200
_OURS, _THEIRS = 0, 1  # markers


def ask_agent(tracker: Tracker, change: Change) -> None:
    """Its edits open in the review, as any others do."""
    status, name = tracker.status, printable(change.name)
    if not (status and status.sides):
        return
    operation = status.operation.command if status.operation else "stash"
    about = (
        f"A {operation} stopped at conflicts in {name}.\nAfter <<<<<<< is {status.sides[0].full}.\n"
        f"Before >>>>>>> is {status.sides[1].full}."
    )
    prompt = (
        f"Resolve the conflicts in {name}, keeping the intent of both sides. Edit only that file. "
        "Do not stage, commit or continue."
    )
    file = Attachment("file", tracker.repository.path(change.name))
    tracker.workbench.requests.ask_agent.emit(
        prompt, [Attachment("selection", "The two sides", about), file]
    )


class EditorConflicts(QObject):
    """Lives for as long as git says that the editor's file is conflicted."""

    def __init__(
        self, source: Source, pane: TextPane, change: Change, sides: tuple[SideName, SideName]
    ) -> None:
        super().__init__(pane)
        self.sides = sides
        self._source, self._pane, self._view, self._change = source, pane, pane.view, change
        self.conflicts: list[Conflict] = []
        self.rows: dict[int, Surface] = {}  # of buttons, by the conflict in sight
        self._left = ElidedLabel(size="small")
        self.resolved = Button("Mark resolved", self._mark_resolved, look="primary")
        self._buttons = (
            Button("Next", self._go_to_next, look="flat"),
            Button("Resolve with the agent", self._ask_agent, icon="sparkle"),
        )
        layout = row(*self._buttons, self.resolved, margins=(12, 4, 8, 4), spacing=8)
        layout.insertWidget(0, self._left, 1)
        self.bar = Surface("panel", layout, "top")
        pane.add_bar(self.bar)
        self._due = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._due.timeout.connect(self._scan)
        self._view.document.edited.connect(self._on_edit)
        self._view.painted.connect(self._place_rows, Qt.ConnectionType.QueuedConnection)
        self._view.restyled.connect(self._colour)
        self._colour()
        self._scan()

    def remove(self) -> None:
        self._view.document.edited.disconnect(self._on_edit)
        self._due.stop()
        self._clear()
        self.bar.deleteLater()
        self.deleteLater()

    def take(self, conflict: Conflict, side: Side) -> None:
        document = self._view.document
        start, end = (document.position_of(line, 0) for line in (conflict.start, conflict.end))
        document.replace_all([(start, end, "".join(conflict.kept(side)))])
        self._view.setEmptySelection(start)
        self._scan()

    def _on_edit(self) -> None:
        self._drop_rows()
        self._due.start()

    def _drop_rows(self) -> None:
        self.conflicts = []
        while self.rows:
            (buttons := self.rows.popitem()[1]).hide()
            buttons.deleteLater()

    def _clear(self) -> None:
        self._drop_rows()
        self._view.annotationClearAll()
        for marker in (_OURS, _THEIRS):
            self._view.markerDeleteAll(marker)

    def _scan(self) -> None:
        self._due.stop()
        self._clear()
        self.conflicts = list(conflicts_in(split_lines(self._view.document.text())))
        for each in self.conflicts:
            for line in range(each.start, each.start + len(each.ours) + 1):
                self._view.markerAdd(line, _OURS)
            for line in range(each.end - len(each.theirs) - 1, each.end):
                self._view.markerAdd(line, _THEIRS)
        ours, theirs = self.sides
        left = f"{count(len(self.conflicts), 'conflict')}: {ours.full}, then {theirs.full}"
        self._left.setText(left if self.conflicts else "No conflict is left")
        self.resolved.setVisible(not self.conflicts)
        for button in self._buttons:
            button.setVisible(bool(self.conflicts))
        self._place_rows()

    def _colour(self) -> None:
        theme = self._view.theme
        for marker, colour in ((_OURS, theme.success), (_THEIRS, theme.accent)):
            self._view.markerDefine(marker, Sci.MarkerSymbol.Background)
            self._view.markerSetBack(marker, bgr(mix(theme.background, colour, 0.14)))

    def _place_rows(self) -> None:
        view, in_sight = self._view, set(self._view.visible_lines())
        for index, conflict in enumerate(self.conflicts):
            if conflict.start in in_sight:
                if index not in self.rows:
                    self.rows[index] = self._row_for(conflict)
                corner, buttons = (
                    view.point_at(view.lineEndPosition(conflict.start)),
                    self.rows[index],
                )
                width = buttons.sizeHint().width()
                left = max(0, min(corner.x() + 16, view.viewport().width() - width))
                buttons.setGeometry(left, corner.y(), width, view.textHeight(0))
                buttons.show()
            elif index in self.rows:
                self.rows[index].hide()

    def _row_for(self, conflict: Conflict) -> Surface:
        ours, theirs = self.sides
        buttons = [
            Button(f"Use {ours.short}", partial(self.take, conflict, "ours"), tip=ours.full),
            Button(f"Use {theirs.short}", partial(self.take, conflict, "theirs"), tip=theirs.full),
            Button("Both", partial(self.take, conflict, "both")),
            Button("Base", partial(self._toggle_base, conflict), tip="Show the common base"),
        ]
        for button in buttons:
            restyle(button, chip=True, slim=True)
        made = Surface("background", row(*buttons))
        made.setParent(self._view.viewport())
        return made

    def _toggle_base(self, conflict: Conflict) -> None:
        view, tracker = self._view, self._source.tracker

        def show(base: str) -> None:
            if conflict in self.conflicts:
                lines = (
                    ["Base:", *base.split("\n")[:MAX_BASE_LINES]]
                    if base
                    else ["The base has no lines here"]
                )
                view.annotationSetVisible(Sci.AnnotationVisible.Boxed)
                view.annotationSetText(conflict.start, "\n".join(lines))
                view.annotationSetStyle(conflict.start, look.FAINT_STYLE)

        if view.annotationLines(conflict.start):
            view.annotationClearAll()
        elif tracker:
            work = partial(base_of, tracker.repository, self._change.name, conflict)
            tracker.workbench.tasks.run(lambda _: work(), show, owner=self)

    def _go_to_next(self) -> None:
        starts = [each.start for each in self.conflicts]
        if starts:
            self._view.go_to(next((it for it in starts if it > self._view.caret()[0]), starts[0]))

    def _ask_agent(self) -> None:
        if tracker := self._source.tracker:
            self._pane.save(partial(ask_agent, tracker, self._change))

    def _mark_resolved(self) -> None:
        if tracker := self._source.tracker:
            self._pane.save(partial(change_commands.stage, tracker, [self._change]))
