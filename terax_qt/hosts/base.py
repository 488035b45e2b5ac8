"""The `Host` protocol. Its methods block, so never call them on the GUI thread.

Paths are absolute strings in the host's own style, joined and split with `host.paths`. They need
not exist on this machine. Failures are the usual `OSError` subclasses.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import IO, Literal, NamedTuple, Protocol, runtime_checkable

from terax_qt.core.errors import TeraxError

# Changes to the host's environment for one child; None removes a variable.
EnvChanges = Mapping[str, str | None]
System = Literal["linux", "darwin", "windows"]
# A terminal's exit code when the link to its host ended under it.
LINK_LOST = -1000
KEEPER_LOST = -1001  # the same, when the keeper process ended under it
# The name of a terminal's job when its host is too slow to say whether there is one.
UNKNOWN_JOB = "Possibly a job (no answer from the host)"
# A terminal's width and height. Setting them after the start would signal a resize to the program,
# and some, such as less, then lose a key.
Pixels = tuple[int, int]
NO_PIXELS = 0, 0
# What a terminal says that it is, for where no emulator can be asked.
DEVICE_ATTRIBUTES = b"\x1b[?62;22c"


class FileInfo(NamedTuple):
    """A file's name, kind, size, date and permissions."""

    name: str
    kind: Literal["file", "folder", "other"]  # of the target, for a link; "other" when broken
    is_link: bool
    size: int
    modified_ns: int
    mode: int


class FileChanged(TeraxError):
    """The file is no longer the one that was read, so it was not overwritten."""


class PathStyle(Protocol):
    """The part of `posixpath` and `ntpath` that never touches a disk."""

    @property
    def sep(self) -> str: ...
    def join(self, path: str, /, *paths: str) -> str: ...
    def dirname(self, path: str, /) -> str: ...
    def basename(self, path: str, /) -> str: ...
    def splitext(self, path: str, /) -> tuple[str, str]: ...
    def normpath(self, path: str, /) -> str: ...
    def normcase(self, path: str, /) -> str: ...
    def isabs(self, path: str, /) -> bool: ...
    def relpath(self, path: str, start: str, /) -> str: ...


class Process(Protocol):
    """A child in its own process group, with no controlling terminal."""

    @property
    def pid(self) -> int: ...
    @property
    def stdin(self) -> IO[bytes]: ...
    @property
    def stdout(self) -> IO[bytes]: ...
    @property
    def stderr(self) -> IO[bytes] | None: ...

    def wait(self, timeout: float | None = None) -> int | None:
        """The exit code, negative for a signal, or None if it still runs after `timeout`."""

    def communicate(self, data: bytes, timeout: float | None) -> tuple[bytes, bytes]:
        """Feed it, read both pipes to their end and wait. Raises `TimeoutError`."""

    def kill(self, grace: float = 0) -> None:
        """End it and its descendants; with `grace`, ask first and wait that many seconds."""

    def close(self) -> None:
        """Kill it if it still runs, reap it and close its pipes."""


class Pty(Protocol):
    """A program on a pseudo-terminal. One thread reads; one other thread may write."""

    @property
    def pid(self) -> int: ...

    def read(self, timeout: float | None = None) -> bytes | None:
        """What is waiting; None after `timeout`; empty once the program ended or on `close`."""

    def write(self, data: bytes) -> None:
        """Blocks while the program does not read. Does nothing after the end."""

    def resize(self, cols: int, rows: int, width_px: int = 0, height_px: int = 0) -> None: ...

    def foreground_job(self) -> str | None:
        """The name of the job in the foreground, or None when that is the program itself."""

    def background_job(self) -> str | None:
        """The name of a job in the background, where the host can tell."""

    def folder(self) -> str | None:
        """The program's working folder, where the host can tell."""

    def close(self) -> int:
        """Hang up, end what is left of its session, and return the exit code. Idempotent."""


@runtime_checkable
class Detachable(Protocol):
    """A `Pty` whose program may outlive this process."""

    def detach(self) -> None:
        """Let go, and leave the program running. `close` then does nothing."""


# Starts a program on this machine, given its words, folder, whole environment and size.
PtyStarter = Callable[[Sequence[str], str, Mapping[str, str], int, int, Pixels], Pty]


class Watch(Protocol):
    """A running watch on folders."""

    def close(self) -> None: ...


class Forward(NamedTuple):
    """A local port that leads to a port on the host."""

    port: int  # on this machine's 127.0.0.1
    close: Callable[[], object]


class Host(Protocol):
    """A machine on which the app runs programs and reads files."""

    @property
    def name(self) -> str:
        """The name that `--host` takes. This and the next three properties never block."""

    @property
    def system(self) -> System: ...
    @property
    def paths(self) -> PathStyle: ...
    @property
    def home(self) -> str: ...

    def environment(self) -> dict[str, str]:
        """What children inherit: the user's environment, without the app's own additions."""

    def login_shell(self) -> str: ...

    def which(self, program: str, path: str | None = None) -> str | None:
        """Where the program is, on `path` or else on the host's own PATH."""

    def stat(self, path: str) -> FileInfo | None:
        """Describe a path, or return None when nothing is there."""

    def list_folder(self, path: str) -> list[FileInfo]: ...

    def resolve(self, path: str) -> str:
        """Follow links and `..` as far as the path exists."""

    def read_bytes(self, path: str, limit: int = -1) -> bytes:
        """At most `limit` bytes of a regular file."""

    def write_bytes(self, path: str, data: bytes, expected: FileInfo | None = None) -> FileInfo:
        """Replace a file atomically. Raises `FileChanged` if it differs from `expected`."""

    def make_folder(self, path: str) -> None:
        """Create a folder with its parents, unless it exists."""

    def rename(self, source: str, target: str) -> None:
        """Raises `FileExistsError` instead of replacing `target`."""

    def remove(self, path: str) -> None:
        """Delete a file, or a folder with all that it holds, for good."""

    def trash(self, path: str) -> None: ...

    def watch(
        self, folder: str, on_change: Callable[[set[str]], object], recursive: bool = False
    ) -> Watch:
        """Calls `on_change` on another thread with batches of paths that changed."""

    def local_path(self, path: str) -> str | None:
        """The same file as this machine sees it, if it does."""

    def bundled(self, *parts: str) -> str:
        """Where the host's programs can read a file or folder under `resources/`."""

    def spawn(
        self,
        argv: Sequence[str],
        cwd: str,
        env: EnvChanges | None = None,
        merge_stderr: bool = False,
    ) -> Process: ...

    def open_pty(
        self,
        argv: Sequence[str],
        cwd: str,
        env: EnvChanges,
        cols: int,
        rows: int,
        pixels: Pixels = NO_PIXELS,
        keep: PtyStarter | None = None,
    ) -> Pty:
        """Start a program on a terminal. With `keep`, that starts it, to outlive this process."""

    def forward(self, port: int) -> Forward:
        """Make a port of the host's `localhost` reachable here, under the same number if free."""

    def close(self) -> None:
        """Disconnect, and end what runs there. The next use connects again."""


def is_inside(paths: PathStyle, path: str, folder: str) -> bool:
    """Whether normalised `path` is `folder` or lies under it."""
    path, folder = paths.normcase(path), paths.normcase(folder)
    return path == folder or path.startswith(folder.rstrip(paths.sep) + paths.sep)


def shorten(host: Host, path: str) -> str:
    """Write a path for display, with `~` in place of the home folder."""
    home = host.home.rstrip(host.paths.sep)
    return "~" + path[len(home) :] if home and is_inside(host.paths, path, home) else path


def absolute(host: Host, typed: str, base: str) -> str:
    """A path as people type it: relative to `base`, or starting with `~`."""
    if typed == "~" or typed.startswith(("~/", f"~{host.paths.sep}")):
        typed = host.home + typed[1:]
    elif from_windows := getattr(host, "from_windows", None):  # WSL takes both kinds of path
        typed = from_windows(typed)
    return host.paths.normpath(host.paths.join(base, typed))
