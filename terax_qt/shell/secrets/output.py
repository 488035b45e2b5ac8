"""Makes a command's output fit for a model: no secret values, and no lines of a secret file."""

import re

from terax_qt.hosts.base import Host
from terax_qt.services.secrets.redact import MARK, redact
from terax_qt.shell.execution.output import head_and_tail
from terax_qt.shell.safety import check
from terax_qt.shell.safety.secret_paths import secret_reason
from terax_qt.shell.secrets.scan import learn_files, learn_folder

WITHHELD = "[The output is withheld, because the command names a secret file.]"
# `git log --graph` draws its lines before each line of a patch.
_DIFF_START = re.compile(r"([|/\\ *_]*?)diff (?:--git|--cc|--combined|-\w+) (.+)")
_DIFF_NAMES = re.compile(r'"((?:[^"\\]|\\.)*)"|(\S+)')
_HUNK_START = re.compile(r"@@+ [-+\d, ]+@@+")
_HUNK_LINE = re.compile(r"[-+ #]|\[-|\{\+|[\w.]+=")  # `--word-diff` writes no signs
_BINARY_START = re.compile(r"(?:literal|delta) \d+")
_BINARY_LINE = re.compile(r"[A-Za-z][!-~]{5,65}")
# As grep prints a match, perhaps after a revision. A message has a single space after the colon.
_PATH_END = r":(?:\d++:)?+(?! \S|\d++$|$)"
_GREP_MATCHES = [
    re.compile(rf"^({revision}([^\s:]++)){_PATH_END}", re.MULTILINE)
    for revision in ("", r"[^\s:]++:")
]


def redact_output(text: str, limit: int | None = None) -> str:
    """Like `redact`, and also masks the lines that a diff or a grep shows of a secret file.

    With `limit`, the middle is then cut out: a cut made first could part a secret from its sign.
    """
    if "diff -" in text:
        text = "\n".join(map(PatchFilter().mask, text.split("\n")))
    if limit is None:
        return redact(_mask_matches(text))
    # The first cut only spares the search a gigantic text. The second drops the first one's edges.
    return head_and_tail(redact(_mask_matches(head_and_tail(text, 4 * limit + 32_000))), limit)


def names_secret(host: Host, command: str, cwd: str, shell: str = "bash") -> bool:
    """Whether a user's command names a secret path. The files that it names are learned."""
    judgement = check(command, shell=shell, cwd=cwd, home=host.home)
    if judgement.secret:
        learn_files(host, [named.path for named in judgement.paths])
    return judgement.secret


def redact_block(
    host: Host, command: str, cwd: str, output: str, shell: str, limit: int | None = None
) -> tuple[str, str]:
    """A command that the user ran and its output, as a model may see them. It blocks."""
    learn_folder(host, cwd)
    withheld = names_secret(host, command, cwd, shell) and output.strip()
    shown = head_and_tail(redact(command), limit) if limit else redact(command)
    return shown, WITHHELD if withheld else redact_output(output, limit)


class PatchFilter:
    """Takes output line by line, and masks the hunks of secret files in it."""

    def __init__(self) -> None:
        self._margin: int | None = None  # the graph's width, within the patch of a secret file
        self._part = "header"

    def mask(self, line: str) -> str:
        if "diff -" in line and (start := _DIFF_START.match(line)):
            names = (quoted or plain for quoted, plain in _DIFF_NAMES.findall(start[2]))
            self._margin = len(start[1]) if any(map(secret_reason, names)) else None
            self._part = "header"
        if self._margin is None:
            return line
        margin, body = line[: self._margin], line[self._margin :].rstrip("\r")
        if header := _HUNK_START.match(body):
            self._part = "hunk"
            return margin + header[0]  # git quotes an earlier line of the file after the numbers
        if _BINARY_START.fullmatch(body):
            self._part = "binary"
        elif self._part == "binary" and _BINARY_LINE.fullmatch(body):
            return margin + MARK
        elif self._part == "hunk" and body.strip("-+ ") and not body.startswith("\\"):
            if _HUNK_LINE.match(body):
                return margin + (body[0] if body[0] in "-+ " else "") + MARK
            self._margin = None
        return line


def _mask_matches(text: str) -> str:
    matches = {it[1]: it[2] for pattern in _GREP_MATCHES for it in pattern.finditer(text)}
    for start in (start for start, path in matches.items() if secret_reason(path)):
        # Lines of context have dashes for colons.
        lines = rf"^({re.escape(start)}(?::\d+:|-\d+-|:(?! \S)|-(?=\w+=))).+"
        text = re.sub(lines, rf"\1{MARK}", text, flags=re.MULTILINE)
    return text
