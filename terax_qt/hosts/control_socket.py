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


def instance_name() -> str:
    """One name per data folder, so that instances with different homes never meet."""
    return f"{zlib.crc32(os.fsencode(paths.data_dir())):08x}"


def default_address(suffix: str = "") -> str:
    name = instance_name() + suffix
    if sys.platform == "win32":
        return f"{_PIPES}terax-qt-{name}"
    else:  # noqa: RET505 (mypy skips the import only in a branch)
        from terax_qt.hosts.private_folder import private_folder

        base = os.environ.get("XDG_RUNTIME_DIR") or ""
        base = base if os.access(base, os.W_OK) else os.environ.get("TMPDIR") or "/tmp"
        return os.path.join(private_folder(base, "terax-qt"), f"{name}.sock")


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
