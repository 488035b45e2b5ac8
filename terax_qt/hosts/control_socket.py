"""Where the control socket lives, and its client side. One line of JSON goes each way."""

import io
import json
import os
import socket
import sys
import zlib
from typing import Any

from terax_qt.core import paths
from terax_qt.core.errors import TeraxError

MAX_REQUEST_BYTES = 16_000_000
_PIPES = "\\\\.\\pipe\\"


class NobodyListening(TeraxError):
    """No window listens on the control socket."""


def default_address(suffix: str = "") -> str:
    """One address per data folder, so that instances with different homes never meet."""
    name = f"{zlib.crc32(os.fsencode(paths.data_dir())):08x}{suffix}"
    if sys.platform == "win32":
        return f"{_PIPES}terax-qt-{name}"
    base = os.environ.get("XDG_RUNTIME_DIR") or ""
    base = base if os.access(base, os.W_OK) else os.environ.get("TMPDIR") or "/tmp"
    folder = os.path.join(base, f"terax-qt-{os.getuid()}")
    os.makedirs(folder, mode=0o700, exist_ok=True)
    status = os.lstat(folder)
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise TeraxError(f"{folder} is not yours alone, so it cannot hold the control socket")
    return os.path.join(folder, f"{name}.sock")


def request(address: str, verb: str, **arguments: object) -> Any:
    """Returns once the window has done it."""
    message = json.dumps({"verb": verb, "arguments": arguments}).encode() + b"\n"
    try:
        line = _exchange(address, message)
    except (FileNotFoundError, ConnectionRefusedError):
        raise NobodyListening(f"No window is listening at {address}") from None
    except (ConnectionResetError, BrokenPipeError):
        line = b""
    except OSError as error:
        raise TeraxError(f"{address}: {error.strerror or error}") from None
    if not line:
        raise TeraxError("The window closed before it answered")
    reply = json.loads(line)
    if "error" in reply:
        raise TeraxError(reply["error"])
    return reply["result"]


def is_listening(address: str) -> bool:
    try:
        _exchange(address, b"")
    except OSError:
        return False
    return True


def _exchange(address: str, message: bytes) -> bytes:
    if sys.platform == "win32":
        # Any other name is a pipe's too, as it is for the window that listens.
        with open(_PIPES + address.removeprefix(_PIPES), "r+b", buffering=0) as pipe:
            pipe.write(message)
            return io.BufferedReader(pipe).readline() if message else b""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        connection.sendall(message)
        with connection.makefile("rb") as replies:
            return replies.readline() if message else b""
