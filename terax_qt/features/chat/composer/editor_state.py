"""Describes the file in front for the model: its path, cursor, selection and diagnostics."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from terax_qt.core.lazy import lazy_modules
from terax_qt.core.records import Attachment
from terax_qt.hosts.base import Host
from terax_qt.ui.editors import TextPane
from terax_qt.ui.pane import Pane

if TYPE_CHECKING:
    from terax_qt.shell.safety import secret_paths
else:
    [secret_paths] = lazy_modules("terax_qt.shell.safety", "secret_paths")

EXCERPT_BYTES = 6000  # around the cursor; a shorter file goes whole
MAX_SELECTION_BYTES = 100_000
MAX_DIAGNOSTICS = 20
_MARGIN_BYTES = 20_000  # more than the longest secret, a private key


class Passage(NamedTuple):
    """A part of a file, with the text around it. Lines count from 1."""

    first: int
    last: int
    text: str
    surroundings: str
    shortened: bool = False

    @property
    def lines(self) -> str:
        one = self.first == self.last
        return f"line {self.first}" if one else f"lines {self.first}-{self.last}"

    def touches_secret(self) -> bool:
        """Whether the excerpt overlaps a secret.

        Half of a secret would not be recognised as one once it is cut out.
        """
        from terax_qt.services.secrets.redact import redact

        return redact(self.text) not in redact(self.surroundings)


class EditorState(NamedTuple):
    """A snapshot of the editor in front, to attach to a message."""

    host: Host
    path: str
    summary: str = "The user has this file in front."
    selection: Passage | None = None
    excerpt: Passage | None = None
    diagnostics: Sequence[str] = ()

    def attachment(self, already_sent: Sequence[Attachment] = ()) -> Attachment | None:
        """Describe the state for the model.

        Blocks. None for a secret file. Text that is in `already_sent` is not repeated.
        """
        if secret_paths.secret_reason(self.path) or secret_paths.secret_reason(
            self.host.resolve(self.path)
        ):
            return None
        parts = [self.summary]
        if self.diagnostics:
            parts.append("\n".join(["Diagnostics:", *self.diagnostics]))
        if selection := self.selection:
            title = f"Selected, {selection.lines}" + " (only its start)" * selection.shortened
            hidden = selection.touches_secret()
            parts.append(f"{title}:\n{'[left out: it has a secret]' if hidden else selection.text}")
        if (excerpt := self.excerpt) and excerpt.text.strip() and not excerpt.touches_secret():
            whole = excerpt.text == excerpt.surroundings
            title = "The whole file" if whole else f"Around the cursor, {excerpt.lines}"
            text = f"{title}:\n{excerpt.text}"
            if not any(old.label == self.path and text in old.content for old in already_sent):
                parts.append(text)
        return Attachment("editor", self.path, "\n\n".join(parts))


def shareable_path(pane: Pane | None, host: Host) -> str | None:
    """The file that `pane` shows, unless it is secret, private or on another host."""
    if pane is None or pane.private or pane.host is not host or not (path := pane.path()):
        return None
    real = pane.real_path() if isinstance(pane, TextPane) else None
    return (
        None
        if secret_paths.secret_reason(path) or secret_paths.secret_reason(real or path)
        else path
    )


def selected_lines(pane: TextPane) -> tuple[int, int]:
    """The first and last line of the selection, or the cursor's twice. They count from 1."""
    view = pane.view
    start, end = view.selectionStart(), view.selectionEnd()
    return view.lineFromPosition(start) + 1, view.lineFromPosition(max(start, end - 1)) + 1


def capture(pane: Pane, path: str) -> EditorState:
    """Take a snapshot of the editor, on the GUI thread. The cost does not grow with the file."""
    if not isinstance(pane, TextPane):
        return EditorState(pane.host, path)
    view = pane.view
    line, column = view.caret()
    unsaved = " It has unsaved changes." if pane.modified() else ""
    summary = (
        f"The user has this file in front in the editor.{unsaved} "
        f"The cursor is at line {line + 1} of {view.lineCount()}, column {column + 1}."
    )
    start, end = view.selectionStart(), view.selectionEnd()
    selection = None
    if start < end:
        cut = min(end, start + MAX_SELECTION_BYTES)
        first, last = selected_lines(pane)
        selection = _passage(pane, start, cut)._replace(first=first, last=last, shortened=cut < end)
    excerpt = _passage(pane, *_around_cursor(pane))
    if selection and excerpt.text in selection.text:
        excerpt = excerpt._replace(text="")
    nearest = sorted(pane.diagnostics(), key=lambda found: abs(found[0] - line))
    diagnostics = [f"line {at + 1}: {text[:500]}" for at, text in nearest[:MAX_DIAGNOSTICS]]
    if len(nearest) > MAX_DIAGNOSTICS:
        diagnostics.append(f"and {len(nearest) - MAX_DIAGNOSTICS} more")
    return EditorState(pane.host, path, summary, selection, excerpt, diagnostics)


def _around_cursor(pane: TextPane) -> tuple[int, int]:
    """The whole lines that fit in `EXCERPT_BYTES`."""
    view = pane.view
    length = view.length()
    start = max(0, min(view.currentPos() - EXCERPT_BYTES // 2, length - EXCERPT_BYTES))
    end = min(length, start + EXCERPT_BYTES)
    if start:
        start = pane.view.document.position_of(view.lineFromPosition(start - 1) + 1, 0)
    if end < length:
        end = view.positionFromLine(view.lineFromPosition(end))
    return start, max(start, end)


def _passage(pane: TextPane, start: int, end: int) -> Passage:
    document = pane.view.document
    end = end if end >= document.length() else document.positionBefore(document.positionAfter(end))
    return Passage(
        document.lineFromPosition(start) + 1,
        document.lineFromPosition(max(start, end - 1)) + 1,
        document.slice(start, end),
        document.slice(max(0, start - _MARGIN_BYTES), end + _MARGIN_BYTES),
    )
