"""The links on a terminal's rows, and what opening one does."""

from functools import partial
from typing import NamedTuple
from urllib.parse import unquote

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from terax_qt.features.terminal.links.patterns import find_links
from terax_qt.features.terminal.model import TerminalModel
from terax_qt.hosts.base import Host, absolute
from terax_qt.ui import dialogs
from terax_qt.ui.workbench import Workbench
from terax_qt.vt.grid import Point


class LinkTarget(NamedTuple):
    """A link's place on the screen, and what it opens."""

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


def candidates_in(model: TerminalModel, rows: range) -> list[LinkTarget]:
    """What may be a link on those rows: OSC 8 links first, and the lowest rows first."""
    session, unread = model.session, rows.stop
    found = [LinkTarget(*span, url) for row in rows[::-1] for span, url in session.hyperlinks(row)]
    while unread > rows.start:
        line = session.logical_line(unread - 1)
        unread, block = line.first_row, model.tracker.block_at(line.first_row)
        elsewhere = block.machine if block else model.tracker.machine
        folder = block.cwd if block else model.folder  # where the command that printed it ran
        found += [
            LinkTarget(*line.span(start, end), url, path, number, column, folder)
            for start, end, url, path, number, column in find_links(line.text)
            if url or not elsewhere
        ]
    return found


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


def open_target(workbench: Workbench, host: Host, target: LinkTarget) -> None:
    scheme, _, rest = target.url.partition(":")
    if target.is_folder:
        workbench.requests.reveal.emit(target.path)
    elif target.path:
        workbench.open_path(target.path, target.line, target.column, host=host)
    elif scheme.lower() in ("http", "https"):
        workbench.requests.open_url.emit(target.url)
    elif scheme.lower() == "file":
        _open_file_url(workbench, host, target, rest)
    else:
        dialogs.ask(
            workbench.window,
            "Open this link?",
            "This is not a web address, so another program will open it.",
            dialogs.Choice("Open", partial(QDesktopServices.openUrl, QUrl(target.url)), "danger"),
            detail=target.url,
        )


def _open_file_url(workbench: Workbench, host: Host, target: LinkTarget, rest: str) -> None:
    """Open a `file:` address in the app, never through the desktop, which might run the file."""
    location, _, fragment = rest.partition("#")
    path = unquote(location[2:].partition("/")[2] if location.startswith("//") else location[1:])
    digits = fragment.lstrip("L").partition(":")[0]
    line = int(digits) if digits.isdecimal() and len(digits) < 10 else 0
    local = target._replace(
        url="", path=path if host.system == "windows" else f"/{path}", line=line
    )

    def show(found: LinkTarget | None) -> None:
        if found:
            open_target(workbench, host, found)
        else:
            workbench.toast(f"There is no file {local.path}", "error")

    workbench.tasks.run(lambda _: _on_disk(host, local), show)
