import random
from types import SimpleNamespace

import pytest

from terax_qt.vt.ghostty import scrollback
from terax_qt.vt.session import PtySession

ROWS = 3000
PLAIN = b"a line\r\n" * 8000
HEAVY = [
    b"".join(b"\x1b[38;2;%d;%d;0mx\r\n" % (n % 256, n // 256) for n in range(2000)),
    b"".join(b"\x1b[38;5;%d;48;5;%dmx" % (n % 256, n // 256) for n in range(20_000)) + b"\x1b[m",
    b"".join(b"\x1b]8;;x:%d\ax" % n for n in range(5000)) + b"\x1b]8;;\a",
    "e\u0301\r\n".encode() * 2000,
    "e\u0301".encode() * 40_000,
]


def kept(session):
    return session.emulator.total_rows - 24


@pytest.mark.parametrize("cols", [10, 80, 333, 2000])
def test_no_mix_of_floods_trims_the_scrollback_early(cols):
    rng, session = random.Random(cols), PtySession("ghostty", ROWS, cols, 24)
    session.feed(PLAIN)
    for _ in range(40):
        session.feed(rng.choice([PLAIN * 3, rng.choice(HEAVY)]))
        assert ROWS <= kept(session) <= ROWS + 600_000 // cols


def test_the_spare_rows_of_a_flood_go_after_it(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 1)
    monkeypatch.setattr(scrollback, "time", clock)
    session = PtySession("ghostty", ROWS, 120, 24)
    session.feed(PLAIN * 5)
    assert kept(session) > ROWS + 2000
    clock.monotonic = lambda: 1 + scrollback.FLOOD_PAUSE_SECONDS * 1.5
    session.feed(b"$ ")
    assert ROWS <= kept(session) <= ROWS + 500


def test_a_flood_on_the_alternate_screen_leaves_the_scrollback_alone():
    session = PtySession("ghostty", ROWS, 120, 24)
    session.feed(PLAIN * 5 + b"\x1b[?1049h" + PLAIN * 5 + b"\x1b[?1049l")
    assert kept(session) >= ROWS
