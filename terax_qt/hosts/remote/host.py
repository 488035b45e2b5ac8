"""An SSH, WSL or Docker machine as a `Host`."""

import contextlib
import posixpath
import re
import stat
import time
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import quote as percent_encode

from terax_qt.hosts.base import (
    NO_PIXELS,
    EnvChanges,
    FileChanged,
    FileInfo,
    Forward,
    PathStyle,
    Pixels,
    Process,
    Pty,
    PtyStarter,
    System,
    Watch,
)
from terax_qt.hosts.remote.channel import decode, encode, new_mark, quote, quote_path
from terax_qt.hosts.remote.errors import os_error
from terax_qt.hosts.remote.forward import forward
from terax_qt.hosts.remote.link import Link
from terax_qt.hosts.remote.process import RemoteProcess
from terax_qt.hosts.remote.pty import RemotePty, StartedPty
from terax_qt.hosts.remote.tmux import Servers, TmuxPty
from terax_qt.hosts.remote.transport import Transport
from terax_qt.hosts.remote.watch import Poller

_DETAILS = re.compile(r"([0-9A-Fa-f]+) (\d+) (-?\d+) [^/.]*(?:\.(\d{9}))?[^/]*/([^/]*)/\n")


class RemoteHost:
    """A host that is reached through a `Transport`.

    Until it has been reached, its home is `~` and it is taken for Linux.
    """

    paths: PathStyle = posixpath

    def __init__(self, name: str, transport: Transport) -> None:
        self.name = name
        self.link = Link(name, transport)
        self._poller = Poller(self.link)
        self._tmux = Servers()

    @property
    def system(self) -> System:
        return self.link.latest.system if self.link.latest else "linux"

    @property
    def home(self) -> str:
        return self.link.latest.home if self.link.latest else "~"

    @property
    def runs_programs(self) -> bool:
        return bool(self.link.latest and self.link.latest.programs)

    def environment(self) -> dict[str, str]:
        return dict(self.link.connection().environment)

    def login_shell(self) -> str:
        return self.link.connection().shell

    def which(self, program: str, path: str | None = None) -> str | None:
        connection = self.link.connection()
        setting = connection.prelude if path is None else f"PATH={quote(path)}"
        script = f"({setting}; which {quote(program)})"
        return decode(connection.call("eval", quote(script))) or None

    def stat(self, path: str) -> FileInfo | None:
        try:
            return _describe(path, self._on("describe", path))
        except (FileNotFoundError, NotADirectoryError):
            return None

    def list_folder(self, path: str) -> list[FileInfo]:
        return _parse(self._on("list_folder", path))

    def resolve(self, path: str) -> str:
        return decode(self._on("resolve", path))

    def read_bytes(self, path: str, limit: int = -1) -> bytes:
        return self._on("read_file", path, str(limit))

    def write_bytes(self, path: str, data: bytes, expected: FileInfo | None = None) -> FileInfo:
        connection = self.link.connection()
        name = f".terax-{new_mark()[:12]}.tmp"
        script = f"{connection.library}; stage {name} {len(data)} {quote_path(path)}"
        with contextlib.closing(self.spawn(["sh", "-c", script], "/")) as process:
            answer, errors = process.communicate(data, None)
            if process.wait():
                raise os_error(decode(errors), path)
        staged, file = map(quote, decode(answer).split("\0"))
        if expected:
            now = self.stat(path)
            if not now or (now.size, now.modified_ns) != (expected.size, expected.modified_ns):
                connection.call("rm", "-f", staged, path=path)
                raise FileChanged(f"{path} changed on disk after it was read")
        return _describe(path, connection.call("commit", staged, file, quote_path(path), path=path))

    def make_folder(self, path: str) -> None:
        self._on("make_folder", path)

    def rename(self, source: str, target: str) -> None:
        same = "yes" if source.lower() == target.lower() else "''"
        try:
            self._on("rename", source, quote_path(target), same)
        except FileExistsError as error:
            error.filename = target
            raise

    def remove(self, path: str) -> None:
        self._on("remove", path)

    def trash(self, path: str) -> None:
        date = time.strftime("%Y-%m-%dT%H:%M:%S")
        record = f"[Trash Info]\nPath={percent_encode(encode(path))}\nDeletionDate={date}\n"
        name = posixpath.basename(path)
        self._on("trash", path, quote(name), quote("" if self.system == "darwin" else record))

    def watch(
        self, folder: str, on_change: Callable[[set[str]], object], recursive: bool = False
    ) -> Watch:
        return self._poller.add(folder, on_change, recursive)

    def local_path(self, path: str) -> str | None:
        return None

    def bundled(self, *parts: str) -> str:
        return posixpath.join(self.link.connection().upload(parts[0]), *parts[1:])

    def spawn(
        self,
        argv: Sequence[str],
        cwd: str,
        env: EnvChanges | None = None,
        merge_stderr: bool = False,
    ) -> Process:
        return RemoteProcess(self.link.connection(), argv, cwd, env or {}, merge_stderr)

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
        return StartedPty(self.link.connection(), argv, cwd, env, (cols, rows, pixels), keep)

    def reattach(self, client: Pty, identity: dict[str, Any]) -> Pty:
        """Take over a terminal that an earlier window started, given its client here."""
        return RemotePty(self.link.connection, client, identity["pid"], identity["record"])

    def open_tmux_pty(
        self,
        name: str,
        argv: Sequence[str],
        cwd: str,
        env: EnvChanges,
        cols: int,
        rows: int,
        pixels: Pixels = NO_PIXELS,
    ) -> Pty:
        """Start a program inside tmux.

        Its program outlasts a lost link. The same `name` then returns to it.
        """
        return TmuxPty(
            self.link.connection(), self._tmux, name, argv, cwd, env, (cols, rows, pixels)
        )

    def forward(self, port: int) -> Forward:
        return forward(port, lambda port: self.link.connection().transport.dial(port))

    def close(self) -> None:
        if self.link.state == "up" and self.link.latest:
            self._tmux.end_all(self.link.latest)
        if not (self.link.latest and self.link.latest.is_needed):
            self.link.close()

    def _on(self, function: str, path: str, *words: str) -> bytes:
        return self.link.connection().call(function, quote_path(path), *words, path=path)


def _describe(path: str, details: bytes) -> FileInfo:
    return _parse(details)[0]._replace(name=posixpath.basename(path))


def _parse(details: bytes) -> list[FileInfo]:
    """Parse a listing. A name's second line is about the target of a link."""
    found: dict[str, FileInfo] = {}
    for hexadecimal, size, seconds, fraction, name in _DETAILS.findall(decode(details)):
        mode = int(hexadecimal, 16)
        found[name] = FileInfo(
            name,
            "folder" if stat.S_ISDIR(mode) else "file" if stat.S_ISREG(mode) else "other",
            stat.S_ISLNK(mode) or name in found,
            int(size),
            int(seconds) * 10**9 + int(fraction or 0),
            stat.S_IMODE(mode),
        )
    return list(found.values())
