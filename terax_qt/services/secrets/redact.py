"""Hides text that has the shape of a known secret. Line numbers stay as they were."""

import functools
import re

from terax_qt.services.secrets import known

MARK = "[redacted]"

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
    # As `env` or a dotenv file prints it. Source code puts spaces or an expression there.
    r"(?:SECRET|TOKEN|PASSWORD|PASSWD|API_KEY|ACCESS_KEY|PRIVATE_KEY|SECRET_KEY)"
    r"=[\"']?(?![~/$])([\w.~+/=@#%^&*!:-]{8,}+)(?![(\[])",
    r"aws_secret_access_key *= *([A-Za-z\d/+]{40})",
)
_KEY_START = r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_KEY_END = r"-----END [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_MAX_KEY_CHARACTERS = 16_000


def redact(text: str) -> str:
    return _hide_shapes(known.mask(text, MARK))


def has_secret_shape(text: str) -> bool:
    return _hide_shapes(text) != text


def _hide_shapes(text: str) -> str:
    tokens, in_context = _patterns()
    if "PRIVATE KEY" in text:
        text = _hide_private_keys(text)
    text = tokens.sub(MARK, text)
    for pattern in in_context:
        text = pattern.sub(_hide_group, text)
    return text


@functools.cache
def _patterns() -> tuple[re.Pattern[str], list[re.Pattern[str]]]:
    tokens = re.compile(rf"{_TOKEN_START}(?:{'|'.join(_TOKENS)})", re.ASCII)
    return tokens, [re.compile(pattern, re.ASCII) for pattern in _IN_CONTEXT]


def _hide_group(found: re.Match[str]) -> str:
    start = found.start()
    return found[0][: found.start(1) - start] + MARK + found[0][found.end(1) - start :]


def _hide_private_keys(text: str) -> str:
    """A key's body is hidden even where the output was cut before its last line."""
    parts = re.split(f"({_KEY_START})", text)
    for index in range(2, len(parts), 2):
        rest = parts[index]
        end = re.search(_KEY_END, rest[:_MAX_KEY_CHARACTERS])
        stop = end.end() if end else _MAX_KEY_CHARACTERS
        run = r"[A-Za-z\d+/]{8,}=*" if end else r"[A-Za-z\d+/]{40,}=*"
        parts[index] = re.sub(run, MARK, rest[:stop]) + rest[stop:]
    return "".join(parts)
