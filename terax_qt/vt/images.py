"""Limits on inline images, and the decoder that the toolkit lends to the engines."""

from collections.abc import Callable

# Decoded pixels kept for one screen; past it the oldest images go.
MAX_IMAGE_BYTES = 128 << 20
MAX_PLACEMENTS_SHOWN = 1000
# A sixel or iTerm2 picture lies under the text at this depth. Its first cell holds MARKER, and
# it is shown for as long as that is there, since programs erase it by writing over it.
ERASABLE_Z, MARKER = -1337, "\xa0"

Pixels = tuple[int, int, bytes]  # width, height, RGBA
_decoder: Callable[[bytes], Pixels | None] | None = None


def set_decoder(decoder: Callable[[bytes], Pixels | None]) -> None:
    """Set the function that decodes a picture's file.

    It is called on reader threads. Without one, only raw pixels are accepted.
    """
    global _decoder
    _decoder = decoder


def decode(data: bytes) -> Pixels | None:
    return _decoder(data) if _decoder else None
