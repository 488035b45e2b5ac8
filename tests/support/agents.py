"""A chat in a small project, with a scripted user and a stand-in for the window."""

import json
from collections import deque
from pathlib import Path

from terax_qt.agent import events
from terax_qt.agent.approval import Answer, Review
from terax_qt.agent.chat import Chat
from terax_qt.agent.toolbox import Toolbox
from terax_qt.agent.tools.base import Context
from terax_qt.agent.tools.catalogue import all_tools
from terax_qt.core.cancel import Cancel
from terax_qt.services.models.types import ToolCall
from terax_qt.services.store.database import Database

YES, NO, ALWAYS = Answer(True), Answer(False), Answer(True, always=True)


def accept_all(changes):
    return Review({change.path: change.new for change in changes})


class User:
    """Gives `answers` in order, then `default`. An answer may be a function of the request."""

    def __init__(self):
        self.asked, self.reviewed = [], []
        self.answers, self.default = deque(), NO
        self.reviewer = accept_all

    def approve(self, request, cancel):
        self.asked.append(request)
        answer = self.answers.popleft() if self.answers else self.default
        return answer(request) if callable(answer) else answer

    def review(self, changes, cancel):
        self.reviewed.append(changes)
        return self.reviewer(changes)


class FakeWindow:
    preview = None
    coding_agents = None

    def __init__(self):
        self.state = self.pinned = None
        self.acted_at = 0
        self.unsaved, self.problems = {}, {}
        self.suggested, self.typed = [], []

    def terminal(self, commands=1):
        return self.state

    def pin_terminal(self):
        return self.pinned

    def user_acted_at(self):
        return self.acted_at

    def unsaved_text(self, path):
        return self.unsaved.get(path)

    def diagnostics(self, path):
        return self.problems.get(path, [])

    def suggest_command(self, command):
        self.suggested.append(command)

    def type_in_terminal(self, text):
        self.typed.append(text)
        self.state = self.state._replace(screen=f"{self.state.screen}{text.strip()}\n>>> ")


class Rig:
    def __init__(self, host, settings, models=None):
        self.host, self.settings, self.models = host, settings, models
        self.root = f"{host.home}/project"
        self.folder = Path(getattr(host, "near", str)(self.root))
        self.folder.mkdir()
        self.database = Database()
        self.user, self.window = User(), FakeWindow()
        self.events = []
        self.on_event = lambda event: None
        self._chats = []
        self.open()

    def open(self, chat_id=None, **changes):
        """Another chat in the same project, as after a restart."""

        def heard(event):
            self.events.append(event)
            self.on_event(event)

        parts = {"root": self.root, "approver": self.user, "window": self.window} | changes
        self.chat = Chat(
            host=self.host,
            settings=self.settings,
            database=self.database,
            models=self.models,
            on_event=heard,
            chat_id=chat_id,
            **parts,
        )
        self.runtime = self.chat._runtime
        self._chats.append(self.chat)
        return self.chat

    def write(self, files):
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            data = content.encode() if isinstance(content, str) else content
            (self.folder / name).write_bytes(data)

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def files(self):
        found = (path for path in self.folder.rglob("*") if path.is_file())
        return {str(path.relative_to(self.folder)): path.read_bytes() for path in found}

    def step(self, *calls, cancel=None):
        """The results of one answer's calls, with no model involved."""
        seen = []
        numbered = [
            ToolCall(str(number), name, text if isinstance(text, str) else json.dumps(text))
            for number, (name, text) in enumerate(calls)
        ]
        Toolbox(Context(self.runtime, seen.append), all_tools()).run(numbered, cancel or Cancel())
        self.events += seen
        results = [event for event in seen if isinstance(event, events.ToolFinished)]
        return sorted(results, key=lambda result: int(result.call_id))

    def call(self, tool, /, **arguments):
        return self.step((tool, arguments))[0]

    def heard(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def close(self):
        for chat in self._chats:
            chat.close()
        self.database.close()
