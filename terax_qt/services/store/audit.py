"""What MCP clients asked for, and how each call ended. Every method blocks."""

from typing import NamedTuple

from terax_qt.services.store.database import Database

MAX_ENTRIES = 100_000


class AuditEntry(NamedTuple):
    """One recorded tool call."""

    at: float
    client: str
    host: str
    root: str
    tool: str
    detail: str
    outcome: str = "started"
    asked: str = ""


class Audit:
    """Records and lists the calls of MCP clients."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def begin(self, entry: AuditEntry) -> int:
        """Record a call before it does anything, so that a crash leaves a trace of it."""
        with self._database.transaction() as db:
            sql = "INSERT INTO mcp_audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)"
            number = db.execute(sql, entry).lastrowid or 0
            db.execute("DELETE FROM mcp_audit WHERE id <= ?", (number - MAX_ENTRIES,))
        return number

    def end(self, number: int, outcome: str, asked: str) -> None:
        sql = "UPDATE mcp_audit SET outcome = ?, asked = ? WHERE id = ?"
        self._database.query(sql, (outcome, asked, number))

    def latest(self, count: int = MAX_ENTRIES) -> list[AuditEntry]:
        """List the latest calls, newest first."""
        sql = f"SELECT {', '.join(AuditEntry._fields)} FROM mcp_audit ORDER BY id DESC LIMIT ?"
        return [AuditEntry(*row) for row in self._database.query(sql, (count,))]
