"""Which language a file is in, by its name, its extension or its shebang."""

import re
import tomllib
from functools import cache
from typing import Any, NamedTuple

from terax_qt.core import paths


class Language(NamedTuple):
    """How files of one language are highlighted, commented and indented."""

    id: str
    name: str
    lsp_id: str
    lexer: str
    grammar: str
    words: str  # the id under which its keywords are listed
    comment: tuple[str, ...]  # what opens one and, unless the line's end does, what closes it
    needs_tabs: bool
    indents_after_colon: bool


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(paths.bundled("resources", "editor", f"{name}.toml").read_text("utf-8"))


@cache
def languages() -> dict[str, Language]:
    return {
        key: Language(
            id=key,
            name=row["name"],
            lsp_id=row.get("lsp", key),
            lexer=row.get("lexer", "null"),
            grammar=row.get("grammar", ""),
            words=row.get("words", key),
            comment=tuple(row.get("comment", "").split()),
            needs_tabs=row.get("tabs", False),
            indents_after_colon=row.get("colon", False),
        )
        for key, row in table("languages").items()
    }


def plain_text() -> Language:
    return languages()["text"]


def language_for(file_name: str, first_line: str = "") -> Language:
    """Find a file's language. `file_name` may be a whole path."""
    name = re.split(r"[/\\]", file_name)[-1].lower()
    by_file = _index("files")
    # The last is for the likes of Dockerfile.dev and .env.local.
    keys = (name, "." + name.rpartition(".")[2] if "." in name else "", name.rpartition(".")[0])
    found = next((by_file[key] for key in keys if key in by_file), None)
    return found or _index("run").get(_interpreter(first_line)) or plain_text()


@cache
def _index(field: str) -> dict[str, Language]:
    rows = table("languages").items()
    return {word: languages()[key] for key, row in rows for word in row.get(field, "").split()}


def _interpreter(line: str) -> str:
    if not line.startswith("#!"):
        return ""
    words = (word for word in line[2:200].split() if "=" not in word and word[0] != "-")
    programs = (word.rpartition("/")[2].lower() for word in words)
    return next((program for program in programs if program != "env"), "").rstrip("0123456789.")
