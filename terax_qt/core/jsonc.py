"""JSON as editors save it: with comments, trailing commas and perhaps a byte order mark."""

import json
import re
from typing import Any

_STRING = r'("(?:[^"\\\n]|\\.)*+")'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_LAST_COMMA = re.compile(_STRING + r"|,(?=\s*[]}])")


def loads(data: bytes) -> Any:
    """An empty file is an empty object. Errors keep their line numbers."""
    text = data.decode(json.detect_encoding(data))
    text = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    text = _LAST_COMMA.sub(lambda found: found[1] or "", text)
    return json.loads(text) if text.strip() else {}
