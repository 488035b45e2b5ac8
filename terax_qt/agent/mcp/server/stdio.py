"""The SDK's stdio transport, behind a reader that answers the lines which it would drop."""

import asyncio
import signal
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, suppress
from typing import IO, Any, cast

import anyio
import mcp_types as types
import pydantic_core
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from terax_qt.agent.mcp.server.protocol import MAX_REQUEST_BYTES, build_server
from terax_qt.agent.mcp.server.service import Service

Refuse = Callable[[int, str], Awaitable[object]]
_LINES_AHEAD = 16


def serve(service: Service) -> None:
    """Serve until the client closes its end, or a signal raises `KeyboardInterrupt`."""
    usual = signal.default_int_handler
    numbers = [number for number in signal.Signals if signal.getsignal(number) is usual]
    if asyncio.run(_serve_until(numbers, service)):
        raise KeyboardInterrupt


async def _serve_until(signals: list[signal.Signals], service: Service) -> bool:
    """Serve until told to stop.

    Raising in the middle of the SDK's tasks would print a traceback for each of them.
    """
    loop = asyncio.get_running_loop()
    with anyio.CancelScope() as scope, ExitStack() as handlers:
        for number in signals:
            usual = signal.signal(number, lambda *_: loop.call_soon_threadsafe(scope.cancel))
            handlers.callback(signal.signal, number, usual)
        await _serve(service)
    return scope.cancel_called


async def _serve(service: Service) -> None:
    server = build_server(service, lambda _: "stdio")

    async def refuse(code: int, message: str) -> None:
        error = types.ErrorData(code=code, message=message)
        await writer.send(SessionMessage(types.JSONRPCError(jsonrpc="2.0", id=None, error=error)))

    async with stdio_server(stdin=cast(Any, _requests(refuse))) as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


async def _requests(refuse: Refuse) -> AsyncIterator[str]:
    lines, room = asyncio.Queue[bytes](), threading.Semaphore(_LINES_AHEAD)
    loop = asyncio.get_running_loop()

    def read() -> None:
        # Not `sys.stdin`, whose lock a daemon thread must not hold when Python ends.
        # The loop raises RuntimeError once it has closed.
        with open(0, "rb", closefd=False) as pipe, suppress(RuntimeError):
            while room.acquire():
                loop.call_soon_threadsafe(lines.put_nowait, line := _read_line(pipe))
                if not line:
                    break

    threading.Thread(target=read, name="mcp-stdin", daemon=True).start()
    while line := await lines.get():
        room.release()
        if len(line) > MAX_REQUEST_BYTES:
            await refuse(
                types.INVALID_REQUEST, f"A request may be at most {MAX_REQUEST_BYTES:,} bytes"
            )
        elif line.strip():
            try:
                text = line.decode("utf-8-sig")
                message = pydantic_core.from_json(text)
            except ValueError as error:
                await refuse(types.PARSE_ERROR, f"Parse error: {error}")
                continue
            if isinstance(message, dict) and message.keys() & {"method", "result", "error"}:
                yield text
            else:
                await refuse(types.INVALID_REQUEST, "Expected one JSON-RPC message on each line")


def _read_line(pipe: IO[bytes]) -> bytes:
    """Read a line. Of one that is too long, read only enough to know that."""
    line = piece = pipe.readline(MAX_REQUEST_BYTES + 1)
    while piece and not piece.endswith(b"\n"):
        piece = pipe.readline(1 << 20)
    return line
