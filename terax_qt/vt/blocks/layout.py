"""Works out which rows of the viewport each block covers, and where its status fits."""

from terax_qt.vt.blocks.tracker import BlockTracker
from terax_qt.vt.emulator import Emulator
from terax_qt.vt.grid import BlockLayout, BlockSpan

_STATUS_ROWS = 3
_MIN_ROWS_UNDER_HEADER = 3


def lay_out(tracker: BlockTracker, emulator: Emulator, sticky_header: bool) -> BlockLayout:
    """Lay out the blocks in the viewport. Needs the session's lock."""
    if emulator.alternate or not tracker.heard:
        return BlockLayout()
    first, rows = emulator.top, emulator.rows
    scrolled_back = first + rows < emulator.total_rows
    spans, sticky = [], None
    for block, top, end in tracker.placed(first, first + rows):
        status, has_status = block.status, not block.running and top >= first
        room = _room(emulator, top, end, len(status)) if has_status else None
        extent = max(top - first, -1), rows if block.running else min(end - first, rows)
        spans.append(BlockSpan(block.number, block.command, status, block.failed, *extent, room))
        above = top < first and end - first >= _MIN_ROWS_UNDER_HEADER and end - top > rows
        # A running program such as `top` may need its first row.
        if sticky_header and above and (scrolled_back or not block.running):
            sticky = spans[-1]
    prompt = tracker.prompt_row()
    visible = prompt is not None and first <= prompt < first + rows
    return BlockLayout(tuple(spans), prompt - first if visible and prompt else None, sticky)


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
