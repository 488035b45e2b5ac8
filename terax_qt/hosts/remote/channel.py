"""A far `sh` that has been given a script, with whatever the login printed taken off its pipes."""

import contextlib
import os
import shlex
import threading
from typing import IO

from terax_qt.hosts.base import Process
from terax_qt.hosts.remote.transport import Offline, Transport

# The script comes on standard input, out of sight of `ps` and of the far login shell's quoting.
# `read` takes just its one line, and leaves the rest for the program.
BOOT = ("sh", "-c", 'IFS= read -r line && eval "$line"')
MAX_GREETING_BYTES = 1 << 20
_NEWLINE = "nl=$(printf '\\n.'); nl=${nl%.}; "


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def decode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def quote(word: str) -> str:
    if "\0" in word:
        raise ValueError("embedded null byte")
    return shlex.quote(word)


def quote_path(path: str) -> str:
    """Quote a path for the remote shell. `~` stands for a home folder that is not known yet."""
    if path == "~" or path.startswith("~/"):
        return '"$HOME"' + quote(path[1:] or "/.")
    return quote(path if path.startswith("/") else f"./{path}")


def new_mark() -> str:
    return os.urandom(12).hex()


def open_channel(transport: Transport, script: str) -> Process:
    """Returns once `script` has begun."""
    mark = new_mark()
    try:
        process = transport.spawn(BOOT)
    except FileNotFoundError as error:
        raise Offline(f"{error.filename} is not installed on this machine", True) from None
    one_line = quote(f"echo {mark}; echo {mark} >&2\n{script}").replace("\n", "'\"$nl\"'")
    said: list[bytes] = []
    # On a thread, because a long greeting on this pipe would hold up the other.
    listener = threading.Thread(
        target=lambda: said.append(read_until(process.stderr, mark)[0]), daemon=True
    )
    listener.start()
    with contextlib.suppress(OSError):
        process.stdin.write(encode(f"{_NEWLINE}eval {one_line}\n"))
        process.stdin.flush()
    greeting, begun = read_until(process.stdout, mark)
    if not begun:
        process.wait(1)
        process.kill()
    listener.join()
    if not begun:
        process.close()
        raise transport.explain(greeting, b"".join(said))
    return process


def read_until(pipe: IO[bytes] | None, mark: str) -> tuple[bytes, bool]:
    """What comes before a line that ends with `mark`, and whether that line came."""
    said, end = bytearray(), encode(f"{mark}\n")
    while pipe and len(said) < MAX_GREETING_BYTES and (line := pipe.readline(MAX_GREETING_BYTES)):
        if line.endswith(end):
            return bytes(said + line[: -len(end)]), True
        said += line
    return bytes(said), False
