"""One call of one client, with what its tool may use."""

from typing import NamedTuple

from terax_qt.agent.mcp.server.caller import Caller
from terax_qt.agent.mcp.server.link import WindowLink
from terax_qt.agent.mcp.server.sessions import ClientShell, Sessions
from terax_qt.agent.mcp.server.streams import Streams
from terax_qt.agent.runtime import AgentRuntime


class ServerParts(NamedTuple):
    """What all the calls to one server share."""

    runtime: AgentRuntime
    sessions: Sessions
    streams: Streams
    link: WindowLink


class ClientCall(Caller):
    """The context that a served tool runs in."""

    def __init__(self, parts: ServerParts, client: str | None, name: str, can_elicit: bool) -> None:
        super().__init__(client, name, can_elicit)
        self.runtime, self.sessions, self.streams, self.link = parts
        self.session: ClientShell | None = None  # once a command has taken one
