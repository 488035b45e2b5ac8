"""How fast each terminal takes 16 MB of output, and how many frames it draws meanwhile."""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean, median

from benchmarks.terminal.peers import COLS, ROWS, YARDSTICK, bench, commands, print_table
from benchmarks.terminal.screen import Screen
from benchmarks.terminal.workloads import KINDS, workload

WRITER = Path(__file__).with_name("writer.py")
LAUNCHES = 3
STRIP = 20, 300, 400, 17  # about a row of text


def figures(size: int, rounds: list[list[float]], drawn: list[float]) -> tuple[float, float]:
    """MB/s, and the frames a second that reached the pixels meanwhile."""
    seconds = [end - start for start, end in rounds]
    frames = sum(start < moment <= end for start, end in rounds for moment in drawn)
    return size / 1e6 / median(seconds), frames / sum(seconds)


def main() -> None:
    runs = defaultdict(list)
    with bench() as here:
        screen, files = Screen(here.display.name), [here.folder / kind for kind in KINDS]
        sizes = [file.write_bytes(workload(file.name)) for file in files]
        # The terminals take turns, because a shared machine's speed drifts.
        for name, command in list(commands().items()) * LAUNCHES:
            result = here.folder / f"{name}.json"
            with here.running([*command, sys.executable, "-I", WRITER, result, *files]) as process:
                drawn = [at for at, _ in screen.changes(STRIP, lambda: process.poll() is None)]
            report = json.loads(result.read_text())
            cols, rows = report["grid"]
            label = name if (cols, rows) == (COLS, ROWS) else f"{name} ({cols}×{rows})"
            kinds = zip(sizes, report["rounds"], strict=True)
            runs[label].append([figures(size, rounds, drawn) for size, rounds in kinds])
    medians = {
        name: [list(map(median, zip(*kind, strict=True))) for kind in zip(*each, strict=True)]
        for name, each in runs.items()
    }
    table = []
    for name, measured in medians.items():
        ratios = [own[0] / peer[0] for own, peer in zip(measured, medians[YARDSTICK], strict=True)]
        both = zip(measured, ratios, strict=True)
        cells = [f"{speed:.0f} ({ratio:.2f}×), {fps:.0f} fps" for (speed, fps), ratio in both]
        table.append([name, *cells, f"{geometric_mean(ratios):.2f}×"])
    print_table([f"MB/s, and times {YARDSTICK}", *KINDS, "geometric mean"], table)


if __name__ == "__main__":
    main()
