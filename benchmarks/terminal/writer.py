"""Runs inside a terminal: `writer.py RESULT FILE…` notes when it was taking each file."""

import json
import os
import sys
import time
import tty
from pathlib import Path

ROUNDS = 5
SECONDS_A_FILE = 3


def write_until_parsed(data: bytes) -> tuple[float, float]:
    """The cursor report comes only after everything before its request was parsed."""
    data, started = data + b"\x1b[6n", time.monotonic()
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
    while not os.read(0, 64).endswith(b"R"):
        pass
    return started, time.monotonic()


def rounds(data: bytes) -> list[tuple[float, float]]:
    times: list[tuple[float, float]] = []
    while len(times) < ROUNDS and sum(end - start for start, end in times) < SECONDS_A_FILE:
        write_until_parsed(b"\x1b[m\x1b[2J\x1b[H")
        time.sleep(0.1)
        times.append(write_until_parsed(data))
    return times


if __name__ == "__main__":
    tty.setraw(0)
    time.sleep(1.5)  # for the window to appear
    times = [rounds(Path(name).read_bytes()) for name in sys.argv[2:]]
    Path(sys.argv[1]).write_text(json.dumps({"grid": os.get_terminal_size(), "rounds": times}))
