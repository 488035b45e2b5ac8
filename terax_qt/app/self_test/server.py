"""A loopback server that plays the model, and serves the page for the preview."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PAGE_COLOR = 0x12C456
EDIT, COMMAND = "Write the file.", "Run the script."
WRITTEN_FILE, WRITTEN_TEXT, SCRIPT = "reviewed.txt", "by the agent", "probe.sh"
_CALLS = {
    EDIT: ("write_file", {"path": WRITTEN_FILE, "content": WRITTEN_TEXT}),
    COMMAND: ("run_command", {"command": f"sh {SCRIPT}"}),
}
# The colour comes from a script, so that the page's engine is tested too.
_PAGE = f"<body><script>document.body.style.background = '#{PAGE_COLOR:06x}'</script>"


class Server(ThreadingHTTPServer):
    """Starts at once, on a free port."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass

    def do_GET(self) -> None:
        if self.path.endswith("/models"):
            self._send("application/json", json.dumps({"data": [{"id": "self-test"}]}))
        else:
            self._send("text/html", _PAGE)

    def do_POST(self) -> None:
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        delta: dict[str, object] = {"role": "assistant", "content": "Done."}
        is_first = all(each["role"] != "tool" for each in messages)
        for request, (name, arguments) in _CALLS.items():
            if is_first and request in json.dumps(messages):
                function = {"name": name, "arguments": json.dumps(arguments)}
                call = {"index": 0, "id": "call_1", "type": "function", "function": function}
                delta = {"role": "assistant", "tool_calls": [call]}
        reason = "tool_calls" if "tool_calls" in delta else "stop"
        head = {"id": "chat", "object": "chat.completion.chunk", "created": 1, "model": "self-test"}
        choices = {"index": 0, "delta": delta}, {"index": 0, "delta": {}, "finish_reason": reason}
        events = [*(json.dumps(head | {"choices": [each]}) for each in choices), "[DONE]"]
        self._send("text/event-stream", "".join(f"data: {each}\n\n" for each in events))

    def _send(self, kind: str, body: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())
