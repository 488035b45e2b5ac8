"""What `vt/ghostty/style_room.py` gains: the engine alone, with and without it."""

import time
from unittest import mock

from benchmarks.terminal.peers import COLS, ROWS
from benchmarks.terminal.workloads import workload
from terax_qt.vt.ghostty.style_room import StyleRoom
from terax_qt.vt.session import PtySession


def speed(data: bytes) -> float:
    session = PtySession("ghostty", cols=COLS, rows=ROWS)
    started = time.perf_counter()
    session.feed(data)
    return len(data) / 1e6 / (time.perf_counter() - started)


def main() -> None:
    data = workload("cursor and true colour")
    with mock.patch.object(StyleRoom, "spot", return_value=None):
        without = speed(data)
    print(f"{(with_it := speed(data)):.0f} MB/s, {with_it / without:.1f}× as fast as without")


if __name__ == "__main__":
    main()
