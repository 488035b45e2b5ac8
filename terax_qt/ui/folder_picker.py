"""Choose a folder by typing its path. Unlike the system's dialog, it works on every host."""

from collections.abc import Callable

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import describe
from terax_qt.hosts.base import Host, absolute, shorten
from terax_qt.ui.picker import Item, Picker, matching
from terax_qt.ui.workbench import Window


def pick_folder(window: Window, host: Host, start: str, then: Callable[[str], object]) -> Picker:
    listing = Cancel()

    def query(typed: str) -> None:
        nonlocal listing
        listing.cancel()
        listing = window.workbench.tasks.run(
            lambda _: _choices(host, typed, start), picker.set_items, failed, owner=picker
        )

    def failed(error: Exception) -> None:
        picker.empty.setText(describe(error))
        picker.set_items([])

    def picked(choice: tuple[str, bool]) -> None:
        folder, final = choice
        if final:
            then(folder)
        else:
            pick_folder(window, host, folder, then)

    picker = Picker(window, "Path of a folder", picked, on_query=query, empty="No such folder")
    picker.field.setText(host.paths.join(shorten(host, start), ""))
    return picker


def _choices(host: Host, typed: str, base: str) -> list[Item]:
    """The typed folder itself, to open, and the folders that could complete it, to go into."""
    path = absolute(host, typed, base)
    info = host.stat(path)
    exists = bool(info and info.kind == "folder")
    items = (
        [Item(f"Open {shorten(host, path)}", (path, True), icon="folder-open")] if exists else []
    )
    folder, begun = (path, "") if exists else (host.paths.dirname(path), host.paths.basename(path))
    if exists and (parent := host.paths.dirname(path)) != path:
        items.append(Item("..", (parent, False), icon="arrow-up"))
    names = [each.name for each in host.list_folder(folder) if each.kind == "folder"]
    names.sort(key=lambda name: (name.startswith("."), name.casefold()))
    inside = [Item(name, (host.paths.join(folder, name), False), icon="folder") for name in names]
    return items + matching(inside, begun)
