"""How many of 60 whole-screen repaints a second reach the X server's pixels, and at what CPU."""

import sys
import time
from pathlib import Path
from statistics import median

import psutil

from benchmarks.terminal.painter import KINDS, MARK, RATE
from benchmarks.terminal.peers import bench, commands, print_table
from benchmarks.terminal.screen import Screen

GRIDS = (120, 40), (200, 55)
SETTLE_SECONDS, SECONDS, LAUNCHES = 2, 4, 3
PAINTER = Path(__file__).with_name("painter.py")
STRIPE = 30, 0, 1, 1150  # a line of pixels down the marks, whatever bars a window has


def marks(pixels: bytes) -> list[int]:
    """The frame numbers that the stripe shows, from top to bottom."""
    colors = dict.fromkeys(memoryview(pixels).cast("I"))
    return [color & 0xFFF for color in colors if color >> 12 & 0xFFF == MARK]


def measure(screen: Screen, process: psutil.Process) -> tuple[float, float, float]:
    """Frames a second that reach the last row, those that are whole, and the share of a core."""
    screen.wait_for(STRIPE, MARK << 12)
    time.sleep(SETTLE_SECONDS)
    before, deadline = sum(process.cpu_times()[:2]), time.monotonic() + SECONDS
    seen = [marks(it) for _, it in screen.changes(STRIPE, lambda: time.monotonic() < deadline)]
    used = sum(process.cpu_times()[:2]) - before
    shown, whole = {it[-1] for it in seen if it}, {it[0] for it in seen if len(it) == 1}
    return (len(shown) - 1) / SECONDS, max(len(whole) - 1, 0) / SECONDS, used / SECONDS


def main() -> None:
    table = []
    with bench() as here:
        screen = Screen(here.display.name)
        for cols, rows in GRIDS:
            for kind in KINDS:
                row = [f"{kind}, {cols}×{rows}"]
                for command in commands(cols, rows).values():
                    runs = []
                    for _ in range(LAUNCHES):
                        with here.running([*command, sys.executable, "-I", PAINTER, kind]) as it:
                            runs.append(measure(screen, psutil.Process(it.pid)))
                    shown, whole, cpu = map(median, zip(*runs, strict=True))
                    row.append(f"{shown:.0f} ({whole:.0f} whole), {cpu:.0%} CPU")
                table.append(row)
    print_table([f"Frames of {RATE}", *commands()], table)


if __name__ == "__main__":
    main()
