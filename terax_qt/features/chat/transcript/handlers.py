"""What the buttons in a transcript's rows do."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QUrl

from terax_qt.ui.workbench import Workbench


class Handlers(NamedTuple):
    """The callbacks that a transcript's rows are given."""

    workbench: Workbench
    open_link: Callable[[QUrl], None]
    open_changes: Callable[[list[str], str], None]  # of these checkpoints, from that path on
    open_edit: Callable[[str], None]  # the diff of that call
    insert_command: Callable[[str], None]
    edit: Callable[[int], None]  # the message of that turn
    resume: Callable[[], None]
    undo: Callable[[], None]
    redo: Callable[[], None]
    show_setup: Callable[[], None]
    replay: Callable[[int], None]  # the run of that turn
    keep_lesson: Callable[[], None]
    run: Callable[[str], None]  # an action, by its id
