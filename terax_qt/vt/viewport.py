"""A session as the user looks at it. Views take frames from it, and send it commands."""

from terax_qt.vt.blocks.layout import lay_out
from terax_qt.vt.blocks.tracker import BlockTracker
from terax_qt.vt.copy_cursor import CopyCursor
from terax_qt.vt.grid import BlockLayout, Frame, Marks
from terax_qt.vt.matches import Matches
from terax_qt.vt.selection import Selection
from terax_qt.vt.session import PtySession


class Viewport:
    """The scroll position, selection, search matches and copy cursor of a session."""

    def __init__(self, session: PtySession, tracker: BlockTracker | None = None) -> None:
        self.session, self._tracker = session, tracker
        self.selection = Selection(session)
        self.matches = Matches(session)
        self.copy_cursor = CopyCursor(session, self.selection)

    def frame(self, blocks: bool = True, sticky_header: bool = True) -> Frame:
        """Capture the cells and all that is drawn over them, under one hold of the lock."""
        tracker, copy = self._tracker if blocks else None, self.copy_cursor
        with self.session.locked() as emulator:
            decode, selection = self.session.capture(), self.selection.span()
            layout = lay_out(tracker, emulator, sticky_header) if tracker else BlockLayout()
            found = self.matches.in_viewport(), self.matches.current()
            marks = Marks(layout, *found, copy.point if copy.active else None)
            held_until = emulator.held_until
        rectangle = self.selection.rectangle
        return decode()._replace(
            selection=selection, rectangle=rectangle, marks=marks, held_until=held_until
        )

    def scroll_to(self, row: int, relative: bool = False) -> bool:
        """Put `row` at the top, and return whether anything moved."""
        with self.session.locked() as emulator:
            before = emulator.top
            emulator.scroll_to(row + before * relative)
            return emulator.top != before
