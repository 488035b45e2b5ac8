"""Finds a project's definitions by part of their names."""

import io
import marshal
import re
import string
import sys
import tarfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, compress, islice, repeat
from operator import contains
from typing import NamedTuple

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.hosts import open_host
from terax_qt.hosts.base import Host
from terax_qt.hosts.run import run
from terax_qt.services.search import symbols
from terax_qt.services.search.files import list_files

MAX_FILES, MAX_FILE_BYTES = 50_000, 1_000_000
_BATCH_FILES = 1000
_LETTERS = string.ascii_lowercase + string.digits + "_"


class Definition(NamedTuple):
    """Where a name is defined."""

    name: str
    line: int
    owner: str
    path: str  # from the root, with `/`


class Names:
    """An unchanging set of definitions. Short names come first, and a search stops early."""

    def __init__(self, definitions: Sequence[Definition] = ()) -> None:
        self.count = len(definitions)
        self._by_name: dict[str, list[Definition]] = {}
        for each in definitions:
            self._by_name.setdefault(each.name.lower(), []).append(each)
        self._names = sorted(self._by_name, key=len)
        # For each letter, a byte for each name: whether it holds that letter.
        self._holding = {
            letter: int.from_bytes(bytes(map(contains, self._names, repeat(letter))))
            for letter in _LETTERS
        }

    def search(self, query: str, limit: int) -> list[Definition]:
        """Names that start with the query, then those that hold it, then its letters in order.

        `Owner.name` narrows by the owner.
        """
        owner, _, query = "".join(query.lower().split()).rpartition(".")
        mask = int.from_bytes(b"\1" * len(self._names))
        for letter in set(query) & self._holding.keys():
            mask &= self._holding[letter]
        names = list(compress(self._names, mask.to_bytes(len(self._names))))
        loose = "".join(f"[^{letter}]*+{letter}" for letter in map(re.escape, query))
        found: dict[Definition, None] = {}
        for matches in (
            map(str.startswith, names, repeat(query)),
            map(contains, names, repeat(query)),
            map(re.compile(loose).match, names),
        ):
            places = chain.from_iterable(map(self._by_name.__getitem__, compress(names, matches)))
            wanted = (it for it in places if it not in found and owner in it.owner.lower())
            found |= dict.fromkeys(islice(wanted, limit - len(found)))
        return list(found)


class SymbolIndex:
    """One project's definitions. A refresh parses only the files that have changed."""

    def __init__(self, host: Host, root: str) -> None:
        self.host, self.root = host, root
        self.names = Names()
        self._lock = threading.Lock()
        self._files: dict[str, tuple[object, list[Definition]]] = {}

    def refresh(self, cancel: Cancel, on_progress: Callable[[], object] = lambda: None) -> None:
        with self._lock:
            listed = chain.from_iterable(list_files(self.host, self.root, cancel))
            sources = (it for it in listed if it.endswith(tuple(symbols.GRAMMARS)))
            stamps = self._stamps([*islice(filter(str.isprintable, sources), MAX_FILES)], cancel)
            self._files = {
                path: it for path, it in self._files.items() if it[0] == stamps.get(path)
            }
            changed = [path for path in stamps if path not in self._files]
            for start in range(0, len(changed), _BATCH_FILES):
                read = dict(self._read(changed[start : start + _BATCH_FILES], cancel))
                for path, found in zip(read, _parse(read, cancel), strict=True):
                    self._files[path] = stamps[path], [Definition(*it, path) for it in found]
                if len(changed) > _BATCH_FILES and not self.names.count:
                    self._publish()
                    on_progress()
            self._publish()

    def _publish(self) -> None:
        self.names = Names([each for _, found in self._files.values() for each in found])

    def _stamps(self, paths: list[str], cancel: Cancel) -> dict[str, object]:
        """What changes when a file does. Another machine is asked once for all of them."""
        if self.host.name != "local":
            given = "".join(f"./{path}\0" for path in paths).encode()
            done = run(self.host, ["xargs", "-0", "cksum"], self.root, stdin=given, cancel=cancel)
            rows = re.findall(r"(?m)^(\d+) (\d+) \./(.*)", done.stdout.decode(errors="replace"))
            return {path: (sum, size) for sum, size, path in rows if int(size) <= MAX_FILE_BYTES}
        stamps: dict[str, object] = {}
        for path in paths:
            cancel.check()
            with suppress(OSError):
                info = self.host.stat(self.host.paths.join(self.root, path))
                if info and info.kind == "file" and info.size <= MAX_FILE_BYTES:
                    stamps[path] = info.size, info.modified_ns
        return stamps

    def _read(self, paths: list[str], cancel: Cancel) -> Iterator[tuple[str, bytes]]:
        if self.host.name == "local":
            for path in paths:
                with suppress(OSError):
                    yield path, self.host.read_bytes(self.host.paths.join(self.root, path))
            return
        given = "".join(f"./{path}\n" for path in paths).encode()
        done = run(self.host, ["tar", "-cf", "-", "-T", "-"], self.root, stdin=given, cancel=cancel)
        if not done.stdout:
            raise TeraxError(
                f"The sources could not be read: {done.stderr.decode(errors='replace')}"
            )
        with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
            for member in archive:
                if (
                    member.name[2:] in paths
                    and member.isfile()
                    and (it := archive.extractfile(member))
                ):
                    yield member.name[2:], it.read()


def _parse(sources: dict[str, bytes], cancel: Cancel) -> list[list[tuple[str, int, str]]]:
    """Many files go to a process of their own, which leaves the window its interpreter."""
    job = [(data, path[path.rindex(".") :]) for path, data in sources.items()]
    if sum(map(len, sources.values())) < 200_000:
        return symbols.names_in(job)
    local, argv = open_host("local"), [sys.executable, "-P", "-m", symbols.__name__]
    done = run(local, argv, local.home, stdin=marshal.dumps(job), cancel=cancel)
    if done.exit_code:
        raise TeraxError(f"The symbols could not be read: {done.stderr.decode(errors='replace')}")
    found: list[list[tuple[str, int, str]]] = marshal.loads(done.stdout)
    return found
