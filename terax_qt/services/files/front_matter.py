"""The YAML header of a Markdown file."""

import json
import re
import textwrap

from terax_qt.core.errors import TeraxError

_HEADER = re.compile(r"\A\s*---[ \t]*\n(.*?)^[ \t]*---[ \t]*$", re.DOTALL | re.MULTILINE)
# People write a description as prose, with colons and signs that YAML would take for its own.
_PROSE = re.compile(r"""(?im)^(description *: +)(?![\s"'|>])([^\w\n].*|.*(?:: | #).*|.*:)$""")


def split_header(text: str) -> tuple[str, str]:
    """The header, empty if there is none, and the rest."""
    text = "\n".join(text.splitlines())
    found = _HEADER.match(text)
    return (found[1], text[found.end() :].strip()) if found else ("", text.strip())


def parse_header(header: str) -> dict[str, str]:
    """Fields by their names in lower case. A list's items are joined with commas."""
    return {name: _as_text(name, value) for name, value in header_fields(header).items()}


def header_fields(header: str) -> dict[str, object]:
    """Fields by their names in lower case: text, or lists and tables of it."""
    import yaml

    source = _PROSE.sub(_quoted, textwrap.dedent(header.expandtabs(2)))
    try:
        fields = yaml.load(source, yaml.BaseLoader) or {}  # every scalar stays text
    except (yaml.YAMLError, RecursionError) as error:
        raise TeraxError(f"the header is not YAML: {' '.join(str(error).split())}") from None
    if not isinstance(fields, dict):
        raise TeraxError("the header must have lines such as `mode: plan`")
    return {name.lower(): value for name, value in fields.items()}


def _quoted(line: re.Match[str]) -> str:
    return line[1] + json.dumps(line[2], ensure_ascii=False)


def _as_text(name: str, value: object) -> str:
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        raise TeraxError(f"{name} in the header must be text or a list")
    return " ".join(", ".join(map(str, items)).split())
