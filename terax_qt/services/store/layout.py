"""The windows, spaces and panes that come back on launch."""

import json
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from terax_qt.services.store.database import Database


class StoredLayout(NamedTuple):
    """The saved windows, and the state of each pane."""

    windows: list[dict[str, Any]]
    pane_states: dict[str, dict[str, Any]]


def load(database: Database) -> StoredLayout | None:
    """Read the stored layout, or return None before the first run."""
    rows = database.query("SELECT windows FROM layout")
    if not rows:
        return None
    states = database.query("SELECT id, state FROM pane_states")
    return StoredLayout(json.loads(rows[0][0]), {key: json.loads(state) for key, state in states})


def save(
    database: Database,
    windows: list[dict[str, Any]],
    changed_states: Mapping[str, dict[str, Any]],
    kept_ids: Collection[str],
) -> None:
    changed = [(key, json.dumps(state)) for key, state in changed_states.items()]
    with database.transaction() as db:
        db.execute("INSERT OR REPLACE INTO layout VALUES (1, ?)", (json.dumps(windows),))
        db.executemany("INSERT OR REPLACE INTO pane_states VALUES (?, ?)", changed)
        gone = [row for row in db.execute("SELECT id FROM pane_states") if row[0] not in kept_ids]
        db.executemany("DELETE FROM pane_states WHERE id = ?", map(tuple, gone))
