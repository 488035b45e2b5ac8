"""Which tests `--portable` runs: all that need no X11, less those in `not_portable.txt`."""

import sys
from pathlib import Path

TESTS = Path(__file__).parents[1]
# These start an X server, or make another machine with bubblewrap.
_LINUX_FIXTURES = {"display", "launch", "machine", "far_host"}
_LINUX_PARAMETERS = {"far", "ssh", "docker", "wsl"}


def _left_out():
    lines = (TESTS / "not_portable.txt").read_text(encoding="utf-8").splitlines()
    entries = [line.split() for line in lines if line and not line.startswith("#")]
    return {name for needs, name in entries if needs == "linux" or sys.platform == "win32"}


_LEFT_OUT = _left_out()


def is_left_out(path):
    return TESTS in path.parents and path.relative_to(TESTS).as_posix() in _LEFT_OUT


def can_run(item):
    name = f"{item.path.relative_to(TESTS).as_posix()}::{item.originalname}"
    chosen = item.callspec.params.values() if hasattr(item, "callspec") else ()
    wanted = {*item.fixturenames, *(each for each in chosen if isinstance(each, str))}
    return name not in _LEFT_OUT and not wanted & (_LINUX_FIXTURES | _LINUX_PARAMETERS)
