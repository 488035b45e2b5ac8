"""What all parts of one run share. Safe on any thread."""

import threading

from terax_qt.agent import events
from terax_qt.agent.routing import Models
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.team.allowance import Allowance
from terax_qt.agent.team.copies import Snapshot
from terax_qt.agent.team.results import Results
from terax_qt.agent.team.state import TeamState
from terax_qt.agent.transcript import Transcript
from terax_qt.core.cancel import Cancel


class Project:
    """The runtime, settings and event sink that a team's members share."""

    def __init__(
        self,
        chat: str,
        started: events.TeamStarted,
        runtime: AgentRuntime,
        transcript: Transcript,
        models: Models,
        model: str,
    ) -> None:
        self.runtime = runtime
        self.settings = runtime.settings
        self.models = models
        self.model = model
        self.cancel = Cancel()
        self.lock = threading.RLock()  # for `state`
        self._transcript = transcript
        transcript.add(started)
        history = transcript.events
        self.state = TeamState(history)
        asked = (e for e in history[: history.index(started)] if isinstance(e, events.UserMessage))
        request = [*asked][-1]
        self.attachments = (*request.context, *request.attachments)
        done = [node.task.id for node in self.state.in_state("done")]
        self.results = Results(runtime.database, chat, started.run, done)
        self.snapshot = Snapshot(runtime, started.run)
        self.allowance = Allowance(runtime, self.cancel)

    def emit(self, event: events.Event) -> None:
        with self.lock:
            self._transcript.add(event)
            self.state.add(event)
        if isinstance(event, events.RoleEvent):
            self.allowance.add(event.event)
