"""The server's side of the ask socket. Safe on any thread.

One `attend` request stays open while both sides live. Its end tells the window that the server is
gone, and its answer names a session that the user ended.
"""

from __future__ import annotations

import contextlib
import os
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec

from terax_qt.agent.approval import Answer, ProposedChange, Request, Review
from terax_qt.agent.mcp.server.caller import Caller
from terax_qt.agent.mcp.server.messages import Report
from terax_qt.core.errors import TeraxError
from terax_qt.hosts import ask_socket, control_socket

LOOK_SECONDS, REPORT_SECONDS = 1.0, 0.15


class NoWindow(TeraxError):
    """The call needs a window, and none is open."""

    def __init__(self) -> None:
        super().__init__("No Terax Qt window is open")


class WindowLink:
    """Lets an MCP server ask the window for approvals, panes and unsaved text."""

    def __init__(
        self, host: str, report: Callable[[], Report], end: Callable[[str], object]
    ) -> None:
        self._host, self._report, self._end = host, report, end
        self._id = os.urandom(8).hex()
        self._address: str | None = None
        self._changed, self._closed = threading.Event(), threading.Event()

    def start(self) -> None:
        for work in (self._attend, self._send_reports):
            threading.Thread(target=work, name="mcp-window", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._changed.set()

    def changed(self) -> None:
        self._changed.set()

    def approve(self, request: Request, call: Caller) -> Answer:
        return msgspec.convert(self._ask(call, request=request), Answer)

    def review(self, changes: list[ProposedChange], call: Caller) -> Review:
        return msgspec.convert(self._ask(call, changes=changes), Review)

    def panes(self, blocks: int) -> Any:
        return self._request("blocks", count=blocks)

    def unsaved_text(self, path: str) -> str | None:
        with contextlib.suppress(NoWindow):
            text: str | None = self._request("unsaved", host=self._host, path=path)
            return text
        return None

    def diagnostics(self, path: str) -> list[str]:
        """Return nothing: asking for diagnostics would let a client start language servers."""
        return []

    def require_window(self) -> str:
        if address := self._address or ask_socket.find():
            return address
        raise NoWindow

    def _ask(self, call: Caller, **question: object) -> Any:
        id = os.urandom(8).hex()
        withdraw = threading.Thread(target=partial(self._withdraw, id), daemon=True)
        with call.interrupting(withdraw.start):
            answer = self._request("ask", id=id, client=call.name, host=self._host, **question)
        call.check()
        if answer is None:
            raise NoWindow  # it closed
        call.asked = "window"
        return answer

    def _withdraw(self, id: str) -> None:
        with contextlib.suppress(TeraxError):
            self._request("withdraw", id=id)

    def _request(self, verb: str, **arguments: object) -> Any:
        try:
            return control_socket.request(self.require_window(), verb, **arguments)
        except control_socket.NobodyListening:
            raise NoWindow from None

    def _attend(self) -> None:
        while not self._closed.is_set():
            self._address = address = ask_socket.find()
            with contextlib.suppress(TeraxError):
                while address:
                    self.changed()
                    self._end(control_socket.request(address, "attend", server=self._id))
            self._address = None
            self._closed.wait(LOOK_SECONDS)

    def _send_reports(self) -> None:
        while self._changed.wait() and not self._closed.wait(REPORT_SECONDS):
            self._changed.clear()
            if self._address:
                with contextlib.suppress(TeraxError):
                    self._request("report", server=self._id, report=self._report())
