"""A port on this machine's loopback that leads to a far one. It outlasts a dropped link."""

import contextlib
import socket
import struct
import sys
import threading
from collections.abc import Callable

from terax_qt.hosts.base import Forward, Process
from terax_qt.hosts.pipes import read_some

MAX_CONNECTIONS = 64
# For `sh -c`: joins its pipes to the port of `localhost` that its argument names.
DIAL_SCRIPT = """
if command -v bash >/dev/null; then
    exec bash -c 'exec 3<>/dev/tcp/localhost/$0 4<&0 || exit
        cat <&3 & down=$!; { cat <&4 >&3; kill $down; } >/dev/null & wait $down' "$1"
fi
exec nc localhost "$1"
"""


def forward(port: int, dial: Callable[[int], Process]) -> Forward:
    """Forward a remote port.

    The same number where it is free, because dev servers put theirs into their pages.
    """
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError:
        listener = socket.create_server(("127.0.0.1", 0))
    clients: set[socket.socket] = set()
    room = threading.Semaphore(MAX_CONNECTIONS)

    def serve(client: socket.socket) -> None:
        with contextlib.suppress(OSError), client:
            _carry(client, lambda: dial(port))
        clients.discard(client)
        room.release()

    def accept() -> None:
        with contextlib.suppress(OSError):
            while room.acquire():
                clients.add(client := listener.accept()[0])
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                threading.Thread(target=serve, args=(client,), daemon=True).start()

    def close() -> None:
        for each in (listener, *clients):
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
        listener.close()

    threading.Thread(target=accept, name="host-forward", daemon=True).start()
    return Forward(listener.getsockname()[1], close)


def _carry(client: socket.socket, dial: Callable[[], Process]) -> None:
    """Copy one connection both ways.

    No answer ends in a reset, which a browser takes for a server that is away.
    """
    client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _linger(True))
    with contextlib.closing(dial()) as far:
        threading.Thread(target=_upload, args=(client, far), daemon=True).start()
        ends = socket.SHUT_RD  # wakes `_upload`, and sends nothing
        try:
            while data := read_some(far.stdout):
                if ends == socket.SHUT_RD:
                    client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _linger(False))
                    ends = socket.SHUT_RDWR
                client.sendall(data)
        finally:
            client.shutdown(ends)


def _linger(resets: bool) -> bytes:
    return struct.pack("HH" if sys.platform == "win32" else "ii", resets, 0)


def _upload(client: socket.socket, far: Process) -> None:
    with contextlib.suppress(OSError, ValueError), far.stdin:
        while data := client.recv(1 << 16):
            far.stdin.write(data)
            far.stdin.flush()
