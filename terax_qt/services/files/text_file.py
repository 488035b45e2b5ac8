"""Read and save a whole text file."""

import errno
import os
from typing import NamedTuple

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import FileInfo, Host
from terax_qt.services.files.encodings import (
    SNIFF_BYTES,
    UTF_8,
    BinaryFile,
    Encoding,
    decode,
    encode,
    is_binary,
)

MEGABYTE = 1 << 20
MAX_TEXT_BYTES = 256 * MEGABYTE


class TextFile(NamedTuple):
    """A file's text, with what is needed to save it again."""

    text: str
    encoding: Encoding = UTF_8
    info: FileInfo | None = None  # as it was read; None saves over whatever is there
    lossy: bool = False
    note: str = ""  # see `Decoded`


class TooLarge(TeraxError):
    """The file is over the size limit."""


def read_text(
    host: Host, path: str, *, encoding: str | None = None, limit: int = MAX_TEXT_BYTES
) -> TextFile:
    # Taken before the bytes: a change in between then shows as a conflict and is not missed.
    info = host.stat(path)
    if info is None:
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
    if info.size > limit:
        raise TooLarge(f"{path} is {_size(info.size)}; the limit for text is {_size(limit)}")
    data = host.read_bytes(path, SNIFF_BYTES)
    if not encoding and is_binary(data):
        raise BinaryFile(f"{path} is a binary file, not text")
    if len(data) == SNIFF_BYTES:
        data = host.read_bytes(path, limit + 1)
    if len(data) > limit:
        raise TooLarge(f"{path} grew past the limit for text, {_size(limit)}")
    decoded = decode(data, encoding)
    return TextFile(decoded.text, decoded.encoding, info, decoded.lossy, decoded.note)


def save_text(host: Host, path: str, text: str, like: TextFile | None = None) -> TextFile:
    """Save in the encoding of `like`, unless the file has changed since `like` was read."""
    like = like or TextFile("")
    if like.lossy:
        raise TeraxError(
            f"{path} is not valid {like.encoding.label}, so saving would destroy the bytes that "
            "could not be read. Reopen it in another encoding"
        )
    data = encode(text, like.encoding)
    if like.info is None:
        host.make_folder(host.paths.dirname(path))
    return TextFile(text, like.encoding, host.write_bytes(path, data, like.info))


def _size(count: int) -> str:
    return f"{count / MEGABYTE:,.1f} MB" if count >= MEGABYTE else f"{count:,} bytes"
