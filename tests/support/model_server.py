"""A scripted model: an HTTP server on loopback that speaks the OpenAI chat format."""

import json
import re
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HOLD_SECONDS = 100
HANG_UP = object()  # in a script: close the connection with no answer


@dataclass
class Answer:
    """`calls` holds (name, arguments), the arguments as a dict or as raw text."""

    text: str = ""
    calls: list = field(default_factory=list)
    reasoning: str = ""
    hold: threading.Event | None = None  # the last piece waits for it
    finish: str = ""
    input_tokens: int = 100
    deltas: list | None = None  # sent as they are, in place of the above


@dataclass
class Raw:
    """Any other response. A list is streamed piece by piece."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    content_type: str = "application/json"


@dataclass
class Request:
    path: str
    headers: dict
    body: object
    hung_up: threading.Event = field(default_factory=threading.Event)

    @property
    def text(self):
        """All that the messages say, for a quick `in`."""
        contents = [message.get("content") or "" for message in self.body["messages"]]
        return "\n".join(one if isinstance(one, str) else json.dumps(one) for one in contents)


def say(text, **options):
    return Answer(text, **options)


def call(tool, /, **arguments):
    return Answer(calls=[(tool, arguments)])


def fail(status, message, **headers):
    named = {name.replace("_", "-"): str(value) for name, value in headers.items()}
    return Raw({"error": {"message": message, "type": "error"}}, status, named)


def events(*payloads):
    """Server-sent events; a payload with a `type` also names its event, as Anthropic's do."""
    pieces = []
    for payload in payloads:
        name = f"event: {payload['type']}\n" if "type" in payload else ""
        data = payload if isinstance(payload, str) else json.dumps(payload)
        pieces.append(f"{name}data: {data}\n\n")
    return Raw(pieces, content_type="text/event-stream")


def responses(*items):
    """OpenAI's Responses API, the only one that its newer models take tools on."""
    response = {"id": "resp_1", "object": "response", "created_at": 1, "model": "gpt-5-codex"}
    payloads = [{"type": "response.created", "response": response | {"output": []}}]
    for index, (item, kind, delta) in enumerate(items):
        place = {"output_index": index, "item_id": item["id"], "content_index": 0}
        payloads += [
            {"type": "response.output_item.added", "item": item | {"arguments": ""}, **place},
            {"type": f"response.{kind}.delta", "delta": delta, "summary_index": 0, **place},
            {"type": "response.output_item.done", "item": item, **place},
        ]
    usage = {"input_tokens": 60, "output_tokens": 9, "total_tokens": 69}
    response |= {"status": "completed", "output": [item for item, *_ in items], "usage": usage}
    return events(*payloads, {"type": "response.completed", "response": response})


class ModelServer:
    """POSTs take the script's answers in order. `routes` answers fixed paths instead."""

    model = "openai-compatible/scripted"

    def __init__(self, address="127.0.0.1", tls=None):
        self.requests = []  # those that the script answered
        self.seen = []  # all of them
        self.routes = {"/v1/models": {"data": [{"id": "scripted", "context_length": 128_000}]}}
        self.closing = threading.Event()
        self._answers = deque()
        self._server = ThreadingHTTPServer((address, 0), _Handler)
        self._server.owner = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.root = f"http{'s' * bool(tls)}://{address}:{self._server.server_port}"
        self.url = f"{self.root}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def urls(self):
        """For `models.urls`: discovery, and the one provider that has a key, then come here."""
        local = {name: f"{self.root}/{name}" for name in ("ollama", "lmstudio", "mlx")}
        return {"openai-compatible": self.url, "openai": self.url, **local}

    @property
    def overrides(self):
        """Command-line words that make this the model of a real process."""
        urls = ", ".join(f'{name} = "{url}"' for name, url in self.urls.items())
        return ["-o", f"models.default={self.model}", "-o", f"models.urls={{{urls}}}"]

    def script(self, *answers):
        """Each is an `Answer`, a `Raw`, or a function from the request to one."""
        self._answers.extend(answers)

    def answer(self, request):
        self.seen.append(request)
        path = request.path.partition("?")[0]
        if path in self.routes:
            found = self.routes[path]
            return found if isinstance(found, Raw) else Raw(found)
        if request.body is None:
            return fail(404, "no such route")
        self.requests.append(request)
        answer = self._answers.popleft() if self._answers else fail(400, "the script has ended")
        return answer(request) if callable(answer) else answer

    def close(self):
        if not self.closing.is_set():
            self.closing.set()
            self._server.shutdown()
            self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        self._serve(None)

    def do_POST(self):
        data = self.rfile.read(int(self.headers["Content-Length"]))
        self._serve(json.loads(data) if data.startswith(b"{") else data)

    def _serve(self, body):
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers, body)
        answer = self.server.owner.answer(request)
        if answer is HANG_UP:
            return
        if isinstance(answer, Answer):
            answer = Raw(self._chunks(answer), content_type="text/event-stream")
        pieces = answer.body
        if isinstance(pieces, dict | str):
            pieces = [pieces if isinstance(pieces, str) else json.dumps(pieces)]
        try:
            self.send_response(answer.status)
            for name, value in {"Content-Type": answer.content_type, **answer.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            for piece in pieces:
                self.wfile.write(piece.encode())
        except ConnectionError:
            request.hung_up.set()

    def _chunks(self, answer):
        deltas = answer.deltas or _deltas(answer, len(self.server.owner.requests))
        for index, delta in enumerate(deltas):
            if answer.hold and index == len(deltas) - 1:
                yield from self._hold(answer.hold)
            yield _chunk([{"index": 0, "delta": delta, "finish_reason": None}])
        finish = answer.finish or ("tool_calls" if answer.calls else "stop")
        yield _chunk([{"index": 0, "delta": {}, "finish_reason": finish}])
        usage = {"prompt_tokens": answer.input_tokens, "completion_tokens": len(deltas)}
        yield _chunk([], usage=usage | {"total_tokens": sum(usage.values())})
        yield "data: [DONE]\n\n"

    def _hold(self, release):
        """Comments keep flowing, so that a client that hangs up is noticed."""
        for _ in range(HOLD_SECONDS * 20):
            if release.wait(0.05) or self.server.owner.closing.is_set():
                return
            yield ": waiting\n\n"


def _deltas(answer, turn):
    deltas = [{"role": "assistant", "content": ""}]
    deltas += [{"reasoning_content": word} for word in _words(answer.reasoning)]
    deltas += [{"content": word} for word in _words(answer.text)]
    for index, (name, arguments) in enumerate(answer.calls):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        head = {"id": f"call_{turn}_{index}", "type": "function", "function": {"name": name}}
        halves = text[: len(text) // 2], text[len(text) // 2 :]
        for part in (head, *({"function": {"arguments": half}} for half in halves)):
            deltas.append({"tool_calls": [{"index": index, **part}]})
    return deltas


def _words(text):
    return re.findall(r"\s*\S+|\s+", text)


def _chunk(choices, **more):
    chunk = {"id": "chat", "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
    return f"data: {json.dumps({**chunk, 'choices': choices, **more})}\n\n"
