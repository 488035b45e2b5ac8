"""The links on a terminal's rows, and what opening one does."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from PySide6.QtCore import QRectF, QUrl
from PySide6.QtGui import QDesktopServices

from terax_qt.features.terminal.links.patterns import find_links
from terax_qt.hosts.base import Host, absolute
from terax_qt.ui import dialogs
from terax_qt.vt.emulator import Emulator
from terax_qt.vt.grid import Point
from terax_qt.vt.lines import LogicalLine

if TYPE_CHECKING:
    from terax_qt.features.terminal.terminal import Terminal
    from terax_qt.features.terminal.view.widget import TerminalView


class LinkTarget(NamedTuple):
    start: Point
    end: Point
    url: str = ""
    path: str = ""
    line: int = 0
    column: int = 0
    folder: str = ""  # that `path` is relative to
    is_folder: bool = False

    @property
    def text(self) -> str:
        place = "".join(f":{number}" for number in (self.line, self.column) if number)
        return self.url or self.path + place


def explicit_at(emulator: Emulator, point: Point) -> LinkTarget | None:
    """An OSC 8 link, as far as it goes on this row."""
    if not (url := emulator.hyperlink(point)):
        return None
    row, first, last = point.row, point.col, point.col
    while first > 0 and emulator.hyperlink(Point(row, first - 1)) == url:
        first -= 1
    while last + 1 < emulator.cols and emulator.hyperlink(Point(row, last + 1)) == url:
        last += 1
    return LinkTarget(Point(row, first), Point(row, last + 1), url)


def written_in(terminal: Terminal, line: LogicalLine) -> list[LinkTarget]:
    """A path is relative to the folder of the command that printed it."""
    block = terminal.overlay.block_at(line.first_row)
    elsewhere = block.machine if block else terminal.tracker.machine
    folder = block.cwd if block else terminal.folder
    return [
        LinkTarget(
            *line.span(link.start, link.end), link.url, link.path, link.line, link.column, folder
        )
        for link in find_links(line.text)
        if link.url or not elsewhere
    ]


def candidates_at(terminal: Terminal, point: Point) -> list[LinkTarget]:
    with terminal.session.locked() as emulator:
        if explicit := explicit_at(emulator, point):
            return [explicit]
        found = written_in(terminal, terminal.session.logical_line(point.row))
    return [target for target in found if target.start <= point < target.end]


def verified(host: Host, candidates: list[LinkTarget]) -> list[LinkTarget]:
    """Addresses, and the paths that exist, made absolute; none overlaps another. Blocks."""
    kept: list[LinkTarget] = []
    for candidate in candidates:
        if any(each.start < candidate.end and candidate.start < each.end for each in kept):
            continue
        if target := candidate if candidate.url else _on_disk(host, candidate):
            kept.append(target)
    return kept


def _on_disk(host: Host, target: LinkTarget) -> LinkTarget | None:
    if target.path.startswith(("\\\\", "//")):
        return None  # merely asking about a network path makes Windows log in there
    from_diff = target.path[2:] if target.path.startswith(("a/", "b/")) else ""
    for name in filter(None, (target.path, from_diff)):
        path = absolute(host, name, target.folder)
        try:
            info = host.stat(path)
        except (OSError, ValueError):
            continue
        if info and info.kind != "other":
            return target._replace(path=path, is_folder=info.kind == "folder")
    return None


def open_target(terminal: Terminal, target: LinkTarget) -> None:
    workbench, host = terminal.workbench, terminal.pane.host
    scheme, _, rest = target.url.partition(":")
    if target.is_folder:
        workbench.requests.reveal.emit(target.path)
    elif target.path:
        workbench.open_path(target.path, target.line, target.column, host=host)
    elif scheme.lower() in ("http", "https"):
        workbench.requests.open_url.emit(target.url)
    elif scheme.lower() == "file":
        _open_file_url(terminal, target, rest)
    else:
        dialogs.ask(
            terminal,
            "Open this link?",
            "It is not a web address, so another program will act on it.",
            dialogs.Choice("Open", partial(QDesktopServices.openUrl, QUrl(target.url)), "danger"),
            detail=target.url,
        )


def _open_file_url(terminal: Terminal, target: LinkTarget, rest: str) -> None:
    """In the app, never through the desktop, which might run the file."""
    host, workbench = terminal.pane.host, terminal.workbench
    location, _, fragment = rest.partition("#")
    path = unquote(location[2:].partition("/")[2] if location.startswith("//") else location[1:])
    digits = fragment.lstrip("L").partition(":")[0]
    line = int(digits) if digits.isdecimal() and len(digits) < 10 else 0
    local = target._replace(
        url="", path=path if host.system == "windows" else f"/{path}", line=line
    )

    def show(found: LinkTarget | None) -> None:
        if found:
            open_target(terminal, found)
        else:
            workbench.toast(f"There is no file {local.path}", "error")

    workbench.tasks.run(lambda _: _on_disk(host, local), show, owner=terminal)


def row_rects(view: TerminalView, start: Point, end: Point) -> list[QRectF]:
    """The visible part of a range, one rectangle a row."""
    rects = []
    for row in range(max(start.row, view.top), min(end.row + 1, view.top + view.rows)):
        first = start.col if row == start.row else 0
        last = end.col if row == end.row else view.cols
        rects.append(view.cell_rect(Point(row, first), last - first))
    return rects
