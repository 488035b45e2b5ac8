"""What the state machine needs from the editor around it."""

from collections.abc import Callable
from typing import NamedTuple, Protocol


class Pos(NamedTuple):
    """A position in the buffer.

    Both from 0. A column counts code points; the line's length stands for its line break.
    """

    line: int
    col: int


class Edit(NamedTuple):
    """One change to the text."""

    start: Pos
    removed: str
    added: str


class Indentation(NamedTuple):
    """How the buffer is indented."""

    width: int
    tab_width: int
    tabs: bool


class VimError(Exception):
    """The command cannot be done. It ends a macro; a message, if there is one, is shown."""


class VimBuffer(Protocol):
    """The text that vim edits.

    Lines without their endings, at least one. In text, a line break is always `\\n`.
    """

    # Called after every change to the text, whoever made it.
    on_edit: Callable[[Edit], object]

    def line_count(self) -> int: ...
    def line(self, number: int) -> str: ...
    def lines(self, first: int, end: int) -> list[str]: ...
    def replace(self, start: Pos, end: Pos, text: str) -> None: ...
    def indentation(self) -> Indentation: ...

    def close_undo_step(self) -> None:
        """Changes since the last call are undone together."""

    def undo(self) -> bool: ...
    def redo(self) -> bool: ...


class VimWindow(Protocol):
    """The scrolling, clipboard and actions that vim commands use."""

    def visible_lines(self) -> range: ...
    def scroll_to(self, first_line: int) -> None: ...
    def clipboard(self) -> str: ...
    def set_clipboard(self, text: str) -> None: ...

    def opens_block(self, line: str) -> bool:
        """Whether the language indents what follows `line`."""

    def perform(self, request: str, argument: str = "") -> None:
        """One of the editor's own commands, such as `write`, `quit!` or `definition`."""


def end_of(start: Pos, text: str) -> Pos:
    breaks = text.count("\n")
    if not breaks:
        return Pos(start.line, start.col + len(text))
    return Pos(start.line + breaks, len(text) - text.rfind("\n") - 1)
