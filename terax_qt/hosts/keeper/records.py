"""A terminal's output as it is kept: in pieces, each with its time and the grid's size."""

import struct
from collections.abc import Iterable
from typing import NamedTuple

HEADER = struct.Struct("<dHHI")  # time, columns, rows, length
OMITTED = "\x1b[0m\r\n\x1b[2m── output omitted ──\x1b[0m\r\n".encode()


class Record(NamedTuple):
    """One piece of output."""

    time: float
    cols: int
    rows: int
    data: bytes


def pack(records: Iterable[Record]) -> bytes:
    return b"".join(HEADER.pack(*each[:3], len(each.data)) + each.data for each in records)


def unpack(packed: bytes) -> list[Record]:
    records, at = [], 0
    while at < len(packed):
        time, cols, rows, length = HEADER.unpack_from(packed, at)
        at += HEADER.size + length
        records.append(Record(time, cols, rows, packed[at - length : at]))
    return records
