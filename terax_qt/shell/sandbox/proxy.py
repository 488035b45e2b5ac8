"""The sandbox's one way to the network: an HTTP proxy that reaches only allowed domains.

It owns a thread with an event loop; its methods may be called from any other thread.
"""

import asyncio
import contextlib
import ipaddress
import os
import re
import socket
import sys
import threading
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from typing import Any
from urllib.parse import urlsplit

Resolver = Callable[[str, int], list[str]]
_Handler = Callable[[asyncio.StreamReader, asyncio.StreamWriter], Coroutine[Any, Any, None]]
_WEB_PORTS = (80, 443)
_CONNECT_SECONDS = 20
_MAX_LISTENERS = 200


class DomainRefused(Exception):
    """The domain is not on the allow list."""


def resolve(name: str, port: int) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(name, port, type=socket.SOCK_STREAM)]


def permitted_addresses(
    name: str, port: int, domains: Sequence[str], resolver: Resolver = resolve
) -> list[str]:
    """Where to connect. A name is matched before it is looked up: DNS would carry data out."""
    name = name.lower().rstrip(".")
    if not any(_matches(domain, name, port) for domain in domains):
        raise DomainRefused(f"{name}:{port} is not in agent.sandbox_domains")
    addresses = resolver(name, port)
    for address in map(ipaddress.ip_address, addresses):
        address = getattr(address, "ipv4_mapped", None) or address
        meant = str(address) == name or (name == "localhost" and address.is_loopback)
        if address.is_link_local or not (address.is_global or meant):
            raise DomainRefused(f"{name} leads to the private address {address}")
    return addresses


def _matches(domain: str, name: str, port: int) -> bool:
    try:
        entry = urlsplit(domain.strip() if "//" in domain else f"//{domain.strip()}")
        ports = (entry.port,) if entry.port else _WEB_PORTS
    except ValueError:
        return False
    pattern = (entry.hostname or "").rstrip(".")
    covered = name.endswith(pattern[1:]) if pattern.startswith("*.") else name == pattern
    return covered and port in ports


class DomainProxy:
    """Forwards a sandbox's connections to allowed domains."""

    def __init__(self, domains: Callable[[], Sequence[str]]) -> None:
        self._domains = domains
        self._lock = threading.Lock()
        self._port = 0
        self._socket_path = ""
        self._tasks: set[asyncio.Task[None]] = set()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, name="sandbox-proxy", daemon=True)
        self._thread.start()

    def listen_on_loopback(self) -> int:
        """Listen on a local port, for a sandbox that shares our network."""
        with self._lock:
            if not self._port:
                listener = socket.create_server(("127.0.0.1", 0))
                self._port = listener.getsockname()[1]
                self._start(self._serve(listener, self._answer))
            return self._port

    def local_ports(self) -> list[int]:
        """The ports of this machine's `localhost` that are allowed, as `localhost:8000` is."""
        named = (re.search(r":(\d{1,5})/?\s*$", domain) for domain in self._domains())
        return [port for found in named if found and self._local_addresses(port := int(found[1]))]

    def receive_listeners(self, folder: str, proxy_port: int) -> str:
        """Open the socket on which `listen.py` hands over the ports of a sandbox's own network.

        Any but `proxy_port` leads straight to the same port of this machine.
        """
        if sys.platform == "win32":
            raise OSError("Windows cannot pass a socket over another")
        path = os.path.join(folder, "proxy.sock")
        with self._lock:
            if path != self._socket_path or not os.path.lexists(path):
                door = socket.create_server(path, family=socket.AF_UNIX)
                door.setblocking(False)
                self._socket_path = path
                self._start(self._admit(door, proxy_port))
        return path

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    def _run(self) -> None:
        self._loop.run_forever()
        if tasks := asyncio.all_tasks(self._loop):
            for task in tasks:
                task.cancel()
            self._loop.run_until_complete(asyncio.wait(tasks))
        self._loop.close()

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        def start() -> None:
            self._tasks.add(task := self._loop.create_task(work))
            task.add_done_callback(self._tasks.discard)

        self._loop.call_soon_threadsafe(start)

    def _local_addresses(self, port: int) -> list[str]:
        names = {"localhost": ["127.0.0.1", "::1"], "127.0.0.1": ["127.0.0.1"], "::1": ["::1"]}
        allowed = (n for n in names if any(_matches(domain, n, port) for domain in self._domains()))
        return names.get(next(allowed, ""), [])

    async def _admit(self, door: socket.socket, proxy_port: int) -> None:
        if sys.platform == "win32":
            return
        with door:
            while True:
                sender, _ = await self._loop.sock_accept(door)
                with sender, contextlib.suppress(OSError):
                    sender.settimeout(_CONNECT_SECONDS)
                    received = await asyncio.to_thread(socket.recv_fds, sender, 1, _MAX_LISTENERS)
                    for listener in (socket.socket(fileno=number) for number in received[1]):
                        port = listener.getsockname()[1]
                        answer = self._answer if port == proxy_port else partial(self._pass, port)
                        self._start(self._serve(listener, answer))

    async def _serve(self, listener: socket.socket, answer: _Handler) -> None:
        def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            self._start(answer(reader, writer))

        with contextlib.closing(await asyncio.start_server(accept, sock=listener)):
            await asyncio.Event().wait()

    async def _pass(
        self, port: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        with contextlib.closing(writer), contextlib.suppress(OSError):
            if addresses := self._local_addresses(port):
                far_reader, far_writer = await _connect(addresses, port)
                with contextlib.closing(far_writer):
                    await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer):
            try:
                await self._relay(reader, writer)
            except DomainRefused as refusal:
                writer.write(_failure("403 Forbidden", refusal))
            except (OSError, ValueError, EOFError, asyncio.LimitOverrunError) as error:
                writer.write(_failure("502 Bad Gateway", error))

    async def _relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        first, *headers = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").split("\r\n")[:-2]
        method, target, version = first.split(" ")
        url = urlsplit(f"//{target}" if method == "CONNECT" else target)
        port = url.port or 80
        addresses = await asyncio.to_thread(
            permitted_addresses, url.hostname or "", port, self._domains()
        )
        far_reader, far_writer = await _connect(addresses, port)
        with contextlib.closing(far_writer):
            if method == "CONNECT":
                writer.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            else:
                # One request a connection, because the next might be meant for another host.
                dropped = ("proxy-", "connection:", "host:")
                kept = [line for line in headers if not line.lower().startswith(dropped)]
                path = (url.path or "/") + (f"?{url.query}" if url.query else "")
                head = [f"{method} {path} {version}", f"Host: {url.netloc}", *kept]
                far_writer.write(
                    "\r\n".join([*head, "Connection: close\r\n\r\n"]).encode("latin-1")
                )
            await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))


async def _connect(
    addresses: list[str], port: int
) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    for address in addresses[:-1]:
        with contextlib.suppress(OSError):
            return await asyncio.wait_for(asyncio.open_connection(address, port), _CONNECT_SECONDS)
    return await asyncio.wait_for(asyncio.open_connection(addresses[-1], port), _CONNECT_SECONDS)


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.suppress(OSError):
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()
    with contextlib.suppress(OSError):
        writer.write_eof()


def _failure(status: str, cause: Exception) -> bytes:
    body = f"Terax Qt sandbox: {cause}\n".encode()
    return f"HTTP/1.1 {status}\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body
