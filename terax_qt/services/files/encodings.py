"""Bytes to text and back. A decode that would not give the same bytes again is marked lossy.

A byte that is not valid in its file's encoding becomes one of the private-use characters in
`STRAY_BYTES`, and is written back as that byte. Unlike Python's lone surrogates, these pass
through JSON, the editor and language servers.
"""

import io
import re
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from terax_qt.core.errors import TeraxError

SNIFF_BYTES = 8000  # as far as git looks for a NUL
_SAMPLE_LINES = 2000
STRAY_BYTES = range(0x10FE80, 0x10FF00)  # the low byte is the byte itself
_STRAY = re.compile("[\U0010fe80-\U0010feff]")
_TO_ESCAPE = re.compile("[\udc80-\udcff\U0010fe80-\U0010feff]")

LABELS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "utf-32-le": "UTF-32 LE",
    "utf-32-be": "UTF-32 BE",
    "cp1252": "Windows-1252",
    "latin-1": "Latin-1",
    "iso8859-15": "Latin-9",
    "cp1250": "Windows-1250",
    "iso8859-2": "Latin-2",
    "cp1251": "Windows-1251",
    "koi8-r": "KOI8-R",
    "cp1253": "Windows-1253",
    "cp1254": "Windows-1254",
    "cp1255": "Windows-1255",
    "cp1256": "Windows-1256",
    "cp1257": "Windows-1257",
    "cp1258": "Windows-1258",
    "cp874": "Windows-874",
    "gbk": "GBK",
    "gb18030": "GB 18030",
    "big5": "Big5",
    "big5hkscs": "Big5-HKSCS",
    "cp932": "Shift JIS",
    "euc_jp": "EUC-JP",
    "cp949": "EUC-KR",
    "cp437": "DOS 437",
    "mac-roman": "Mac Roman",
}
# UTF-32 LE's mark starts with UTF-16 LE's.
_MARKED = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")


class Encoding(NamedTuple):
    """A codec's name, and whether the file starts with a byte order mark."""

    name: str
    bom: bool = False

    @property
    def label(self) -> str:
        label = LABELS.get(self.name, self.name)
        return f"{label} with BOM" if self.bom else label

    @property
    def mark(self) -> bytes:
        return "\ufeff".encode(self.name) if self.bom else b""


UTF_8 = Encoding("utf-8")


class Decoded(NamedTuple):
    """A file's text, and the encoding that it was read in."""

    text: str
    encoding: Encoding
    lossy: bool
    note: str = ""  # for the reader: that the encoding is a guess, or that bytes are not valid


class BinaryFile(TeraxError):
    """The file is not text."""


class Unencodable(TeraxError):
    """The text has a character that the file's encoding lacks."""


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:SNIFF_BYTES] and _marked_encoding(data) is None


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Decode a file's bytes. With `encoding` named, binary data is decoded too."""
    marked = _marked_encoding(data)
    if encoding:
        return _decode_as(data, marked if marked and marked[0] == encoding else Encoding(encoding))
    if marked:
        return _decode_as(data, marked)
    if is_binary(data):
        raise BinaryFile("This is a binary file, not text")
    if b"\xf4" not in data:  # with which the stand-ins begin
        with suppress(UnicodeDecodeError):
            return Decoded(data.decode(), UTF_8, False)
    if _is_mostly_utf_8(data):
        return _decode_as(data, UTF_8)
    guessed = _decode_as(data, Encoding(_guess(data)))
    note = f"This file is not UTF-8. Its encoding was guessed to be {guessed.encoding.label}."
    return guessed._replace(note=f"{note} {guessed.note}".strip())


def encode(text: str, encoding: Encoding) -> bytes:
    escaped, strays = text, 0
    if _may_hold_strays(text):
        escaped, strays = _STRAY.subn(lambda found: chr(0xDC00 | ord(found[0]) & 0xFF), text)
    try:
        return encoding.mark + escaped.encode(
            encoding.name, "surrogateescape" if strays else "strict"
        )
    except UnicodeEncodeError as error:
        character, line = text[error.start], text.count("\n", 0, error.start) + 1
        named = _name_of_stray(character) if _STRAY.match(character) else repr(character)
        raise Unencodable(
            f"{named} on line {line} cannot be written in {encoding.label}. "
            "Remove it, or save the file as UTF-8"
        ) from None


def describe_strays(text: str, encoding: Encoding) -> str:
    """Return a note on the bytes in `text` that are not valid, or nothing if there are none."""
    if not (_may_hold_strays(text) and (first := _STRAY.search(text))):
        return ""
    line = text.count("\n", 0, first.start()) + 1
    place, more = f"{_name_of_stray(first[0])} on line {line}", len(_STRAY.findall(text)) - 1
    label = Encoding(encoding.name).label
    if more:
        return f"{place} and {more:,} more are not valid {label}. Saving keeps them."
    return f"{place} is not valid {label}. Saving keeps it."


def _may_hold_strays(text: str) -> bool:
    """Ten times quicker than a pattern, which would hold the interpreter on a large text."""
    data = b"" if text.isascii() else text.encode(errors="surrogatepass")
    return b"\xf4" in data or b"\xed" in data  # with which the stand-ins and surrogates begin


def _name_of_stray(character: str) -> str:
    return f"The byte 0x{ord(character) & 0xFF:02X}"


def _marked_encoding(data: bytes) -> Encoding | None:
    candidates = (Encoding(name, bom=True) for name in _MARKED)
    return next((found for found in candidates if data.startswith(found.mark)), None)


def _decode_as(data: bytes, encoding: Encoding) -> Decoded:
    def as_strays(found: re.Match[str]) -> str:
        """A file may hold one of the stand-ins itself, which then counts as its own bytes."""
        raw = found[0].encode(errors="surrogateescape")
        return "".join(chr(STRAY_BYTES.start | byte) for byte in raw)

    body = data[len(encoding.mark) :]
    try:
        text = body.decode(encoding.name, "surrogateescape")
        if _may_hold_strays(text):
            text = _TO_ESCAPE.sub(as_strays, text)
        if encode(text, encoding) == data:
            return Decoded(text, encoding, False, describe_strays(text, encoding))
    except (UnicodeDecodeError, Unencodable):
        pass
    return Decoded(body.decode(encoding.name, "replace"), encoding, True)


def _is_mostly_utf_8(data: bytes) -> bool:
    """Whether valid UTF-8 sequences at least match the invalid bytes in number.

    Detectors take UTF-8 with one stray byte for a legacy encoding, which garbles all the rest.
    """
    valid = data.decode(errors="ignore")
    return len(valid) - len(valid.encode("ascii", "ignore")) >= len(data) - len(valid.encode())


def _guess(data: bytes) -> str:
    import chardet

    # Source files have few such lines, and the ASCII around them would drown them out.
    lines = (line for line in io.BytesIO(data) if not line.isascii())
    found = chardet.detect(
        b"".join(islice(lines, _SAMPLE_LINES)),
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
        compat_names=False,
    )
    return found["encoding"] or "cp1252"
