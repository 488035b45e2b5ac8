"""The disk's side of a file that is being edited: load, notice changes, save without loss."""

import hashlib
from typing import NamedTuple

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import FileChanged, FileInfo, Host
from terax_qt.services.files.backups import Backups
from terax_qt.services.files.conventions import (
    SAMPLE_CHARACTERS,
    Conventions,
    Indent,
    conventions_for,
    detect_indent,
)
from terax_qt.services.files.encodings import UTF_8, BinaryFile, Encoding, describe_strays, encode
from terax_qt.services.files.languages import Language, language_for
from terax_qt.services.files.lines import count_endings
from terax_qt.services.files.long_lines import BrokenLines
from terax_qt.services.files.text_file import MEGABYTE, TooLarge, read_text

# Below this, a change is looked for in the bytes: timestamps can be as coarse as two seconds.
ALWAYS_COMPARED_BYTES = MEGABYTE


class Version(NamedTuple):
    """A file as it was last seen. Without a digest, there was none."""

    digest: str = ""
    info: FileInfo | None = None
    encoding: Encoding = UTF_8
    lossy: bool = False
    note: str = ""  # see `Decoded`


class Content(NamedTuple):
    """A file's text as it was read, with the version on disk."""

    version: Version
    data: bytes = b""  # the text as UTF-8, whatever the file's encoding
    endings: tuple[str, ...] = ()  # those that it uses, the commonest first
    broken: BrokenLines | None = None  # if it has very long lines


class Opened(NamedTuple):
    """Everything that is known of a file when it is opened."""

    content: Content
    real_path: str | None
    language: Language
    conventions: Conventions
    recovered: bool  # the text is a backup's, and the version is what that was edited from


def open_file(
    host: Host, path: str | None, name: str, default_indent: Indent, backups: Backups
) -> Opened:
    """Read a file for editing.

    `name` is what its backup goes by. A backup opens even if the host cannot be reached.
    """
    if backup := backups.claim(host.name, name):
        header, text = backup
        version = Version(header.base, None, Encoding(header.encoding, header.bom))
        content = Content(version, text.encode(), endings_of(text))
    else:
        content = read_content(host, path) if path else Content(Version())
    sample = content.data[:SAMPLE_CHARACTERS].decode(errors="replace")
    real_path, conventions = path, Conventions(detect_indent(sample, default_indent))
    language = language_for(path or "", sample.partition("\n")[0])
    if path:
        indent = default_indent._replace(tabs=default_indent.tabs or language.needs_tabs)
        conventions = conventions_for(host, path, sample, indent)
        try:
            real_path = host.resolve(path)
        except (TeraxError, OSError):
            if not backup:
                raise
    return Opened(content, real_path, language, conventions, bool(backup))


def read_content(host: Host, path: str, encoding: str | None = None) -> Content:
    try:
        file = read_text(host, path, encoding=encoding)
    except FileNotFoundError:
        return Content(Version())
    data = file.text.encode()
    is_as_stored = file.encoding == UTF_8 and not file.note
    stored = data if file.lossy or is_as_stored else encode(file.text, file.encoding)
    version = Version(_digest(stored), file.info, file.encoding, file.lossy, file.note)
    return Content(version, data, endings_of(file.text), BrokenLines.of(data))


def look_again(host: Host, path: str, known: Version, encoding: str | None) -> Content | None:
    """Read the file again, or return None where its size and time show no change."""
    info = host.stat(path)
    if info and info.size > ALWAYS_COMPARED_BYTES and _same(info, known.info):
        return None
    return read_content(host, path, encoding)


def save_over(
    host: Host, path: str, data: bytes, encoding: Encoding, known: Version | None
) -> Version:
    """Raises `FileChanged` if the file holds other than `known`. None replaces anything."""
    text = data.decode(errors="replace")
    stored = encode(text, encoding)
    digest = _digest(stored)
    info = host.stat(path)
    if not info:
        host.make_folder(host.paths.dirname(path))
    elif known:
        try:
            found = look_again(host, path, known, known.encoding.name)
        except (BinaryFile, TooLarge):
            found = Content(Version())
        # It holds these very bytes when a link dropped between a write and its answer.
        if found and found.version.digest not in (known.digest or digest, digest):
            raise FileChanged(f"{path} changed on disk after it was read")
    written = host.write_bytes(path, stored, info if known else None)
    return Version(digest, written, encoding, note=describe_strays(text, encoding))


def endings_of(text: str) -> tuple[str, ...]:
    counts = count_endings(text)
    return tuple(sorted(filter(counts.get, counts), key=lambda ending: -counts[ending]))


def _same(now: FileInfo, before: FileInfo | None) -> bool:
    return before is not None and (now.size, now.modified_ns) == (before.size, before.modified_ns)


def _digest(data: bytes) -> str:
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()
