"""`terax-qt [PATH…]`: open the window, or hand the paths to the one that is running."""

import argparse
import gc
import os
import re
import sys

from terax_qt.cli.targets import parse_target
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import shell as shell_settings
from terax_qt.core.settings import Settings
from terax_qt.hosts import control_socket, link_of, open_host

MAX_GRID = 1000
_DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH[:LINE]", help="folders and files to open")
    add("--host", default="local", help="the host to open the paths and the shell on")
    add("--wait", action="store_true", help="wait until the files are closed, for use as $EDITOR")
    add(
        "--grid",
        type=_grid,
        metavar="COLSxROWS",
        help="size the window to fit this many columns and rows",
    )
    add("--listen", metavar="SOCKET", help="start a separate instance with this control socket")
    add(
        "-e",
        dest="program",
        nargs=argparse.REMAINDER,
        help="run this program and its arguments instead of the shell",
    )


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    if arguments.program == []:
        raise TeraxError("-e needs a program to run")
    host = open_host(arguments.host, connect=False)
    if link := link_of(host):
        link.connect_or_leave_to_window()
    targets = [parse_target(word, host) for word in arguments.paths]
    folder = _working_folder() if host.name == "local" else None
    separate = bool(arguments.program or arguments.listen)
    # A running instance could not honour these.
    if not (separate or arguments.overrides or arguments.grid):
        address = os.environ.get("TERAX_QT_SOCKET") or control_socket.default_address()
        try:
            control_socket.request(
                address, "open", targets=targets, host=host.name, folder=folder, wait=arguments.wait
            )
            return 0
        except control_socket.NobodyListening:
            pass
    if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAY_VARIABLES)):
        raise TeraxError("There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set")

    from terax_qt.app import pyside
    from terax_qt.hosts.keeper.client import Keeper

    gc.disable()  # the imports make no garbage, and later the GUI thread collects
    keeper = Keeper()
    if not separate:
        keeper.prepare(start=settings[shell_settings.KEEP_RUNNING])
    pyside.load()
    from terax_qt.app.launch import Launch
    from terax_qt.app.main import run_window

    listen = arguments.listen and os.path.abspath(arguments.listen)
    program, grid = arguments.program or [], arguments.grid
    launch = Launch(targets, host.name, folder, program, grid, listen, arguments.overrides)
    return run_window(launch, settings, keeper)


def _working_folder() -> str | None:
    """Return the current folder, unless it is `/`, where a desktop starts programs."""
    try:
        folder = os.getcwd()
    except FileNotFoundError:
        return None
    return None if os.path.dirname(folder) == folder else folder


def _grid(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,4})[xX×](\d{1,4})", text.strip())
    if not found or not all(2 <= int(number) <= MAX_GRID for number in found.groups()):
        raise argparse.ArgumentTypeError(f"expected COLSxROWS, each from 2 to {MAX_GRID}")
    return int(found[1]), int(found[2])
