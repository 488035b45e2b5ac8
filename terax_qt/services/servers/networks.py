"""The sandboxes' own loopback networks, so that a preview can reach the servers in them."""

import contextlib
import re
from collections.abc import Callable
from typing import NamedTuple

from terax_qt.hosts.base import Forward, Host, Process

_LISTENING = re.compile(rb"^ *\d+: \w+:(\w{4}) \S+ 0A(?: +\S+){5} +(\d+)", re.MULTILINE)


class Network(NamedTuple):
    """One sandbox's network, and the way to connect into it."""

    host: Host
    pid: int  # of a process in it
    dial: Callable[[int], Process]  # a process whose pipes are a connection to that port


_networks: list[Network] = []


def register(network: Network) -> Callable[[], None]:
    """Returns the function that takes it off the list."""
    _networks.append(network)
    return lambda: _networks.remove(network)


def networks_on(host: Host) -> list[Network]:
    return [network for network in _networks[:] if network.host is host]


def listening_sockets(host: Host, network: Network | None = None) -> dict[bytes, int]:
    """Ports by their sockets' inodes, on Linux: in a sandbox's network, or in the host's own."""
    folder = f"/proc/{network.pid}/net" if network else "/proc/net"
    sockets: dict[bytes, int] = {}
    for table in ("tcp", "tcp6"):
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            rows = _LISTENING.findall(host.read_bytes(f"{folder}/{table}"))
            sockets |= {inode: int(port, 16) for port, inode in rows}
    return sockets


def forward_port(host: Host, port: int) -> Forward:
    """Make a server on the host reachable here, whether or not it runs in a sandbox. It blocks."""
    for network in networks_on(host):
        in_sandbox = port in listening_sockets(host, network).values()
        if in_sandbox and port not in listening_sockets(host).values():
            from terax_qt.hosts.remote.forward import forward

            return forward(port, network.dial)
    return host.forward(port)
