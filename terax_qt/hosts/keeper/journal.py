"""Where the keeper finds what an attached window has been given."""

import os
import sys
from collections import deque

from terax_qt.hosts.keeper.records import Record


class RelayJournal:
    """The output that the keeper has passed on. An offset counts its bytes."""

    def __init__(self) -> None:
        self._records, self._offset = deque[tuple[int, Record]](), 0

    def add(self, record: Record, relayed: bool) -> None:
        self._offset += len(record.data) * relayed
        self._records.append((self._offset + (not relayed), record))

    def forget_before(self, offset: int) -> None:
        while self._records and self._records[0][0] <= offset:
            self._records.popleft()

    def close(self, grid: tuple[int, int]) -> list[Record]:
        return [record for _, record in self._records]


if sys.platform == "win32":
    Journal = RelayJournal
else:
    from terax_qt.hosts.keeper import ring

    class RingJournal:
        """The ring that the window fills by itself."""

        def __init__(self, size: int) -> None:
            self.descriptor, self._size, self._offset = ring.new_memory(size), size, 0

        def forget_before(self, offset: int) -> None:
            self._offset = offset

        def close(self, grid: tuple[int, int]) -> list[Record]:
            try:
                return ring.read_ring(self.descriptor, self._size, self._offset, grid)
            finally:
                os.close(self.descriptor)

    Journal = RelayJournal | RingJournal
