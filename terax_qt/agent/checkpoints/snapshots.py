"""Finds what commands changed, by snapshots of the workspace's unignored files.

They go into a git repository of our own, in the app's data folder, with every filter and conversion
off. It is only a cache. Of the user's repository, nothing but its ignore rules and list of files
is read, and a folder that is no repository works as well.
"""

import contextlib
import hashlib
import io
import re
import time
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor

from terax_qt.agent.checkpoints.steps import FileStep
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import FileInfo, Host
from terax_qt.hosts.run import run
from terax_qt.services.files.bin import KEPT_SECONDS, data_folder
from terax_qt.services.git.names import decode, encode, fields
from terax_qt.services.git.runner import GitRunner, find_root

MAX_FILE_BYTES = 50 << 20  # a larger file is left out
MAX_NEW_FILES, MAX_NEW_BYTES = 500_000, 4 << 30  # that one snapshot takes in
MAX_CHANGE_BYTES = 500 << 20  # of both versions of all that one command changed
_MANY = 200  # from this many files on, they go into packs
_PACK = 4000  # files in each; git takes quadratic time to write one
_LOCK_SECONDS = 600  # after this long, a lock is from a process that died
_SETTINGS = {
    **dict.fromkeys(("core.bare", "core.autocrlf", "core.safecrlf", "core.fsmonitor"), "false"),
    **dict.fromkeys(("core.sparseCheckout", "core.splitIndex", "core.ignoreStat"), "false"),
    "core.hooksPath": "/dev/null",
    "core.compression": "1",
    "gc.auto": "0",
}
_ATTRIBUTES = b"* -text -eol -filter -ident -working-tree-encoding\n"
_FOLDER = 0o40000
_CHANGE = re.compile(r":(\d+) (\d+) (\w+) (\w+) \w")


class Snapshots:
    """Finds what commands changed by comparing states of the tree.

    One thread at a time may call it. Raises `TeraxError` where it cannot work.
    """

    def __init__(self, host: Host, root: str) -> None:
        self._host, self._root = host, root
        name = hashlib.sha256(encode(root)).hexdigest()[:24]
        self._store = host.paths.join(data_folder(host), "snapshots", name)
        self._top = ""  # of the user's repository, whose ignore files apply
        self._excludes: list[str] = []
        self._user_index = ""
        self._user_index_seen: FileInfo | None = None
        self._index_seen: FileInfo | None = None
        self._tree = ""

    def take(self) -> str:
        """Return the ID of the workspace's present state."""
        if not (self._top and self._host.stat(self._store)):
            self._prepare()
        if changed := self._small(self._changed()):
            many = ["-c", "core.bigFileThreshold=1"] * (len(changed) > _MANY and self._packs())
            words = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"]
            for start in range(0, len(changed), _PACK):
                self._git(*many, *words, stdin=_joined(changed[start : start + _PACK]))
        if changed or not self._tree or self._index() != self._index_seen:
            self._tree = decode(self._git("write-tree")).strip()
            self._index_seen = self._index()
        return self._tree

    def steps(self, before: str, after: str) -> list[FileStep]:
        """What leads from one state to the other: removals, then folders, then the other files."""
        if before == after:
            return []
        listed = fields(self._git("diff-tree", "-r", "-t", "-z", "--no-renames", before, after))
        entries, folders = [], []
        for change, name in zip(map(_CHANGE.match, listed[::2]), listed[1::2], strict=True):
            assert change
            path = self._host.paths.join(self._top, *name.split("/"))
            old_mode, new_mode = int(change[1], 8), int(change[2], 8)
            if _FOLDER not in (old_mode, new_mode):
                entries.append((path, change[3], change[4], old_mode, new_mode))
            elif not old_mode and len(path) > len(self._root):
                folders.append(FileStep("folder", path))
        blobs = self._read({id for entry in entries for id in entry[1:3] if id.strip("0")})
        writes = [
            FileStep("write", path, "", blobs.get(old), blobs.get(new), old_mode, new_mode)
            for path, old, new, old_mode, new_mode in entries
        ]
        removals = [step for step in writes if step.after is None]
        return [*removals, *folders, *(step for step in writes if step.after is not None)]

    def _prepare(self) -> None:
        host, join = self._host, self._host.paths.join
        top = find_root(host, self._root)
        if top:
            asked = ("rev-parse", "--git-path", "index", "--git-path", "info/exclude")
            index, exclude = decode(GitRunner(host, self._root).read(*asked)).splitlines()
            self._user_index, exclude = join(self._root, index), join(self._root, exclude)
            self._excludes = [f"--exclude-from={exclude}"] if host.stat(exclude) else []
        self._top, self._tree = host.resolve(top or self._root), ""
        self._remove_unused()
        if not host.stat(join(self._store, "info", "attributes")):
            host.make_folder(join(self._store, "info"))
            argv = ["git", "init", "-q", "--bare", "--template=", "--shared=0600", self._store]
            run(host, argv, self._root, env={"GIT_DIR": None, "GIT_WORK_TREE": None})
            host.write_bytes(join(self._store, "info", "attributes"), _ATTRIBUTES)
        self._git("prune", "--expire=2.days.ago")

    def _remove_unused(self) -> None:
        folder = self._host.paths.dirname(self._store)
        with contextlib.suppress(OSError):
            for info in self._host.list_folder(folder):
                if info.modified_ns / 1e9 < time.time() - KEPT_SECONDS:
                    self._host.remove(self._host.paths.join(folder, info.name))

    def _changed(self) -> list[str]:
        """The files that differ from the last snapshot, relative to the root."""
        with ThreadPoolExecutor(1, thread_name_prefix="snapshot") as pool:
            known = pool.submit(self._git, "diff-files", "-z", "--name-only", "--relative")
            new, placeholders = self._new(), list[str]()
            modified = fields(known.result())
        # Git lists a nested repository as a folder, and enters it once it knows a file there.
        while nested := [name for name in new if name.endswith("/")]:
            blob = decode(self._git("hash-object", "-w", "--stdin")).strip()
            added = [f"{name}.terax-placeholder" for name in nested]
            if added[0] in placeholders:
                break
            entries = (f"100644 {blob}\t{self._from_top(name)}" for name in added)
            self._git("update-index", "-z", "--index-info", stdin=_joined([*entries]))
            new, placeholders = self._new(), placeholders + added
        files = [name for name in new if not name.endswith("/")]
        return [*modified, *placeholders, *files, *self._newly_tracked_but_ignored()]

    def _new(self) -> list[str]:
        return fields(self._git("ls-files", "-z", "-o", "--exclude-standard", *self._excludes))

    def _newly_tracked_but_ignored(self) -> list[str]:
        if not self._user_index:
            return []
        now = self._host.stat(self._user_index)
        if now == self._user_index_seen:
            return []
        self._user_index_seen = now
        git = GitRunner(self._host, self._root)
        names = fields(git.read("ls-files", "-z", "-c", "-i", "--exclude-standard"))
        return [name for name in names if not self._is_folder(name)]  # a submodule is one

    def _small(self, names: list[str]) -> list[str]:
        if len(names) > MAX_NEW_FILES:
            raise TeraxError(
                f"there are more than {MAX_NEW_FILES:,} files that git does not ignore"
            )
        sizes = self._sizes(names) if names else {}
        small = [name for name in names if sizes.get(name, 0) <= MAX_FILE_BYTES]
        if sum(sizes.get(name, 0) for name in small) > MAX_NEW_BYTES:
            raise TeraxError(f"the files that git does not ignore exceed {MAX_NEW_BYTES >> 30} GB")
        return small

    def _sizes(self, names: list[str]) -> dict[str, int]:
        host = self._host
        if host.local_path(self._root):
            found = ((name, host.stat(host.paths.join(self._root, name))) for name in names)
            return {name: info.size for name, info in found if info and not info.is_link}
        argv = ["xargs", "-0", "du", "-sk", "--"]
        listed = decode(run(host, argv, self._root, stdin=_joined(names)).stdout)
        return {name: int(size) << 10 for size, name in re.findall(r"(?m)^(\d+)\t(.*)", listed)}

    def _read(self, ids: Collection[str]) -> dict[str, bytes]:
        asked = "".join(f"{id}\n" for id in ids).encode()
        sizes = [
            int(size) for size in self._git("cat-file", "--batch-check", stdin=asked).split()[2::3]
        ]
        if sum(sizes) > MAX_CHANGE_BYTES:
            raise TeraxError(f"a command changed more than {MAX_CHANGE_BYTES >> 20} MB of files")
        output, blobs = io.BytesIO(self._git("cat-file", "--batch", stdin=asked)), {}
        for id, size in zip(ids, sizes, strict=True):
            output.readline()
            blobs[id] = output.read(size + 1)[:-1]
        return blobs

    def _packs(self) -> bool:
        """Whether `update-index` writes one pack. Before 2.37 it would write one for each file."""
        version = re.findall(rb"\d+", self._git("version"))
        return tuple(map(int, version[:2])) >= (2, 37)

    def _from_top(self, name: str) -> str:
        paths = self._host.paths
        return paths.relpath(paths.join(self._root, name), self._top).replace(paths.sep, "/")

    def _is_folder(self, name: str) -> bool:
        info = self._host.stat(self._host.paths.join(self._root, name))
        return bool(info and info.kind == "folder" and not info.is_link)

    def _index(self) -> FileInfo | None:
        return self._host.stat(self._host.paths.join(self._store, "index"))

    def _git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        """Waits while another chat in this workspace holds the lock."""
        host, lock = self._host, self._host.paths.join(self._store, "index.lock")
        env = {"GIT_DIR": self._store, "GIT_WORK_TREE": self._top, "LC_ALL": "C"}
        unset = dict.fromkeys(("GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"))
        settings = [word for each in _SETTINGS.items() for word in ("-c", "=".join(each))]
        while True:
            argv = ["git", *settings, *arguments]
            done = run(host, argv, self._root, env={**env, **unset}, stdin=stdin)
            if not done.exit_code:
                return done.stdout
            if b"index.lock': File exists" not in done.stderr:
                raise TeraxError(decode(done.stderr).strip() or "git failed")
            if (held := host.stat(lock)) and time.time() - held.modified_ns / 1e9 > _LOCK_SECONDS:
                host.remove(lock)
            time.sleep(0.05)


def _joined(names: Sequence[str]) -> bytes:
    return b"".join(encode(name) + b"\0" for name in names)
