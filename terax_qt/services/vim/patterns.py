"""Vim's patterns, translated for the `regex` package."""

from functools import lru_cache

import regex

from terax_qt.services.vim.buffer import VimError

MATCH_SECONDS = 2.0
_OPERATORS = {
    "(": "(",
    ")": ")",
    "|": "|",
    "+": "+",
    "?": "?",
    "=": "?",
    "<": r"\m",
    ">": r"\M",
    ".": ".",
    "*": "*",
}
# Which characters are special without a backslash, under \v, \m, \M and \V.
_MAGIC = {"v": "()|+?=<>{@%.*[~^$", "m": ".*[~^$", "M": "^$", "V": ""}
_SETS = {
    "s": r" \t",
    "d": "0-9",
    "w": "0-9A-Za-z_",
    "a": "A-Za-z",
    "l": "a-z",
    "u": "A-Z",
    "x": "0-9A-Fa-f",
    "o": "0-7",
    "h": "A-Za-z_",
}
_ESCAPES = {
    **{name: f"(?-i:[{members}])" for name, members in _SETS.items()},
    **{name.upper(): rf"(?-i:[^{members}\n])" for name, members in _SETS.items()},
    **{digit: rf"\g<{digit}>" for digit in "123456789"},
    **dict.fromkeys("ki", r"\w"),
    **dict.fromkeys("KI", r"[^\W\d]"),
    "n": r"\n",
    "t": r"\t",
    "r": r"\r",
    "e": r"\x1b",
}
_LOOKS = {"=": "(?=", "!": "(?!", "<=": "(?<=", "<!": "(?<!", ">": "(?>"}
_COLLECTION = regex.compile(r"(\^?)(\]?(?:\[:\w+:\]|\\.|[^\]])*+)\]")
_REPEAT = regex.compile(r"(-?)(\d{0,5})(,?)(\d{0,5})\\?\}")
_BRANCH_END = regex.compile(r"$|\\[|)n]")


@lru_cache(maxsize=32)
def compile_pattern(source: str, ignore_case: bool, smart_case: bool) -> regex.Pattern[str]:
    if smart_case and any(map(str.isupper, regex.sub(r"\\_?.", "", source))):
        ignore_case = False
    translator = _Translator(source)
    translated = translator.translate()
    if translator.ignore_case is not None:
        ignore_case = translator.ignore_case
    try:
        return regex.compile(translated, regex.MULTILINE | (regex.IGNORECASE if ignore_case else 0))
    except (regex.error, RecursionError) as error:
        raise VimError(f"Invalid pattern: {getattr(error, 'msg', 'nested too deeply')}") from None


def spans_lines(source: str) -> bool:
    return bool(regex.search(r"(?<!\\)(?:\\\\)*\\[n_]", source))


def split_at(source: str, delimiter: str, is_pattern: bool = True) -> tuple[str, str | None]:
    """Up to the first bare `delimiter`, and what follows it if it is there."""
    at = 0
    while at < len(source) and source[at] != delimiter:
        collection = is_pattern and source[at] == "[" and _COLLECTION.match(source, at + 1)
        at = collection.end() if collection else at + 1 + (source[at] == "\\")
    head = source[:at].replace("\\?", "?") if delimiter == "?" else source[:at]
    return head, source[at + 1 :] if at < len(source) else None


class _Translator:
    def __init__(self, source: str) -> None:
        self.ignore_case: bool | None = None
        self._source = source
        self._at = 0
        self._magic = "m"
        self._atoms: list[str] = []
        self._groups: list[int] = []
        self._ending = ""

    def translate(self) -> str:
        while self._at < len(self._source):
            character = self._take()
            escaped = character == "\\" and self._at < len(self._source)
            if escaped:
                character = self._take()
            if character in _MAGIC["v"] and (character in _MAGIC[self._magic]) != escaped:
                self._special(character)
            elif escaped and (character.isalnum() or character == "_"):
                self._escape(character)
            else:
                self._atoms.append(regex.escape(character))
        return "".join(self._atoms) + self._ending

    def _take(self) -> str:
        self._at += 1
        return self._source[self._at - 1 : self._at]

    def _special(self, character: str) -> None:
        atoms = self._atoms
        at_start = not atoms or atoms[-1] in ("(", "(?:", "|", r"\n")
        if character == "(" or (character == "%" and self._source.startswith("(", self._at)):
            self._at += character == "%"
            self._groups.append(len(atoms))
            atoms.append("(" if character == "(" else "(?:")
        elif character == ")" and self._groups:
            start = self._groups.pop()
            atoms[start:] = ["".join(atoms[start:]) + ")"]
        elif character == "^":
            atoms.append("^" if at_start or self._magic == "v" else r"\^")
        elif character == "$":
            at_end = self._magic == "v" or _BRANCH_END.match(self._source, self._at)
            atoms.append("$" if at_end else r"\$")
        elif character == "[":
            atoms.append(self._collection(r"(?!\n)"))
        elif character == "{" and (repeat := _REPEAT.match(self._source, self._at)):
            self._at = repeat.end()
            lazy, low, comma, high = repeat.groups()
            bounds = f"{low or 0},{high}" if comma or not low else low
            atoms.append(f"{{{bounds}}}" + "?" * len(lazy))
        elif character == "@" and atoms and (look := self._look()):
            atoms[-1] = f"{look}{atoms[-1]})"
        elif character == "~" or (character == "*" and (at_start or atoms[-1] == "^")):
            atoms.append(regex.escape(character))
        elif character in _OPERATORS:
            atoms.append(_OPERATORS[character])
        else:
            raise VimError(f"Invalid or unsupported pattern item at {self._source[self._at - 1 :]}")

    def _escape(self, letter: str) -> None:
        if letter in _MAGIC:
            self._magic = letter
        elif letter in "cC":
            self.ignore_case = letter == "c"
        elif letter == "z" and (which := self._take()) in ("s", "e"):
            self._atoms.append(r"\K" if which == "s" else "(?=")
            self._ending += ")" * (which == "e")
        elif letter == "_":
            letter = self._take()
            item = self._collection("") if letter == "[" else _ESCAPES.get(letter, letter)
            self._atoms.append(letter if letter in ("^", "$") else rf"(?:{item}|\n)")
        else:
            self._atoms.append(_ESCAPES.get(letter, letter))

    def _look(self) -> str | None:
        for spelling, look in _LOOKS.items():
            if self._source.startswith(spelling, self._at):
                self._at += len(spelling)
                return look
        return None

    def _collection(self, unless_break: str) -> str:
        found = _COLLECTION.match(self._source, self._at)
        if not found or not found[2]:
            return r"\["
        self._at = found.end()
        # A backslash before anything else stands for itself.
        members = regex.sub(
            r"\[:\w+:\]|\\[ntr\]^\\-]|([\\\[\]])",
            lambda part: regex.escape(part[1]) if part[1] else part[0],
            found[2],
        )
        guard = "" if r"\n" in members and not found[1] else unless_break
        return f"(?:{guard}[{found[1]}{members}])"
