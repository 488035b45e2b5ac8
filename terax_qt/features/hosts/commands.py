"""Opening spaces and terminals on a host."""

from collections.abc import Callable
from functools import partial

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.features.hosts.status import hosts_in_front
from terax_qt.hosts import link_of
from terax_qt.hosts.base import Host
from terax_qt.hosts.remote.names import known_hosts, typed_name
from terax_qt.ui.picker import Item, Picker, matching
from terax_qt.ui.space import Space
from terax_qt.ui.workbench import Window

_KINDS = {
    "local": ("This machine", "desktop"),
    "ssh": ("SSH", "hard-drives"),
    "wsl": ("WSL", "windows-logo"),
    "docker": ("Docker", "cube"),
}


def new_space(window: Window) -> None:
    _pick(window, lambda host: _open_space(window, host, None))


def new_terminal(window: Window) -> None:
    _pick(window, lambda host: _open_terminal(window, host, host.home))


def new_in_tmux(window: Window) -> None:
    host, folder = _place_in_front(window)
    if not link_of(host):
        raise TeraxError("This only works in a tab on another host.")

    def check(_: Cancel) -> None:
        if not host.which("tmux"):
            raise TeraxError(
                f"tmux is needed to keep the terminal running, and {host.name} does not have it."
            )

    window.workbench.tasks.run(
        check, lambda _: _open_terminal(window, host, folder, tmux=True), owner=window
    )


def open_as_space(window: Window) -> None:
    _open_space(window, *_place_in_front(window))


def reconnect(window: Window) -> None:
    links = [link for link in map(link_of, hosts_in_front(window)) if link]
    if not links:
        raise TeraxError("The active tab and space are both on this machine.")
    tasks = window.workbench.tasks
    for link in links:
        if link.state == "up":
            window.workbench.toast(f"{link.name} is connected.", "success")
        else:
            tasks.run(partial(_call, link.connect), on_error=partial(tasks.fail, shown=True))


def _call(work: Callable[[], object], _: Cancel) -> None:
    work()


def _place_in_front(window: Window) -> tuple[Host, str]:
    pane = window.pane
    folder = pane.folder() if pane and not pane.private else None
    return (pane.host, folder) if pane and folder else (window.host, window.root)


def _open_space(window: Window, host: Host, root: str | None) -> None:
    space = Space.after(window.spaces, host, root)
    space.name = "" if root else host.name.partition(":")[2]
    window.switch_space(space)
    _open_terminal(window, host, root or host.home)
    if window.body.left.current:
        window.show_panel(window.body.left.current, focus=False)


def _open_terminal(window: Window, host: Host, folder: str, tmux: bool = False) -> None:
    state = {"folder": folder, "tmux": tmux}
    window.add_pane(window.workbench.create_pane("terminal", state, host))


def _pick(window: Window, then: Callable[[Host], object]) -> None:
    """Hosts in use, then those of ssh's config, WSL and Docker, then whatever is typed."""
    workbench = window.workbench
    names = [pane.host.name for pane in workbench.panes() if link_of(pane.host)]

    def offer(query: str) -> None:
        items = matching([_item(name) for name in dict.fromkeys([*names, "local"])], query)
        if query.strip() and (typed := typed_name(query)) not in (each.value for each in items):
            new = [Item(f"Connect to {typed}", typed, icon="link")]
            # A loose match must not take the place of an address that was typed in full.
            begun = any(query.strip().casefold() in each.label.casefold() for each in items)
            items = items + new if begun else new + items
        picker.set_items(items)

    def found(known: list[str]) -> None:
        names.extend(known)
        offer(picker.field.text())

    hint = "A host: user@machine, ssh:ALIAS, wsl:DISTRO or docker:CONTAINER"
    picker = Picker(window, hint, partial(_connect, window, then), on_query=offer)
    offer("")
    workbench.tasks.run(lambda _: known_hosts(workbench.local), found, owner=picker)


def _item(name: str) -> Item:
    kind, icon = _KINDS.get(name.partition(":")[0], _KINDS["ssh"])
    return Item(name, name, hint=kind, icon=icon)


def _connect(window: Window, then: Callable[[Host], object], name: str) -> None:
    """Connect to a host, then open it.

    Nothing opens until it has answered, so a mistyped name leaves nothing behind.
    """
    workbench, news = window.workbench, f"Connecting to {name}…"

    def connect(cancel: Cancel) -> Host:
        host = workbench.host_named(name)
        if (link := link_of(host)) and link.state != "up":
            with cancel.interrupting(link.close):
                link.connect()
        return host

    def connected(host: Host) -> None:
        window.toasts.dismiss(news)
        then(host)

    def failed(error: Exception) -> None:
        window.toasts.dismiss(news)
        workbench.tasks.fail(error)

    task = workbench.tasks.run(connect, connected, failed, owner=window)
    window.toasts.show(news, "accent", ("Cancel", task.cancel))
