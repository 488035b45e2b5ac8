"""Makes many links and small files in a folder, in one round trip to its host."""

import io
import sys
import tarfile
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import EnvChanges, Host
from terax_qt.hosts.run import run

_PLAIN_TAR: EnvChanges = {
    "TAR_OPTIONS": None,
    "COPYFILE_DISABLE": "1",
    "LANGUAGE": "C",
    "LC_MESSAGES": "C",
}
_CHANGED = (b"as we read it", b"before we read it", b"File shrank")


class PlacedFile(NamedTuple):
    """A file's bytes and permissions."""

    data: bytes
    mode: int = 0o644


def locate(host: Host, root: str, name: str) -> str:
    return host.paths.join(root, *name.split("/")) if name else root


def place(host: Host, root: str, entries: Mapping[str, str | PlacedFile], cancel: Cancel) -> None:
    """Each name, with `/` and relative to `root`, gets content or becomes a link to a path."""
    if sys.platform == "win32" and host.system == "windows":
        from terax_qt.hosts.windows_links import link

        for name, entry in entries.items():
            host.make_folder(host.paths.dirname(path := locate(host, root, name)))
            if isinstance(entry, PlacedFile):
                host.write_bytes(path, entry.data)
            else:
                link(path, entry)
        return
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, entry in entries.items():
            info = tarfile.TarInfo(name)
            if isinstance(entry, PlacedFile):
                info.size, info.mode, info.mtime = len(entry.data), entry.mode, int(time.time())
                archive.addfile(info, io.BytesIO(entry.data))
            else:
                info.type, info.linkname = tarfile.SYMTYPE, entry
                archive.addfile(info)
    tar(host, ["-xof", "-"], root, packed.getvalue(), cancel)


def tar(host: Host, words: Sequence[str], cwd: str, stdin: bytes, cancel: Cancel) -> None:
    done = run(host, ["tar", *words], cwd, env=_PLAIN_TAR, stdin=stdin, cancel=cancel)
    # To GNU tar, 1 says that a file changed while it was read. To the others it is any error.
    is_warning = done.exit_code == 1 and any(words in done.stderr for words in _CHANGED)
    if done.exit_code and not is_warning:
        cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise TeraxError(f"The project could not be copied: {cause}")


def python_sources(host: Host, root: str) -> tuple[str, ...]:
    """The folder that a Python project at `root` is imported from, if it is one."""
    if not any(host.stat(host.paths.join(root, name)) for name in ("pyproject.toml", "setup.py")):
        return ()
    return (source if host.stat(source := host.paths.join(root, "src")) else root,)
