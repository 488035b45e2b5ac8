"""Making room for styles must change nothing that a program or a user can notice."""

import random
from importlib import metadata

import pytest

from terax_qt.vt.ghostty.engine import GhosttyEmulator
from terax_qt.vt.ghostty.scrollback import FLOOD_BYTES
from terax_qt.vt.ghostty.style_room import StyleRoom
from terax_qt.vt.grid import Point

COLS, ROWS = 30, 8
MODES = (6, 7, 25, 45, 47, 69, 1047, 1049, 2026, 2027, 2048)
PIECES = (
    *(f"\x1b[?{mode}{switch}" for mode in MODES for switch in "hl"),
    *("\x1b[?69l", "\x1b[?2048l", "\x1b[4h", "\x1b[4l", "\x1b7", "\x1b8", "\x1b7", "\x1b8"),
    *("\x1b[m", "\x1b[1;4:3;58;5;9m", "\x1b[44m", "\x1b[40m", "\x1b[48;2;0;0;0m", "\x1b[48;5;{n}m"),
    *("\x1b[48;2;9;{n};200m", "\x1b[{n};{m}r", "\x1b[r", "\x1b[{n};{m}s", "\x1b[{n};{m}H"),
    *("\x1b[99;99Hx", "\x1b[K", "\x1b[J", "\x1b[2J", "\x1b[{n}L", "\x1b[{n}M", "\x1b[{n}b"),
    *("\x1bM", "\x1bV", "\x1bW", '\x1b[1"q', "\x1b(0", "\x1b(B", "\x1bH", "\t", "\x1b[6n"),
    *("\x1b]8;;http://a/{n}\x1b\\", "\x1b]8;;\x1b\\"),
    "\x1b_Ga=T,f=24,s=1,v=1,c=4,r={n},q=2,C=1;/wAA\x1b\\",
    *(
        "word ",
        "你好 e\u0301",
        "a long line that wraps " * 3,
        "\r\n",
        "line\r\n" * 9,
        "x\r\n" * 200,
    ),
)


def noise(rng):
    pieces = rng.choices(PIECES, k=rng.randint(0, 25))
    return "".join(p.format(n=rng.randint(1, 5), m=rng.randint(4, 9)) for p in pieces).encode()


def observe(seed, flood):
    rng, replies, seen = random.Random(seed), [], []
    emulator = GhosttyEmulator(COLS, ROWS, replies.append, lambda: None)
    emulator.set_scrollback(rng.choice([0, 5000]))
    emulator.feed(noise(rng))
    anchor = emulator.anchor(Point(rng.randrange(emulator.total_rows), 1))
    emulator.scroll_to(max(emulator.total_rows - ROWS - rng.choice([0, 0, 3, 150]), 0))
    repaint = (
        rng.choice([b"", b"\x1b[3", b"\x1b]7;unended", b"\xe4\xbd"])
        + b"\x1b[2;3H\x1b[38;2;1;2;3mpaint"
    )
    later = [noise(rng), b"\x1b8saved\x1b[?2026l", b"\x1b[?1049l\x1b8!", b"\x1b[?47h\x1b8!"]
    for data in (repaint + b"\0" * (FLOOD_BYTES if flood else 1), *later):
        emulator.feed(data)
        if held := emulator.held_until is not None:
            emulator.held_until = float("inf")
        frame = emulator.capture()()
        frame = frame._replace(images=[image.target for image in frame.images])
        seen += [held, frame, emulator.modes(), emulator.cursor(), anchor.point]
        seen += [emulator.dump(5000), list(replies)]
    return seen


@pytest.mark.parametrize("first_seed", range(0, 400, 100))
def test_nothing_else_changes(first_seed, monkeypatch):
    made, make = [], StyleRoom.make
    monkeypatch.setattr(StyleRoom, "make", lambda *arguments: made.append(make(*arguments)))
    for seed in range(first_seed, first_seed + 100):
        assert observe(seed, flood=True) == observe(seed, flood=False), seed
    assert len(made) == 100


def test_only_a_colourful_repaint_asks_for_room_and_seldom():
    room = StyleRoom(None)
    assert room.spot(b"\x1b[38;2;1;2;3mscrolling\r\n" * 2000) is None
    assert room.spot(b"\x1b[2;3H\x1b[31mfew colours" * 2000) is None
    repaint = b"ab\x1b[2;3H\x1b[38;2;1;2;3mx" * 2000
    assert [room.spot(repaint) for _ in range(20)] == [2] + [None] * 19


def test_the_library_is_the_one_whose_allocator_was_measured():
    """With another, run `benchmarks.terminal.style_room`, and delete the module if it can go."""
    assert metadata.version("pyghostty") == "0.1.3"
