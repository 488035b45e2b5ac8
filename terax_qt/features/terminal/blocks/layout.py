"""Where each block's marks go in the viewport. No Qt."""

from typing import NamedTuple

from terax_qt.features.terminal import wording
from terax_qt.vt.blocks.block import Block
from terax_qt.vt.blocks.tracker import BlockTracker
from terax_qt.vt.emulator import Emulator

_STATUS_ROWS = 3
_MIN_ROWS_UNDER_HEADER = 3


class Shown(NamedTuple):
    """Rows count from the top of the viewport, and are cut off just outside it."""

    block: Block
    top: int
    end: int
    status: str
    status_at: tuple[int, int] | None  # its row and the column where it ends; None without room


class BlockLayout(NamedTuple):
    blocks: tuple[Shown, ...] = ()
    prompt: int | None = None
    sticky: Block | None = None


def lay_out(tracker: BlockTracker, emulator: Emulator, sticky_header: bool) -> BlockLayout:
    """Needs the session's lock."""
    if emulator.alternate:
        return BlockLayout()
    first, rows = emulator.top, emulator.rows
    scrolled_back = first + rows < emulator.total_rows
    shown, sticky = [], None
    for block, top, end in tracker.placed(first, first + rows):
        status = "" if block.running else wording.status(block)
        above = top < first and end - first >= _MIN_ROWS_UNDER_HEADER and end - top > rows
        # A running program such as `top` may need its first row.
        if sticky_header and above and (scrolled_back or not block.running):
            sticky = block
        room = _room(emulator, top, end, len(status)) if status and top >= first else None
        bottom = rows if block.running else min(end - first, rows)
        shown.append(Shown(block, max(top - first, -1), bottom, status, room))
    prompt = tracker.prompt_row()
    visible = prompt is not None and first <= prompt < first + rows
    return BlockLayout(tuple(shown), prompt - first if visible and prompt else None, sticky)


def _room(emulator: Emulator, top: int, end: int, length: int) -> tuple[int, int] | None:
    """Blank cells at the right: on the first row, else just below, else before a right prompt."""
    first, gap = emulator.top, " " * (length + 1)
    texts = emulator.row_texts(top, min(end, top + _STATUS_ROWS, first + emulator.rows))
    for row, text in enumerate(texts, top):
        cells = text.ljust(emulator.cols) if text.isascii() else _one_per_cell(emulator, row)
        if (start := cells.rfind(gap)) >= 0 and start + len(gap) > emulator.cols // 2:
            return row - first, start + len(gap)
    return None


def _one_per_cell(emulator: Emulator, row: int) -> str:
    return "".join(" " if cell == " " else "x" for cell in emulator.cells(row))
