"""Hands a chat's turns to an outside agent, which keeps its own history of them."""

from collections.abc import Sequence

from terax_qt.agent.acp.agents import Option, agent_for
from terax_qt.agent.acp.confinement import confinement_for
from terax_qt.agent.acp.session import AcpSession
from terax_qt.agent.context.attachments import delimited
from terax_qt.agent.events import Compacted, OutsideSession, StepStarted, TurnEnded, UserMessage
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.transcript import Transcript
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import routing
from terax_qt.services.models.types import Message
from terax_qt.shell.execution.output import head_and_tail

EARLIER_CHARACTERS = 40_000
_RESULT_CHARACTERS = 1000


class OutsideAgent:
    """Runs each turn of a chat in an outside agent's session."""

    def __init__(self, runtime: AgentRuntime, transcript: Transcript) -> None:
        self._runtime = runtime
        self._transcript = transcript
        self._session: AcpSession | None = None
        self._told: list[Message] = []

    def take_turn(self, model: str, cancel: Cancel) -> TurnEnded:
        messages = self._transcript.messages()
        session = self._session_for(model, messages, cancel)
        news = messages[len(self._told) :]
        # The first that the user is still waiting on; anything before was said without this agent.
        start = max((i + 1 for i, each in enumerate(news) if each.role != "user"), default=0)
        texts = [_as_data(news[:start])] if start else []
        texts += [message.text for message in news[start:]] or ["Continue."]
        images = [image for message in news[start:] for image in message.images]
        typed = next(
            e.text for e in reversed(self._transcript.events) if isinstance(e, UserMessage)
        )
        is_command = typed.startswith("/") and typed[1:].partition(" ")[0] in session.commands
        if is_command and news[start:]:  # it is one only at the very start, with no context
            texts = [typed]
        step = 0
        try:
            while True:
                self._transcript.add(StepStarted(step := step + 1, model))
                ended, texts = session.prompt("\n\n".join(texts), images, cancel)
                if not texts or cancel.cancelled:
                    return ended
                images = []
        finally:
            self._told = self._transcript.messages()
            self._transcript.add(OutsideSession(model, session.id, len(self._told)))

    @property
    def commands(self) -> dict[str, str]:
        return self._session.commands if self._session else {}

    def options(self, model: str, cancel: Cancel) -> list[Option]:
        return [*self._session_for(model, self._transcript.messages(), cancel).options.values()]

    def close(self) -> None:
        if self._session:
            self._session.close()
        self._session, self._told = None, []

    def _session_for(self, model: str, messages: list[Message], cancel: Cancel) -> AcpSession:
        """Return the session, or a new one if the sandbox or the chat's history has changed."""
        if self._runtime.settings[routing.LOCAL_ONLY]:
            raise TeraxError(
                f"{model} may use a cloud service, which {routing.LOCAL_ONLY.key} does not allow"
            )
        agent = agent_for(model, self._runtime.settings)
        wanted = agent, confinement_for(agent, self._runtime)
        session, agrees = self._session, messages[: len(self._told)] == self._told
        if not (
            session and session.usable and agrees and (session.agent, session.confinement) == wanted
        ):
            self.close()
            session = self._session = AcpSession(*wanted, self._runtime, self._transcript.add)
            earlier = self._earlier_session(model)
            if session.open(cancel, earlier.id):
                self._told = messages[: earlier.told]
        return session

    def _earlier_session(self, model: str) -> OutsideSession:
        for event in reversed(self._transcript.events):
            if isinstance(event, OutsideSession) and event.model == model:
                return event
            if isinstance(event, OutsideSession | Compacted):
                break
        return OutsideSession(model, "")


def _as_data(messages: Sequence[Message]) -> str:
    lines = []
    for message in messages:
        is_result = message.role == "tool"
        text = head_and_tail(message.text, _RESULT_CHARACTERS) if is_result else message.text
        calls = [
            f"{call.name} {call.arguments[:_RESULT_CHARACTERS]}" for call in message.tool_calls
        ]
        lines.append(f"{message.role}: " + "\n".join([text, *calls]).strip())
    earlier = head_and_tail("\n\n".join(lines), EARLIER_CHARACTERS)
    return delimited("chat", "earlier in this chat", earlier)
