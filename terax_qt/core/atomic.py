"""Replace a file on this machine so that a crash or a full disk leaves the old one whole."""

import contextlib
import os
import shutil
import stat
import sys
import time
from pathlib import Path

_BUSY_PAUSES = 0.01, 0.03, 0.1, 0.3


def write_atomically(path: str | Path, data: bytes) -> None:
    """Replace a file in one step, keeping its mode, owner, extended attributes and links."""
    target = os.path.realpath(path)
    try:
        old = os.stat(target)
    except FileNotFoundError:
        _swap_in(target, data, None)
        return
    # Opening it first means that a read-only file is refused instead of renamed over.
    with open(target, "r+b", buffering=0):
        pass
    if old.st_nlink > 1 or not os.access(os.path.dirname(target), os.W_OK):
        _overwrite(target, data)
    else:
        _swap_in(target, data, old)


def set_aside(path: Path) -> Path:
    """Rename a damaged file, so that a fresh one never overwrites it."""
    kept = path.with_name(f"{path.name}.damaged-{time.time_ns()}")
    path.rename(kept)
    return kept


def _swap_in(target: str, data: bytes, old: os.stat_result | None) -> None:
    temporary = os.path.join(os.path.dirname(target), f".terax-{os.urandom(6).hex()}.tmp")
    mode = 0o600 if old else 0o666
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if old:
                _copy_attributes(target, temporary, old)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _replace(temporary, target, data)
    except OSError as error:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise OSError(error.errno, error.strerror, target) from error


def _replace(temporary: str, target: str, data: bytes) -> None:
    """On Windows, no file can be replaced while a program, such as a scanner, has it open."""
    for pause in _BUSY_PAUSES if sys.platform == "win32" else ():
        with contextlib.suppress(PermissionError):
            return os.replace(temporary, target)
        time.sleep(pause)
    try:
        return os.replace(temporary, target)
    except PermissionError:
        if sys.platform != "win32" or not os.path.exists(target):
            raise
    _overwrite(target, data)
    with contextlib.suppress(OSError):
        os.unlink(temporary)
    return None


def _copy_attributes(source: str, copy: str, old: os.stat_result) -> None:
    if hasattr(os, "chown"):
        with contextlib.suppress(PermissionError):
            os.chown(copy, old.st_uid, old.st_gid)
    shutil.copystat(source, copy)
    os.chmod(copy, stat.S_IMODE(old.st_mode))
    os.utime(copy)


def _overwrite(target: str, data: bytes) -> None:
    """Write in place, where a rename would part hard links or is not permitted."""
    with open(target, "r+b", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        # Grow the file first: a full disk then fails before any old byte has changed.
        try:
            _write_all(file.fileno(), data[size:])
        except OSError as error:
            file.truncate(size)
            raise OSError(error.errno, error.strerror, target) from error
        file.seek(0)
        _write_all(file.fileno(), data[:size])
        file.truncate(len(data))
        os.fsync(file.fileno())


def _write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]
