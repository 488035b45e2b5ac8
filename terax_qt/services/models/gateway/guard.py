"""Keeps the gateway to the endpoint that the request at hand names.

Two layers, because litellm has many routes and builds its own clients. Every HTTP transport
checks the origin of each request, so of each redirect too. An audit hook refuses any connection
that such a request did not open, and judges the address that a name resolved to.
"""

import ipaddress
import os
import socket
import sys
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import httpx
import truststore

from terax_qt.services.models.gateway import proxies

_METADATA_NAMES = {"metadata", "metadata.google.internal", "metadata.goog", "instance-data"}
_METADATA_ADDRESSES = {
    ipaddress.ip_address(address)
    for address in ("fd00:ec2::254", "fd20:ce::254", "100.100.100.200", "168.63.129.16")
}
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
KEPT_BYTES = 1 << 14


class AddressRefused(PermissionError):
    """The address is not one that the request may reach."""


@dataclass
class Exchange:
    """One request to an endpoint, and what the transport saw, which litellm's errors lose."""

    url: httpx.URL
    refusal: str = ""
    failure: Exception | None = None
    status: int = 0
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes = b""  # the end of the last response
    responses: list[Any] = field(default_factory=list)

    def refuse(self, reason: str) -> AddressRefused:
        self.refusal = reason
        return AddressRefused(reason)


_exchange: ContextVar[Exchange | None] = ContextVar("exchange", default=None)
_sending: ContextVar[Exchange | None] = ContextVar("sending", default=None)
_known_hosts: set[str] = set()


def install() -> None:
    truststore.inject_into_ssl()  # so that a company's own certificate authority counts
    _known_hosts.update(proxies.adopt())
    wrap(httpx)
    sys.addaudithook(audit)


@contextmanager
def talking_to(url: str) -> Iterator[Exchange]:
    exchange = Exchange(httpx.URL(url))
    proxies.note_endpoint(exchange.url.host)
    token = _exchange.set(exchange)
    try:
        yield exchange
    finally:
        _exchange.reset(token)


def is_forbidden(host: str) -> bool:
    """Whether a name or an address is link-local or a cloud's metadata service."""
    try:
        address = ipaddress.ip_address(host.partition("%")[0])
    except ValueError:
        return host.lower().rstrip(".") in _METADATA_NAMES
    if isinstance(address, ipaddress.IPv6Address) and (address.ipv4_mapped or address in _NAT64):
        address = ipaddress.IPv4Address(address.packed[-4:])
    return address.is_link_local or address in _METADATA_ADDRESSES


@contextmanager
def sending(url: Any) -> Iterator[Exchange]:
    """Surrounds a transport's work on one request."""
    exchange = _exchange.get()
    if exchange is None:
        raise AddressRefused(f"{url.host} is not a configured endpoint")
    if is_forbidden(url.host):
        raise exchange.refuse(f"{url.host} is a link-local or metadata address")
    allowed = exchange.url
    if (url.scheme, url.host, url.port) != (allowed.scheme, allowed.host, allowed.port):
        origin = f"{url.scheme}://{url.netloc.decode()}"
        raise exchange.refuse(f"it led to {origin}, which is not the configured endpoint")
    _known_hosts.add(url.raw_host.decode())
    token = _sending.set(exchange)
    try:
        yield exchange
    except Exception as error:
        exchange.failure = error
        raise
    finally:
        _sending.reset(token)


def audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "socket.connect" and arguments[0].family in (socket.AF_INET, socket.AF_INET6):
        host, exchange = arguments[1][0], _sending.get()
        if exchange is None:
            raise AddressRefused(f"{host} is not a configured endpoint")
        if is_forbidden(host):
            raise exchange.refuse(f"it resolves to {host}, a link-local or metadata address")
    elif event == "socket.getaddrinfo" and arguments[0]:
        # Resolved on a thread that has no context, so only the name itself can be judged.
        name = os.fsdecode(arguments[0])
        if name not in _known_hosts:
            raise AddressRefused(f"{name} is not a configured endpoint")


def wrap(library: Any) -> None:
    """Put the guard into a library's transports.

    `library` is httpx or its fork httpx2; litellm uses both.
    """
    send_async = library.AsyncHTTPTransport.handle_async_request
    send = library.HTTPTransport.handle_request

    class Recorded(library.AsyncByteStream):  # type: ignore[misc]
        def __init__(self, stream: Any, exchange: Exchange) -> None:
            self._stream, self._exchange = stream, exchange

        async def __aiter__(self) -> AsyncIterator[bytes]:
            self._exchange.body = b""
            async for piece in self._stream:
                self._exchange.body = (self._exchange.body + piece)[-KEPT_BYTES:]
                yield piece

        async def aclose(self) -> None:
            await self._stream.aclose()

    async def guarded_async(transport: Any, request: Any) -> Any:
        request.headers["Accept-Encoding"] = "identity"  # so that the recorded body can be read
        with sending(request.url) as exchange:
            response = await send_async(transport, request)
        exchange.status, exchange.headers = response.status_code, response.headers
        response.stream = Recorded(response.stream, exchange)
        exchange.responses.append(response)
        return response

    def guarded(transport: Any, request: Any) -> Any:
        with sending(request.url):
            return send(transport, request)

    library.AsyncHTTPTransport.handle_async_request = guarded_async
    library.HTTPTransport.handle_request = guarded
