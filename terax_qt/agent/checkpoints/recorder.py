"""Makes the file tools' changes, and watches for those of commands. Safe on any thread."""

import contextlib
import threading
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from terax_qt.agent.checkpoints.diffs import FileChange, net_changes
from terax_qt.agent.checkpoints.disk import Disk
from terax_qt.agent.checkpoints.revert import Reverted, Reverter
from terax_qt.agent.checkpoints.steps import FileStep, Journal, new_checkpoint
from terax_qt.agent.events import Emit, FilesChanged, Notice
from terax_qt.core.errors import TeraxError, describe
from terax_qt.hosts.base import FileInfo, Host, is_inside
from terax_qt.services.files.bin import empty_old
from terax_qt.services.git.names import printable
from terax_qt.services.store.database import Database

if TYPE_CHECKING:
    from terax_qt.agent.checkpoints.snapshots import Snapshots


class _Folder:
    """The chats that work in one folder. They take turns at changing it, or looking at it."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.watchers: set[Checkpoints] = set()  # those with a command that may be running


_folders = weakref.WeakValueDictionary[tuple[str, str], _Folder]()
_folders_lock = threading.Lock()


class Checkpoints:
    """Records what each turn does to files, and undoes or redoes it."""

    def __init__(self, database: Database, host: Host, chat: str) -> None:
        self._host = host
        self._journal = Journal(database, chat)
        self._disk = Disk(host, self._recording)
        self._folder = _Folder()
        self._pruned = False
        self._root = ""
        self._emit: Emit = lambda _: None
        self._user_acted_at: Callable[[], float] = lambda: 0
        self._snapshots: Snapshots | None = None
        self._problems: set[str] = set()
        self._commands = 0  # that the agent is waiting for
        self._background = False  # one that this turn started may still run
        self._baseline: tuple[str, float] | None = None  # a snapshot and its time
        self.id = new_checkpoint()

    @property
    def can_undo(self) -> bool:
        return self._journal.latest("undoable") is not None

    def cover_commands(self, root: str, emit: Emit, user_acted_at: Callable[[], float]) -> None:
        """Make `watching` record changes under `root`.

        `user_acted_at` gives the monotonic time of the user's last save, or key in a terminal.
        """
        self._root, self._emit, self._user_acted_at = root, emit, user_acted_at
        with _folders_lock:
            self._folder = _folders.setdefault((self._host.name, root), self._folder)

    def begin(self, id: str = "") -> None:
        """Start a checkpoint.

        Later changes are undone together, and with those of an earlier `id` of the same name.
        """
        self.id = id or new_checkpoint()

    def end(self) -> None:
        """End the turn's checkpoint. What a background command changes later is not part of it."""
        with self._folder.lock:
            self._all_catch_up()
            self._background, self._baseline = False, None
            self._folder.watchers.discard(self)

    @contextlib.contextmanager
    def watching(self, goes_on: bool = False) -> Iterator[None]:
        """Record what changes during the block, and with `goes_on` until the turn ends."""
        with self._folder.lock:
            self._all_catch_up()
            if not self._baseline:
                self._look()
            self._folder.watchers.add(self)
            self._commands += 1
        try:
            yield
        finally:
            with self._folder.lock:
                self._background |= goes_on
                if not goes_on:
                    self._all_catch_up()
                self._commands -= 1
                if not (self._commands or self._background):
                    self._baseline = None
                    self._folder.watchers.discard(self)

    def write(
        self, path: str, data: bytes, expected: FileInfo | None, calls: Sequence[str] = ()
    ) -> FileInfo:
        """Write a file. `expected` is the file as it was read, or None if it did not exist."""
        with self._own_change(path):
            now = self._host.stat(path)
            if not same_file_state(now, expected):
                raise TeraxError(f"{path} changed in the meantime, so it was left as it is")
            self._disk.make_folder(self._host.paths.dirname(path))
            before = self._host.read_bytes(path) if now else None
            with self._recording(FileStep("write", path, "", before, data), calls):
                return self._host.write_bytes(path, data, expected)

    def make_folder(self, path: str) -> None:
        with self._own_change(path):
            self._disk.make_folder(path)

    def rename(self, source: str, target: str) -> None:
        with self._own_change(source, target):
            self._disk.rename(source, target)

    def delete(self, path: str) -> None:
        with self._own_change(path):
            self._disk.delete(path)

    def keep(self, path: str) -> None:
        """Copy an ignored path to the bin, before a command deletes it."""
        with self._folder.lock:
            self._disk.copy_to_bin(path)
            self._emit(FilesChanged((path,), self.id))

    def undo(self, confirm: Callable[[list[FileChange]], bool]) -> Reverted:
        """Undo a checkpoint.

        `confirm` is asked whether to undo the changes that may be the user's own.
        """
        if not (checkpoint := self._journal.latest("undoable")):
            raise TeraxError("The agent has changed no files in this chat")
        steps = self._journal.pending(checkpoint)
        doubtful = [step for step in steps if not step.certain and step.kind == "write"]
        # Asked outside the lock, which the other chats need meanwhile.
        declined = doubtful if doubtful and not confirm(net_changes(doubtful)) else []
        reverter = Reverter(self._host, self._journal, "redoable")
        return self._revert(checkpoint, partial(reverter.revert, left_alone=declined))

    def redo(self) -> Reverted:
        with self._folder.lock:
            if not (checkpoint := self._journal.latest("redoable")):
                raise TeraxError("Nothing has been undone in this chat")
            reverter = Reverter(self._host, self._journal, "undoable")
            return self._revert(checkpoint, reverter.revert)

    def changes(self, checkpoints: Sequence[str] = (), call_id: str = "") -> list[FileChange]:
        """What these checkpoints changed, or what that tool call did."""
        steps = self._journal.of_call(call_id) if call_id else []
        steps += [step for each in checkpoints for step in self._journal.of_checkpoint(each)]
        return net_changes(steps)

    def _revert(self, checkpoint: str, revert: Callable[[list[FileStep]], Reverted]) -> Reverted:
        steps = self._journal.pending(checkpoint)
        with self._own_change(*(path for it in steps for path in (it.path, it.target) if path)):
            reverted = revert(steps)
        self._journal.spend(checkpoint)
        self.begin()
        return reverted

    @contextlib.contextmanager
    def _own_change(self, *paths: str) -> Iterator[None]:
        """Keep a tool's change from being recorded a second time, as a running command's."""
        with self._folder.lock:
            self._all_catch_up()
            yield
            self._all_catch_up(paths)

    def _all_catch_up(self, but: Sequence[str] = ()) -> None:
        for watcher in self._folder.watchers:
            watcher._catch_up(but)

    def _catch_up(self, but: Sequence[str] = ()) -> None:
        """Record what has changed since the last snapshot."""
        before = self._baseline
        if not (before and self._look() and self._snapshots and self._baseline):
            return
        is_alone = self._folder.watchers == {self}
        certain = is_alone and bool(self._commands) and self._user_acted_at() < before[1]
        with self._reporting_problem():
            found, style = self._snapshots.steps(before[0], self._baseline[0]), self._host.paths
            if steps := [it for it in found if not any(is_inside(style, it.path, p) for p in but)]:
                self._prune()
                marked = (step._replace(certain=certain) for step in steps)
                self._journal.add(self.id, marked, "undoable")
                paths = dict.fromkeys(
                    printable(step.path) for step in steps if step.kind == "write"
                )
                self._emit(FilesChanged(tuple(paths), self.id))

    def _look(self) -> bool:
        self._baseline, started = None, time.monotonic()
        if self._root:
            from terax_qt.agent.checkpoints.snapshots import Snapshots

            self._snapshots = self._snapshots or Snapshots(self._host, self._root)
            with self._reporting_problem():
                self._baseline = self._snapshots.take(), started
        return self._baseline is not None

    @contextlib.contextmanager
    def _reporting_problem(self) -> Iterator[None]:
        """A command runs even where its changes cannot be recorded, and the user is told."""
        try:
            yield
        except (TeraxError, OSError) as error:
            if (problem := describe(error).rstrip(".")) not in self._problems:
                self._problems.add(problem)
                self._emit(Notice(f"Undo will not cover what this command changes: {problem}."))

    @contextlib.contextmanager
    def _recording(self, step: FileStep, calls: Sequence[str] = ()) -> Iterator[None]:
        self._prune()
        ids = self._journal.add(self.id, [step], "undoable", calls)
        try:
            yield
        except (OSError, TeraxError):
            self._journal.forget(ids)
            raise

    def _prune(self) -> None:
        if not self._pruned:
            self._pruned = True
            self._journal.prune()
            empty_old(self._host)


class NoCheckpoints(Checkpoints):
    """Makes changes without recording them, for a copy of the workspace that is thrown away."""

    def delete(self, path: str) -> None:
        self._host.remove(path)

    def keep(self, path: str) -> None:
        pass

    @contextlib.contextmanager
    def _recording(self, step: FileStep, calls: Sequence[str] = ()) -> Iterator[None]:
        yield


def same_file_state(first: FileInfo | None, second: FileInfo | None) -> bool:
    if first is None or second is None:
        return first is second
    return (first.size, first.modified_ns) == (second.size, second.modified_ns)
