"""The keeper's process. It has a thread for each connection, and leaves when it keeps nothing."""

import contextlib
import importlib
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.keeper.channel import VERSION, Channel
from terax_qt.hosts.keeper.program import Program

if sys.platform == "win32":
    from terax_qt.hosts.keeper.windows import PipeListener as Listener
else:
    from terax_qt.hosts.keeper.unix import SocketListener as Listener

# The window that started it may take a while to open its first terminal.
FIRST_WAIT_SECONDS, LINGER_SECONDS = 20, 1


def serve(address: str, token: str) -> None:
    listener, server = Listener(address, token), Server()

    def accept() -> None:
        while True:
            try:
                connect = listener.accept()
            except OSError:  # out of descriptors, for now
                threading.Event().wait(0.1)
            else:
                threading.Thread(target=server.serve, args=(connect,), daemon=True).start()

    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: sys.exit())
    threading.Thread(target=accept, daemon=True).start()
    # An update may replace the app's files, so nothing is left to be imported later.
    for module in ("psutil", "ctypes"):
        importlib.import_module(module)
    try:
        server.wait_until_unused()
    finally:
        listener.close()
        server.end(None)


class Server:
    """Answers requests, and holds the programs."""

    def __init__(self) -> None:
        self._programs: dict[str, Program] = {}
        self._changed = threading.Condition()
        self._connections = 0
        self._was_used = self._is_leaving = False

    def wait_until_unused(self) -> None:
        def in_use() -> bool:
            return bool(self._programs or self._connections)

        with self._changed:
            self._changed.wait_for(lambda: self._was_used, FIRST_WAIT_SECONDS)
            while self._changed.wait_for(in_use, LINGER_SECONDS):
                self._changed.wait_for(lambda: not in_use())
            self._is_leaving = True

    def serve(self, connect: Callable[[], Channel]) -> None:
        with self._changed:
            self._connections += 1
        try:
            with contextlib.suppress(OSError, ValueError), contextlib.closing(connect()) as channel:
                if not self._is_leaving:  # else the window starts another keeper
                    self._answer(channel, channel.receive().fields)
        finally:
            with self._changed:
                self._connections -= 1
                self._changed.notify_all()

    def end(self, ids: list[str] | None) -> dict[str, int]:
        """End those programs, or all, side by side. Returns their exit codes."""
        codes: dict[str, int] = {}
        chosen = [each for each in list(self._programs.values()) if ids is None or each.id in ids]

        def end_one(program: Program) -> None:
            codes[program.id] = program.end()

        threads = [threading.Thread(target=end_one, args=(each,)) for each in chosen]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        return codes

    def _answer(self, channel: Channel, request: dict[str, Any]) -> None:
        try:
            program = self._find_or_start(request)
        except OSError as error:
            channel.send(error=error.strerror, errno=error.errno, filename=error.filename)
        except (TeraxError, ValueError, KeyError) as error:
            channel.send(error=str(error))
        else:
            if program:
                program.serve(channel, request["ring_bytes"])
            elif request["verb"] == "end":
                channel.send(exit_codes=self.end(request["ids"]))
            else:
                programs = list(self._programs.values())
                listed = [each.describe(request["with_jobs"]) for each in programs]
                channel.send(version=VERSION, sessions=listed)

    def _find_or_start(self, request: dict[str, Any]) -> Program | None:
        """Return the program that a request attaches to, if it is such a request."""
        if request["verb"] in ("list", "end"):
            return None
        if request["verb"] not in ("start", "attach"):
            raise TeraxError(
                f"The keeper process uses protocol version {VERSION}, which does not support "
                f"{request['verb']!r}"
            )
        if program := self._programs.get(request["id"]):
            return program
        if request["verb"] == "attach":
            raise TeraxError("That session has ended")
        self._was_used = True
        program = self._programs[request["id"]] = Program(request, self._forget)
        return program

    def _forget(self, program: Program) -> None:
        with self._changed:
            self._programs.pop(program.id, None)
            self._changed.notify_all()
