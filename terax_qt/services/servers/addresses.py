"""Local addresses: in a program's output, and as people type them."""

import ipaddress
import re
from urllib.parse import urlsplit

from terax_qt.core.errors import TeraxError

# Enough for an address with colours in it, should a read end in its middle.
_KEPT_BYTES = 512
_ESCAPE = re.compile(rb"\x1b(?:\[[0-?]*[ -/]*[@-~]|\([0-B])")
_ANY_INTERFACE = rb"0\.0\.0\.0|\[::\]"
_LOCAL = re.compile(
    rb"(https?)://(localhost|127(?:\.\d{1,3}){3}|\[::1\]|%b):(\d{1,5})(/[\w./~%%?=&#-]{0,300})?"
    % _ANY_INTERFACE
)


class Announcements:
    """Collects the local addresses that one program prints. The caller checks who listens."""

    def __init__(self) -> None:
        self._tail = b""

    def feed(self, data: bytes) -> dict[int, str]:
        """Return the addresses in new output.

        By port. An address that the last read cut short comes again, whole.
        """
        data = self._tail + data
        self._tail = data[-_KEPT_BYTES:]
        if b"://" not in data or not re.search(rb"://[l01\[\x1b\r]", data):
            return {}
        text = _ESCAPE.sub(b"", data)
        # ConPTY and multiplexers wrap with real line breaks, even within a port's digits.
        joined = dict(_find(text.translate(None, b"\r\n"), paths=False))
        return joined | dict(_find(text, paths=True))


def _find(text: bytes, paths: bool) -> list[tuple[int, str]]:
    found = []
    for scheme, name, port, path in _LOCAL.findall(text):
        name = re.sub(_ANY_INTERFACE, b"localhost", name)
        url = b"%b://%b:%b%b" % (scheme, name, port, (paths and path.rstrip(b".")) or b"/")
        found.append((int(port), url.decode()))
    return found


def local_port(url: str) -> int | None:
    """The port, if `url` is a web address on the loopback interface."""
    try:
        parts = urlsplit(url)
        name = parts.hostname or ""
        # A browser takes a backslash for a slash, and so would go to another host.
        if parts.scheme not in ("http", "https") or "\\" in parts.netloc:
            return None
        if name != "localhost" and not name.endswith(".localhost"):
            address = ipaddress.ip_address(name)
            if not (address.is_loopback or address.is_unspecified):
                return None
        return parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        return None


def typed_address(text: str) -> str:
    """Turn what the user typed, such as `5173` or `example.com`, into a URL."""
    url = re.sub(r"^:?(?=\d{1,5}(/|$))", "localhost:", text.strip())
    if "://" not in url:
        url = f"http://{url}" if local_port(f"http://{url}") else f"https://{url}"
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or " " in parts.netloc:
        raise TeraxError(f"The preview opens only http and https addresses, not {text.strip()}")
    return re.sub(r"(?<=://)(0\.0\.0\.0|\[::\])", "localhost", url, count=1)
