"""Resolves a word as bash would: quotes, escapes, braces, `~`, variables and substitutions."""

import re
from collections.abc import Callable

from tree_sitter import Node

from terax_qt.shell.safety import model
from terax_qt.shell.safety.survey import Survey
from terax_qt.shell.safety.syntax import hidden_scripts, text_of
from terax_qt.shell.safety.values import UNSEEN, Flow, Word

MAX_WORD = 400_000
# Private stand-ins for the characters that are special only outside quotes.
_OPEN, _COMMA, _CLOSE, _SPLIT = "\ufdd0\ufdd1\ufdd2\ufdd3"
_MARK = str.maketrans("{,}", _OPEN + _COMMA + _CLOSE)
_UNMARK = str.maketrans(_OPEN + _COMMA + _CLOSE, "{,}")
_PLAIN = ("word", "number", "regex", "extglob_pattern", "variable_name", "test_operator")
_SECRET_NAMES = ("TOKEN", "SECRET", "PASSWORD", "PASSWD", "API_KEY", "ACCESS_KEY", "PRIVATE_KEY")
_HARMLESS_OPERATORS = ("${", "}", ":-", "-", ":+", "+", "#", "##", "%", "%%", "/", "//", "^^", ",,")


class WordReader:
    """Expands the words of a command without running anything."""

    def __init__(self, survey: Survey, substitute: Callable[[Node], Flow]) -> None:
        self._survey = survey
        self._substitute = substitute

    def read(self, node: Node) -> list[Word]:
        """The arguments that one word of the source may become."""
        words = []
        for word in self._piece(node, quoted=False):
            texts = self._braces(word.text) if _OPEN in word.text else [word.text]
            for text in texts:
                text = text.translate(_UNMARK)
                if text.startswith("~") and text_of(node).startswith(("~", "{")):
                    word, text = self._tilde(word, text)
                fields = filter(None, text.split(_SPLIT)) if _SPLIT in text else [text]
                words += [word._replace(text=field) for field in fields]
        self._survey.spend(len(words))
        return words

    def scan(self, text: str) -> None:
        """Visit what bash would run in text that the grammar did not look into."""
        for script in hidden_scripts(text):
            self._survey.note(model.UNKNOWN, "Contains a substitution that cannot be fully parsed")
            self._survey.script(script, UNSEEN)

    def _piece(self, node: Node, quoted: bool) -> list[Word]:
        kind, text = node.type, text_of(node)
        if kind in _PLAIN:
            self.scan(text)
            return [_unquoted(text)]
        if not node.is_named:
            return [Word(text, unknown=text == "$" and not quoted and _is_glued(node))]
        if kind == "raw_string":
            return [Word(text[1:-1])]
        if kind == "ansi_c_string":
            return [_ansi_c(text[2:-1])]
        if kind == "string":
            return self._string(node)
        if kind in ("concatenation", "command_name", "translated_string"):
            children = node.named_children if kind == "translated_string" else node.children
            return self._join([self._piece(child, quoted) for child in children])
        if kind in ("simple_expansion", "expansion"):
            return self._variable(node, quoted)
        if kind == "command_substitution":
            flow = self._substitute(node)
            if flow.text is not None:
                return [_fields(Word(flow.text.rstrip("\n")), quoted)]
            return list(flow.files) or [Word(text, unknown=True, fetched=flow.fetched)]
        if kind == "process_substitution":
            return [Word("/dev/fd/63", fetched=self._substitute(node).fetched)]
        if kind == "brace_expression":
            return (
                [Word("*", glob=True)]
                if node.parent and node.parent.type == "concatenation"
                else [Word(text, glob=True)]
            )
        if kind == "arithmetic_expansion" and not text[1:].strip("0123456789+-*/%()<> \t"):
            return [Word("0", glob=True)]
        # Arithmetic on a variable runs any substitution that the variable's value holds.
        self._survey.note(model.UNKNOWN, f"Uses {text}, which cannot be checked before it runs")
        self.scan(text)
        return [Word(text, unknown=True)]

    def _string(self, node: Node) -> list[Word]:
        source, start = node.text or b"", node.start_byte
        pieces, position = [], 1
        for child in node.named_children:
            if child.type != "string_content":
                # The grammar counts blanks before an expansion as a part of it.
                blanks = len(child.text or b"") - len((child.text or b"").lstrip())
                pieces.append(self._in_quotes(source[position : child.start_byte + blanks - start]))
                pieces.append(self._piece(child, quoted=True))
                position = child.end_byte - start
        return self._join([*pieces, self._in_quotes(source[position:-1])])

    def _in_quotes(self, source: bytes) -> list[Word]:
        text = source.decode(errors="replace")
        self.scan(text)
        if "\\" in text:
            text = re.sub(r'\\(?:\n|([$`"\\]))', r"\1", text)
        return [Word(text)]

    def _variable(self, node: Node, quoted: bool) -> list[Word]:
        text = text_of(node).lstrip()
        named = node.named_children
        name = text_of(named[0]) if named else ""
        if any(secret in name.upper() for secret in _SECRET_NAMES):
            self._survey.note(model.RISKY, f"Uses ${name}, which may hold a secret")
        operators = [child.type for child in node.children if not child.is_named]
        if node.type == "expansion" and (
            any(operator not in _HARMLESS_OPERATORS for operator in operators) or "[" in name
        ):
            self._survey.note(model.UNKNOWN, f"Uses {text}, which cannot be checked before it runs")
            self.scan(name)
        fallback = [word for child in named[1:] for word in self._piece(child, quoted)]
        if "'" in text:
            self.scan(text)  # single quotes lose their power here when inside double ones
        values = self._survey.variables.get(name)
        if name == "PWD":
            values = [Word(self._survey.folders[0])]
        if values is not None and not {*operators} - {"$", "${", "}", ":?", "?", ":-", "-"}:
            usable = [value for value in values if value.text] or fallback or values
            return [_fields(value, quoted) for value in usable]
        extra = fallback if {*operators} & {":-", "-", ":=", "="} else []
        return [Word(text, unknown=True), *extra]

    def _join(self, pieces: list[list[Word]]) -> list[Word]:
        words = [Word("")]
        for options in pieces:
            self._survey.spend(
                len(words) * len(options) - 1 + len(words[0].text) // MAX_WORD * 10**6
            )
            words = [
                Word(a.text + b.text, a.glob | b.glob, a.unknown | b.unknown, a.fetched | b.fetched)
                for a in words
                for b in options
            ]
        return words

    def _braces(self, text: str) -> list[str]:
        done, pending = [], [text]
        while pending:
            text = pending.pop()
            self._survey.spend(1 + len(text) // 1000)
            found = re.search(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}", text)
            if not found:
                done.append(text)
                continue
            body = found[1]
            choices = body.split(_COMMA) if _COMMA in body else _letters(body) or [f"{{{body}}}"]
            pending += [text[: found.start()] + c + text[found.end() :] for c in reversed(choices)]
        return done

    def _tilde(self, word: Word, text: str) -> tuple[Word, str]:
        user, slash, rest = text[1:].partition("/")
        if user[:1] in ("+", "-") or user.isdigit():
            return word._replace(unknown=True), text
        return word, (f"/home/{user}" if user else self._survey.home) + slash + rest


def _unquoted(text: str) -> Word:
    parts = re.split(r"\\(.)", text, flags=re.DOTALL) if "\\" in text else [text]
    bare = "".join(parts[::2])
    parts[::2] = [part.translate(_MARK) for part in parts[::2]]
    return Word("".join(parts), glob=any(c in bare for c in "*?["), unknown="$" in bare[:-1])


def _fields(value: Word, quoted: bool) -> Word:
    """Outside quotes a value is split at blanks, and its wildcards count."""
    if quoted or value.unknown:
        return value
    text = re.sub(r"\s+", _SPLIT, value.text) or _SPLIT
    return value._replace(text=text, glob=value.glob or any(c in text for c in "*?["))


def _is_glued(node: Node) -> bool:
    after = node.next_sibling
    return after is not None and after.start_byte == node.end_byte


def _letters(body: str) -> list[str]:
    """The range in `{a..e}`."""
    if body[1:3] != ".." or not (body[0] + body[3:4]).isascii() or len(body) < 4:
        return []
    low, high = sorted((ord(body[0]), ord(body[3])))
    return [chr(code) for code in range(low, high + 1)]


def _ansi_c(body: str) -> Word:
    simple = {"n": "\n", "t": "\t", "r": "\r", "e": "\x1b", "\\": "\\", "'": "'", '"': '"'}
    unsure = False

    def decode(found: re.Match[str]) -> str:
        nonlocal unsure
        code = found[1]
        if code in simple:
            return simple[code]
        if code[0] in "01234567":
            return chr(int(code, 8) % 256)
        unsure |= len(code) == 1
        return found[0] if len(code) == 1 else chr(min(int(code[1:], 16), 0x10FFFF))

    pattern = r"\\([0-7]{1,3}|x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8}|.)"
    text = re.sub(pattern, decode, body).partition("\0")[0]
    return Word(text, unknown=unsure)
