"""The vocabulary and the templates, bundled and the user's own, ready for matching.

Reading the TOML takes several times as long as Python's own start, so the result is cached.
"""

import marshal
import os
from contextlib import suppress

from terax_qt import __version__
from terax_qt.core import paths
from terax_qt.shell.intent.grammar import Library

_CACHE_FORMAT = 1


def user_folder() -> str:
    return str(paths.config_dir() / "commands")


def load() -> Library:
    """Raises `TeraxError`, naming the file and the template, for a mistake in the user's."""
    bundled = str(paths.bundled("resources", "commands"))
    files = [*_toml_files(user_folder()), *_toml_files(bundled)]
    stamps = [(path, (found := os.stat(path)).st_mtime_ns, found.st_size) for path in files]
    stamp = (_CACHE_FORMAT, __version__, stamps)
    cache = paths.cache_dir() / "commands.marshal"
    with suppress(OSError, EOFError, ValueError, TypeError):
        stored, content = marshal.loads(cache.read_bytes())
        if stored == stamp:
            return Library(*content)
    from terax_qt.core.atomic import write_atomically
    from terax_qt.shell.intent.compiler import compile_files

    library = compile_files(files)
    with suppress(OSError):
        cache.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(str(cache), marshal.dumps((stamp, tuple(library))))
    return library


def _toml_files(folder: str) -> list[str]:
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    wanted = (name for name in names if name.lower().endswith(".toml") and name[0] != ".")
    return [os.path.join(folder, name) for name in wanted]
