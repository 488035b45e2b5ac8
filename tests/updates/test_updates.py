import base64
import hashlib
import json
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from terax_qt.core import paths
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import updates as update_settings
from terax_qt.services import updates
from terax_qt.ui.widgets import Button

PACKAGE = os.urandom(300_000)


@pytest.fixture(autouse=True)
def key(monkeypatch):
    private = Ed25519PrivateKey.generate()
    public = private.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
    build = updates.Build(package="deb", key=base64.b64encode(public).decode())
    monkeypatch.setattr(updates, "this_build", lambda: build)
    return private


@pytest.fixture
def publish(tmp_path, key):
    """Serves a feed with one package on loopback, and returns the feed's address."""
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    )
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def write(version="99.0", served=PACKAGE, **changes):
        asset = {"name": "t.deb", "package": "deb", "machine": updates.machine()}
        asset |= {"size": len(PACKAGE), "sha256": hashlib.sha256(PACKAGE).hexdigest(), **changes}
        feed = {"format": 1, "version": version, "assets": [asset]}
        (tmp_path / "feed.json").write_text(json.dumps(feed))
        (tmp_path / "feed.json.sig").write_bytes(key.sign(json.dumps(feed).encode()))
        (tmp_path / "t.deb").write_bytes(served)
        return f"http://127.0.0.1:{server.server_port}/feed.json"

    yield write
    server.shutdown()
    server.server_close()


def fetch(feed):
    asset = updates.newer_release(feed, Cancel()).asset_for("deb")
    return updates.download(feed, asset, Cancel(), lambda _: None)


def test_a_release_goes_from_the_feed_to_the_installer(
    workbench, qtbot, publish, monkeypatch, home
):
    (opener := home / "xdg-open").write_text(
        f'#!/bin/sh\necho "$1" > {home}/t && mv {home}/t {home}/opened\n'
    )
    opener.chmod(0o755)
    monkeypatch.setenv("PATH", f"{home}:{os.environ['PATH']}")
    workbench.settings.set(update_settings.FEED, publish())
    workbench.window.run("app.check_for_updates")
    for label in ("Download", "Install"):

        def buttons(label=label):
            return [b for b in workbench.window.findChildren(Button) if b.text() == label]

        qtbot.waitUntil(lambda: bool(buttons()), timeout=30_000)
        buttons()[0].click()
    qtbot.waitUntil((home / "opened").exists, timeout=30_000)
    package = paths.cache_dir() / "updates" / "t.deb"
    assert (home / "opened").read_text().strip() == package.as_uri()
    assert package.read_bytes() == PACKAGE


def test_an_older_release_is_no_news(publish):
    assert updates.newer_release(publish("0.0.1"), Cancel()) is None


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"served": PACKAGE[:-1] + bytes([PACKAGE[-1] ^ 1])}, "does not match its checksum"),
        ({"served": PACKAGE * 2}, "larger than the limit"),
        ({"name": "../t.deb"}, r"assets\[0\].name"),
        ({"name": "gone.deb"}, "404"),
        ({"version": "next"}, "not a release feed"),
    ],
)
def test_a_bad_release_is_refused_and_leaves_nothing(publish, changes, told):
    with pytest.raises(TeraxError, match=told):
        fetch(publish(**changes))
    assert list(paths.cache_dir().glob("updates/*")) == []


def test_a_redirect_to_plain_http_is_not_followed(monkeypatch):
    asked = []

    def answer(request):
        asked.append(str(request.url))
        return httpx.Response(302, headers={"location": "http://releases.example/feed.json"})

    monkeypatch.setattr(
        httpx, "Client", partial(httpx.Client, transport=httpx.MockTransport(answer))
    )
    with pytest.raises(TeraxError, match="must use https"):
        updates.newer_release("https://releases.example/feed.json", Cancel())
    assert asked == ["https://releases.example/feed.json"]


def test_a_feed_that_is_not_signed_with_the_built_in_key_is_refused(publish, tmp_path, monkeypatch):
    address, feed, signature = publish(), tmp_path / "feed.json", tmp_path / "feed.json.sig"
    feed.write_text(feed.read_text().replace("99.0", "98.0"))
    with pytest.raises(TeraxError, match="not signed with this app's key"):
        fetch(address)
    signature.write_bytes(Ed25519PrivateKey.generate().sign(feed.read_bytes()))
    with pytest.raises(TeraxError, match="not signed with this app's key"):
        fetch(address)
    signature.unlink()
    with pytest.raises(TeraxError, match="no signature"):
        fetch(address)
    monkeypatch.setattr(updates, "this_build", updates.Build)
    with pytest.raises(TeraxError, match="no key"):
        fetch(publish())
