"""How `terax-qt mcp` finds a window to ask. That socket takes questions, and no orders.

Each window leaves a note in the data folder, because MCP clients strip the environment that would
locate a socket.
"""

import contextlib
import json
import os
from pathlib import Path

from terax_qt.core import paths
from terax_qt.hosts import control_socket


def own_address() -> str:
    return control_socket.default_address(f"-ask-{os.getpid()}")


def announce(address: str, control_address: str) -> Path:
    """Publish the socket's address in a file, which the caller deletes on quitting."""
    note = _folder() / str(os.getpid())
    note.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    note.write_text(json.dumps([address, control_address]), encoding="utf-8")
    return note


def find() -> str | None:
    """Find the socket of the instance in whose pane we run, else of the one that started last."""
    found = []
    for note in _folder().glob("*"):
        with contextlib.suppress(OSError, ValueError):  # being written, or just deleted
            address, control_address = json.loads(note.read_bytes())
            if control_socket.is_listening(address):
                ours = control_address == os.environ.get("TERAX_QT_SOCKET")
                found.append((ours, note.stat().st_mtime_ns, address))
            elif not _alive(int(note.name)):
                note.unlink()
    return max(found)[2] if found else None


def _alive(pid: int) -> bool:
    import psutil

    return psutil.pid_exists(pid)


def _folder() -> Path:
    return paths.data_dir() / "instances"
