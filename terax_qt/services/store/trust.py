"""Folders whose own configuration may start programs: git filters, formatters, servers."""

from terax_qt.hosts.base import Host, is_inside
from terax_qt.services.store.database import Database


class Trust:
    """Records which folders the user trusts.

    Trust in a folder covers all that lies under it. Every method blocks.
    """

    def __init__(self, database: Database) -> None:
        self._database = database

    def covers(self, host: Host, path: str) -> bool:
        resolved = host.resolve(path)
        return any(is_inside(host.paths, resolved, folder) for folder in self._granted(host))

    def grant(self, host: Host, folder: str) -> None:
        with self._database.transaction() as db:
            row = (host.name, host.resolve(folder))
            db.execute("INSERT OR IGNORE INTO trusted_folders VALUES (?, ?)", row)

    def forget(self, host: Host, folder: str) -> None:
        """Take back the grant on exactly this folder, which no longer exists."""
        with self._database.transaction() as db:
            db.execute(
                "DELETE FROM trusted_folders WHERE host = ? AND path = ?", (host.name, folder)
            )

    def revoke(self, host: Host, path: str) -> list[str]:
        """Takes back every grant on it, above it and under it, and returns their folders."""
        resolved, paths = host.resolve(path), host.paths
        folders = [
            folder
            for folder in self._granted(host)
            if is_inside(paths, resolved, folder) or is_inside(paths, folder, resolved)
        ]
        with self._database.transaction() as db:
            rows = [(host.name, folder) for folder in folders]
            db.executemany("DELETE FROM trusted_folders WHERE host = ? AND path = ?", rows)
        return folders

    def _granted(self, host: Host) -> list[str]:
        rows = self._database.query("SELECT path FROM trusted_folders WHERE host = ?", (host.name,))
        return [folder for (folder,) in rows]
