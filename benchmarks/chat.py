"""Time to the first token, and the terminal's key latency while the agent panel works."""

import contextlib
import os
import random
import statistics
import sys
import threading
import time
from collections.abc import Callable, Iterator

import httpx

from benchmarks.terminal.latency import COLORS, ECHO, PATCH, focus
from benchmarks.terminal.peers import Bench, bench, print_table
from benchmarks.terminal.screen import Screen
from terax_qt.agent import events
from terax_qt.agent.transcript import StoredTranscript
from terax_qt.core.cancel import Cancel
from terax_qt.core.settings import Settings
from terax_qt.hosts import control_socket
from terax_qt.services.models.client import Gateway
from terax_qt.services.models.types import Message
from terax_qt.services.store.chats import ChatInfo, Chats
from terax_qt.services.store.database import Database
from tests.support import model_server
from tests.support.model_fixtures import use_server
from tests.support.model_server import ModelServer, Raw, say
from tests.support.waiting import wait_for

DELAY, ROUNDS, MESSAGES, TOKENS_A_SECOND, PRESSES = 0.2, 20, 500, 100, 120
CHATS, STREAM = 8, "text/event-stream"
ANSWER = """The **parser** drops the last token, because `peek` stops one short:

- it reads `len(items) - 1`
- the caller never checks

```python
def peek(items, index):
    return items[index] if index < len(items) else None
```

"""


def history(count: int) -> list[Message]:
    pair = (Message("assistant", ANSWER), Message("user", "And why does the next test fail?"))
    return [pair[(count - index) % 2] for index in range(count)]


def first_token(server: ModelServer) -> None:
    settings = Settings()
    use_server(settings, server)
    rows = []
    with contextlib.closing(Gateway(settings)) as gateway, httpx.Client() as client:

        def direct(messages: list[Message]) -> Iterator[object]:
            listed = [{"role": one.role, "content": one.text} for one in messages]
            body = {"model": "scripted", "stream": True, "messages": listed}
            with client.stream("POST", f"{server.url}/chat/completions", json=body) as response:
                yield from (line for line in response.iter_lines() if "Hello" in line)

        def ours(messages: list[Message]) -> Iterator[object]:
            return gateway.model().stream(messages, (), Cancel())

        def timed(stream: Iterator[object]) -> float:
            server.script(lambda _: time.sleep(DELAY) or say("Hello there"))
            started = time.perf_counter()
            next(stream)
            spent = time.perf_counter() - started
            list(stream)
            time.sleep(0.05)
            return spent * 1000

        for count in (1, MESSAGES):
            messages = history(count)
            pairs = [(timed(direct(messages)), timed(ours(messages))) for _ in range(ROUNDS + 1)]
            peer, own = map(statistics.median, zip(*pairs[1:], strict=True))
            rows.append([f"{count}", f"{peer:.0f} ms", f"{own:.0f} ms", f"{own / peer:.2f}×"])
    print_table(["First token, by messages sent", "httpx", "gateway", "ratio"], rows)


def store_chat(root: str) -> None:
    with contextlib.closing(Database()) as database:
        info = ChatInfo("long", "A long chat", root, "local", 0)
        transcript = StoredTranscript(lambda _: None, Chats(database), info)
        for turn in range(1, MESSAGES // 2 + 1):
            transcript.add(events.UserMessage(turn, "And why does the next test fail?"))
            transcript.add(events.AssistantMessage(ANSWER))
            transcript.add(events.TurnEnded("done"))


def endless_answer(stop: threading.Event) -> Iterator[str]:
    while True:
        for word in ANSWER.split(" "):
            if stop.wait(1 / TOKENS_A_SECOND):
                return
            choice = {"index": 0, "delta": {"content": f"{word} "}}
            yield from model_server.events({"id": "chat", "choices": [choice]}).body


def presses(screen: Screen, more: Callable[[int], bool]) -> list[float]:
    """In pairs, so that the patch ends as it began."""
    dice, times = random.Random(1), []
    while more(len(times)):
        for colour in reversed(COLORS):
            time.sleep(dice.uniform(0.04, 0.08))
            started = time.perf_counter()
            screen.press("a")
            screen.wait_for(PATCH, colour)
            times.append((time.perf_counter() - started) * 1000)
    return times


def key_latency(here: Bench, server: ModelServer) -> None:
    def xdotool(*words: object) -> None:
        here.display.run("xdotool", *words)
        time.sleep(1)

    (project := here.folder / "project").mkdir()
    store_chat(str(project))
    stop, socket = threading.Event(), str(here.folder / "ctl")
    server.routes["/v1/models"] = {"data": [{"id": "scripted", "context_length": 1_000_000}]}
    server.requests.clear()
    server.script(*(Raw(endless_answer(stop), content_type=STREAM) for _ in range(CHATS)))
    screen, echo = Screen(here.display.name), [sys.executable, "-I", "-c", ECHO]
    command = [sys.executable, "-m", "terax_qt", *server.overrides, "--listen", socket, "-e", *echo]
    with here.running(command):
        focus(here, screen)
        control_socket.request(socket, "run", action="chat.history")
        xdotool("key", "Return")
        xdotool("mousemove", 300, 300, "click", 1, "key", "a", "a")
        times = {"idle": presses(screen, lambda made: made < PRESSES)}
        here.display.run("xdotool", "key", "ctrl+shift+i", "g", "Return", "click", 1)
        times["while the gateway starts"] = presses(screen, lambda _: not server.requests)
        streaming = f"while a chat of {MESSAGES} messages streams"
        times[streaming] = presses(screen, lambda made: made < PRESSES)
        request = wait_for(lambda: server.requests)[0]
        assert len(request.body["messages"]) > MESSAGES and not request.hung_up.is_set()
        for number in range(2, CHATS + 1):
            control_socket.request(socket, "run", action="chat.new")
            xdotool("key", "g", "Return")
            wait_for(lambda number=number: len(server.requests) == number)
        xdotool("click", 1)
        times[f"while {CHATS} chats stream"] = presses(screen, lambda made: made < PRESSES)
        assert not any(request.hung_up.is_set() for request in server.requests)
        stop.set()
    figures = {
        name: (statistics.median(each), statistics.quantiles(each, n=10)[-1])
        for name, each in times.items()
    }
    rows = [
        [name, *(f"{ms:.1f} ms" for ms in pair), f"{pair[0] / figures['idle'][0]:.2f}×"]
        for name, pair in figures.items()
    ]
    print_table(["Key to pixels", "median", "90th percentile", "times idle"], rows)


def main() -> None:
    with contextlib.closing(ModelServer()) as server, bench() as here:
        no_keychain = {"PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
        here.environment |= no_keychain
        os.environ.update(no_keychain, TERAX_QT_HOME=here.environment["TERAX_QT_HOME"])
        first_token(server)
        print()
        key_latency(here, server)


if __name__ == "__main__":
    main()
