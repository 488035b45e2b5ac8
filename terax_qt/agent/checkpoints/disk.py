"""Changes files step by step, recording each step before it is made."""

import contextlib
from collections.abc import Callable
from typing import NamedTuple

from terax_qt.agent.checkpoints.steps import FILE, LINK, PROGRAM, FileStep
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.hosts.run import run
from terax_qt.services.files.bin import new_place_in_bin
from terax_qt.shell.safety.secret_paths import secret_reason

# Stores a step, and forgets it again if the block fails.
Recording = Callable[[FileStep], contextlib.AbstractContextManager[object]]


class Conflict(TeraxError):
    """The path is no longer as a step left it."""


class Version(NamedTuple):
    """A file's content and permissions at one moment."""

    data: bytes | None  # None for no file
    mode: int = 0


class Disk:
    """Makes changes to files in a way that can be undone."""

    def __init__(self, host: Host, recording: Recording) -> None:
        self.host = host
        self._recording = recording

    def read(self, path: str) -> Version:
        host, folder = self.host, self.host.paths.dirname(path)
        if host.resolve(folder) != folder:
            raise Conflict(f"{folder} has become a link")
        if (info := host.stat(path)) is None:
            return Version(None)
        if info.is_link:
            return Version(self._run("readlink", "-n", path), LINK)
        if info.kind != "file":
            raise Conflict(f"{path} is not a file")
        is_program = info.mode & 0o100 and host.system != "windows"
        return Version(host.read_bytes(path), PROGRAM if is_program else FILE)

    def replace(self, path: str, old: Version, new: Version) -> None:
        host = self.host
        if new.data is not None:
            self.make_folder(host.paths.dirname(path))
        with self._recording(FileStep("write", path, "", old.data, new.data, old.mode, new.mode)):
            if old.data is not None and (new.data is None or LINK in (old.mode, new.mode)):
                host.remove(path)
                old = Version(None)
            if new.data is not None and new.mode == LINK:
                self._run("ln", "-s", "--", new.data.decode(errors="surrogateescape"), path)
            elif new.data is not None:
                host.write_bytes(path, new.data)
                self._set_mode(path, old, new)

    def make_folder(self, path: str) -> None:
        if self.host.stat(path) is None:
            self.make_folder(self.host.paths.dirname(path))
            with self._recording(FileStep("folder", path)):
                self.host.make_folder(path)

    def remove_empty_folder(self, path: str) -> None:
        info = self.host.stat(path)
        if info and info.kind == "folder" and not (info.is_link or self.host.list_folder(path)):
            with self._recording(FileStep("remove_folder", path)):
                self.host.remove(path)

    def rename(self, source: str, target: str) -> None:
        self.make_folder(self.host.paths.dirname(target))
        with self._recording(FileStep("rename", source, target)):
            self.host.rename(source, target)

    def delete(self, path: str, target: str = "") -> None:
        """Move it to the bin, which keeps modes and links."""
        target = target or new_place_in_bin(self.host)
        with self._recording(FileStep("delete", path, target)):
            self.host.rename(path, target)

    def restore(self, path: str, from_bin: str) -> None:
        self.make_folder(self.host.paths.dirname(path))
        with self._recording(FileStep("restore", path, from_bin)):
            self.host.rename(from_bin, path)

    def copy_to_bin(self, path: str) -> None:
        """Keep a copy of what a command is about to delete. Hard links make it quick."""
        target = new_place_in_bin(self.host)
        script = 'cp -al -- "$1" "$2" 2>/dev/null || { rm -rf -- "$2"; cp -pPR -- "$1" "$2"; }'
        with self._recording(FileStep("delete", path, target)):
            self._run("sh", "-c", script, "sh", path, target)

    def _set_mode(self, path: str, old: Version, new: Version) -> None:
        if self.host.system == "windows":
            return
        if (old.mode == PROGRAM) != (new.mode == PROGRAM):
            self._run("chmod", "+x" if new.mode == PROGRAM else "a-x", path)
        if old.data is None and secret_reason(path):  # a snapshot knows only who may run a file
            self._run("chmod", "go-rwx", path)

    def _run(self, *argv: str) -> bytes:
        done = run(self.host, argv, "/")
        if done.exit_code:
            raise TeraxError(done.stderr.decode(errors="replace").strip() or f"{argv[0]} failed")
        return done.stdout
