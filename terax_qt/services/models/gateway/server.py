"""Serves the client's requests, many at once, until its end of the pipe closes."""

import asyncio
import contextlib
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from typing import IO

from terax_qt.core.errors import describe
from terax_qt.services.models import wire
from terax_qt.services.models.gateway import completion, engine, guard, pages, speech
from terax_qt.services.models.gateway.catalog import Catalog
from terax_qt.services.models.gateway.keys import Keys
from terax_qt.services.models.types import ModelError
from terax_qt.services.secrets.keychain import KeychainError


class GatewayServer:
    """The gateway's main loop."""

    def __init__(self, output: IO[bytes]) -> None:
        self._output = output
        self._keys = Keys(os.environ)
        self._catalog = Catalog()
        self._tasks: dict[int, asyncio.Task[None]] = {}

    def accept(self, number: int, request: wire.Request) -> None:
        if not isinstance(request, wire.Abort):
            self._tasks[number] = asyncio.create_task(self._answer(number, request))
            self._tasks[number].add_done_callback(lambda _: self._tasks.pop(number))
        elif task := self._tasks.get(number):
            task.cancel()

    async def _answer(self, number: int, request: wire.Request) -> None:
        def send(response: wire.Response) -> None:
            with contextlib.suppress(BrokenPipeError):
                self._output.write(wire.frame(number, response))
                self._output.flush()

        try:
            send(wire.Done(await self._perform(request, send)))
        except ModelError as error:
            send(wire.Failed(self._keys.hide(str(error)), error.kind))
        except KeychainError as error:
            send(wire.Failed(self._keys.hide(str(error)), "key"))
        except Exception as error:
            print(self._keys.hide(traceback.format_exc()), file=sys.stderr)
            send(wire.Failed(self._keys.hide(describe(error)), "other"))

    async def _perform(
        self, request: wire.Request, send: Callable[[wire.Response], None]
    ) -> object:
        match request:
            case wire.Complete(target):
                key = await self._keys.find(target.endpoint)
                await completion.complete(request, key, self._catalog, send)
            case wire.Describe(target):
                return await self._catalog.describe(target, await self._keys.find(target.endpoint))
            case wire.ListModels(endpoint, timeout):
                key = await self._keys.find(endpoint)
                return await self._catalog.names(endpoint.provider, key, timeout)
            case wire.Transcribe(endpoint):
                return await speech.transcribe(request, await self._keys.find(endpoint))
            case wire.StoreKey(endpoint):
                return await asyncio.to_thread(self._keys.store, endpoint)
            case wire.FindKeys(endpoints):
                return await asyncio.to_thread(self._keys.status, endpoints)
            case wire.FetchPage(url):
                return await pages.fetch(url)
            case wire.WarmUp():
                await engine.load()
        return None


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # litellm prints to standard output, so the frames get a descriptor of their own.
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # Windows' usual loop connects unseen by the guard, and any loop there first connects to itself.
    loop = asyncio.SelectorEventLoop()
    guard.install()
    server = GatewayServer(output)
    threading.Thread(target=_read_requests, args=(loop, server), daemon=True).start()
    loop.run_forever()


def _read_requests(loop: asyncio.AbstractEventLoop, server: GatewayServer) -> None:
    try:
        while data := wire.read_frame(sys.stdin.buffer):
            loop.call_soon_threadsafe(server.accept, *wire.requests.decode(data))
    except Exception as error:
        print(describe(error), file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)  # nothing is left to save, and an import may be halfway on another thread
