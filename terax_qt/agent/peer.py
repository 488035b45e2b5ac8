"""Joins the asynchronous MCP and ACP SDKs to the agent and the hosts, which block."""

import concurrent.futures
import contextlib
import threading
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import IO, TypeVar

import anyio
import anyio.from_thread
import anyio.to_thread

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled, TeraxError
from terax_qt.hosts.base import Host, Process
from terax_qt.hosts.local_process import tethered
from terax_qt.hosts.pipes import read_some
from terax_qt.services.models.providers import key_variables
from terax_qt.shell.execution.output import plain_text

T = TypeVar("T")
MAX_MESSAGE_BYTES = 64 << 20
_KEPT_BYTES, _LAST_WORDS_BYTES = 32_000, 600
_GRACE_SECONDS = 1


class EventLoop:
    """An event loop on a thread of its own."""

    def __init__(self) -> None:
        self._stack = contextlib.ExitStack()
        self._portal = self._stack.enter_context(anyio.from_thread.start_blocking_portal())

    def start(self, work: Callable[[], Awaitable[T]]) -> concurrent.futures.Future[T]:
        return self._portal.start_task_soon(work)

    def run(self, work: Callable[[], Awaitable[T]], cancel: Cancel) -> T:
        future = self.start(work)
        with cancel.interrupting(future.cancel):
            try:
                return future.result()
            except concurrent.futures.CancelledError:
                raise Cancelled from None

    def close(self) -> None:
        self._portal.call(self._portal.stop, True)
        self._stack.close()


def start_server(host: Host, argv: Sequence[str], cwd: str, env: Mapping[str, str]) -> Process:
    """Start a peer program, without the providers' keys in its environment."""
    # Found first, because Windows starts `npx` only by its full name, `npx.cmd`.
    is_path = host.paths.basename(argv[0]) != argv[0] or "PATH" in env
    if not (program := argv[0] if is_path else host.which(argv[0])):
        raise TeraxError(f"{argv[0]} is not installed")
    changes = {**dict.fromkeys(key_variables(host.environment())), **env}
    return tethered(host.spawn([program, *argv[1:]], cwd, changes))


class Peer:
    """A program that reads and writes one message per line."""

    def __init__(self, process: Process) -> None:
        self._process = process
        self._said = b""
        self._fault = ""
        self._reading, self._writing = anyio.CapacityLimiter(1), anyio.CapacityLimiter(1)
        self._listener = threading.Thread(
            target=self._listen, args=(self._process.stderr,), name="peer-stderr", daemon=True
        )
        self._listener.start()

    @property
    def ended(self) -> bool:
        return self._process.wait(0) is not None

    @property
    def log(self) -> str:
        """The end of its standard error."""
        return plain_text(self._said)

    async def receive(self) -> bytes:
        """Read the next message. It is empty once the program has closed its output."""
        return await anyio.to_thread.run_sync(
            self._read, abandon_on_cancel=True, limiter=self._reading
        )

    async def send(self, message: bytes) -> None:
        await anyio.to_thread.run_sync(
            self._write, message, abandon_on_cancel=True, limiter=self._writing
        )

    def last_words(self) -> str:
        """Say why the program ended, or nothing if it has not. Blocks for a moment."""
        if (code := self._process.wait(_GRACE_SECONDS)) is None:
            return ""
        self._listener.join(_GRACE_SECONDS)
        said = " ".join(plain_text(self._said[-_LAST_WORDS_BYTES:]).split())
        return self._fault or f"it exited with code {code}" + f": {said}" * bool(said)

    def close(self) -> None:
        self._process.kill(_GRACE_SECONDS)
        self._process.close()

    def _read(self) -> bytes:
        with contextlib.suppress(OSError, ValueError):
            if len(line := self._process.stdout.readline(MAX_MESSAGE_BYTES)) < MAX_MESSAGE_BYTES:
                return line
            self._fault = f"it sent a message of over {MAX_MESSAGE_BYTES >> 20} MB"
            self._process.kill()
        return b""

    def _write(self, message: bytes) -> None:
        # A program that has ended is noticed, with its reason, by the reader.
        with contextlib.suppress(OSError, ValueError):
            self._process.stdin.write(message + b"\n")
            self._process.stdin.flush()

    def _listen(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError, ValueError):
            while data := read_some(pipe):
                self._said = (self._said + data)[-_KEPT_BYTES:]
