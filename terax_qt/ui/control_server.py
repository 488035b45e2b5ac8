"""A socket for requests. Only its owner can connect; each connection carries one request."""

from __future__ import annotations

import contextlib
import json
import logging
import os
import socket
import stat
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import shiboken6
from PySide6.QtCore import QObject, QSocketNotifier

from terax_qt.core.errors import TeraxError, describe
from terax_qt.hosts import control_socket

if TYPE_CHECKING:
    from PySide6.QtNetwork import QLocalServer, QLocalSocket

Handler = Callable[[str, dict[str, Any], "ControlReply"], None]
MAX_PATH_BYTES = 103  # of `sockaddr_un` on macOS, the smallest
log = logging.getLogger(__name__)


class ControlReply:
    """Sends the answer to one request."""

    def __init__(self, connection: QLocalSocket) -> None:
        self._connection = connection
        self._given = False

    def __call__(self, outcome: object) -> None:
        """Takes the result, or an exception. Only the first call counts."""
        connection, self._given = self._connection, True
        connected = connection.LocalSocketState.ConnectedState
        if shiboken6.isValid(connection) and connection.state() == connected:
            body = {"result": outcome}
            if isinstance(outcome, Exception):
                body = {"error": describe(outcome)}
            connection.write(json.dumps(body).encode() + b"\n")
            connection.flush()
            connection.disconnectFromServer()

    def if_abandoned(self, then: Callable[[], object]) -> None:
        """Call back if the caller goes away without its answer."""
        self._connection.disconnected.connect(lambda: self._given or then())


class ControlServer(QObject):
    """Listens on a local socket and hands each request to a handler."""

    _first_call: QSocketNotifier

    def __init__(self, address: str, handler: Handler, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._handler = handler
        if len(os.fsencode(address)) > MAX_PATH_BYTES:
            raise TeraxError(f"{address} is too long for a socket (over {MAX_PATH_BYTES} bytes)")
        if control_socket.is_listening(address):
            raise TeraxError(f"Another program is listening at {address}")
        if os.path.lexists(address):
            if not stat.S_ISSOCK(os.lstat(address).st_mode):
                raise TeraxError(f"{address} exists and is not a socket")
            os.unlink(address)
        self._address = address
        self._server: QLocalServer | None = None
        self._bound: socket.socket | None = None
        if sys.platform == "win32":
            self._serve()
        else:
            # QtNetwork costs a launch 12 ms, so it takes over when the first client calls.
            self._bound = _bind(address)
            self._first_call = QSocketNotifier(
                self._bound.fileno(), QSocketNotifier.Type.Read, self
            )
            self._first_call.activated.connect(self._serve)

    def close(self) -> None:
        if self._server:
            self._server.close()
        elif self._bound:
            self._first_call.setEnabled(False)
            self._bound.close()
            with contextlib.suppress(OSError):
                os.unlink(self._address)

    def _serve(self) -> None:
        from PySide6.QtNetwork import QLocalServer

        self._server = server = QLocalServer(self)
        server.newConnection.connect(self._accept)
        if self._bound:
            self._first_call.setEnabled(False)
            listening = server.listen(self._bound.detach())
        else:
            server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
            listening = server.listen(self._address)
        if not listening:
            raise TeraxError(f"Cannot listen at {self._address}: {server.errorString()}")

    def _accept(self) -> None:
        while self._server and (connection := self._server.nextPendingConnection()):
            connection.disconnected.connect(partial(_discard, connection))
            connection.readyRead.connect(partial(self._read, connection))

    def _read(self, connection: QLocalSocket) -> None:
        reply = ControlReply(connection)
        if connection.bytesAvailable() > control_socket.MAX_REQUEST_BYTES:
            reply(
                TeraxError(f"A request may be at most {control_socket.MAX_REQUEST_BYTES:,} bytes")
            )
        elif connection.canReadLine():
            try:
                verb, arguments = _parse(bytes(connection.readAll().data()))
                self._handler(verb, arguments, reply)
            except Exception as error:
                if not isinstance(error, TeraxError | OSError):
                    log.exception("A control request failed")
                reply(error)


def _discard(connection: QLocalSocket) -> None:
    if shiboken6.isValid(connection):  # it also disconnects while it dies with its server
        connection.setParent(None)  # or PySide keeps its wrapper for as long as the server
        connection.deleteLater()


def _bind(address: str) -> socket.socket:
    if sys.platform == "win32":
        raise TeraxError("Windows listens on a named pipe")
    bound, umask = socket.socket(socket.AF_UNIX), os.umask(0o177)
    try:
        bound.bind(address)
        bound.listen()
    except OSError as error:
        bound.close()
        raise TeraxError(f"Cannot listen at {address}: {error.strerror}") from None
    finally:
        os.umask(umask)
    return bound


def _parse(line: bytes) -> tuple[str, dict[str, Any]]:
    try:
        message = json.loads(line)
        return str(message["verb"]), dict(message.get("arguments", {}))
    except (ValueError, KeyError, TypeError, RecursionError):
        raise TeraxError("Expected one line of JSON with a verb and its arguments") from None
