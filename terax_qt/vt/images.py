"""Limits on inline images, and the PNG decoder that the toolkit lends to the engines."""

from collections.abc import Callable

# Decoded pixels kept for one screen; past it the oldest images go.
MAX_IMAGE_BYTES = 128 << 20
MAX_PLACEMENTS_SHOWN = 1000

PngDecoder = Callable[[bytes], tuple[int, int, bytes] | None]  # width, height, RGBA
_decoder: PngDecoder | None = None


def set_png_decoder(decoder: PngDecoder) -> None:
    """Set the function that decodes PNG.

    It is called on reader threads. Without one, only raw pixels are accepted.
    """
    global _decoder
    _decoder = decoder


def decode_png(data: bytes) -> tuple[int, int, bytes] | None:
    return _decoder(data) if _decoder else None
