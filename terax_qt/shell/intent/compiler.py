"""Reads template files, checks them, and turns them into a `Library`."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import msgspec

from terax_qt.core.errors import TeraxError
from terax_qt.shell.intent import render, values
from terax_qt.shell.intent.grammar import Element, Group, Library, Template
from terax_qt.shell.intent.tokens import keys


class _Kind(msgspec.Struct, forbid_unknown_fields=True):
    endings: str = ""
    words: str = ""
    nouns: str = ""


class _Shared(msgspec.Struct):
    version: Literal[1] = 1
    verbs: str = ""
    words: dict[str, str] = {}
    places: dict[str, str] = {}
    kinds: dict[str, _Kind] = {}
    parts: dict[str, list[str]] = {}
    limits: dict[str, list[str]] = {}


class _Template(msgspec.Struct, forbid_unknown_fields=True):
    say: list[str]
    explain: str
    limits: str = ""
    example: str = ""
    run: str = ""
    posix: str = ""
    gnu: str = ""
    bsd: str = ""
    powershell: str = ""


def compile_files(paths: list[str]) -> Library:
    compiler = _Compiler()
    documents = {}
    for path in paths:
        with _blaming(path):
            document = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
            documents[path] = document, msgspec.convert(document, _Shared)
            compiler.add_words(documents[path][1])
    for path, (document, shared) in documents.items():
        with _blaming(path):
            compiler.add_groups(shared)
        for name in [name for name in document if name not in _Shared.__struct_fields__]:
            with _blaming(f"{path}, [{name}]"):
                compiler.add_template(f"{Path(path).stem}.{name}", document[name])
    return compiler.library


@contextmanager
def _blaming(where: str) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise TeraxError(f"{where} is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise TeraxError(f"{where}: {error}") from None


class _Compiler:
    def __init__(self) -> None:
        self.library = Library({}, [], {}, {}, {}, [])
        self._meanings: set[str] = set()
        self._groups: dict[Group, Group] = {}  # equal groups are stored once

    def add_words(self, shared: _Shared) -> None:
        library = self.library
        library.verbs.extend(shared.verbs.split())
        for meaning, text in shared.words.items():
            self._teach(meaning, text)
        for place, text in shared.places.items():
            self._teach(f"place:{place}", text)
        for name, kind in shared.kinds.items():
            if kind.endings:
                library.endings.setdefault(name, kind.endings.split())
                self._teach(f"kind:{name}", kind.words)
                self._teach(f"noun:{name}", kind.nouns)
            for word in () if kind.endings else _spellings(kind.words):
                library.endings.setdefault(word, [word])
                self._teach(f"kind:{word}", word)
        for name in shared.parts:
            library.parts.setdefault(name, [])
        for name in shared.limits:
            library.limits.setdefault(name, [])

    def add_groups(self, shared: _Shared) -> None:
        for name, texts in shared.parts.items():
            self.library.parts[name] += map(self._group, texts)
        for name, texts in shared.limits.items():
            self.library.limits[name] += map(self._group, texts)

    def add_template(self, name: str, table: Any) -> None:
        stated = msgspec.convert(table, _Template)
        if stated.limits and stated.limits not in self.library.limits:
            raise ValueError(f"there are no limits called {stated.limits!r}")
        commands = {
            "gnu": stated.gnu or stated.posix or stated.run,
            "bsd": stated.bsd or stated.posix or stated.run,
            "powershell": stated.powershell or stated.run,
        }
        if not any(commands.values()):
            raise ValueError("it needs a command: run, posix, gnu, bsd or powershell")
        say = [tuple(map(self._group, re.split("[,，]", text))) for text in stated.say]
        slots = {*re.findall(r"\{(\w+)", " ".join(stated.say))}
        for command in commands.values():
            render.validate(command, None if "<" in "".join(stated.say) or stated.limits else slots)
        template: Template = {"name": name, "say": say, "limits": stated.limits}
        template |= {"explain": stated.explain, "example": stated.example}
        self.library.templates.append(template | commands)

    def _teach(self, meaning: str, text: str) -> None:
        self._meanings.add(meaning)
        for spelling in _spellings(text):
            if words := keys(spelling):
                self.library.words.setdefault(words[0], []).append((words, meaning))

    def _group(self, text: str) -> Group:
        if not (group := tuple(map(self._element, text.split()))):
            raise ValueError("a pattern has an empty group")
        return self._groups.setdefault(group, group)

    def _element(self, text: str) -> Element:
        optional, text = text.endswith("?"), text.removesuffix("?")
        if text == "$":
            return "end", "", (), False
        if found := re.fullmatch(r"<(\w+)>", text):
            if found[1] not in self.library.parts:
                raise ValueError(f"there is no part called {text}")
            return "part", "", (found[1],), optional
        if found := re.fullmatch(r"\{(\w+)=(.+)\}", text):
            return "word", found[1], self._choices(found[2]), optional
        if found := re.fullmatch(r"\{(\w+)(?::(.+))?\}", text):
            types = tuple((found[2] or found[1]).split("|"))
            if not (types[0].startswith("*") or types[0] in values.READERS):
                raise ValueError(f"{text} needs a type, as in {{{found[1]}:word}}")
            return "value", found[1], types, optional
        if not text or {*text} & {*"{}<>"}:
            raise ValueError(f"cannot read {text!r} in a pattern")
        return "word", "", self._choices(text), optional

    def _choices(self, text: str) -> tuple[str, ...]:
        """A word that the vocabulary lacks means itself."""
        names = [name if name in self._meanings else f"={name}" for name in text.split("|")]
        for name in names:
            if name not in self._meanings:
                self._teach(name, name[1:])
        return tuple(names)


def _spellings(text: str) -> list[str]:
    """`file(s)` is two spellings, and `(this|that) one` two more."""
    done, waiting = [], [each.strip() for each in re.split("[,，]", text) if each.strip()]
    while waiting:
        spelling = waiting.pop()
        if found := re.search(r"\(([^()]*)\)", spelling):
            choices = found[1].split("|") if "|" in found[1] else [found[1], ""]
            waiting += [spelling[: found.start()] + c + spelling[found.end() :] for c in choices]
        else:
            done.append(spelling)
    return done
