"""Forbidden addresses meet only a fake resolver and transport; nothing is sent to them."""

import asyncio
import contextlib
import os
import select
import signal
import socket
import ssl
import subprocess
import sys
import threading
from types import SimpleNamespace

import httpx
import psutil
import pytest

from terax_qt.core.cancel import Cancel
from terax_qt.core.schema import models
from terax_qt.core.settings import Settings
from terax_qt.services.models.client import Gateway
from terax_qt.services.models.gateway import guard
from terax_qt.services.models.types import ModelError
from tests.models.talk import HELLO, reply
from tests.support.model_fixtures import use_server
from tests.support.model_server import ModelServer, Raw, events, say
from tests.support.waiting import wait_for

RECORDER = """
import sys
def record(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        with open({path!r}, "a") as file:
            print(*(arguments[1] if event == "socket.connect" else arguments)[:2], file=file)
sys.addaudithook(record)
"""
INTERNET_SOCKET = SimpleNamespace(family=socket.AF_INET)


def fetch_through_fakes(url, resolves_to, redirect=None):
    """The addresses that got a connection, and why the guard stopped the rest."""
    reached = []

    class Transport(httpx.AsyncBaseTransport):
        handle_request = None

        async def handle_async_request(self, request):
            guard.audit("socket.getaddrinfo", (request.url.host, 80))
            address = resolves_to[len(reached)]
            guard.audit("socket.connect", (INTERNET_SOCKET, (address, 80)))
            reached.append(address)
            moved = redirect and len(reached) == 1
            return (
                httpx.Response(307, headers={"Location": redirect})
                if moved
                else httpx.Response(200)
            )

    async def fetch():
        with guard.talking_to(url) as exchange, contextlib.suppress(guard.AddressRefused):
            await httpx.AsyncClient(transport=Transport(), follow_redirects=True).get(url)
        return exchange.refusal

    transports = {"AsyncHTTPTransport": Transport, "HTTPTransport": Transport}
    guard.wrap(SimpleNamespace(AsyncByteStream=httpx.AsyncByteStream, **transports))
    return reached, asyncio.run(fetch())


@pytest.mark.parametrize(
    "address",
    [
        "169.254.169.254",
        "fe80::1%eth0",
        "::ffff:169.254.1.1",
        "64:ff9b::a9fe:a9fe",
        "fd00:ec2::254",
    ],
)
def test_a_name_that_resolves_to_a_forbidden_address(address):
    reached, refusal = fetch_through_fakes("http://models.test/v1", [address])
    assert not reached and "link-local or metadata" in refusal


@pytest.mark.parametrize("address", ["127.0.0.1", "192.168.1.9", "203.0.113.5", "::1"])
def test_ordinary_addresses_pass(address):
    assert fetch_through_fakes("http://models.test/v1", [address]) == ([address], "")


@pytest.mark.parametrize("host", ["169.254.169.254", "Metadata.Google.Internal.", "[fe80::1]"])
def test_a_forbidden_host_is_refused_before_resolving(host):
    reached, refusal = fetch_through_fakes(f"http://{host}/v1", [])
    assert not reached and "link-local or metadata" in refusal


@pytest.mark.parametrize(
    "target", ["http://169.254.169.254/", "http://other.test/", "http://models.test:81/", "/again"]
)
def test_a_redirect_is_judged_again(target):
    answers = ["203.0.113.5", "169.254.169.254"]
    reached, refusal = fetch_through_fakes("http://models.test/v1", answers, target)
    assert reached == answers[:1] and refusal


def test_a_library_cannot_connect_or_resolve_by_itself():
    with pytest.raises(guard.AddressRefused):
        guard.audit("socket.connect", (INTERNET_SOCKET, ("203.0.113.5", 443)))
    with pytest.raises(guard.AddressRefused):
        guard.audit("socket.getaddrinfo", ("telemetry.test", 443))


@pytest.fixture
def other_server():
    with contextlib.closing(ModelServer("127.0.0.2")) as server:
        yield server


@pytest.mark.parametrize("id", ["openai", "anthropic", "gemini", "groq", "openai-compatible"])
def test_no_route_takes_a_key_along_a_redirect(gateway, model_server, other_server, id):
    gateway.store_key(gateway.provider(id, model_server.url), "a-secret-key")
    model_server.script(Raw("", 307, {"Location": f"{other_server.url}/chat/completions"}))
    with pytest.raises(ModelError) as raised:
        reply(gateway.model(f"{id}/model", model_server.url))
    assert (raised.value.kind, other_server.seen) == ("refused", [])


def test_only_the_endpoint_and_the_proxy_are_contacted(
    model_server, other_server, tmp_path, monkeypatch
):
    (tmp_path / "sitecustomize.py").write_text(RECORDER.format(path=str(tmp_path / "contacts")))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    settings = Settings()
    use_server(settings, model_server)
    with (
        contextlib.closing(ModelServer()) as proxy,
        contextlib.closing(Gateway(settings)) as gateway,
    ):
        monkeypatch.setenv("HTTP_PROXY", proxy.root)
        model_server.script(say("direct"))
        proxy.script(say("proxied"), say("proxied"))
        assert gateway.ask("hello") == "direct"
        for id in ("openai", "groq"):  # litellm has two kinds of HTTP client
            gateway.store_key(gateway.provider(id, other_server.url), "key")
            assert reply(gateway.model(f"{id}/x", other_server.url)).message.text == "proxied"

        model_server.script(say("half an answer", hold=threading.Event()))
        answer = gateway.model().stream(HELLO, (), Cancel())
        next(answer)
        os.kill(gateway.process.pid, signal.SIGKILL)
        with pytest.raises(ModelError, match="gateway stopped"):
            list(answer)
        assert gateway.list_models(gateway.provider("openai-compatible"), Cancel()) == ["scripted"]
    assert proxy.requests[0].path == f"{other_server.url}/chat/completions"
    assert other_server.seen == []
    contacts = {line.replace(" ", ":") for line in (tmp_path / "contacts").read_text().splitlines()}
    assert {f"http://{contact}" for contact in contacts} == {model_server.root, proxy.root}


@pytest.fixture
def own_gateway(model_server, monkeypatch):
    """One that starts in the environment that the test sets up."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    use_server(settings := Settings(), model_server)
    with contextlib.closing(Gateway(settings)) as gateway:
        yield gateway


def test_tokens_are_counted_without_a_table_as_on_windows(
    own_gateway, model_server, monkeypatch, tmp_path
):
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    monkeypatch.setenv("CUSTOM_TIKTOKEN_CACHE_DIR", str(tmp_path))
    choice = {"index": 0, "delta": {"content": "word" * 50}, "finish_reason": "stop"}
    model_server.script(events({"id": "x", "choices": [choice]}, "[DONE]"))
    assert reply(own_gateway.model("openai/gpt-4o")).usage.output_tokens == 50


def serve_socks(listener, asked):
    """SOCKS 5 without a password, for one connection to an IPv4 address."""
    with listener.accept()[0] as near:
        near.recv(near.recv(2)[1])
        near.sendall(b"\x05\x00")
        request = near.recv(10)
        asked.append((socket.inet_ntoa(request[4:8]), int.from_bytes(request[8:], "big")))
        with socket.create_connection(asked[-1]) as far:
            near.sendall(b"\x05\x00\x00\x01" + bytes(6))
            while data := (ready := select.select([near, far], [], [])[0][0]).recv(1 << 16):
                (far if ready is near else near).sendall(data)


@pytest.mark.parametrize("scheme", ["socks5", "socks"])
def test_a_socks_proxy_and_exempt_networks(
    own_gateway, model_server, other_server, monkeypatch, scheme
):
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        contextlib.closing(ModelServer("127.0.1.1")) as exempt,
    ):
        threading.Thread(target=serve_socks, args=(listener, asked := []), daemon=True).start()
        monkeypatch.setenv("all_proxy", f"{scheme}://127.0.0.1:{listener.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "fd00::/8, 127.0.1.0/24,*.corp.test,<local>")
        for server in (model_server, exempt, other_server):
            server.script(say("ok"))
            assert reply(own_gateway.model(server.model, server.url)).message.text == "ok"
    assert [address for address, _ in asked] == ["127.0.0.2"]


@pytest.mark.parametrize("is_trusted", [True, False])
def test_an_authority_in_the_systems_store(own_gateway, tmp_path, monkeypatch, is_trusted):
    (store := tmp_path / "store").mkdir()
    key, certificate = tmp_path / "key", (store if is_trusted else tmp_path) / "own.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=company -days 1 -addext"
    files = ["subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*make.split(), *files], check=True, capture_output=True)
    subprocess.run(["openssl", "rehash", store], check=True)
    monkeypatch.setenv("SSL_CERT_DIR", str(store))  # where OpenSSL looks for the system's store
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with contextlib.closing(ModelServer(tls=context)) as server:
        server.script(say("ok"))
        model = own_gateway.model(server.model, server.url)
        if is_trusted:
            assert reply(model).message.text == "ok"
        else:
            with pytest.raises(ModelError, match=r"(?i)certificate"):
                reply(model)


def test_the_gateway_ignores_the_current_folder_and_exits_when_idle(tmp_path, monkeypatch):
    (tmp_path / "httpx.py").write_text("raise SystemExit('imported from the project')")
    monkeypatch.chdir(tmp_path)
    with contextlib.closing(Gateway(Settings())) as gateway:
        assert gateway.process.pid is None
        gateway.key_status(Cancel())
        child = psutil.Process(gateway.process.pid)
        assert child.cmdline()[1:3] == ["-P", "-m"]
        gateway.settings.override(models.IDLE_MINUTES, 0.001)
        gateway.key_status(Cancel())
        wait_for(lambda: not child.is_running())


def test_the_gateway_starts_where_a_socket_pair_is_a_loopback_connection():
    as_on_windows = (
        "import socket\n"
        "def pair():\n"
        "    with socket.create_server(('127.0.0.1', 0)) as door:\n"
        "        return socket.create_connection(door.getsockname()), door.accept()[0]\n"
        "socket.socketpair = pair\n"
        "import terax_qt.services.models.gateway.__main__\n"
    )
    ended = subprocess.run([sys.executable, "-c", as_on_windows], input=b"", capture_output=True)
    assert ended.returncode == 0, ended.stderr
