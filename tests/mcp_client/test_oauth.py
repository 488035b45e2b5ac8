"""Signing in, with the SDK's client against a server that follows RFCs 9728, 8414 and 7591."""

import json
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from terax_qt.agent.mcp.client import token_store
from terax_qt.services.secrets import keychain
from tests.support.waiting import wait_for

TOKEN = "t" * 3000  # more than one entry of Windows' keychain holds


class Protected(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode() if body else b"")

    def do_GET(self):
        root, query = self.server.root, dict(parse_qsl(urlsplit(self.path).query))
        if "oauth-protected-resource" in self.path:
            self.answer({"resource": f"{root}/mcp", "authorization_servers": [root]})
        elif "oauth-authorization-server" in self.path:
            named = {"authorization": "authorize", "token": "token", "registration": "register"}
            about = {f"{kind}_endpoint": f"{root}/{path}" for kind, path in named.items()}
            about |= {"issuer": root, "response_types_supported": ["code"]}
            self.answer(about | {"code_challenge_methods_supported": ["S256"]})
        elif self.path.startswith("/authorize"):
            back = urlencode({"code": "granted", "state": query["state"]})
            self.answer(None, 302, Location=f"{query['redirect_uri']}?{back}")
        else:
            self.answer(None, 405)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/token":
            return self.answer({"access_token": TOKEN, "token_type": "Bearer", "expires_in": 3600})
        request = json.loads(body)
        if self.path == "/register":
            return self.answer(request | {"client_id": "ours"}, 201)
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            where = f"{self.server.root}/.well-known/oauth-protected-resource/mcp"
            return self.answer(None, 401, WWW_Authenticate=f'Bearer resource_metadata="{where}"')
        if "id" not in request:
            return self.answer(None, 202)
        hello = {"protocolVersion": "2025-06-18", "serverInfo": {"name": "a", "version": "1"}}
        result = {
            "initialize": hello | {"capabilities": {"tools": {}}},
            "tools/list": {"tools": [{"name": "whoami", "inputSchema": {"type": "object"}}]},
            "tools/call": {"content": [{"type": "text", "text": "signed in"}]},
        }.get(request["method"])
        outcome = {"result": result} if result else {"error": {"code": -32601, "message": "no"}}
        return self.answer({"jsonrpc": "2.0", "id": request["id"], **outcome})


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Protected) as made:
        made.root = f"http://127.0.0.1:{made.server_port}"
        threading.Thread(target=made.serve_forever, args=(0.02,), daemon=True).start()
        yield made
        made.shutdown()


def test_one_sign_in_serves_later_chats_through_the_keychain(setup, server, monkeypatch):
    stored = {}
    monkeypatch.setattr(token_store, "_has_keychain", lambda: True)
    for name, method in {
        "read": stored.get,
        "write": stored.__setitem__,
        "delete": stored.pop,
    }.items():
        monkeypatch.setattr(keychain, name, method)
    setup.configure({"work": {"url": f"{server.root}/mcp"}})
    chat = setup.chat()
    assert setup.use(chat, "whoami").status == "error"
    [connection] = chat.chat.mount.connections
    assert f"needs a sign-in. Open {connection.sign_in_url}" in chat.notices
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    browser.open(connection.sign_in_url).close()
    wait_for(lambda: connection.state == "ready", explain=lambda: connection.log)
    assert setup.use(chat, "whoami").output == "signed in"
    assert setup.use(setup.chat(), "whoami").output == "signed in"
    assert max(map(len, stored.values())) == token_store.PIECE
