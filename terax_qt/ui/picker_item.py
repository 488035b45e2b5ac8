"""One choice in a picker, and how tall its row is."""

from typing import Any, NamedTuple

from PySide6.QtWidgets import QWidget


class Item(NamedTuple):
    """One row of a picker."""

    label: str
    value: Any = None
    detail: str = ""  # dimmed, after the label
    hint: str = ""  # at the right edge
    icon: str = ""
    colour: str = ""  # of the icon


def row_height(widget: QWidget) -> int:
    return round(widget.fontInfo().pixelSize() * 2.3)
