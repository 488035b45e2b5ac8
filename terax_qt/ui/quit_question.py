"""The one question before quitting, about all that is unfinished in every window and space."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from terax_qt.ui.dialogs import Choice, Dialog
from terax_qt.ui.pane import Unfinished
from terax_qt.ui.widgets import ElidedLabel, Label, column

MAX_LISTED = 5  # of each kind
_HEADINGS = {
    "kept job": "Running, and can keep running",
    "job": "Running, and will end",
    "agent": "Agents that will stop",
    "review": "Reviews that will be rejected",
    "file": "Unsaved, and kept for the next launch",
    "lost": "Unsaved, and will be lost",
}


def ask(
    parent: QWidget, work: Sequence[Unfinished], close: Callable[[bool], object], restart: bool
) -> Dialog:
    """`close` is told whether to leave the jobs running."""
    kinds, lines = {each.kind for each in work}, list[QWidget]()
    for kind, heading in _HEADINGS.items():
        texts = [each.text for each in work if each.kind == kind]
        texts = list(dict.fromkeys(texts)) if kind == "file" else texts  # a file may be split
        if len(texts) > MAX_LISTED + 1:
            texts[MAX_LISTED:] = [f"and {len(texts) - MAX_LISTED} more"]
        if texts:
            lines.append(title := Label(heading, "muted", "small"))
            title.setContentsMargins(0, 8, 0, 0)
            lines += map(ElidedLabel, texts)
    (body := QWidget()).setLayout(column(*lines, spacing=2))
    verb = "Restart" if restart else "Quit"
    end = Choice("End them", partial(close, False), "danger")
    if "kept job" in kinds:
        choices: tuple[Choice, ...] = end, Choice("Keep running", partial(close, True))
    elif kinds & {"job", "agent"}:
        choices = (end,)
    else:
        choices = (Choice(verb, end.then, "primary" if kinds == {"file"} else "danger"),)
    return Dialog(parent, f"{verb} Terax Qt?", "", choices, body)
