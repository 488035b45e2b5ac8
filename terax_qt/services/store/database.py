"""Opens the database on first use and brings its schema up to date. Safe on any thread.

`resources/store/N/*.sql` take a database from version N-1 to N. A released folder never changes.
"""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from terax_qt.core import paths
from terax_qt.core.atomic import set_aside
from terax_qt.core.errors import TeraxError

SCHEMA_VERSION = 2
BUSY_SECONDS = 15
_DAMAGED = (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)


class StoreError(TeraxError):
    """The database cannot be opened or written."""


class Database:
    """The app's SQLite database."""

    def __init__(
        self, path: Path | None = None, on_damage: Callable[[str], object] = lambda _: None
    ) -> None:
        self.path = path or paths.data_dir() / "terax-qt.db"
        self._on_damage = on_damage
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        """Rows, which can be indexed by position or by column name."""
        with self._connected() as connection:
            return connection.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Takes the write lock at once, so another instance waits instead of failing midway."""
        with self._connected() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                self._connection = self._connection or self._open()
                yield self._connection
            except sqlite3.DatabaseError as error:
                if self._connection and _is_damage(error):
                    self.close()
                    self._set_aside()
                raise StoreError(f"{self.path}: {error}") from error

    def _open(self) -> sqlite3.Connection:
        try:
            return self._connect()
        except sqlite3.DatabaseError as error:
            if not _is_damage(error):
                raise
        self._set_aside()
        return self._connect()

    def _set_aside(self) -> None:
        kept = set_aside(self.path)
        for suffix in ("-wal", "-shm"):
            if (side_file := Path(f"{self.path}{suffix}")).exists():
                side_file.rename(f"{kept}{suffix}")
        self._on_damage(f"The database was damaged. It is kept as {kept}, and a new one is in use.")

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        connection = sqlite3.connect(
            self.path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            connection.row_factory = sqlite3.Row
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA synchronous = NORMAL")
            self._migrate(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _migrate(self, connection: sqlite3.Connection) -> None:
        if _version(connection) == SCHEMA_VERSION:
            return
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            found = _version(connection)  # another instance may have got here first
            if found > SCHEMA_VERSION:
                raise StoreError(f"{self.path} is from a newer release of Terax Qt; update to it")
            for version in range(found + 1, SCHEMA_VERSION + 1):
                for statement in _statements(version):
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
        try:
            connection.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            # This switch never waits for a lock. Whoever holds it is making the same switch.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _statements(version: int) -> Iterator[str]:
    """Split a script into statements, because `executescript` would commit a migration halfway."""
    for script in sorted(paths.bundled("resources", "store", str(version)).glob("*.sql")):
        statement = ""
        for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                yield statement
                statement = ""
