"""Reads the signed release feed, and downloads a package that matches it. It all blocks."""

import base64
import hashlib
import platform
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urljoin, urlsplit

import httpx
import msgspec
import truststore
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_der_public_key
from msgspec import Meta, Struct
from packaging.version import InvalidVersion, Version

from terax_qt import __version__
from terax_qt.core import paths
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError

MAX_FEED_BYTES = 1_000_000
MAX_PACKAGE_BYTES = 2_000_000_000
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_MACHINES = {"amd64": "x86_64", "arm64": "aarch64"}


class Build(Struct):
    """How this copy was packaged. A checkout or a pip install has none of it."""

    feed: str = ""
    package: str = ""
    key: str = ""  # the public Ed25519 key that signs the feed, as base64 of its DER form


class Asset(Struct):
    """One downloadable package of a release."""

    name: Annotated[str, Meta(pattern=r"^\w[\w.+-]{0,199}\Z")]  # beside the feed
    package: str
    machine: str
    size: Annotated[int, Meta(gt=0, le=MAX_PACKAGE_BYTES)]
    sha256: Annotated[str, Meta(pattern=r"^[0-9a-fA-F]{64}\Z")]


class Release(Struct):
    """A version and its packages."""

    format: Literal[1]
    version: str
    assets: list[Asset]

    def asset_for(self, package: str) -> Asset | None:
        wanted = (package, machine())
        return next((each for each in self.assets if (each.package, each.machine) == wanted), None)


def machine() -> str:
    name = platform.machine().lower()
    return _MACHINES.get(name, name)


def this_build() -> Build:
    path = paths.bundled("resources", "build.json")
    return msgspec.json.decode(path.read_bytes(), type=Build) if path.exists() else Build()


def newer_release(feed: str, cancel: Cancel) -> Release | None:
    if not (key := this_build().key):
        raise TeraxError("This copy has no key to check a feed. Update it as you installed it.")
    body = b"".join(_fetch(feed, MAX_FEED_BYTES, cancel))
    _verify(feed, body, key, cancel)
    try:
        release = msgspec.json.decode(body.decode("utf-8-sig"), type=Release)
        return release if Version(release.version) > Version(__version__) else None
    except (msgspec.DecodeError, InvalidVersion, UnicodeDecodeError) as error:
        raise TeraxError(f"{feed} is not a release feed: {error}") from None


def download(feed: str, asset: Asset, cancel: Cancel, on_progress: Callable[[int], object]) -> Path:
    """Download a package.

    `on_progress` gets each new percentage. Nothing is left of a download that fails.
    """
    target = paths.cache_dir() / "updates" / asset.name
    target.parent.mkdir(parents=True, exist_ok=True)
    for earlier in target.parent.iterdir():
        earlier.unlink()
    partial, digest, percent = target.with_name("download.part"), hashlib.sha256(), -1
    try:
        with open(partial, "wb") as file:
            for chunk in _fetch(urljoin(feed, asset.name), asset.size, cancel):
                digest.update(chunk)
                file.write(chunk)
                if percent != (now := file.tell() * 100 // asset.size):
                    on_progress(percent := now)
        if digest.hexdigest() != asset.sha256.lower():
            raise TeraxError(f"{asset.name} does not match its checksum, so it was deleted")
        return partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _verify(feed: str, body: bytes, key: str, cancel: Cancel) -> None:
    public_key = load_der_public_key(base64.b64decode(key))
    assert isinstance(public_key, Ed25519PublicKey)
    parts = urlsplit(feed)
    try:
        signature = b"".join(_fetch(parts._replace(path=f"{parts.path}.sig").geturl(), 64, cancel))
        public_key.verify(signature, body)
    except TeraxError as error:
        raise TeraxError(f"The feed has no signature, so it is refused. {error}") from None
    except InvalidSignature:
        raise TeraxError(f"{feed} is not signed with this app's key, so it is refused") from None


def _fetch(url: str, limit: int, cancel: Cancel) -> Iterator[bytes]:
    with _client(url) as client, client.stream("GET", url) as response:
        if response.is_error:
            raise TeraxError(f"{url} answered {response.status_code} {response.reason_phrase}")
        for chunk in response.iter_bytes(1 << 16):
            cancel.check()
            if (limit := limit - len(chunk)) < 0:
                raise TeraxError(f"{url} is larger than the limit")
            yield chunk


@contextmanager
def _client(url: str) -> Iterator[httpx.Client]:
    hooks, trust = {"request": [_require_https]}, truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        with httpx.Client(
            follow_redirects=True, timeout=30, event_hooks=hooks, verify=trust
        ) as client:
            yield client
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise TeraxError(f"Cannot read {url}: {error}") from None


def _require_https(request: httpx.Request) -> None:
    """Refuse an address that is not HTTPS.

    For redirects too: an old feed, replayed, would still have a good signature.
    """
    if request.url.scheme != "https" and request.url.host not in _LOOPBACK:
        raise TeraxError(f"Updates must use https, but the address is {request.url}")
