"""Starts an agent's processes: with no pager or editor, and in the sandbox when told to."""

import contextlib
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Literal, NamedTuple

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import EnvChanges, Host, Process
from terax_qt.hosts.local_process import tethered
from terax_qt.hosts.pipes import read_some
from terax_qt.shell.sandbox.profiles import Mount
from terax_qt.shell.sandbox.sandbox import Sandbox

Confinement = Literal["none", "workspace", "read_only"]
OnOutput = Callable[[bytes], object]
Follower = tuple[OnOutput, Callable[[], object]]  # takes a command's output, then hears of its end
# Linux refuses a single argument above 128 KiB.
MAX_COMMAND_BYTES = 120_000
# Otherwise it writes, and reads programs' output, in the system's code page.
_POWERSHELL_IN_UTF8 = (
    "try { $OutputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new() } catch {}; "
)
_UNATTENDED: EnvChanges = {
    "PAGER": "cat",
    "GIT_PAGER": "cat",
    "MANPAGER": "cat",
    "GIT_EDITOR": "true",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_OPTIONAL_LOCKS": "0",
    "TERM": "dumb",
    "PYTHONUNBUFFERED": "1",
    "BASH_ENV": None,
    "CDPATH": None,
    "TERAX_QT_SOCKET": None,
    "TERAX_QT_PANE": None,
}


class RunOptions(NamedTuple):
    """Where and how a command runs."""

    cwd: str
    confinement: Confinement
    env: EnvChanges


class Launcher:
    """Builds the command line and environment of an agent's process, and starts it."""

    def __init__(self, host: Host, sandbox: Sandbox) -> None:
        self.host = host
        self.sandbox = sandbox
        # A sandbox dies with the thread that started it, so one lasting thread starts them all.
        self._parent = ThreadPoolExecutor(1, thread_name_prefix="sandbox-parent")

    @cached_property
    def shell(self) -> str:
        """Models write bash whatever the user's shell is, and the checker parses bash."""
        windows = self.host.system == "windows"
        names = ("pwsh", "powershell") if windows else ("bash", "sh")
        return next(filter(self.host.which, names), names[-1])

    @cached_property
    def program(self) -> str:
        """The shell by its full path, so that a command's PATH has no say in it."""
        return self.host.which(self.shell) or self.shell

    def shell_words(self, command: str) -> list[str]:
        check_command(command)
        if self.shell in ("pwsh", "powershell"):
            # Windows PowerShell's default policy refuses scripts such as npm.ps1.
            policy = ["-ExecutionPolicy", "RemoteSigned"] * (self.shell == "powershell")
            flags = "-NoProfile", "-NonInteractive", *policy
            return [self.program, *flags, "-Command", _POWERSHELL_IN_UTF8 + command]
        return [self.program, "-c", "--", command]

    def mounts(self, launch: RunOptions) -> list[Mount] | None:
        if launch.confinement == "none":
            return None
        search_path = launch.env.get("PATH") or self.host.environment().get("PATH", "")
        return self.sandbox.mounts(launch.confinement == "workspace", search_path)

    def spawn(
        self,
        argv: Sequence[str],
        launch: RunOptions,
        mounts: list[Mount] | None,
        merge_stderr: bool = True,
    ) -> Process:
        in_utf8 = {"PYTHONIOENCODING": "utf-8"} if self.host.system == "windows" else {}
        env: EnvChanges = {**in_utf8, **launch.env, **_UNATTENDED}
        if mounts is None:
            return tethered(self.host.spawn(argv, launch.cwd, env, merge_stderr))
        words, env = self.sandbox.wrap(argv, launch.cwd, mounts, env)
        starting = self._parent.submit(self.host.spawn, words, launch.cwd, env, merge_stderr)
        return tethered(starting.result())

    def start_agent(
        self, argv: Sequence[str], cwd: str, env: EnvChanges, mounts: list[Mount] | None
    ) -> Process:
        if mounts is not None:
            argv, env = self.sandbox.wrap_agent(argv, cwd, mounts, env)
        return tethered(self._parent.submit(self.host.spawn, argv, cwd, env).result())

    def close(self) -> None:
        self._parent.shutdown()


def check_command(command: str) -> None:
    if "\0" in command:
        raise TeraxError("A command cannot contain a NUL character")
    if len(command.encode(errors="replace")) > MAX_COMMAND_BYTES:
        raise TeraxError(f"A command may be at most {MAX_COMMAND_BYTES:,} bytes; use a script file")


def start_reading(process: Process, on_output: OnOutput) -> threading.Thread:
    """Read a pipe on a thread.

    The thread closes the pipe itself: a daemon may hold it open long after the command.
    """

    def read() -> None:
        with contextlib.suppress(OSError), process.stdout:
            while data := read_some(process.stdout):
                on_output(data)

    thread = threading.Thread(target=read, name="agent-shell", daemon=True)
    thread.start()
    return thread
