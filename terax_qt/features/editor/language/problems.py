"""The side panel of the whole project's errors and warnings."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import describe
from terax_qt.core.records import Attachment
from terax_qt.core.schema import lsp as lsp_settings
from terax_qt.core.wording import count
from terax_qt.features.editor.language.references import listed_name, open_hit
from terax_qt.hosts.base import Host, is_inside, shorten
from terax_qt.services.files.lines import split_lines
from terax_qt.services.search.query import Hit
from terax_qt.ui.lists.hits import HitList, Row
from terax_qt.ui.lists.row_painter import TreeRowPainter
from terax_qt.ui.widgets import STRETCH, Button, IconButton, Label, column, row
from terax_qt.ui.workbench import Window

if TYPE_CHECKING:
    from collections.abc import Callable

    from lsprotocol.types import Diagnostic

    from terax_qt.features.editor.language.hub import Hub

MAX_HANDED_OVER = 100


class _Problems(HitList):
    """A hit's text is its level, a colon and its message."""

    def paint_margin(self, painter: TreeRowPainter, hit: Hit) -> None:
        painter.skip(8)
        if hit.text.startswith("error"):
            painter.icon("warning-circle", painter.theme.error, 14, 4)
        else:
            painter.icon("warning", painter.theme.warning, 14, 4)

    def shown_text(self, hit: Hit) -> str:
        return hit.text.partition(": ")[2]


class ProblemsPanel(QWidget):
    """Checks every file once, and then follows those that are open."""

    def __init__(self, hub: Callable[[], Hub], window: Window) -> None:
        super().__init__()
        self._hub, self._window, self._workbench = hub, window, window.workbench
        self._place: tuple[Host, str] | None = None
        self._task, self._is_following = Cancel(), False
        self._progress = ""
        self.status = Label(tone="muted", size="small", wrap=True)
        self.detail = Label(size="small", wrap=True, selectable=True)
        self.results = _Problems(self._workbench.themes, "Problems")
        self.start = Button("Trust and start", self._turn_on, look="primary")
        self.stop = Button("Cancel", partial(self._ended, "Cancelled. "), look="flat")
        tip = "Hand the selected problem, or those of the selected file, to the agent"
        self.fix = Button("Fix with the agent", self.hand_over, icon="sparkle", tip=tip)
        again = IconButton("arrow-clockwise", "Check the project again", self.check)
        top = column(
            row(self.fix, STRETCH, self.stop, again), self.status, self.start, margins=8, spacing=4
        )
        self.setLayout(column(top, self.results, column(self.detail, margins=8)))
        self.setFocusProxy(self.results)
        self.results.chosen.connect(self._open)
        self.results.selectionModel().currentChanged.connect(self._describe)
        window.root_changed.connect(self._follow_root)
        self._describe()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_root()

    def check(self) -> None:
        self._task.cancel()
        self._place = host, root = self._window.host, self._window.root
        self.results.clear()
        self.start.hide()
        self.stop.show()
        self._say("Checking… ")
        work = partial(self._check, host, root)
        self._task = self._workbench.tasks.run(
            work, self._ended, lambda error: self._ended(f"{describe(error)}. "), owner=self
        )

    def hand_over(self) -> None:
        if hits := self._chosen(self.results.current)[:MAX_HANDED_OVER]:
            listed = "\n".join(f"{it.path}:{it.line}:{it.column}: {it.text}" for it in hits)
            problems = Attachment(
                "selection", f"{count(len(hits), 'problem')} in {hits[0].path}", listed
            )
            prompt = "Fix this problem." if len(hits) == 1 else "Fix these problems."
            self._workbench.requests.ask_agent.emit(prompt, [problems])

    def _chosen(self, current: Row | None) -> list[Hit]:
        return (
            self.results.files.get(current, [])
            if isinstance(current, str)
            else [current]
            if current
            else []
        )

    def _check(self, host: Host, root: str, cancel: Cancel) -> str | None:
        """Returns a remark, or None if servers may not run here."""
        workbench = self._workbench
        if not (workbench.settings[lsp_settings.ENABLED] and workbench.trust.covers(host, root)):
            return None
        from terax_qt.services.lsp.project_check import MAX_FILES, check_files, served_files

        pool = workbench.tasks.call(self._follow_hub, cancel).pool
        plans = served_files(pool, host, root, cancel)
        unsaved = partial(workbench.editors.unsaved_text, host=host)
        for done, (path, text, found) in enumerate(check_files(pool, plans, unsaved, cancel), 1):
            hits = _hits(listed_name(host, root, path), text, found)
            progress = f"Checking… {done:,} of {len(plans):,}. "
            workbench.tasks.post(partial(self._take, cancel, path, hits, progress), self)
        if len(plans) > MAX_FILES:
            return f"Only the first {MAX_FILES:,} files were checked. "
        return "" if plans else "No language server is installed for this project's files. "

    def _follow_hub(self) -> Hub:
        if not self._is_following:
            self._is_following = True
            self._hub().diagnosed.connect(self._on_diagnosed)
        return self._hub()

    def _on_diagnosed(self, host: Host, path: str, text: str, found: list[Diagnostic]) -> None:
        if self._place and host is self._place[0] and is_inside(host.paths, path, self._place[1]):
            hits = _hits(listed_name(*self._place, path), text, found)
            self._take(Cancel(), path, hits, self._progress)

    def _take(self, task: Cancel, path: str, hits: list[Hit], progress: str) -> None:
        if self._place and not task.cancelled:
            name = listed_name(*self._place, path)
            if hits != self.results.files.get(name, []):
                files = sorted((self.results.files | {name: hits}).items())
                self.results.set_files({name: found for name, found in files if found})
            self._say(progress)

    def _ended(self, remark: str | None) -> None:
        self._task.cancel()
        self.stop.hide()
        self._say(remark or "")
        if remark is None:
            self.start.show()
            self.status.setText(
                "Problems come from language servers. To start them, trust "
                f"{shorten(self._window.host, self._window.root)}. The folder's configuration "
                "can then start programs: servers, formatters and git filters."
            )

    def _turn_on(self) -> None:
        def granted(_: None) -> None:
            self._workbench.trust_changed.emit()
            self._workbench.settings.set(lsp_settings.ENABLED, True)
            self.check()

        if place := self._place:
            self._workbench.tasks.run(
                lambda _: self._workbench.trust.grant(*place), granted, owner=self
            )

    def _say(self, progress: str) -> None:
        self._progress, files = progress, self.results.files
        tally = f"{count(sum(map(len, files.values())), 'problem')} in {count(len(files), 'file')}"
        self.status.setText(progress + (tally if files else "" if progress else "No problems"))

    def _describe(self, *_: object) -> None:
        current = self.results.current
        self.fix.setEnabled(current is not None)
        self.detail.setText(current.text[:600] if isinstance(current, Hit) else "")

    def _follow_root(self) -> None:
        if self.isVisible() and self._place != (self._window.host, self._window.root):
            self.check()

    def _open(self, hit: Hit, preview: bool) -> None:
        if self._place:
            open_hit(self._window, *self._place, hit, preview)


def _hits(name: str, text: str, found: list[Diagnostic]) -> list[Hit]:
    from terax_qt.services.lsp import protocol
    from terax_qt.services.lsp.text_edits import column_of

    lines, hits = split_lines(text) if found else [], []
    for each in (it for it in found if protocol.level(it) in ("error", "warning")):
        at = each.range.start
        column = column_of("".join(lines[at.line : at.line + 1]), at.character)
        hits.append(
            Hit(name, at.line + 1, column + 1, " ".join(protocol.describe(each).split()), ())
        )
    return hits
