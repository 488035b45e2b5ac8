"""The steps that make up a checkpoint, and the journal that stores them."""

import json
import os
import time
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from terax_qt.services.files.bin import KEPT_SECONDS
from terax_qt.services.store.database import Database

# As git writes them. A step has 0 where the mode did not change, or there was no file.
FILE, PROGRAM, LINK = 0o100644, 0o100755, 0o120000
Kind = Literal["write", "folder", "remove_folder", "rename", "delete", "restore"]
State = Literal["undoable", "redoable", "spent"]
_COLUMNS = "kind, path, target, before, after, before_mode, after_mode, certain"


class FileStep(NamedTuple):
    """One change to a path.

    `delete` moves `path` to `target`, in the bin, and `restore` moves it back.
    """

    kind: Kind
    path: str
    target: str = ""
    before: bytes | None = None  # of a `write`: a file's contents or a link's target
    after: bytes | None = None
    before_mode: int = 0
    after_mode: int = 0
    certain: bool = True  # False if the user may have made it


class Journal:
    """Stores the steps of one chat's checkpoints."""

    def __init__(self, database: Database, chat: str) -> None:
        self._database, self._chat = database, chat

    def add(
        self, checkpoint: str, steps: Iterable[FileStep], state: State, calls: Sequence[str] = ()
    ) -> list[int]:
        sql = (
            f"INSERT INTO checkpoint_steps (chat, checkpoint, at, calls, state, {_COLUMNS}) "
            f"VALUES ({', '.join('?' * 13)})"
        )
        shared = (self._chat, checkpoint, time.time(), json.dumps(calls), state)
        with self._database.transaction() as db:
            return [db.execute(sql, (*shared, *_stored(step))).lastrowid or 0 for step in steps]

    def forget(self, ids: Iterable[int]) -> None:
        with self._database.transaction() as db:
            db.executemany("DELETE FROM checkpoint_steps WHERE id = ?", ((id,) for id in ids))

    def spend(self, checkpoint: str) -> None:
        """Mark a checkpoint as undone. Its steps can still be shown."""
        sql = "UPDATE checkpoint_steps SET state = 'spent' WHERE chat = ? AND checkpoint = ?"
        with self._database.transaction() as db:
            db.execute(sql, (self._chat, checkpoint))

    def latest(self, state: State) -> str | None:
        sql = (
            "SELECT checkpoint FROM checkpoint_steps WHERE chat = ? AND state = ? ORDER BY id DESC"
        )
        rows = self._database.query(f"{sql} LIMIT 1", (self._chat, state))
        return next((row[0] for row in rows), None)

    def pending(self, checkpoint: str) -> list[FileStep]:
        return self._select("checkpoint = ? AND state != 'spent'", checkpoint)

    def of_checkpoint(self, checkpoint: str) -> list[FileStep]:
        return self._select("checkpoint = ?", checkpoint)

    def of_call(self, call_id: str) -> list[FileStep]:
        return self._select("instr(calls, ?)", json.dumps(call_id))

    def prune(self) -> None:
        with self._database.transaction() as db:
            db.execute("DELETE FROM checkpoint_steps WHERE at < ?", (time.time() - KEPT_SECONDS,))

    def _select(self, condition: str, value: str) -> list[FileStep]:
        sql = f"SELECT {_COLUMNS} FROM checkpoint_steps WHERE chat = ? AND {condition} ORDER BY id"
        rows = self._database.query(sql, (self._chat, value))
        return [
            FileStep(kind, _path(path), _path(target), *rest) for kind, path, target, *rest in rows
        ]


def new_checkpoint() -> str:
    return os.urandom(8).hex()


def _stored(step: FileStep) -> tuple[object, ...]:
    """SQLite's text cannot hold a name that is not UTF-8, so such a name goes in as bytes."""
    names = (name.encode(errors="surrogateescape") for name in (step.path, step.target))
    return (step.kind, *(name.decode() if name.isascii() else name for name in names), *step[3:])


def _path(stored: str | bytes) -> str:
    return stored if isinstance(stored, str) else stored.decode(errors="surrogateescape")
