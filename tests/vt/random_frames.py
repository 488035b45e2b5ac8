"""Drives the C kernel with seeded random frames: `random_frames.py LIBRARY`."""

import random
import sys
from ctypes import byref

from terax_qt.core import paths

paths.bundled = lambda *_: sys.argv[1]

from terax_qt.vt import kernel  # noqa: E402
from terax_qt.vt.cells import CELL  # noqa: E402
from terax_qt.vt.session import PtySession  # noqa: E402

PIECES = [
    *(
        "a",
        "word ",
        "=>-- ",
        "你好",
        "👩\u200d🚀",
        "🇯🇵",
        "שלום עולם " * 40,
        "हिन्दी",
        "\r\n",
        "\r\n" * 3,
    ),
    *("e" + "\u0301" * 90, ("ب" + "\u064e" * 9) * 150, "\x1b[K", "\x1b[2J", "\x1b[H", "\x1bM"),
    *("\x1b[?2027h", "\x1b[?2027l", "\x1b[?1049h", "\x1b[?1049l", "\x1b[3@", "\x1b[P", "\x1b[999C"),
    *(f"\x1b[{style}m" for style in ("0", "1;3", "2;7", "4:3;58;5;9", "9;53", "8", "44")),
    "\x1b[48;2;1;2;3m",
]


def compose(rng, cols, rows, data, pool, slots):
    def make_tile(points, length, face, columns):
        assert all(points[at] >= 0 for at in range(length)) and 0 <= face < 4 and columns > 0
        return rng.randrange(slots + 3) | rng.randrange(8) << 24

    cache, quads = bytearray(kernel.CACHE_BYTES), bytearray((cols + 2) * rows * kernel.QUAD_BYTES)
    scene = kernel.Scene(
        *(data, pool, rng.randbytes(1024), kernel.address(cache), kernel.MakeTile(make_tile)),
        *(rng.getrandbits(64), len(pool) // 4, cols, rows, rng.randrange(2), 1, 2, 3, 4),
        *(rng.randint(-2, cols + 2) for _ in range(6)),
    )
    kernel.compose(byref(scene), kernel.address(quads))
    return bytes(quads)


def paint(rng, cols, rows, quads, shown, slots):
    cell = rng.randint(1, 11), rng.randint(1, 9)
    size = rng.randint(1, (cols + 3) * cell[0]), rng.randint(1, (rows + 1) * cell[1])
    slot_bytes = -(-cell[0] * cell[1] // 4) * 16
    memory = [bytearray(it) for it in (4 * size[0] * size[1], slots * slot_bytes, slot_bytes)]
    origin = rng.randint(-20, 20), rng.randint(-3, 9)
    canvas = kernel.Canvas(
        *map(kernel.address, memory), slots, *size, *origin, *cell, cols + 2, rows
    )
    areas, span = (kernel.Area * rows)(), (rng.randint(-2, 1), rng.randint(rows - 1, rows + 2))
    count = kernel.paint(byref(canvas), quads, shown, *span, rng.randrange(4), areas)
    assert all(0 <= it.first_row < it.stop_row <= rows for it in areas[:count])
    if shown and (distance := kernel.find_scroll(quads, shown, cols + 2, rows, areas)):
        assert 0 <= areas[0].first_row + distance < areas[0].stop_row + distance <= rows


frames = 0
for seed in range(60):
    rng = random.Random(seed)
    cols, rows, slots, shown = rng.choice((2, 3, 17, 300)), rng.randint(1, 12), 40, None
    session = PtySession("ghostty", 50, cols, rows)
    for step in range(12):
        session.feed("".join(rng.choices(PIECES, k=5)).encode())
        _, _, data, pool = session.frame().cells
        if step % 4 == 3:  # no engine gives this, and it must do no harm all the same
            data, pool = rng.randbytes(cols * rows * CELL.size), pool[: len(pool) // 8 * 4]
        quads = compose(rng, cols, rows, data, pool, slots)
        paint(rng, cols, rows, quads, shown, slots)
        shown, frames = quads, frames + 1
print(frames, "frames")
