"""Picks the secret values out of a secret file or a variable, and leaves its settings alone.

One reader serves dotenv, INI, JSON, YAML, TOML, netrc and key files. Programs disagree about
quotes and comments, and a file with a mistake still holds secrets, so every reading is kept.
"""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from terax_qt.services.secrets import heuristics
from terax_qt.services.secrets.heuristics import is_path, is_trivial, looks_random

_ASSIGNMENT = re.compile(
    r"""(?<![\w.-])(?P<name>[\w.-]++)["']?[ \t]*+(?:=>?|:(?!//))[ \t]*+
    (?: "{3}(?P<long>(?s:.){0,8000}?)"{3}
      | "(?P<double>(?:[^"\\]|\\(?s:.)){0,8000}+)"(?![\w"])
      | (?P<mark>['`])(?P<single>(?:(?!(?P=mark))(?s:.)){0,8000}+)(?P=mark)(?![\w'])
      | [|>][-+]?\n(?P<block>(?P<indent>[ ]++).*(?:\n(?P=indent).*)*+)
      | (?![{\[]\s*+["{\[])(?P<bare>.*) )""",
    re.VERBOSE,
)
_INNER_ASSIGNMENT = re.compile(r"""(?<![\w.-])([\w.-]++)["']?[=:] ?["']?([^\s;&,"']++)""")
_URL_PASSWORD = re.compile(r"://[^\s:/@]{0,100}+:([^\s/]{1,200})@")
_NETRC_PASSWORD = re.compile(r"(?<!\S)password[ \t]+\"?([^\s\"=:][^\s\"]*)")
_PGPASS_PASSWORD = re.compile(r"^[^:\s]+:(?:\d+|\*):[^:\n]+:[^:\n]+:(.+)", re.MULTILINE)
_PEM_BLOCK = re.compile(r"-----BEGIN ([A-Z\d ]{1,40})-----((?:[^-]|-(?!----))*+)")
_TOKEN = re.compile(r"[\w+/-]{10,}+=*", re.ASCII)
_OPAQUE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[^\s./:,]{16,}|[^\s./:,]{24,}")
_ESCAPE = re.compile(r"\\(u[\da-fA-F]{4}|.)")


def secrets_in_file(text: str, name: str) -> set[str]:
    """Extract the secret values in a file. `name` is the file's name without its folder."""
    text = re.sub(r"\r\n?", "\n", text)
    found: set[str] = set()
    for kind, body in _PEM_BLOCK.findall(text):
        if "PRIVATE" in kind or "KEY" in kind.replace("PUBLIC KEY", ""):
            found.update(_random_tokens(body.replace("\\n", "\n")))
    text = _PEM_BLOCK.sub("", text)
    settings: set[str] = set()
    for match in _ASSIGNMENT.finditer(text):
        for value in _readings(match):
            found.update(secrets_in_value(match["name"], value, in_secret_file=True))
            if heuristics.is_setting_name(match["name"]):
                settings.add(value)
    rest = _ASSIGNMENT.sub("\n", text)
    found.update(_random_tokens(rest), _url_passwords(text))
    if "netrc" in name:
        found.update(_NETRC_PASSWORD.findall(text))
    elif "pgpass" in name:
        found.update(map(_unescape, _PGPASS_PASSWORD.findall(text)))
    elif len(text.split()) == 1 and rest == text:  # a file that is one password
        found.add(text.strip())
    # A password that is also the name of the user or the database is all over the project.
    return {value for value in found - settings if not is_trivial(value)}


def secrets_in_value(name: str, value: str, in_secret_file: bool = False) -> set[str]:
    """Extract the secrets in one value.

    In a secret file, a value that looks generated counts under any name but a setting's.
    """
    found = set(_url_passwords(value))
    for inner_name, inner in _INNER_ASSIGNMENT.findall(value):
        if heuristics.names_a_password(inner_name) and not is_path(inner):
            found.add(inner)
    is_url = "://" in value
    if "PRIVATE KEY-----" in value or (is_url and in_secret_file):
        found.update(_random_tokens(re.sub(r"://[^/@]*(?=/|$)", " ", value), split=is_url))
    elif heuristics.is_secret_name(name):
        if heuristics.names_a_password(name):
            is_secret = not (is_path(value) and value.count("/") + value.count("\\") > 1)
        else:
            is_secret = not (is_path(value) or heuristics.is_plain_words(value))
        if is_secret:
            found.update(line.strip() for line in value.split("\n"))
            found.update(_random_tokens(value, split=is_url))
    elif in_secret_file and not (heuristics.is_setting_name(name) or is_path(value)):
        found.update(_random_tokens(value))
        if _OPAQUE.fullmatch(value) or (looks_random(value) and len(value.split()) == 1):
            found.add(value)
    return {each for each in found if not is_trivial(each)}


def _readings(match: re.Match[str]) -> set[str]:
    if (bare := match["bare"]) is not None:
        value = re.split(r"(?:^|\s)#", bare)[0].strip()
        if value[:1] in ("'", '"'):  # quotes as a shell or YAML joins them, or one left open
            return {value.strip("'\""), re.sub(r"'\\?''?|'\"'\"'", "'", value[1:-1])}
        return {value, value.partition("#")[0], value.rstrip(",;")}
    value = match["long"] or match["double"] or match["single"] or match["block"] or ""
    return {value, _unescape(value)} if match["double"] else {value}


def _unescape(value: str) -> str:
    def character(match: re.Match[str]) -> str:
        code = match[1]
        return chr(int(code[1:], 16)) if code[1:] else {"n": "\n", "t": "\t"}.get(code, code)

    return _ESCAPE.sub(character, value)


def _url_passwords(text: str) -> Iterator[str]:
    for password in _URL_PASSWORD.findall(text):
        yield from (password, unquote(password))


def _random_tokens(text: str, split: bool = False) -> Iterator[str]:
    """Find the tokens that look generated.

    With `split`, a slash parts tokens, as in a URL. Otherwise it is a letter of base64.
    """
    return filter(looks_random, _TOKEN.findall(text.replace("/", " ") if split else text))
