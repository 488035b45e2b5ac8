import json
import sys
from pathlib import Path

import pytest

from terax_qt.agent.mcp.client import config, credentials
from tests.support.headless_chat import HeadlessChat
from tests.support.model_server import call, say
from tests.support.waiting import PATIENCE


class Setup:
    def __init__(self, folder, gateway, model_server):
        self.folder, self.model = folder, model_server
        self._gateway, self.chats = gateway, []
        self.logs = self.make("logs")

    def make(self, name):
        (self.folder / name).mkdir(parents=True, exist_ok=True)
        return self.folder / name

    def tiny(self, label, *tools, **fields):
        script = str(Path(__file__).with_name("tiny_server.py"))
        env = {"LOGS": str(self.logs)} | fields.pop("env", {})
        return {
            "command": sys.executable,
            "args": ["-S", script, label, *tools],
            "env": env,
        } | fields

    def log(self, label):
        return (self.logs / label).read_text().splitlines() if (self.logs / label).exists() else []

    def configure(self, everywhere=None, projects=None):
        sections = {str(root): {"mcpServers": each} for root, each in (projects or {}).items()}
        config.user_file().parent.mkdir(parents=True, exist_ok=True)
        config.user_file().write_text(
            json.dumps({"mcpServers": everywhere or {}, "projects": sections})
        )

    def chat(self, root="project", host=None):
        self.chats.append(HeadlessChat(root if host else self.make(root), self._gateway, host))
        return self.chats[-1]

    def use(self, chat, tool, /, **arguments):
        self.model.script(call(tool, **arguments), say("Done."))
        assert chat.chat.send("Go.").reason == "done"
        return chat.result

    def offered(self, request=-1):
        return [tool["function"]["name"] for tool in self.model.requests[request].body["tools"]]


@pytest.fixture
def setup(tmp_path, gateway, model_server, monkeypatch):
    """With time limits that a loaded machine cannot miss; their own tests shorten them."""
    monkeypatch.setattr(credentials, "SECONDS", PATIENCE)
    made = Setup(tmp_path, gateway, model_server)
    yield made
    for chat in made.chats:
        chat.close()
