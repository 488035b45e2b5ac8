"""Cuts a phrase into words, quoted text and single Chinese characters."""

import re
from typing import NamedTuple

_QUOTES = {"'": "'", '"': '"', "`": "`", "“": "”", "‘": "’", "「": "」", "《": "》"}
_COMMAS = ",，、"
_FULL_STOPS = "。？！"


class Token(NamedTuple):
    """One word of a phrase."""

    text: str
    key: str  # for the vocabulary; empty when it was quoted
    spaced: bool  # a blank stands before it


def is_chinese(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff"


def tokenize(phrase: str) -> list[Token]:
    phrase = re.sub(r"(?<=[^\s./])[.?!]+$", "", phrase.strip().rstrip(_FULL_STOPS))
    tokens: list[Token] = []
    position = 0
    while position < len(phrase):
        start, character = position, phrase[position]
        position += 1
        if character.isspace():
            continue
        spaced = phrase[start - 1 : start].isspace()
        if character in _QUOTES and (end := _closing(phrase, position, _QUOTES[character])):
            tokens.append(Token(phrase[position:end], "", spaced))
            position = end + 1
        elif character in _COMMAS:
            tokens.append(Token(character, ",", spaced))
        else:
            while not is_chinese(character) and _continues(phrase[position : position + 1]):
                position += 1
            text = phrase[start:position]
            tokens.append(Token(text, text.lower().replace("’", "'"), spaced))
    return tokens


def keys(text: str) -> tuple[str, ...]:
    return tuple(token.key for token in tokenize(text))


def _continues(character: str) -> bool:
    ends = character.isspace() or character in _COMMAS + _FULL_STOPS + "“「《"
    return bool(character) and not ends and not is_chinese(character)


def _closing(phrase: str, start: int, quote: str) -> int | None:
    """Find the closing quote. The apostrophe in 'it's here' is not one."""
    for end in range(start + 1, len(phrase)):
        after = phrase[end + 1 : end + 2]
        if phrase[end] == quote and not (after.isascii() and after.isalnum()):
            return end
    return None
