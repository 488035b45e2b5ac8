"""Masks secrets in text: learned values, and whatever has the shape of a key or a token.

Line numbers stay as they were.
"""

import functools
import re

from terax_qt.services.secrets.heuristics import is_plain_words, is_trivial, looks_random
from terax_qt.services.secrets.known import MARK, mask_known

__all__ = ["MARK", "is_key_line", "mask_shapes", "redact"]

_TOKENS = (
    r"sk-(?:ant-|proj-|or-|svcacct-)?(?=[\w-]{0,80}\d)[\w-]{20,}",
    r"(?:xai-|gsk_|csk-|hf_|npm_|r8_)(?=[a-z]{0,40}[A-Z\d])[A-Za-z\d]{30,}",
    r"AIza[\w-]{35}",
    r"ya29\.[\w-]{30,}",
    r"(?:AKIA|ASIA)[A-Z\d]{16}\b",
    r"gh[pousr]_[A-Za-z\d]{30,}",
    r"github_pat_\w{40,}",
    r"glpat-[\w-]{20,}",
    r"xox[abeprs]-[\w-]{10,}",
    r"[sr]k_(?:live|test)_[A-Za-z\d]{16,}",
    r"whsec_[A-Za-z\d]{24,}",
    r"pypi-AgE[\w-]{50,}",
    r"SG\.[\w-]{20,}\.[\w-]{30,}",
    r"AGE-SECRET-KEY-1[A-Z\d]{50,}",
    r"eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8,}",
)
# Where a word starts, or after a colour code, an escaped line break or a URL's escape.
_TOKEN_START = r"(?=[AScegh-y])(?:(?<![\w-])|(?<=[\d\[][mK])|(?<=\\[nrt])|(?<=%[23][0AD]))"
# Each has one group, the secret itself.
_IN_CONTEXT = (
    r"://[^\s:/@]{0,100}+:([^\s/@${<]{3,200}+)@",
    r"(?i:authorization[\"']?: *[\"']?(?:bearer|basic|token) +)([\w.~+/=-]{16,})",
    r"aws_secret_access_key *= *([A-Za-z\d/+]{40})",
)
# As `env` or a dotenv file prints it. Source code mostly puts spaces around the sign.
_ASSIGNMENT = (
    r"=(?:(?<=SECRET=)|(?<=TOKEN=)|(?<=PASSWORD=)|(?<=PASSWD=)"
    r"|(?<=API_KEY=)|(?<=ACCESS_KEY=)|(?<=PRIVATE_KEY=)|(?<=SECRET_KEY=))"
    r"[\"']?(?![~/$=])([\w.~+/=@#%^&*!:-]{8,}+)(?![(\[])"
)
_NAME_IN_CODE = r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+|\w*_\w*"
_KEY_START = r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_KEY_END = r"-----END [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_KEY_LINE = r"[A-Za-z\d+/]{40,}=*"
_MAX_KEY_CHARACTERS = 16_000
_MAX_KEY_HEADER = 400  # characters between the first line and the body


def redact(text: str) -> str:
    # Shapes first: with a learned part masked, the rest of a token would have none.
    return mask_known(mask_shapes(text))


def mask_shapes(text: str) -> str:
    tokens, in_context, assignment = _patterns()
    if "PRIVATE KEY" in text:
        text = _mask_private_keys(text)
    text = tokens.sub(MARK, text)
    for pattern in in_context:
        text = pattern.sub(_mask_group, text)
    return assignment.sub(_mask_assigned, text)


@functools.cache
def _patterns() -> tuple[re.Pattern[str], list[re.Pattern[str]], re.Pattern[str]]:
    tokens = re.compile(rf"{_TOKEN_START}(?:{'|'.join(_TOKENS)})", re.ASCII)
    in_context = [re.compile(pattern, re.ASCII) for pattern in _IN_CONTEXT]
    return tokens, in_context, re.compile(_ASSIGNMENT, re.ASCII)


def _mask_group(found: re.Match[str]) -> str:
    is_placeholder = found[0][0] in "aA" and "_" in found[1] and not looks_random(found[1])
    if is_trivial(found[1]) or is_placeholder:  # such as `Authorization: Bearer YOUR_API_KEY`
        return found[0]
    start = found.start()
    return found[0][: found.start(1) - start] + MARK + found[0][found.end(1) - start :]


def _mask_assigned(found: re.Match[str]) -> str:
    """Leave an argument such as `API_KEY=settings.API_KEY` alone."""
    value, following = found[1], found.string[found.end() : found.end() + 1]
    if found[0][1] in "\"'" or looks_random(value):
        return _mask_group(found)
    is_argument = following in (",", ")") and is_plain_words(value)
    return found[0] if is_argument or re.fullmatch(_NAME_IN_CODE, value) else _mask_group(found)


def _mask_private_keys(text: str) -> str:
    """Mask a key's body, even where the output was cut before its last line."""
    parts = re.split(f"({_KEY_START})", text)
    for index in range(2, len(parts), 2):
        rest = parts[index]
        end = re.search(_KEY_END, rest[:_MAX_KEY_CHARACTERS])
        stop = end.start() if end else _MAX_KEY_CHARACTERS
        body = re.search(_KEY_LINE, rest[: min(stop, _MAX_KEY_HEADER)])
        # Otherwise this is code that names the first line.
        if body and (is_key_line(body[0]) or not rest[: body.start()].strip()):
            run = r"[A-Za-z\d+/]{8,}=*" if end else _KEY_LINE
            masked = re.sub(run, MARK, rest[body.start() : stop])
            parts[index] = rest[: body.start()] + masked + rest[stop:]
    return "".join(parts)


def is_key_line(text: str) -> bool:
    """Whether `text` is base64 as in a private key, and not a hash or a long name."""
    return all(re.search(kind, text) for kind in (_KEY_LINE, "[a-z]", "[A-Z]", r"[\d+/]"))
