"""Short phrases for times and for text that must fit on one line."""

import time


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{max(seconds * 1000, 1):.0f} ms"
    if seconds < 59.95:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def one_line(text: str, length: int = 60) -> str:
    flat = " ".join(text[: length * 8].split())
    flat = "".join(char if char.isprintable() else "�" for char in flat)
    return flat if len(flat) <= length else flat[: length - 1] + "…"


def ago(moment: float) -> str:
    seconds = time.time() - moment
    for unit, size in (("d", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= size:
            return f"{seconds // size:.0f} {unit} ago"
    return "just now"


def count(number: int, noun: str) -> str:
    """Word a number with its noun, such as `1 file` or `1,200 files`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
