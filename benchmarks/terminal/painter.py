"""Runs inside a terminal: `painter.py KIND` repaints the whole screen 60 times a second.

Each row starts with a mark, whose colour is the frame's number.
"""

import os
import random
import sys
import time

RATE, PICTURES = 60, 7
MARK, MARK_COLS = 0x12C, 5
_WORDS = ["def", "return", "self.value", "import", "0x7ffe", "if", "(name,", "items)", "=", "None"]


def _rgb(rng: random.Random) -> str:
    return ";".join(map(str, rng.randbytes(3)))


def _text(rng: random.Random, cols: int) -> str:
    """Words in twelve true colours, as in an editor."""
    row = ""
    while cols > 0:
        word = f"{rng.choice(_WORDS)} "[:cols]
        row += f"\x1b[38;2;{_rgb(random.Random(rng.randrange(12)))}m{word}"
        cols -= len(word)
    return row


def _picture(rng: random.Random, cols: int) -> str:
    """Half blocks, each with two colours of its own."""
    return "".join(f"\x1b[38;2;{_rgb(rng)};48;2;{_rgb(rng)}m▀" for _ in range(cols))


KINDS = {"coloured text": _text, "a half-block picture": _picture}


def mark(number: int) -> bytes:
    return b"\x1b[48;2;%d;%d;%dm%*s\x1b[m" % (*(MARK << 12 | number).to_bytes(3), MARK_COLS, b"")


def main() -> None:
    time.sleep(0.7)  # for the window to take its size
    (cols, rows), rng, draw = os.get_terminal_size(), random.Random(1), KINDS[sys.argv[1]]
    pictures = [
        [draw(rng, cols - MARK_COLS).encode() for _ in range(rows)] for _ in range(PICTURES)
    ]
    os.write(1, b"\x1b[?1049h\x1b[?25l" + mark(0))
    time.sleep(0.5)
    started = time.monotonic()
    for number in range(1, 4096):
        lines = enumerate(pictures[number % PICTURES], 1)
        sys.stdout.buffer.write(
            b"".join(b"\x1b[%dH%b%b" % (y, mark(number), it) for y, it in lines)
        )
        sys.stdout.buffer.flush()
        # A late frame is not made up for, so that no second has more than 60.
        started = max(started + 1 / RATE, time.monotonic() - 0.5 / RATE)
        time.sleep(max(started - time.monotonic(), 0))


if __name__ == "__main__":
    main()
