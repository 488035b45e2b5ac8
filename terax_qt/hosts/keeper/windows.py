"""Finds, starts and reaches the keeper on Windows.

Anyone may open a named pipe, or make one of that name first. So both sides prove that they can
read a key in the user's data folder.
"""

import contextlib
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from multiprocessing import AuthenticationError, connection
from pathlib import Path
from typing import Any

from terax_qt.core import paths
from terax_qt.hosts.keeper.channel import Channel

assert sys.platform == "win32"

from terax_qt.hosts.keeper.channel import PipeChannel  # noqa: E402

START_SECONDS = 15
_ready_by = 0.0  # while a keeper that this process started may not be listening yet


def address(name: str) -> str:
    return rf"\\.\pipe\terax-qt-keeper-{name}"


def connect(address: str) -> Channel:
    global _ready_by
    while True:
        try:
            pipe: Any = connection.Client(address, "AF_PIPE", _key_file().read_bytes())
        except FileNotFoundError:
            if time.monotonic() > _ready_by:
                raise
            time.sleep(0.01)
        except (EOFError, AuthenticationError) as error:
            raise ConnectionResetError from error
        else:
            _ready_by = 0
            return PipeChannel(pipe)


def was_killed(address: str) -> bool:
    """A pipe leaves no trace."""
    return False


def start(address: str, command: Sequence[str], env: Mapping[str, str]) -> None:
    """Start a keeper. If one runs, the new one cannot make the pipe, and leaves."""
    global _ready_by
    key = _key_file()
    key.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(FileExistsError), key.open("xb") as file:
        file.write(os.urandom(32))

    def spawn(flags: int) -> None:
        nowhere = subprocess.DEVNULL
        subprocess.Popen(
            [*command, address, str(key)],
            cwd=key.anchor,
            env=env,
            stdin=nowhere,
            stdout=nowhere,
            stderr=nowhere,
            creationflags=subprocess.CREATE_NO_WINDOW | flags,
        )

    try:
        spawn(subprocess.CREATE_BREAKAWAY_FROM_JOB)
    except PermissionError:  # the job that this process is in does not allow it
        spawn(0)
    _ready_by = time.monotonic() + START_SECONDS


class PipeListener:
    """The keeper's named pipe."""

    def __init__(self, address: str, key_file: str) -> None:
        self._key = Path(key_file).read_bytes()
        self._listener = connection.Listener(address, "AF_PIPE")

    def accept(self) -> Callable[[], Channel]:
        """Wait for a connection. Its own thread calls the result."""
        pipe: Any = self._listener.accept()

        def authenticate() -> Channel:
            try:
                connection.deliver_challenge(pipe, self._key)
                connection.answer_challenge(pipe, self._key)
            except (EOFError, AuthenticationError) as error:
                raise ConnectionResetError from error
            return PipeChannel(pipe)

        return authenticate

    def close(self) -> None:
        """The pipe goes with the process."""


def _key_file() -> Path:
    return paths.data_dir() / "keeper.key"
