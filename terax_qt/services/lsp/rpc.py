"""JSON-RPC over a child's pipes. Sending never blocks, so the GUI thread may notify."""

import contextlib
import itertools
import json
import queue
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from typing import Any

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled
from terax_qt.hosts.base import Process
from terax_qt.services.lsp.protocol import ServerError

MAX_MESSAGE_BYTES = 64 << 20
_MAX_HEADER_BYTES = 4096
_METHOD_NOT_FOUND = -32601
_OUTDATED = (-32800, -32801)
Message = dict[str, Any]


class RpcConnection:
    """A JSON-RPC connection to a process.

    `handle(method, params)` answers the server, or raises `NotImplementedError`.
    """

    def __init__(self, name: str, process: Process, handle: Callable[[str, Any], object]) -> None:
        self.name = name
        self.process = process
        self.ended = threading.Event()
        self._handle = handle
        self._ids = itertools.count(1)
        self._waiting: dict[int, Future[Any]] = {}
        self._outbox: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._complaints: deque[str] = deque(maxlen=5)
        self._threads = [
            threading.Thread(target=work, name=f"lsp {name}", daemon=True)
            for work in (self._read, self._write, self._read_complaints)
        ]
        for thread in self._threads:
            thread.start()

    def notify(self, method: str, params: object = None) -> None:
        self._outbox.put(_call(method, params))

    def request(self, method: str, params: object, cancel: Cancel, timeout: float) -> Any:
        number = next(self._ids)
        answer = self._waiting[number] = Future()
        try:
            if self.ended.is_set():
                raise ServerError(f"{self.name} has stopped")
            self._outbox.put(_call(method, params) | {"id": number})
            with cancel.interrupting(lambda: _settle(answer, error=Cancelled())):
                return answer.result(timeout)
        except (Cancelled, TimeoutError):
            self.notify("$/cancelRequest", {"id": number})
            if answer.done():
                raise
            raise ServerError(f"{self.name} did not answer within {timeout:g} s") from None
        finally:
            del self._waiting[number]

    def close(self) -> str:
        """End the process. Returns the last that it wrote to standard error."""
        self._outbox.put(None)
        self.process.kill()
        for thread in self._threads:
            thread.join(2)
        with contextlib.suppress(OSError):
            self.process.close()
        return " ".join(self._complaints)

    def _write(self) -> None:
        with contextlib.suppress(OSError, ValueError):
            while message := self._outbox.get():
                body = json.dumps({"jsonrpc": "2.0", **message}).encode()
                self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
                self.process.stdin.flush()

    def _read(self) -> None:
        try:
            while (length := self._read_header()) is not None:
                self._dispatch(json.loads(self.process.stdout.read(length)))
        except (OSError, ValueError, TypeError, AttributeError, RecursionError) as error:
            self._complaints.append(f"It sent an invalid message: {error}")
        finally:
            self.ended.set()
            for answer in list(self._waiting.values()):
                _settle(answer, error=ServerError(f"{self.name} has stopped"))

    def _read_header(self) -> int | None:
        length = None
        while line := self.process.stdout.readline(_MAX_HEADER_BYTES):
            name, _, value = line.partition(b":")
            if name.lower() == b"content-length":
                length = int(value)
                if not 0 <= length <= MAX_MESSAGE_BYTES:
                    raise ValueError(f"a message of {length:,} bytes")
            elif not line.strip() and length is not None:
                return length
        return None

    def _read_complaints(self) -> None:
        with contextlib.suppress(OSError, ValueError):
            while self.process.stderr and (line := self.process.stderr.readline(300)):
                self._complaints.append(line.decode(errors="replace").strip())

    def _dispatch(self, message: Message) -> None:
        if "method" in message:
            reply: Message
            try:
                reply = {"result": self._handle(message["method"], message.get("params"))}
            except (NotImplementedError, ServerError, LookupError):
                reply = {"error": {"code": _METHOD_NOT_FOUND, "message": "Not supported"}}
            if "id" in message:
                self._outbox.put(reply | {"id": message["id"]})
        elif answer := self._waiting.get(message.get("id", 0)):
            if not (error := message.get("error")):
                _settle(answer, message.get("result"))
            elif error.get("code") in _OUTDATED:
                _settle(answer, error=ServerError(f"{self.name} is still busy; try again"))
            else:
                _settle(answer, error=ServerError(f"{self.name}: {error.get('message')}"))


def _call(method: str, params: object) -> Message:
    return {"method": method} if params is None else {"method": method, "params": params}


def _settle(answer: Future[Any], result: object = None, error: Exception | None = None) -> None:
    with contextlib.suppress(InvalidStateError):
        if error:
            answer.set_exception(error)
        else:
            answer.set_result(result)
