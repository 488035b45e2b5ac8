"""This machine as a `Host`."""

import errno
import os
import shutil
import stat
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from terax_qt.core import paths
from terax_qt.core.atomic import write_atomically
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
from terax_qt.hosts.environment import child_environment

_SYSTEMS: dict[str, System] = {"win32": "windows", "darwin": "darwin"}
_JUNCTION = 0xA0000003


class LocalHost:
    """Runs programs and reads files on this machine."""

    name = "local"
    system: System = _SYSTEMS.get(sys.platform, "linux")
    paths: PathStyle = os.path

    def __init__(self) -> None:
        self.home = os.path.expanduser("~")

    def environment(self) -> dict[str, str]:
        return child_environment()

    def login_shell(self) -> str:
        if sys.platform == "win32":
            return self.which("pwsh") or self.which("powershell") or "cmd.exe"
        import pwd

        try:
            return os.environ.get("SHELL") or pwd.getpwuid(os.getuid()).pw_shell or "/bin/sh"
        except KeyError:
            return "/bin/sh"

    def which(self, program: str, path: str | None = None) -> str | None:
        return shutil.which(program, path=path)

    def stat(self, path: str) -> FileInfo | None:
        try:
            return _describe(path)
        except (FileNotFoundError, NotADirectoryError):
            return None

    def list_folder(self, path: str) -> list[FileInfo]:
        found = (self.stat(os.path.join(path, name)) for name in os.listdir(path))
        return [info for info in found if info]

    def resolve(self, path: str) -> str:
        return os.path.realpath(path)

    def read_bytes(self, path: str, limit: int = -1) -> bytes:
        mode = os.stat(path).st_mode
        if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
            raise OSError(errno.EINVAL, "Not a regular file", path)  # a FIFO would block for ever
        with open(path, "rb") as file:
            return file.read(limit)

    def write_bytes(self, path: str, data: bytes, expected: FileInfo | None = None) -> FileInfo:
        if expected:
            now = self.stat(path)
            if not now or (now.size, now.modified_ns) != (expected.size, expected.modified_ns):
                raise FileChanged(f"{path} changed on disk after it was read")
        write_atomically(path, data)
        return _describe(path)

    def make_folder(self, path: str) -> None:
        os.makedirs(path, exist_ok=True)

    def rename(self, source: str, target: str) -> None:
        # Where letter case is ignored, "a" to "A" finds the source itself at the target.
        if os.path.lexists(target) and not (
            source.lower() == target.lower() and os.path.samefile(source, target)
        ):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), target)
        try:
            os.rename(source, target)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            shutil.move(source, target)

    def remove(self, path: str) -> None:
        status = os.lstat(path)
        is_junction = getattr(status, "st_reparse_tag", 0) == _JUNCTION
        if stat.S_ISDIR(status.st_mode) and not is_junction:
            shutil.rmtree(path, onerror=lambda remove, inner, _: _remove_read_only(remove, inner))
        else:
            try:
                os.unlink(path)
            except PermissionError:
                _remove_read_only(os.unlink, path)

    def trash(self, path: str) -> None:
        from send2trash import send2trash

        send2trash(path)

    def watch(
        self, folder: str, on_change: Callable[[set[str]], object], recursive: bool = False
    ) -> Watch:
        from terax_qt.hosts.local_watch import LocalWatch

        return LocalWatch(folder, on_change, recursive)

    def local_path(self, path: str) -> str | None:
        return path

    def bundled(self, *parts: str) -> str:
        return str(paths.bundled("resources", *parts))

    def spawn(
        self,
        argv: Sequence[str],
        cwd: str,
        env: EnvChanges | None = None,
        merge_stderr: bool = False,
    ) -> Process:
        from terax_qt.hosts.local_process import LocalProcess

        return LocalProcess(argv, cwd, child_environment(env), merge_stderr)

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
        return (keep or start_pty)(argv, cwd, child_environment(env), cols, rows, pixels)

    def forward(self, port: int) -> Forward:
        return Forward(port, lambda: None)

    def close(self) -> None:
        pass


def _describe(path: str) -> FileInfo:
    status = os.lstat(path)
    is_link = stat.S_ISLNK(status.st_mode)
    if is_link and os.path.exists(path):
        status = os.stat(path)
    kind: Literal["file", "folder", "other"] = "other"
    if stat.S_ISDIR(status.st_mode):
        kind = "folder"
    elif stat.S_ISREG(status.st_mode):
        kind = "file"
    mode = stat.S_IMODE(status.st_mode)
    return FileInfo(os.path.basename(path), kind, is_link, status.st_size, status.st_mtime_ns, mode)


def _remove_read_only(remove: Callable[..., object], path: str) -> None:
    """Handle a failure to remove. Windows refuses read-only files, as git's objects are."""
    if sys.platform != "win32" or remove not in (os.unlink, os.rmdir):
        raise  # the error being handled
    os.chmod(path, stat.S_IWRITE)
    remove(path)


def start_pty(
    argv: Sequence[str], cwd: str, env: Mapping[str, str], cols: int, rows: int, pixels: Pixels
) -> Pty:
    if sys.platform == "win32":
        from terax_qt.hosts.windows_pty import WindowsPty as SystemPty
    else:
        from terax_qt.hosts.unix_pty import UnixPty as SystemPty
    return SystemPty(argv, cwd, env, cols, rows, pixels)
