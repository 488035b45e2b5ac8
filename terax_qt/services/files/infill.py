"""Asks a chat model for the text at the cursor, and reduces its answer to that text."""

import re

from terax_qt.services.files.lines import ENDING
from terax_qt.services.secrets.redact import MARK, redact

BEFORE_CHARACTERS, AFTER_CHARACTERS = 6000, 2000
MAX_TOKENS = 256
MAX_LINES = 16
CURSOR = "<|cursor|>"
SYSTEM = (
    f"You complete code in an editor. The user sends a file with {CURSOR} at the cursor. "
    "Reply with only the text to insert there: no explanation, no Markdown fence, and nothing "
    "that already stands before or after the cursor. Keep the file's indentation and style. "
    "Finish the current statement or block and stop. If nothing is missing, reply with nothing."
)
_FENCED = re.compile(r"^```[^\n`]*\n(.*?)(?:\n?^```|\Z)", re.DOTALL | re.MULTILINE)
_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>\n*|\Z)", re.DOTALL)


def prompt_for(name: str, language: str, before: str, after: str) -> str | None:
    """Build the prompt for an inline suggestion.

    None when the cursor is on a secret. Give more text than is sent: a cut can hide one.
    """
    before, after = (ENDING.sub("\n", side).replace(CURSOR, "") for side in (before, after))
    whole = redact(before + after)
    before, found, after = redact(before + CURSOR + after).partition(CURSOR)
    if not found or before + after != whole:  # the cursor cut a secret in two
        return None
    around = before[-BEFORE_CHARACTERS:] + CURSOR + after[:AFTER_CHARACTERS]
    return f"File: {name}\nLanguage: {language}\n\n{around}"


def insertion(answer: str, before: str, after: str) -> str:
    """Extract the text to insert from a model's answer.

    Chat models add fences, and repeat the text on either side, whatever they are told.
    """
    before, after = ENDING.sub("\n", before[-BEFORE_CHARACTERS:]), ENDING.sub("\n", after)
    text = _THINKING.sub("", ENDING.sub("\n", answer)).replace(CURSOR, "")
    if fenced := _FENCED.search(text):
        text = fenced[1]
    text = _without_ending(_without_beginning(text, before).rstrip(), after)
    text = "\n".join(text.split("\n")[:MAX_LINES]).rstrip()
    return "" if MARK in text else re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", "", text)


def _without_beginning(text: str, before: str) -> str:
    starts = [0, *(ending.end() for ending in re.finditer("\n", before))]
    for start in starts:
        if (said := before[start:].lstrip()) and text.lstrip().startswith(said):
            return text.lstrip()[len(said) :]
    indentation = before[starts[-1] :]
    if indentation and not indentation.strip():
        return text.removeprefix(indentation)
    return text.lstrip(" ") if before.endswith(" ") else text


def _without_ending(text: str, after: str) -> str:
    """Drop what repeats the text after the cursor.

    A bracket that the text itself opened is its own, and no repetition.
    """
    ends = [ending.start() for ending in re.finditer(r"\n|\Z", after[:AFTER_CHARACTERS])]
    for end in reversed(ends):
        said = after[:end].rstrip()
        if said and text.endswith(said) and _unclosed(text[: -len(said)]) <= 0:
            return text[: -len(said)]
    return text


def _unclosed(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))
