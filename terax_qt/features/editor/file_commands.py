"""The questions around files: where to save, what to open, and whether changes may be lost."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from terax_qt.core.errors import TeraxError
from terax_qt.features.editor import formatting
from terax_qt.features.editor.open_file import OpenFile
from terax_qt.hosts.base import FileInfo, absolute, shorten
from terax_qt.services.files import Encoding
from terax_qt.services.files.encodings import LABELS
from terax_qt.ui import dialogs
from terax_qt.ui.dialogs import Choice
from terax_qt.ui.editors import TextPane
from terax_qt.ui.picker import Item, Picker
from terax_qt.ui.workbench import Window

Then = Callable[[], object] | None


def save(file: OpenFile, parent: QWidget, then: Then = None) -> None:
    """Format and save, asking for a path if there is none. Call `then` once it is on disk."""
    file.buffer.require_savable()
    if file.buffer.path:
        formatting.tidy(file, partial(file.saver.save, then))
    else:
        save_as(file, parent, then)


def save_as(file: OpenFile, parent: QWidget, then: Then = None) -> None:
    host = file.buffer.host
    initial = shorten(host, file.buffer.path or host.paths.join(_base(file, parent), ""))
    typed = partial(save_to, file, parent, then=then)
    dialogs.prompt(parent, "Save as", typed, initial=initial, accept="Save", select=False)


def _base(file: OpenFile, parent: QWidget) -> str:
    window, host = file.workbench.window_of(parent), file.buffer.host
    if file.buffer.path:
        return host.paths.dirname(file.buffer.path)
    return window.root if window.host is host else host.home


def save_to(file: OpenFile, parent: QWidget, typed: str, then: Then = None) -> None:
    buffer, host, workbench = file.buffer, file.buffer.host, file.workbench
    path = absolute(host, typed.strip(), _base(file, parent))

    def found(info: FileInfo | None) -> None:
        name = shorten(host, path)
        write = partial(file.saver.save, then, new_path=path, overwrite=bool(info))
        editors = (it for it in workbench.panes() if isinstance(it, TextPane) and it.host is host)
        others = (it for it in editors if it.view.document is not buffer.document)
        if path == buffer.path:
            file.saver.save(then)
        elif info and info.kind == "folder":
            workbench.report(TeraxError(f"{name} is a folder. Add a name for the file"))
        elif any(path in (pane.path(), pane.real_path()) for pane in others):
            workbench.report(TeraxError(f"{name} is open in another tab. Close that first"))
        elif info:
            replace = Choice("Replace", write, "danger")
            dialogs.ask(parent, f"Replace {name}?", "Its current content will be lost.", replace)
        else:
            write()

    workbench.tasks.run(lambda _: host.stat(path), found, owner=parent)


def save_in(file: OpenFile, parent: QWidget, encoding: Encoding) -> None:
    if not file.buffer.version.lossy:
        file.buffer.set_encoding(encoding)
    save(file, parent)


def reopen_in(file: OpenFile, parent: QWidget) -> None:
    """Ask for an encoding, and read the file in it. Unsaved changes stay one undo away."""

    def reopen(name: str) -> None:
        if file.views:
            file.follower.revert(name)

    items, now = [Item(label, name) for name, label in LABELS.items()], file.buffer.encoding.name
    index = list(LABELS).index(now) if now in LABELS else 0
    Picker(parent.window(), "Reopen as", reopen, items, current=index)


def open_by_path(window: Window) -> None:
    host, base = window.host, window.root

    def typed(text: str) -> None:
        window.workbench.open_path(absolute(host, text.strip(), base), host=host)

    initial = host.paths.join(shorten(host, base), "")
    dialogs.prompt(window, "Open file", typed, initial=initial, accept="Open", select=False)
