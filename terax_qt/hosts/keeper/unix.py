"""Finds, starts and reaches the keeper on Linux and macOS."""

import contextlib
import fcntl
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence

if sys.platform != "win32":
    from terax_qt.hosts.keeper.channel import Channel, SocketChannel
    from terax_qt.hosts.private_folder import private_folder

assert sys.platform != "win32"

if sys.platform == "linux":
    _SINCE_BOOT = time.CLOCK_BOOTTIME
else:
    _SINCE_BOOT = time.CLOCK_MONOTONIC


def folder() -> str:
    """Not in `XDG_RUNTIME_DIR`, which goes at logout, nor in `TMPDIR`, which shells change."""
    return private_folder("/tmp", "terax-qt-keeper")


def address(name: str) -> str:
    return os.path.join(folder(), f"{name}.sock")


def connect(address: str) -> Channel:
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.connect(address)
    except OSError:
        connection.close()
        raise
    return SocketChannel(connection)


def was_killed(address: str) -> bool:
    """Whether a keeper left its socket behind since the machine started. Ask when none answers."""
    with contextlib.suppress(OSError):
        return time.time() - os.stat(address).st_mtime < time.clock_gettime(_SINCE_BOOT)
    return False


def start(address: str, command: Sequence[str], env: Mapping[str, str]) -> None:
    """Start a keeper unless one runs. It is handed its socket, so nobody need wait for it."""
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(os.close, turn := os.open(os.path.dirname(address), os.O_RDONLY))
        fcntl.flock(turn, fcntl.LOCK_EX)
        with contextlib.suppress(FileNotFoundError, ConnectionRefusedError):
            connect(address).close()
            return
        with contextlib.suppress(FileNotFoundError):
            os.unlink(address)
        listener = cleanup.enter_context(socket.socket(socket.AF_UNIX))
        listener.bind(address)
        listener.listen(128)
        nowhere = subprocess.DEVNULL
        subprocess.Popen(
            [*command, address, str(listener.fileno())],
            cwd="/",
            env=env,
            stdin=nowhere,
            stdout=nowhere,
            stderr=nowhere,
            pass_fds=[listener.fileno()],
            start_new_session=True,
        )


class SocketListener:
    """The keeper's end of the socket that `start` made."""

    def __init__(self, address: str, descriptor: str) -> None:
        self._address, self._inode = address, os.stat(address).st_ino
        self._socket = socket.socket(fileno=int(descriptor))
        self._socket.set_inheritable(False)

    def accept(self) -> Callable[[], Channel]:
        """Wait for a connection. Its own thread calls the result."""
        connection, _ = self._socket.accept()
        return lambda: SocketChannel(connection)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            if os.stat(self._address).st_ino == self._inode:
                os.unlink(self._address)
