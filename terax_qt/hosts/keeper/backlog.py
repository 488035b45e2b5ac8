"""The newest output of a terminal, and what still matters of the older."""

import re
from collections import deque
from collections.abc import Iterable

from terax_qt.hosts.keeper.records import OMITTED, Record

MAX_MARK_BYTES = 2 << 20
MAX_SEQUENCE_BYTES = 1 << 19
_RECORD_COST = 200  # the memory of one beyond its bytes
_MERGE_BYTES, _MERGE_SECONDS = 1 << 12, 0.1
_LASTING = re.compile(
    rb"\x1b(?:\[(?:\?(?P<modes>[0-9;]{1,64})(?P<state>[hl])|(?P<keys>[<>=][0-9;]{0,16}[um]))"
    rb"|\](?:(?P<title>[02];)|(?P<mark>771[78];))[^\x07\x1b]*(?:\x07|\x1b\\)|(?P<reset>c))"
)
_UNFINISHED = re.compile(rb"\x1b(?:\[[0-?]*[ -/]*|[]P_^X][^\x07\x1b]*|[ -/]*)\Z")


class Backlog:
    """Holds up to `limit` bytes. Of what it drops, it keeps the modes, title and shell's marks."""

    def __init__(self, limit: int) -> None:
        self._limit, self._size = limit, 0
        self._records = deque[Record]()
        self._dropped: Record | None = None  # the latest, with only its unfinished sequence
        self._modes: dict[bytes, bytes] = {}
        self._keys = deque[bytes](maxlen=64)  # pushes and pops, so their order matters
        self._marks, self._mark_bytes = deque[Record](), 0

    @property
    def is_whole(self) -> bool:
        return self._dropped is None

    def extend(self, records: Iterable[Record]) -> None:
        for record in records:
            self._size += len(record.data)
            if self._records and _go_together(last := self._records[-1], record):
                self._records[-1] = last._replace(data=last.data + record.data)
            else:
                self._records.append(record)
                self._size += _RECORD_COST
            while self._size > self._limit:
                self._drop(self._records.popleft())

    def records(self) -> list[Record]:
        if not (dropped := self._dropped):
            return list(self._records)
        state = b"".join([*self._modes.values(), *self._keys, dropped.data])
        gap = dropped._replace(data=OMITTED)
        return [gap, *self._marks, dropped._replace(data=state), *self._records]

    def _drop(self, record: Record) -> None:
        self._size -= len(record.data) + _RECORD_COST
        data = self._dropped.data + record.data if self._dropped else record.data
        for found in _LASTING.finditer(data) if b"\x1b" in data else ():
            if found["modes"]:
                for mode in found["modes"].split(b";"):
                    self._note(mode, b"\x1b[?" + mode + found["state"])
            elif found["keys"]:
                self._keys.append(found[0])
            elif found["title"]:
                self._note(b"title", found[0])
            elif found["mark"]:
                self._keep_mark(record._replace(data=found[0]))
            else:
                self._modes = {b"reset": found[0]}
                self._keys.clear()
        unfinished = _UNFINISHED.match(data, max(data.rfind(b"\x1b"), 0))
        rest = unfinished[0][:MAX_SEQUENCE_BYTES] if unfinished else b""
        self._dropped = record._replace(data=rest)

    def _note(self, name: bytes, sequence: bytes) -> None:
        self._modes.pop(name, None)
        if len(self._modes) < 256:
            self._modes[name] = sequence

    def _keep_mark(self, mark: Record) -> None:
        self._marks.append(mark)
        self._mark_bytes += len(mark.data) + _RECORD_COST
        while self._mark_bytes > MAX_MARK_BYTES:
            self._mark_bytes -= len(self._marks.popleft().data) + _RECORD_COST


def _go_together(last: Record, following: Record) -> bool:
    return (
        len(last.data) < _MERGE_BYTES
        and (last.cols, last.rows) == (following.cols, following.rows)
        and following.time - last.time < _MERGE_SECONDS
    )
