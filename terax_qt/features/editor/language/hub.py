"""Joins the open buffers to the pool of servers, and answers the agent."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import lsp as lsp_settings
from terax_qt.features.editor.language.hover import Hover
from terax_qt.features.editor.language.link import ServerLink
from terax_qt.features.editor.language.signature_help import SignatureHelp
from terax_qt.features.editor.pane import EditorPane
from terax_qt.hosts.base import Host, is_inside
from terax_qt.services.files import read_text
from terax_qt.services.files.languages import language_for
from terax_qt.services.files.lines import split_lines
from terax_qt.services.lsp import protocol, queries, symbols
from terax_qt.services.lsp.pool import MAX_FILE_BYTES, LanguageServers
from terax_qt.services.lsp.text_edits import column_of
from terax_qt.services.search.symbol_index import Definition
from terax_qt.ui.workbench import Workbench

MAX_REPORTED = 30
_RESTARTING = {
    each.key for each in (lsp_settings.ENABLED, lsp_settings.DISABLED, lsp_settings.SERVERS)
}


class Hub(QObject):
    """Gives each open buffer its link to the language servers."""

    diagnosed = Signal(object, str, str, object)  # an open file's host, path, text and problems

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        self._workbench = workbench
        self.pool = LanguageServers(workbench.settings, workbench.trust, self._heard)
        workbench.editors.opened.connect(self._attach)
        workbench.settings_changed.connect(self._on_settings_changed)
        workbench.trust_changed.connect(self.restart)
        workbench.requests.file_saved.connect(self._on_saved)
        workbench.quitting.connect(self.pool.close)
        workbench.editors.find_symbols = self._find_symbols
        for pane in workbench.editors.panes():
            assert isinstance(pane, EditorPane)
            self._attach(pane)

    def links(self) -> list[ServerLink]:
        panes = (each for each in self._workbench.editors.panes() if isinstance(each, EditorPane))
        return list(dict.fromkeys(filter(None, (pane.file.servers for pane in panes))))

    def restart(self) -> None:
        self.pool.stop(self.pool.running())
        for link in self.links():
            link.connect_afresh()

    def diagnose(self, host: Host, path: str, timeout: float) -> list[str]:
        """Return a file's errors and warnings, the errors first. Call it from a worker."""
        try:
            text = self._workbench.editors.unsaved_text(path, host)
            text = read_text(host, path, limit=MAX_FILE_BYTES).text if text is None else text
            plan = self.pool.plan(host, path, language_for(path, text[:200].partition("\n")[0]))
        except (TeraxError, OSError):
            return []
        if not plan.launches or len(text) > MAX_FILE_BYTES:
            return []
        file = self.pool.open(plan, text)
        try:
            found = queries.fresh_diagnostics(file, timeout)
        finally:
            file.close()
        found = [each for each in found if protocol.level(each) in ("error", "warning")]
        found.sort(key=lambda each: protocol.level(each))
        lines, report = split_lines(text), []
        for each in found[:MAX_REPORTED]:
            at = each.range.start
            column = column_of("".join(lines[at.line : at.line + 1]), at.character)
            report.append(f"{at.line + 1}:{column + 1}: {protocol.describe(each)}")
        more = len(found) - MAX_REPORTED
        return report + ([f"and {more} more"] if more > 0 else [])

    def _find_symbols(self, host: Host, root: str, query: str, cancel: Cancel) -> list[Definition]:
        here = (each for each in self.pool.running() if each.host is host)
        near = (
            it
            for it in here
            if is_inside(host.paths, it.root, root) or is_inside(host.paths, root, it.root)
        )
        return [
            found for server in near for found in symbols.in_project(server, root, query, cancel)
        ]

    def _attach(self, pane: EditorPane) -> None:
        if not pane.findChild(Hover):
            pane.file.servers = pane.file.servers or ServerLink(self.pool, pane.buffer)
            pane.file.servers.changed.connect(pane.status_changed)
            Hover(pane)
            SignatureHelp(pane.file, pane.view)
            pane.view.typed.connect(pane.completer.typed)

    def _heard(self, path: str | None) -> None:
        self._workbench.tasks.post(partial(self._tell, path), self)

    def _tell(self, path: str | None) -> None:
        for link in self.links():
            if path in (None, link.buffer.path):
                link.show_diagnostics()
                if path and link.file:
                    text = link.buffer.document.text()
                    self.diagnosed.emit(link.buffer.host, path, text, link.diagnostics)

    def _on_saved(self, host: Host, path: str) -> None:
        for link in self.links():
            if (link.buffer.host, link.buffer.path) == (host, path) and (file := link.current()):
                file.saved()

    def _on_settings_changed(self, keys: set[str]) -> None:
        if keys & _RESTARTING:
            self.restart()
