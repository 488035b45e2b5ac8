"""Private copies of the workspace, so that tasks disturb neither one another nor the user."""

import contextlib
import itertools
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial

from terax_qt.agent.checkpoints import same_file_state
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.team.inventory import Inventory, take_inventory
from terax_qt.agent.team.results import Changes, TaskFileChange
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import EnvChanges, Host
from terax_qt.hosts.run import run
from terax_qt.hosts.shell_environment import ShellEnvironment
from terax_qt.services.git.task_record import import_first
from terax_qt.shell.worktrees.placing import locate, place, python_sources, tar

MAX_CHANGED_BYTES = 32 << 20
_PREFIX = "terax-team."


class Snapshot:
    """The workspace at one moment, in a temporary folder on its host. Safe on any thread."""

    def __init__(self, runtime: AgentRuntime, run_id: str) -> None:
        self._runtime = runtime
        self._host = runtime.host
        self._run_id = run_id
        self._numbers = itertools.count(1)
        self._folder = ""
        self.inventory = Inventory({}, [], [])

    def take(self, cancel: Cancel) -> None:
        self.discard()
        self.inventory = take_inventory(self._runtime.workspace, cancel)
        self._folder = _temporary_folder(self._host)
        with self._runtime.database.transaction() as db:
            db.execute("INSERT INTO team_folders VALUES (?, ?)", (self._run_id, self._folder))
        names = [*self.inventory.own, *self.inventory.ignored]
        listing = "".join(f"./{name}\0" for name in names).encode(errors="surrogateescape")
        words = ["-cf", self._path("files.tar"), "--no-recursion", "--null", "-T", "-"]
        tar(self._host, words, self._runtime.workspace.root, listing, cancel)
        self._unpack(self._path("base"), cancel)

    def discard(self) -> None:
        """Delete the snapshot, and any folder that a crash of this run left behind."""
        database, key = self._runtime.database, (self._run_id,)
        for (folder,) in database.query("SELECT path FROM team_folders WHERE run = ?", key):
            with contextlib.suppress(OSError):
                self._host.remove(folder)
        with database.transaction() as db:
            db.execute("DELETE FROM team_folders WHERE run = ?", key)

    def original(self, name: str) -> bytes | None:
        return read_file(self._host, locate(self._host, self._path("base"), name))

    @contextlib.contextmanager
    def copy(self, changes: Changes, cancel: Cancel) -> Iterator["Copy"]:
        """Make a working copy with `changes` applied."""
        host, origin = self._host, self._runtime.workspace.root
        # Some build tools name the project after its folder.
        parent = self._path(str(next(self._numbers)))
        root = host.paths.join(parent, host.paths.basename(origin))
        try:
            self._unpack(root, cancel)
            self._link(root, cancel)
            runtime = self._runtime.for_copy(root, partial(self._environment, root))
            with contextlib.closing(runtime.shells):
                yield Copy(self, runtime, changes, cancel)
        finally:
            with contextlib.suppress(OSError):
                host.remove(parent)

    def _environment(self, root: str, user: ShellEnvironment) -> EnvChanges:
        # Bytecode is matched to its source by the second, which is too coarse for an agent.
        sources = import_first(self._host, python_sources(self._host, root), user.variables)
        return {"PYTHONDONTWRITEBYTECODE": "1", **sources}

    def _link(self, root: str, cancel: Cancel) -> None:
        host, origin = self._host, self._runtime.workspace.root
        place(host, root, {it: locate(host, origin, it) for it in self.inventory.linked}, cancel)

    def _unpack(self, folder: str, cancel: Cancel) -> None:
        self._host.make_folder(folder)
        tar(self._host, ["-xof", self._path("files.tar")], folder, b"", cancel)

    def _path(self, name: str) -> str:
        return self._host.paths.join(self._folder, name)


class Copy:
    """A working copy of the workspace for one task. For one thread at a time."""

    def __init__(
        self, snapshot: Snapshot, runtime: AgentRuntime, start: Changes, cancel: Cancel
    ) -> None:
        self.runtime = runtime
        self._snapshot = snapshot
        self._start = start
        self._touched: set[str] = set()
        self._unchanged = take_inventory(runtime.workspace, cancel).own
        self.apply(start)

    def apply(self, changes: Changes) -> None:
        host = self.runtime.host
        for name, change in changes.items():
            path = self._path(name)
            if change.after is not None:
                host.make_folder(host.paths.dirname(path))
                host.write_bytes(path, change.after)
                if change.executable:
                    make_executable(host, path)
            elif host.stat(path):
                host.remove(path)
        self._touched |= changes.keys()

    def note_written(self, paths: Sequence[str]) -> None:
        """Record a file that a tool wrote, which counts even where an ignore file covers it."""
        workspace = self.runtime.workspace
        self._touched |= {workspace.show(p).replace(workspace.host.paths.sep, "/") for p in paths}

    def changes(self, cancel: Cancel) -> Changes:
        """List what tools and commands have changed in the copy, except links and secret files."""
        host, workspace = self.runtime.host, self.runtime.workspace
        now = take_inventory(workspace, cancel).own
        names = {
            name
            for name in (now.keys() | self._unchanged.keys())
            - set(self._snapshot.inventory.ignored)
            if not same_file_state(now.get(name), self._unchanged.get(name))
        }
        found = {}
        for name in sorted(names | self._touched):
            path = self._path(name)
            if host.resolve(path) != path or not workspace.is_open(path):
                continue
            started = self._start.get(name)
            before = started.after if started else self._snapshot.original(name)
            if (after := read_file(host, path)) != before:
                info = host.stat(path) if before is None else None
                found[name] = TaskFileChange(before, after, bool(info and info.mode & 0o100))
        return found

    def undo_all_but(self, kept: Changes, cancel: Cancel) -> None:
        """Takes back what checks wrote, which is nobody's work."""
        undoing = {}
        for name, change in self.changes(cancel).items():
            if (wanted := kept[name].after if name in kept else change.before) != change.after:
                undoing[name] = TaskFileChange(change.after, wanted)
        self.apply(undoing)

    def _path(self, name: str) -> str:
        return locate(self.runtime.host, self.runtime.workspace.root, name)


def read_file(host: Host, path: str) -> bytes | None:
    """Read a file's bytes and mode, or return None where there is no regular file."""
    info = host.stat(path)
    if not info or info.kind != "file" or info.is_link:
        return None
    if info.size > MAX_CHANGED_BYTES:
        limit = MAX_CHANGED_BYTES >> 20
        raise TeraxError(f"A team changes files of up to {limit} MB, and {info.name} is larger")
    return host.read_bytes(path)


def make_executable(host: Host, path: str) -> None:
    if host.system != "windows":
        run(host, ["chmod", "+x", path], host.paths.dirname(path))


def _temporary_folder(host: Host) -> str:
    if host.local_path(host.home) == host.home:
        return host.resolve(tempfile.mkdtemp(prefix=_PREFIX))
    made = run(host, ["mktemp", "-d", f"/tmp/{_PREFIX}XXXXXXXX"], host.home)
    if made.exit_code:
        raise TeraxError(made.stderr.decode(errors="replace").strip())
    return host.resolve(made.stdout.decode().strip())
