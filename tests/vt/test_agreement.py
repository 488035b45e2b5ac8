"""On seeded random output, every engine ends with the same text as the portable one."""

import random

import pytest

from terax_qt.vt.grid import Point
from terax_qt.vt.session import PtySession
from tests.support.terminals import ENGINES, unpacked

pytestmark = pytest.mark.parametrize("engine", [name for name in ENGINES if name != "pyte"])
SEEDS = 120
WORDS = ["a", "word", "two words", "0123456789abcdef", "你好", "e\u0301", "\r\n", "\r\n"]


def random_edit(rng):
    number, other = rng.randint(1, 7), rng.randint(0, 12)
    return rng.choice(
        [
            *["a", "word", "0123456789abcdef", "\r", "\n", "\r\n", "\t", "\b", "\x1bM", "\x1bE"],
            *["\x1b7", "\x1b8", "\x1b[m", f"\x1b[3{number};4{number}m", f"\x1b[{number};{other}H"],
            *[f"\x1b[{number}{final}" for final in "ABCDEFGLMPXZ@d"],
            *[f"\x1b[{number % 3}{final}" for final in "JK"],
            rng.choice(
                ["\x1b[r", "\x1b[2;5r", "\x1b[4h", "\x1b[4l", "\x1b[m\x1b[?1049h", "\x1b[?1049l"]
            ),
        ]
    )


def picture(session):
    frame = session.frame()
    return unpacked(frame), frame.cursor


def test_editing_the_screen(engine):
    for seed in range(SEEDS):
        rng, sent = random.Random(seed), ""
        sessions = PtySession(engine, 100, 11, 6), PtySession("pyte", 100, 11, 6)
        for _ in range(30):
            sent += (edit := random_edit(rng))
            for session in sessions:
                session.feed(edit.encode())
            assert picture(sessions[0]) == picture(sessions[1]), repr(sent)


def test_resizing_keeps_text_and_anchors(engine):
    for seed in range(SEEDS // 3):
        for name in (engine, "pyte"):
            rng, session, written, anchors = (
                random.Random(seed),
                PtySession(name, 1000, 11, 6),
                "",
                [],
            )
            for _ in range(12):
                text = "".join(rng.choices(WORDS, k=4)) + "@"
                session.feed(text.encode() + b"\r\n$")
                written += text + "\r\n$"
                row = session.emulator.cursor().row - 1
                col = session.emulator.cells(row).index("@")
                anchors.append(session.emulator.anchor(Point(row, col)))
                session.resize(rng.randint(4, 30), rng.randint(3, 9))
                assert session.all_text() == written.replace("\r", ""), (name, seed)
                found = [
                    session.emulator.cells(row)[col] for row, col in (a.point for a in anchors)
                ]
                assert set(found) == {"@"}, (name, seed)
