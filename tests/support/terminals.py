"""Helpers for tests of terminal sessions."""

import importlib.util
import sys
import threading
import time

from terax_qt.hosts.local import LocalHost
from terax_qt.vt.cells import CELL
from terax_qt.vt.grid import PLAIN, Style
from terax_qt.vt.session import TERMINAL_ENV

_PACKAGES = {"ghostty": "pyghostty", "evp": "evp", "pyte": "pyte"}
ENGINES = [engine for engine, package in _PACKAGES.items() if importlib.util.find_spec(package)]


def wait_until(condition, timeout=30):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.005)
    return result


def program(*argv, cwd="/", env=None):
    """What `Session.start` takes."""
    changes = TERMINAL_ENV | (env or {})
    return lambda *size: LocalHost().open_pty(argv, str(cwd), changes, *size)


def python(source):
    return program(sys.executable, "-S", "-c", source)


class RecordingPty:
    """Stands where a program would, to show exactly which bytes it is sent."""

    pid = 0

    def __init__(self):
        self.received = b""
        self.size = None
        self._closed = threading.Event()

    def read(self, timeout=None):
        self._closed.wait()
        return b""

    def write(self, data):
        self.received += data

    def resize(self, *size):
        self.size = size

    def close(self):
        self._closed.set()
        return 0


def unpacked(frame):
    """Each row as a list of its cells' text and style, without the plain blanks at its end."""
    cols, _, data, pool = frame.cells
    points, cells = memoryview(pool).cast("I"), []
    for text, fg, bg, line, flags, underline, is_tail, is_cluster in CELL.iter_unpack(data):
        held = points[text + 1 : text + 1 + points[text]] if is_cluster else [text] * (not is_tail)
        cells.append(("".join(map(chr, held)), Style(fg, bg, flags, underline, line)))
    rows = [cells[start : start + cols] for start in range(0, len(cells), cols)]
    for row in rows:
        while row and row[-1] == (" ", PLAIN):
            row.pop()
    return rows


def row_texts(frame):
    return ["".join(text for text, _ in row).rstrip(" ") for row in unpacked(frame)]
