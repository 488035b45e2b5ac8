"""Run a program to its end on any host."""

from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import EnvChanges, Host


class Completed(NamedTuple):
    """The exit code and output of a program."""

    exit_code: int
    stdout: bytes
    stderr: bytes


class TimedOut(TeraxError):
    """The program did not end in time."""


def run(
    host: Host,
    argv: Sequence[str],
    cwd: str,
    *,
    env: EnvChanges | None = None,
    stdin: bytes = b"",
    timeout: float | None = None,
    cancel: Cancel | None = None,
) -> Completed:
    """Keeps all output in memory; use `host.spawn` where it has no bound."""
    cancel = cancel or Cancel()
    with closing(host.spawn(argv, cwd, env)) as process, cancel.interrupting(process.kill):
        try:
            stdout, stderr = process.communicate(stdin, timeout)
        except TimeoutError:
            process.kill()
            raise TimedOut(f"{argv[0]} did not finish within {timeout:g} s") from None
        cancel.check()
        return Completed(process.wait() or 0, stdout, stderr)
