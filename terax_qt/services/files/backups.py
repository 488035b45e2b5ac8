"""Copies of unsaved buffers on this machine, which outlive a crash.

Each is one file: a line of JSON, then the text as UTF-8. Its name holds the process that owns it,
so that a second instance never takes a buffer that is still being edited.
"""

import contextlib
import hashlib
import json  # unlike msgspec, it takes the lone surrogates of undecodable file names
import os
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from terax_qt.core import paths
from terax_qt.core.atomic import set_aside, write_atomically


class Header(NamedTuple):
    """Which file a backup is of, and how that file is encoded."""

    version: Literal[1]
    host: str
    name: str  # the path, or an id for a buffer that has none
    encoding: str
    bom: bool
    base: str  # the digest of the file before these edits


class Backups:
    """Writes, lists and claims the recovery copies of unsaved files."""

    def __init__(self) -> None:
        self.folder = paths.data_dir() / "unsaved"

    def write(self, header: Header, data: bytes) -> None:
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        line = json.dumps(header._asdict()).encode()
        write_atomically(self._own(header.host, header.name), line + b"\n" + data)

    def remove(self, host: str, name: str) -> None:
        self._own(host, name).unlink(missing_ok=True)

    def claim(self, host: str, name: str) -> tuple[Header, str] | None:
        """Take over what an ended process left for this file, the newest if there are several."""
        left = self._abandoned(f"{_key(host, name)}.*.buffer")
        if not left:
            return None
        own = self._own(host, name)
        try:
            if own not in left:
                max(left, key=os.path.getmtime).rename(own)
            if not (header := _read_header(own)):
                return None
            return header, own.read_bytes().partition(b"\n")[2].decode(errors="replace")
        except FileNotFoundError:  # another instance was quicker
            return None

    def waiting(self) -> list[Header]:
        headers = []
        for path in self._abandoned("*.*.buffer"):
            with contextlib.suppress(FileNotFoundError):
                headers.append(_read_header(path))
        return [header for header in headers if header]

    @cached_property
    def _this_process(self) -> str:
        return _owner(os.getpid())

    def _own(self, host: str, name: str) -> Path:
        return self.folder / f"{_key(host, name)}.{self._this_process}.buffer"

    def _abandoned(self, pattern: str) -> list[Path]:
        found = sorted(self.folder.glob(pattern))
        return [path for path in found if not _is_another_process(path.name.split(".")[1])]


def _key(host: str, name: str) -> str:
    return hashlib.sha256(os.fsencode(f"{host}\0{name}")).hexdigest()[:24]


def _owner(pid: int) -> str:
    """Name this process by its id and start time, because process ids are used again."""
    import psutil

    try:
        process = psutil.Process(pid)
        if process.status() == psutil.STATUS_ZOMBIE:
            return ""
        return f"{pid}-{round(process.create_time())}"
    except psutil.Error:
        return ""


def _is_another_process(owner: str) -> bool:
    pid = owner.partition("-")[0]
    return pid.isdecimal() and int(pid) != os.getpid() and _owner(int(pid)) == owner


def _read_header(path: Path) -> Header | None:
    import msgspec

    with path.open("rb") as file:
        line = file.readline(100_000)
    try:
        return msgspec.convert(tuple(Header(**json.loads(line))), Header)
    except (TypeError, ValueError, msgspec.ValidationError):
        set_aside(path)
        return None
