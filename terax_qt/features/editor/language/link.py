"""Keeps one buffer open in its language servers, and underlines what they find."""

from collections import Counter

from lsprotocol.types import Diagnostic
from PySide6.QtCore import QObject, QTimer, Signal

from terax_qt.core import wording
from terax_qt.core.cancel import Cancel
from terax_qt.features.editor.buffer import Buffer
from terax_qt.services.lsp import protocol
from terax_qt.services.lsp.pool import MAX_FILE_BYTES, LanguageServers, Plan, ServedFile
from terax_qt.ui.code import look

PAUSE_MS = 200
MAX_UNDERLINED = 2000
_INDICATORS = {"error": look.ERROR, "warning": look.WARNING, "note": look.HINT, "hint": look.HINT}


class ServerLink(QObject):
    """Sends a buffer's edits to its servers, and keeps their diagnostics."""

    changed = Signal()

    def __init__(self, pool: LanguageServers, buffer: Buffer) -> None:
        super().__init__(buffer)
        self.pool, self.buffer = pool, buffer
        self.plan: Plan | None = None
        self.file: ServedFile | None = None
        self.diagnostics: list[Diagnostic] = []
        self._identity: tuple[object, ...] = ()
        self._planning = Cancel()
        self._unsent = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._unsent.timeout.connect(self._send)
        buffer.document.edited.connect(self._on_edit)
        buffer.changed.connect(self._follow_identity)
        self._follow_identity()

    @property
    def too_large(self) -> bool:
        return self.buffer.document.length() > MAX_FILE_BYTES or bool(self.buffer.document.broken)

    def current(self) -> ServedFile | None:
        """Return the served file, after sending any pending edits."""
        if self._unsent.isActive():
            self._send()
        return self.file

    def connect_afresh(self) -> None:
        self._disconnect()
        self.show_diagnostics()
        buffer, language = self.buffer, self.buffer.document.language
        if (path := buffer.path) and not self.too_large:
            self._planning = buffer.services.tasks.run(
                lambda _: self.pool.plan(buffer.host, path, language), self._open, owner=self
            )

    def span(self, diagnostic: Diagnostic) -> tuple[int, int]:
        """Convert a range to positions.

        It is never empty, so that there is something to underline.
        """
        document = self.buffer.document
        start, end = (
            document.position_of(place.line, place.character, utf16=True)
            for place in (diagnostic.range.start, diagnostic.range.end)
        )
        if document.data(start, min(end, start + 80)).strip():
            return start, end
        at_end = start >= document.lineEndPosition(document.lineFromPosition(start))
        if at_end:
            return document.positionBefore(start), max(start, end)
        return start, max(end, document.positionAfter(start))

    def show_diagnostics(self) -> None:
        if self._unsent.isActive() and self.file:
            return  # they are of an older text, and the underlines have moved with the edits
        self.diagnostics = self.file.diagnostics()[:MAX_UNDERLINED] if self.file else []
        for indicator in set(_INDICATORS.values()):
            own = (
                each for each in self.diagnostics if _INDICATORS[protocol.level(each)] == indicator
            )
            self.buffer.document.indicate(indicator, map(self.span, own))
        self.changed.emit()

    def problems(self) -> list[tuple[int, str]]:
        """The errors and warnings, each with its line."""
        shown = (one for one in self.diagnostics if protocol.level(one) in ("error", "warning"))
        return [(one.range.start.line, protocol.describe(one)) for one in shown]

    def summary(self) -> tuple[str, str]:
        """Count the problems for the status bar, with a tone."""
        if self.plan and self.plan.untrusted:
            return "Folder not trusted", "warning"
        if not self.file:
            return ("No language server", "") if self.plan and self.plan.missing else ("", "")
        for server in self.file.servers:
            if server.state == "starting":
                return f"Starting {server.spec.name}…", ""
            if server.state != "running":
                return f"{server.spec.name} is down", "error"
        counts = Counter(protocol.level(each) for each in self.diagnostics)
        levels = [level for level in ("error", "warning") if counts[level]]
        parts = [wording.count(counts[level], level) for level in levels]
        return (", ".join(parts), levels[0]) if parts else ("No problems", "")

    def close(self) -> None:
        self.buffer.changed.disconnect(self._follow_identity)
        self._disconnect()

    def _disconnect(self) -> None:
        self._planning.cancel()
        self._unsent.stop()
        if self.file:
            self.file.close()
        self.plan = self.file = None

    def _open(self, plan: Plan) -> None:
        self.plan = plan
        if plan.launches:
            self.file = self.pool.open(plan, self.buffer.document.text())
        self.show_diagnostics()

    def _follow_identity(self) -> None:
        identity = (self.buffer.path, self.buffer.document.language, self.too_large)
        if identity != self._identity:
            self._identity = identity
            self.connect_afresh()

    def _on_edit(self) -> None:
        if self.file:
            self._unsent.start()

    def _send(self) -> None:
        self._unsent.stop()
        self._follow_identity()
        if self.file:
            self.file.change(self.buffer.document.text())
            if all(each.documents[self.file.path].checked for each in self.file.servers):
                self.show_diagnostics()  # the edits cancelled out, so nothing new will come
