"""Stored chats. An event is opaque here; `agent.events` gives it meaning. Every method blocks."""

import time
from typing import NamedTuple

from terax_qt.core.errors import TeraxError
from terax_qt.services.store.database import Database

MAX_TITLE = 200


class ChatInfo(NamedTuple):
    """A stored chat's title, folder and date."""

    id: str
    title: str
    root: str
    host: str
    updated: float


_SELECT = "SELECT id, title, root, host, updated FROM chats"


class Chats:
    """Reads and writes stored chats."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, id: str) -> ChatInfo:
        for row in self._database.query(f"{_SELECT} WHERE id = ?", (id,)):
            return ChatInfo(*row)
        raise TeraxError(f"There is no stored chat with the id {id}")

    def events(self, id: str) -> list[tuple[int, float, bytes]]:
        """Read a chat's events, each with its id and its time."""
        sql = "SELECT id, at, event FROM chat_events WHERE chat = ? ORDER BY id"
        return [tuple(row) for row in self._database.query(sql, (id,))]

    def append(
        self,
        chat: ChatInfo,
        event: bytes,
        words: str,
        *,
        draft: bool,
        replaces_drafts: bool,
        at: float | None = None,
    ) -> int:
        """Creates the chat with its first event. Returns the event's id."""
        now = at or time.time()
        with self._database.transaction() as db:
            db.execute(
                "INSERT INTO chats VALUES (?, ?, ?, ?, ?) "
                "ON CONFLICT (id) DO UPDATE SET updated = excluded.updated",
                (chat.id, _tidy(chat.title), chat.host, chat.root, now),
            )
            if replaces_drafts:
                db.execute("DELETE FROM chat_events WHERE chat = ? AND draft = 1", (chat.id,))
            row = (chat.id, now, draft, words.casefold(), event)
            added = db.execute("INSERT INTO chat_events VALUES (NULL, ?, ?, ?, ?, ?)", row)
            return added.lastrowid or 0

    def drop_from(self, id: str, event_id: int) -> None:
        with self._database.transaction() as db:
            db.execute("DELETE FROM chat_events WHERE chat = ? AND id >= ?", (id, event_id))

    def drop(self, event_id: int) -> None:
        with self._database.transaction() as db:
            db.execute("DELETE FROM chat_events WHERE id = ?", (event_id,))

    def rename(self, id: str, title: str) -> None:
        if not title.strip():
            raise TeraxError("A chat needs a name")
        with self._database.transaction() as db:
            db.execute("UPDATE chats SET title = ? WHERE id = ?", (_tidy(title), id))

    def delete(self, id: str) -> None:
        with self._database.transaction() as db:
            db.execute("DELETE FROM chats WHERE id = ?", (id,))
            db.execute("DELETE FROM checkpoint_steps WHERE chat = ?", (id,))

    def list(self, query: str = "") -> "list[ChatInfo]":
        """List the chats whose title or messages hold every word of `query`, newest first."""
        found = [ChatInfo(*row) for row in self._database.query(f"{_SELECT} ORDER BY updated DESC")]
        for word in query.casefold().split():
            sql = "SELECT DISTINCT chat FROM chat_events WHERE instr(words, ?)"
            ids = {id for (id,) in self._database.query(sql, (word,))}
            found = [chat for chat in found if chat.id in ids or word in chat.title.casefold()]
        return found


def _tidy(title: str) -> str:
    return " ".join(title.split())[:MAX_TITLE]
