"""Starts each terminal the same way: 120 by 40, 10,000 rows of scrollback, a 13 px font."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tests.support.display import Display

COLS, ROWS, SCROLLBACK = 120, 40, 10_000
FONT, POINTS = "JetBrains Mono", 9.75
OURS, YARDSTICK = "Terax Qt", "Alacritty"
ROOT = Path(__file__).parents[2]


def _options(flag: str, *settings: str) -> list[str]:
    return [word for setting in settings for word in (flag, setting)]


def commands(cols: int = COLS, rows: int = ROWS) -> dict[str, list[str]]:
    """Each ends where the program to run goes. This script's arguments are passed on to ours."""
    every = {
        OURS: [sys.executable, "-m", "terax_qt", *sys.argv[1:], "--grid", f"{cols}x{rows}", "-e"],
        YARDSTICK: [
            "alacritty",
            *_options("-o", f"window.dimensions.columns={cols}", f"window.dimensions.lines={rows}"),
            *_options("-o", f"scrolling.history={SCROLLBACK}"),
            *_options("-o", f"font.normal.family='{FONT}'", f"font.size={POINTS}"),
            "-e",
        ],
        "xterm": [
            *("xterm", "-geometry", f"{cols}x{rows}", "-sl", str(SCROLLBACK)),
            *("-fa", FONT, "-fs", str(POINTS), "-e"),
        ],
        "kitty": [
            "kitty",
            *_options("-o", f"initial_window_width={cols}c", f"initial_window_height={rows}c"),
            *_options("-o", "remember_window_size=no", f"scrollback_lines={SCROLLBACK}"),
            *_options("-o", f"font_family={FONT}", f"font_size={POINTS}"),
            *_options("-o", "cursor_blink_interval=0"),
        ],
        "Konsole": [
            *("konsole", "--separate"),
            *_options("-p", f"TerminalColumns={cols}", f"TerminalRows={rows}"),
            *_options("-p", f"HistorySize={SCROLLBACK}", f"Font={FONT},{POINTS}"),
            "-e",
        ],
    }
    if not shutil.which("alacritty"):
        sys.exit("This benchmark compares with Alacritty. Install it first.")
    return {name: argv for name, argv in every.items() if shutil.which(argv[0])}


class Bench:
    """One X server and one empty home for all the terminals."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.display = Display("1920x1200")
        kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
        self.environment = kept | {
            "DISPLAY": self.display.name,
            "HOME": str(folder),
            "XDG_RUNTIME_DIR": str(folder),
            "TERAX_QT_HOME": str(folder / "terax"),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "WINIT_X11_SCALE_FACTOR": "1",
        }

    @contextmanager
    def running(self, argv: Sequence[object]) -> Iterator["subprocess.Popen[bytes]"]:
        process = subprocess.Popen(
            list(map(str, argv)),
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            yield process
        finally:
            process.terminate()
            process.wait()


@contextmanager
def bench() -> Iterator[Bench]:
    subprocess.run([sys.executable, "-m", "compileall", "-q", ROOT / "terax_qt"], check=True)
    with tempfile.TemporaryDirectory(prefix="tq") as folder:
        made = Bench(Path(folder))
        try:
            yield made
        finally:
            made.display.close()


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
