"""The history of commands: the latest run of each command in each folder. Every method blocks."""

import re
from typing import NamedTuple

from terax_qt.services.store.database import Database

MAX_COMMANDS = 100_000
MAX_QUERY_WORDS = 32
_COLUMNS = "host, command, folder, exit_code, started_at, duration"


class CommandRun(NamedTuple):
    """One run of a command."""

    host: str
    command: str
    folder: str
    exit_code: int | None
    started_at: float
    duration: float


class CommandHistory:
    """Records and searches the commands that the user has run."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def record(self, run: CommandRun) -> None:
        with self._database.transaction() as db:
            row = (*run, f"{run.command}\n{run.folder}".casefold())
            insert = f"REPLACE INTO commands ({_COLUMNS}, searchable) VALUES (?, ?, ?, ?, ?, ?, ?)"
            newest = db.execute(insert, row).lastrowid or 0
            db.execute("DELETE FROM commands WHERE id <= ?", (newest - MAX_COMMANDS,))

    def search(self, query: str, here: str = "", limit: int = 200) -> list[CommandRun]:
        """Search the history.

        Newest first. Every word must be in the command or its folder, or be a filter.
        """
        conditions: list[str] = ["1"]
        values: list[object] = []
        for word in query.casefold().split()[:MAX_QUERY_WORDS]:
            if word == "is:failed":
                conditions.append("exit_code != 0")
            elif word == "is:ok":
                conditions.append("exit_code = 0")
            elif word == "is:here":
                conditions.append("folder = ?")
                values.append(here)
            elif code := re.fullmatch(r"exit:(-?[0-9]{1,10})", word):
                conditions.append("exit_code = ?")
                values.append(int(code[1]))
            else:
                conditions.append("instr(searchable, ?)")
                values.append(word)
        where = " AND ".join(conditions)
        select = f"SELECT {_COLUMNS} FROM commands WHERE {where} ORDER BY id DESC LIMIT ?"
        return [CommandRun(*row) for row in self._database.query(select, [*values, limit])]

    def clear(self) -> None:
        self._database.query("PRAGMA secure_delete = ON")
        with self._database.transaction() as db:
            db.execute("DELETE FROM commands")
        self._database.query("PRAGMA wal_checkpoint(TRUNCATE)")
