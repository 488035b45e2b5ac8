"""The compiled form of the vocabulary and the templates."""

from typing import Any, NamedTuple

# Plain tuples and dicts, which `marshal` can store.
Element = tuple[str, str, tuple[str, ...], bool]  # kind, slot, choices, optional
Group = tuple[Element, ...]
Pattern = tuple[Group, ...]
Template = dict[str, Any]


class Library(NamedTuple):
    """The words and templates that phrases are matched against."""

    words: dict[str, list[tuple[tuple[str, ...], str]]]  # by first key: all keys, and the meaning
    verbs: list[str]
    endings: dict[str, list[str]]  # by kind of file
    parts: dict[str, list[Group]]
    limits: dict[str, list[Group]]
    templates: list[Template]  # the first that fits wins
