"""What worked before, kept with the user's permission for later tasks. Every method blocks."""

import re
import time
from typing import NamedTuple

from terax_qt.services.store.database import Database

_SELECT = "SELECT problem, environment, fix, checks, root, at, rowid FROM lessons"
_MAX_WORDS = 60
_COMMON = """the and for with that this from into when not are was has have all any its our you can
should make add fix use new file files code test tests task"""


class Lesson(NamedTuple):
    """A problem, and the fix that solved it."""

    problem: str
    environment: str
    fix: str
    checks: str
    root: str = ""
    at: float = 0
    id: int = 0

    def text(self) -> str:
        titles = ("Problem", "Environment", "Fix", "Check")
        return "\n\n".join(f"{title}: {part}" for title, part in zip(titles, self, strict=False))


class Lessons:
    """Stores and searches lessons."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, lesson: Lesson) -> None:
        with self._database.transaction() as db:
            db.execute("INSERT INTO lessons VALUES (?, ?, ?, ?, ?, ?)", (*lesson[:5], time.time()))

    def delete(self, id: int) -> None:
        with self._database.transaction() as db:
            db.execute("DELETE FROM lessons WHERE rowid = ?", (id,))

    def related(self, task: str, limit: int = 3) -> list[Lesson]:
        """The best of those whose problem or fix shares two telling words with `task`."""
        common = _COMMON.split()
        words = [word for word in _words(task) if len(word) > 2 and word not in common][:_MAX_WORDS]
        terms = [f'{{problem fix}}: "{word}"' for word in words]
        sql = "SELECT rowid FROM lessons WHERE lessons MATCH ?"
        ids = [id for term in terms for (id,) in self._database.query(sql, (term,))]
        found = self._matching(" OR ".join(terms), "rank") if ids else []
        return [lesson for lesson in found if ids.count(lesson.id) >= min(2, len(words))][:limit]

    def _matching(self, expression: str, order: str) -> list[Lesson]:
        sql = f"{_SELECT} WHERE lessons MATCH ? ORDER BY {order}"
        return [Lesson(*row) for row in self._database.query(sql, (expression,))]

    def list(self, query: str = "") -> "list[Lesson]":
        """List the lessons with a word that starts like each word of `query`, newest first."""
        if words := _words(query):
            return self._matching(" ".join(f'"{word}"*' for word in words), "rowid DESC")
        return [Lesson(*row) for row in self._database.query(f"{_SELECT} ORDER BY rowid DESC")]


def _words(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"[^\W_]+", text.lower())))
