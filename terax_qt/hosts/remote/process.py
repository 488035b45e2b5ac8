"""A far program behind a channel of its own.

A shell stays round it and ends standard error with its exit code. So its end is known even while
a daemon holds the channel open, and is never mistaken for the exit code of `ssh` or `docker`.
"""

import contextlib
import errno
import os
import threading
import time
from collections.abc import Callable, Sequence
from typing import IO

from terax_qt.hosts.base import EnvChanges
from terax_qt.hosts.pipes import read_some
from terax_qt.hosts.remote.channel import decode, encode, new_mark, open_channel, quote, quote_path
from terax_qt.hosts.remote.connection import Connection
from terax_qt.hosts.remote.errors import os_error
from terax_qt.hosts.remote.transport import Offline

LOST = 255  # the exit code when the link ended first, as ssh has it
_KILL_SECONDS = 3
_KILLED = -9
_READ_ONLY = ("UID", "EUID", "PPID")  # where sh is bash


def preparation(connection: Connection, argv: Sequence[str], cwd: str, env: EnvChanges) -> str:
    """Enters `cwd` and puts the command in "$@". Prints `folder` or `program` if one is missing."""
    steps = [connection.prelude, f"cd {quote_path(cwd)} 2>/dev/null || {{ echo folder; exit; }}"]
    # Through `env` go only the names that sh cannot hold, since `ps` shows its arguments.
    odd = []
    for name, value in env.items():
        if not (name.isascii() and name.isidentifier()) or name in _READ_ONLY:
            odd += [] if value is None else [f"{name}={value}"]
        elif name != "PWD":
            steps.append(f"unset {name}" if value is None else f"export {name}={quote(value)}")
    found = f'[ -n "$({connection.library}; which {quote(argv[0])})" ]'
    steps.append(f"{found} || {{ echo program; exit; }}")
    steps.append(" ".join(["set --", *map(quote, ["env", *odd, *argv] if odd else argv)]))
    return "\n".join(steps)


def check_started(answer: str, argv: Sequence[str], cwd: str) -> int:
    """Wait for the remote process to start, and return its id."""
    if answer == "folder":
        raise FileNotFoundError(errno.ENOENT, "No such folder", cwd)
    if answer == "program":
        raise FileNotFoundError(errno.ENOENT, "No such program", argv[0])
    if not answer.isdecimal():
        raise os_error(answer, argv[0]) if answer else Offline("The connection was lost")
    return int(answer)


def family(connection: Connection, pid: int) -> list[str]:
    """What `signal` takes to reach a process and its descendants, with their groups."""
    children: dict[int, list[int]] = {}
    groups: dict[int, int] = {}
    for line in connection.call("processes").splitlines():
        if len(numbers := line.split()) == 3 and all(map(bytes.isdigit, numbers)):
            children.setdefault(int(numbers[1]), []).append(int(numbers[0]))
            groups[int(numbers[0])] = int(numbers[2])
    members = [pid]
    for member in members:
        members += children.pop(member, [])
    # Each only once: a second signal would interrupt a program that is tidying up.
    leaders = set(members)
    strays = [member for member in members if groups.get(member) not in leaders]
    return [*(f"-{member}" for member in members), *map(str, strays)]


class RemoteProcess:
    """A process on a remote host."""

    def __init__(
        self,
        connection: Connection,
        argv: Sequence[str],
        cwd: str,
        env: EnvChanges,
        merge_stderr: bool,
    ) -> None:
        mark = new_mark()
        self._connection = connection
        self._record = quote(f"{connection.folder}/pid-{mark}")
        self._mark = encode(f"\x01{mark}")
        self._exit_code: int | None = None
        self._killed = self._lost = False
        self._ended = threading.Event()
        self._channel = open_channel(
            connection.transport,
            f"{preparation(connection, argv, cwd, env)}\n"
            f"echo $$ >{self._record}; echo $$; exec 3>&2 2>/dev/null; trap : HUP TERM\n"
            f'(exec "$@" 2>&{1 if merge_stderr else 3} 3>&-)\n'
            f"printf '\\001{mark}%03d' $? >&3; command -p rm -f {self._record}",
        )
        self.stdin, self.stdout = self._channel.stdin, self._channel.stdout
        try:
            self.pid = check_started(decode(self.stdout.readline()).strip(), argv, cwd)
        except OSError:
            self._channel.close()
            raise
        self.stderr: IO[bytes] | None = None
        errors = None
        if not merge_stderr:
            readable, errors = os.pipe()
            self.stderr = open(readable, "rb")  # noqa: SIM115
        connection.programs.add(self)
        _start(lambda: self._relay(errors))

    def wait(self, timeout: float | None = None) -> int | None:
        self._ended.wait(timeout)
        return self._exit_code

    def communicate(self, data: bytes, timeout: float | None) -> tuple[bytes, bytes]:
        deadline = None if timeout is None else time.monotonic() + timeout
        stdout, stderr = bytearray(), bytearray()

        def feed() -> None:
            with contextlib.suppress(OSError, ValueError), self.stdin:
                self.stdin.write(data)

        def drain(pipe: IO[bytes] | None, into: bytearray) -> None:
            while pipe and (chunk := read_some(pipe)):
                into += chunk

        _start(feed)
        for reader in (
            _start(lambda: drain(self.stdout, stdout)),
            _start(lambda: drain(self.stderr, stderr)),
            _start(self._ended.wait),
        ):
            reader.join(deadline and max(0, deadline - time.monotonic()))
            if reader.is_alive():
                raise TimeoutError
        if self._lost:
            raise Offline("The connection was lost")
        return bytes(stdout), bytes(stderr)

    def kill(self, grace: float = 0) -> None:
        """End the process.

        Without `grace` it returns at once, since the GUI thread cancels through it.
        """
        if grace:
            self._signal("TERM")
            self.wait(grace)
        self._killed = True
        with contextlib.suppress(RuntimeError):  # Python is ending, and the link with it
            threading.Thread(target=self._kill, name="host-kill").start()

    def close(self) -> None:
        if not self._ended.is_set():
            self._killed = True
            self._signal("KILL")
        self._channel.close()
        if self.stderr:
            self.stderr.close()
        self._ended.wait(_KILL_SECONDS)

    def _kill(self) -> None:
        # On a link that has gone silent, the signal waits until that is noticed.
        _start(lambda: self._signal("KILL"))
        if self._channel.wait(_KILL_SECONDS) is None and not self._ended.is_set():
            self._channel.kill()

    def _signal(self, name: str) -> None:
        with contextlib.suppress(OSError):
            connection, ended = self._connection, self._ended.is_set()
            targets = [f"-{self.pid}"] if ended else family(connection, self.pid)
            forget = f"; rm -f {self._record}" * (name == "KILL")
            connection.call("eval", quote(f"signal {name} {' '.join(targets)}{forget}"))

    def _relay(self, errors: int | None) -> None:
        """Passes standard error on, but for the exit code."""
        held = b""
        while chunk := read_some(self._channel.stderr):
            data, mark, rest = (held + chunk).partition(self._mark)
            held = b""
            if mark and len(rest) >= 3:
                _write(errors, data + rest[3:])
                self._finish(int(rest[:3]))
                continue
            if mark:
                held = mark + rest
            elif self._mark.startswith(tail := data[max(0, data.rfind(b"\x01")) :]):
                data, held = data[: len(data) - len(tail)], tail
            _write(errors, data)
        _write(errors, held)
        if not (self._ended.is_set() or self._killed):
            self._lost = self._connection.ended.wait(1)
        if self._lost:
            _write(errors, b"\nThe connection was lost\n")
        self._finish(_KILLED if self._killed else LOST)
        if errors is not None:
            os.close(errors)
        self._channel.wait()
        if self._channel.stderr:
            self._channel.stderr.close()

    def _finish(self, code: int) -> None:
        if not self._ended.is_set():
            self._exit_code = _KILLED if self._killed and code == 137 else code
            self._connection.programs.discard(self)
            self._ended.set()


def _write(descriptor: int | None, data: bytes) -> None:
    with contextlib.suppress(OSError):  # nobody reads any more
        while data and descriptor is not None:
            data = data[os.write(descriptor, data) :]


def _start(work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, name="host-pipe", daemon=True)
    thread.start()
    return thread
