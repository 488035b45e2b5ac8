"""What `terax-qt ctl` can ask of the window. Private panes are blank to all of it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QRect, QTimer
from PySide6.QtGui import QColor, QPainter

from terax_qt.app.launch import Launch, open_targets, open_window
from terax_qt.core.errors import TeraxError
from terax_qt.core.target import Target
from terax_qt.ui.control_server import ControlReply
from terax_qt.ui.frame.tab import Tab
from terax_qt.ui.frame.tab_strip import TabStrip
from terax_qt.ui.pane import Pane
from terax_qt.ui.shell_pane import ShellPane
from terax_qt.ui.workbench import Window, Workbench

# An action may start work that has no end, such as following a log.
SETTLE_MS = 20_000


class ControlVerbs:
    """Answers the requests that arrive on the control socket."""

    def __init__(self, workbench: Workbench) -> None:
        self._workbench = workbench
        self._waiting: set[Callable[[], None]] = set()
        self._verbs: dict[str, Callable[..., None]] = {
            "ls": self._list,
            "send-text": self._send_text,
            "get-text": self._get_text,
            "blocks": self._blocks,
            "open": self._open,
            "actions": self._actions,
            "run": self._run,
            "screenshot": self._screenshot,
        }
        workbench.last_window_closed.connect(self._release_waiting)

    def handle(self, verb: str, arguments: dict[str, Any], reply: ControlReply) -> None:
        if verb not in self._verbs:
            raise TeraxError(
                f"Unknown command {verb!r}. The commands are: {', '.join(self._verbs)}"
            )
        if not self._workbench.windows:
            raise TeraxError("The window is closing")
        import inspect

        try:
            inspect.signature(self._verbs[verb]).bind(reply, **arguments)
        except TypeError as error:
            raise TeraxError(f"{verb}: {error}") from None
        self._verbs[verb](reply, **arguments)

    def _list(self, reply: ControlReply) -> None:
        tabs = [
            _describe_tab(window, tab) | {"space": space.title(), "window": index}
            for index, window in enumerate(self._workbench.windows)
            for space in window.spaces
            for tab in space.tabs
            if not all(pane.private for pane in tab.panes())
        ]
        reply({"tabs": tabs, "servers": list(self._workbench.servers)})

    def _send_text(self, reply: ControlReply, text: str) -> None:
        pane = self._visible_pane()
        if not isinstance(pane, ShellPane):
            raise TeraxError("The active pane is not a terminal that accepts input from ctl")
        pane.send_text(text)
        reply(None)

    def _get_text(self, reply: ControlReply, everything: bool = False) -> None:
        pane = self._visible_pane()
        reply(pane.text(everything) if pane else "")

    def _blocks(self, reply: ControlReply) -> None:
        pane = self._visible_pane()
        reply([block._asdict() for block in pane.blocks()] if isinstance(pane, ShellPane) else [])

    def _open(
        self,
        reply: ControlReply,
        targets: Sequence[Sequence[Any]],
        host: str = "local",
        folder: str | None = None,
        wait: bool = False,
    ) -> None:
        workbench, wanted = self._workbench, [Target(*each) for each in targets]
        origin = workbench.window.pane

        def start() -> None:
            if not wanted:
                open_window(workbench, Launch([], host, folder))
            panes = open_targets(workbench, workbench.host_named(host), wanted)
            workbench.window.activateWindow()
            if wait:
                _when_closed(panes, partial(self._end_wait, reply, origin))

        if wait:
            start()
        elif any(target.kind == "file" for target in wanted):
            self._until_settled(partial(workbench.preload, "editor", start), reply)
        else:
            self._until_settled(start, reply)

    def _end_wait(self, reply: ControlReply, origin: Pane | None) -> None:
        reply(None)
        if (
            origin
            and origin in self._workbench.panes()
            and self._workbench.window_of(origin).isVisible()
        ):
            self._workbench.reveal(origin)

    def _actions(self, reply: ControlReply) -> None:
        reply(sorted(action.id for action in self._workbench.actions if action.remote))

    def _run(self, reply: ControlReply, action: str) -> None:
        found, window = self._workbench.actions[action], self._workbench.window
        if not found.remote:
            raise TeraxError(f"{action} can only be run from the window")
        if found.pane and window.pane and window.pane.private:
            raise TeraxError("The active pane is private")
        self._until_settled(partial(found.run, window, window.pane), reply)

    def _screenshot(self, reply: ControlReply, file: str) -> None:
        window = self._workbench.window
        picture = window.grab()
        private = [pane for pane in window.panes(window.space) if pane.private]
        covered = [pane for pane in private if pane.isVisible()]
        strips = [each for each in window.findChildren(TabStrip) if each.isVisible()]
        with QPainter(picture) as painter:
            # Titles, folders and panels would tell of a private pane too.
            parts = [window] if window.pane in private else [*covered, *strips]
            for widget in parts if private else ():
                area = QRect(widget.mapTo(window, QPoint()), widget.size())
                painter.fillRect(area, QColor(self._workbench.themes.current.surface))
        image = picture.toImage()

        def save(_: object) -> None:
            with open(file, "ab"):  # for the system's own words on why it cannot be written
                pass
            if not (image.save(file) or image.save(file, "PNG")):  # type: ignore[call-overload]
                raise TeraxError(f"Cannot write {file}")

        self._workbench.tasks.run(save, reply, reply)

    def _visible_pane(self) -> Pane | None:
        pane = self._workbench.window.pane
        return None if pane is None or pane.private else pane

    def _until_settled(self, start: Callable[[], object], reply: ControlReply) -> None:
        timer = QTimer(self._workbench, singleShot=True, interval=SETTLE_MS)

        def answer() -> None:
            if answer in self._waiting:
                self._waiting.remove(answer)
                timer.deleteLater()
                reply(None)

        self._waiting.add(answer)
        timer.timeout.connect(answer)
        timer.start()
        with self._workbench.tasks.settling(answer, on_failure=reply):
            start()

    def _release_waiting(self) -> None:
        for answer in list(self._waiting):
            answer()


def _describe_tab(window: Window, tab: Tab) -> dict[str, object]:
    panes = [pane for pane in tab.panes() if not pane.private]
    front = tab.pane if tab.pane in panes else panes[0]
    return _describe_pane(front) | {
        "title": tab.name or front.title(),
        "docked": tab.docked,
        "active": tab is window.tab and window is window.workbench.window,
        "panes": [_describe_pane(pane) | {"active": pane is tab.pane} for pane in panes],
    }


def _describe_pane(pane: Pane) -> dict[str, object]:
    return {
        "kind": pane.kind,
        "title": pane.title(),
        "host": pane.host.name,
        "cwd": pane.folder(),
        "path": pane.path(),
        "modified": pane.modified(),
        "pid": pane.pid() if isinstance(pane, ShellPane) else None,
        "status": pane.status() if isinstance(pane, ShellPane) else None,
    }


def _when_closed(panes: list[Pane], then: Callable[[], None]) -> None:
    left = set(panes)

    def closed(pane: Pane) -> None:
        left.discard(pane)
        if not left:
            then()

    for pane in left:
        pane.closed.connect(partial(closed, pane))
    if not left:
        then()
