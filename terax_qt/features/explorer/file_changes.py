"""Creating, moving and copying files for the explorer. Nothing here overwrites anything."""

import shutil
from itertools import count

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host, is_inside
from terax_qt.hosts.run import run

_NOT_ON_WINDOWS = '<>:"|?*'


def path_for(host: Host, folder: str, name: str) -> str:
    """Check a typed name and return its path.

    `name` may lead through folders, as in `src/new/a.py`.
    """
    parts = [part for part in name.strip().replace(host.paths.sep, "/").split("/") if part]
    if not parts:
        raise TeraxError("Type a name")
    if {".", ".."} & set(parts):
        raise TeraxError("A name cannot be . or ..")
    refused = "\0" + _NOT_ON_WINDOWS * (host.system == "windows")
    if bad := next((character for character in name if character in refused), None):
        raise TeraxError(f"A name cannot hold {bad!r}")
    return host.paths.join(folder, *parts)


def create(host: Host, path: str, is_folder: bool) -> None:
    if host.stat(path):
        raise _taken(host, path)
    host.make_folder(path if is_folder else host.paths.dirname(path))
    if not is_folder:
        host.write_bytes(path, b"")


def move(host: Host, source: str, target: str) -> None:
    if is_inside(host.paths, host.paths.dirname(target), source):
        raise TeraxError(f"{host.paths.basename(source)} cannot be put inside itself")
    host.make_folder(host.paths.dirname(target))
    try:
        host.rename(source, target)
    except FileExistsError:
        raise _taken(host, target) from None


def copy_into(origin: Host, source: str, host: Host, folder: str, cancel: Cancel) -> str:
    """Returns the copy's path. A name that is taken becomes `a copy.txt`, `a copy 2.txt`."""
    name, info = origin.paths.basename(source), origin.stat(source)
    if not info:
        raise TeraxError(f"{source} is no longer there")
    is_folder = info.kind == "folder" and not info.is_link
    if (
        origin is host
        and is_folder
        and is_inside(host.paths, host.resolve(folder), host.resolve(source))
    ):
        raise TeraxError(f"{name} cannot be put inside itself")
    stem, suffix = (name, "") if is_folder else host.paths.splitext(name)
    names = (f"{stem} copy{f' {n}' * (n > 1)}{suffix}" if n else name for n in count())
    target = next(path for name in names if not host.stat(path := host.paths.join(folder, name)))
    near_source, near_target = origin.local_path(source), host.local_path(target)
    if near_source and near_target and is_folder:

        def copy_one(one: str, to: str) -> None:
            cancel.check()
            shutil.copy2(one, to)

        shutil.copytree(near_source, near_target, symlinks=True, copy_function=copy_one)
    elif near_source and near_target:
        shutil.copy2(near_source, near_target, follow_symlinks=False)
    elif origin is not host:
        _transfer(origin, source, host, target, cancel)
    elif (done := run(host, ["cp", "-RPp", "--", source, target], folder, cancel=cancel)).exit_code:
        raise TeraxError(done.stderr.decode(errors="replace").strip())
    return target


def _transfer(origin: Host, source: str, host: Host, target: str, cancel: Cancel) -> None:
    cancel.check()
    info = origin.stat(source)
    if info and info.kind == "folder" and not info.is_link:
        host.make_folder(target)
        for name, *_ in origin.list_folder(source):
            inner = origin.paths.join(source, name)
            _transfer(origin, inner, host, host.paths.join(target, name), cancel)
    elif info and info.kind == "file":
        host.write_bytes(target, origin.read_bytes(source))


def _taken(host: Host, path: str) -> TeraxError:
    folder, name = host.paths.dirname(path), host.paths.basename(path)
    return TeraxError(f"{name} already exists in {host.paths.basename(folder) or folder}")
