"""The tracker on marks that no shell is needed for: limits, trimming and nonsense."""

import random

import pytest

from terax_qt.vt.blocks import tracker as limits
from terax_qt.vt.blocks.block import OMITTED
from terax_qt.vt.blocks.marks import Secrets
from terax_qt.vt.blocks.tracker import BlockTracker
from terax_qt.vt.session import PtySession
from tests.support.terminals import ENGINES

pytestmark = pytest.mark.parametrize("engine", ENGINES)
PROMPT = "\x1b]7717;own;prompt;0;here;/w\a\x1b]7717;;top;all\a> \x1b]7717;;input\a"


def tracked(engine, scrollback=100):
    session = PtySession(engine, scrollback, 40, 10)
    tracker = BlockTracker(session, Secrets("own", "guest"))
    session.feed(PROMPT.encode())
    return session, tracker


def command(line, output=""):
    return f"{line}\r\n\x1b]7717;own;start;0;{line}\a{output}{PROMPT}".encode()


def test_blocks_stay_on_their_rows_as_the_scrollback_is_trimmed(engine):
    session, tracker = tracked(engine)
    for number in range(30):
        session.feed(command(f"c{number}", f"out{number}\r\n" * 100))
    rows = session.emulator.row_texts(0, session.emulator.total_rows)
    assert len(rows) < 3000
    for block, top, end in tracker.placed(0, len(rows)):
        assert top == -1 or rows[top].rstrip() == f"> {block.command}"
        assert rows[end - 1].rstrip() == block.output.split()[-1]
    assert tracker.placed(0, len(rows))[-1].block.command == "c29"
    assert tracker.blocks()[0].output.split()[-1] == "out0"


def test_output_longer_than_the_scrollback_keeps_its_end(engine):
    session, tracker = tracked(engine)
    session.feed(command("seq", "".join(f"{number}\r\n" for number in range(3000))))
    [block] = tracker.blocks()
    assert block.output.startswith(OMITTED) and block.output.endswith("\n2998\n2999")
    assert [each.block for each in tracker.placed(0, 5)] == [block]


def test_old_blocks_and_their_output_give_way(engine, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BLOCKS", 5)
    monkeypatch.setattr(limits, "MAX_KEPT_BYTES", 10)
    session, tracker = tracked(engine)
    for number in range(20):
        session.feed(command(f"c{number}", "12345\r\n"))
    assert [block.command for block in tracker.blocks()] == [f"c{n}" for n in range(15, 20)]
    assert [block.output for block in tracker.blocks()] == [OMITTED] * 3 + ["12345"] * 2


def test_marks_in_any_order_leave_the_tracker_working(engine, caplog):
    marks = ["prompt;1;m;/x", "start;0;ls", "guess;0;", "eol", "prompt;x", "start", "\xff"]
    pieces = [f"\x1b]7717;{who};{mark}\a" for who in ("own", "guest") for mark in marks]
    pieces += [f"\x1b]7717;;{mark}\a" for mark in ("top;all", "top;line", "input", "more")]
    pieces += ["text你", "\r\n" * 7, "x" * 90, "\x1b[H", "\x1b[2J", "\x1b[3J", "\x1bc"]
    pieces += ["\x1b[?1049h", "\x1b[?1049l", "\x1b[?1049l"]
    chance = random.Random(7)
    session, tracker = tracked(engine)
    for _ in range(300):
        session.feed("".join(chance.choices(pieces, k=6)).encode())
        session.resize(chance.randint(2, 60), chance.randint(1, 20))
        assert all(top < end for _, top, end in tracker.placed(0, 10**6))
        tracker.has_typed_text()
    session.resize(40, 10)
    session.feed(b"\x1b[?1049l\x1bc" + PROMPT.encode() + command("last", "fine\r\n"))
    assert tracker.blocks()[-1].output == "fine"
    assert not caplog.records


def test_the_cap_on_output_counts_bytes(engine, monkeypatch):
    monkeypatch.setattr(limits, "MAX_KEPT_BYTES", 10)
    session, tracker = tracked(engine)
    session.feed(command("first", "你好\r\n") + command("second", "世界\r\n"))
    assert [block.output for block in tracker.blocks()] == [OMITTED, "世界"]
