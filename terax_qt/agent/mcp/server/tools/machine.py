"""The host's processes and load."""

from typing import Annotated

from msgspec import Meta

from terax_qt.agent.mcp.server.call import ClientCall
from terax_qt.agent.mcp.server.tools.base import Output, Served
from terax_qt.agent.needs import Foreign
from terax_qt.agent.policy import Decision
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.services import machine
from terax_qt.services.secrets.redact import redact

MAX_COMMAND = 300


class Processes(Output):
    """The host's processes."""

    processes: list[machine.Process]
    total: int


class ListProcesses(Served):
    """The processes on the project's machine, those with the most memory first. `containing` keeps
    those whose command line holds that text."""

    name = "list_processes"
    output = Processes
    containing: str = ""
    limit: Annotated[int, Meta(ge=1, le=150)] = 50

    def need(self, runtime: AgentRuntime) -> Foreign:
        return Foreign(self.name, self.containing or "Every process", "safe")

    def serve(self, call: ClientCall, need: Foreign, decision: Decision) -> Processes:
        found = machine.processes(call.runtime.host)
        for process in found:
            process.command = redact(process.command)
        found = [it for it in found if self.containing.casefold() in it.command.casefold()]
        found.sort(key=lambda process: -process.memory_bytes)
        for process in found:
            process.command = process.command[:MAX_COMMAND]
        return Processes(found[: self.limit], len(found))


class Resources(Output):
    """The host's processors, memory and disk."""

    cpu_count: int | None
    load_average: list[float]
    memory_total_bytes: int | None
    memory_available_bytes: int | None
    disk_total_bytes: int | None
    disk_free_bytes: int | None


class GetResourceStatus(Served):
    """The processors, load and memory of the project's machine, and the space on its disk."""

    name = "get_resource_status"
    output = Resources

    def need(self, runtime: AgentRuntime) -> None:
        return None

    def serve(self, call: ClientCall, need: None, decision: Decision) -> Resources:
        return Resources(*machine.resources(call.runtime.host, call.runtime.workspace.root))
