"""The commands that the user always allows in one project. They are kept outside the project."""

from collections.abc import Iterable

from terax_qt.hosts.base import Host
from terax_qt.services.store.database import Database


class AllowRules:
    """Reads and changes one project's always-allowed commands."""

    def __init__(self, database: Database, host: Host, root: str) -> None:
        self._database = database
        self._project = (host.name, host.resolve(root))

    def add(self, prefixes: Iterable[str]) -> None:
        with self._database.transaction() as db:
            rows = [(*self._project, prefix) for prefix in prefixes]
            db.executemany("INSERT OR IGNORE INTO allow_rules VALUES (?, ?, ?)", rows)

    def remove(self, prefix: str) -> None:
        with self._database.transaction() as db:
            sql = "DELETE FROM allow_rules WHERE host = ? AND root = ? AND prefix = ?"
            db.execute(sql, (*self._project, prefix))

    def list(self) -> list[str]:
        sql = "SELECT prefix FROM allow_rules WHERE host = ? AND root = ? ORDER BY prefix"
        return [prefix for (prefix,) in self._database.query(sql, self._project)]
