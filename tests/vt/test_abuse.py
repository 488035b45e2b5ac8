"""Output that no program should write neither crashes nor hangs an engine."""

import random
import re
import tracemalloc

import pytest

from terax_qt.vt.grid import Point
from terax_qt.vt.session import PtySession
from tests.support.terminals import ENGINES, unpacked

pytestmark = pytest.mark.parametrize("engine", ENGINES)
SEEDS = 30
PIECES = [*"\x1b[]P_;:?>$ \r\n\t\b\a0123456789", "你", "\u0301", "\u200d", "\ufe0f", "👩", "❤"]
PIECES += [*(f"\x1b[{final}" for final in "0123?"), *"@ABCDGHJKLMPSTXZbdhlmnrtuq"]
PIECES += [f"\x1b[?{mode}{switch}" for mode in (6, 7, 1049, 2026, 2027) for switch in "hl"]


def check_usable(session, caplog):
    frame = session.frame()
    assert len(unpacked(frame)) == session.emulator.rows
    session.dump()
    session.search(re.compile("[0-9你]"))
    session.logical_line(session.emulator.cursor().row)
    session.feed(b"\x18\x1b\\\x1bcok")
    assert session.all_text() == "ok"
    assert not caplog.records


def test_random_bytes(engine, caplog):
    for seed in range(8):
        session = PtySession(engine, 100, 20, 6)
        session.feed(random.Random(seed).randbytes(20_000))
        check_usable(session, caplog)


def test_random_sequences_between_resizes(engine, caplog):
    for seed in range(SEEDS):
        rng, session = random.Random(seed), PtySession(engine, 100, 20, 6)
        for _ in range(10):
            session.feed("".join(rng.choices(PIECES, k=100)).encode())
            anchor = session.emulator.anchor(Point(rng.randrange(9), rng.randrange(30)))
            session.emulator.scroll_to(rng.randrange(9))
            session.resize(rng.randint(0, 30), rng.randint(0, 8))
            assert (anchor.point or Point(0, 0)).row < session.emulator.total_rows
            session.frame()
        check_usable(session, caplog)


@pytest.mark.parametrize("start", ["]0;", "]52;c;", "]8;;", "]777", "P", "_G", "[", "[?", "( "])
def test_endless_sequences_are_not_kept(engine, start, caplog):
    session = PtySession(engine)
    session.feed(b"\x1b" + start.encode())
    tracemalloc.start()
    for _ in range(40):
        session.feed((b" " if start == "( " else b"1") * 100_000)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 2_000_000
    check_usable(session, caplog)


def test_huge_parameters(engine, caplog):
    session = PtySession(engine, 100, 20, 6)
    for number in ("65535", "4294967297", "9" * 5000, "1;" * 5000):
        for final in [*"@ABCDEFGHIJKLMPSTXZ`abdefghlmnrt", " q"]:
            for prefix in ("", "?", ">", "8;", "38;2;"):
                session.feed(f"x\x1b[{prefix}{number}{final}".encode())
        session.feed(f"\x1b]4;{number};?\a\x1b]{number};x\a\x1b]9;4;1;{number}\a".encode())
    assert (session.emulator.cols, session.emulator.rows) == (20, 6)
    check_usable(session, caplog)


def test_endless_combining_marks_and_a_line_without_an_end(engine, caplog):
    session = PtySession(engine, 100, 80, 6)
    session.feed(("e" + "\u0301" * 20_000).encode())
    session.frame()
    session.feed(b"x" * 500_000)
    assert session.emulator.total_rows < 1500
    check_usable(session, caplog)
