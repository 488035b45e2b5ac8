"""Commands that keep running. Any client may read any of them, each from its own place."""

from collections.abc import Callable
from dataclasses import dataclass, field

from terax_qt.agent.mcp.server.lines import LineBuffer
from terax_qt.agent.mcp.server.messages import Activity
from terax_qt.core.errors import TeraxError
from terax_qt.shell.execution.background import BackgroundShell
from terax_qt.shell.execution.launcher import Follower
from terax_qt.shell.execution.shells import Shells


@dataclass
class Stream:
    """A background command and its output."""

    shell: BackgroundShell
    lines: LineBuffer
    client: str
    cwd: str
    read_up_to: dict[str | None, int] = field(default_factory=dict)  # by client


class Streams:
    """Starts, finds and ends the clients' background commands."""

    def __init__(self, shells: Shells, changed: Callable[[], object]) -> None:
        self._shells, self._changed = shells, changed
        self._streams: dict[int, Stream] = {}

    def start(self, spawn: Callable[[Follower], BackgroundShell], client: str, cwd: str) -> int:
        lines = LineBuffer()

        def ended() -> None:
            lines.finish()
            self._changed()

        shell = spawn((lines.feed, ended))
        self._streams[shell.id] = Stream(shell, lines, client, cwd)
        for id in set(self._streams) - {each.id for each in self._shells.background()}:
            self._streams.pop(id, None)
        self._changed()
        return shell.id

    def find(self, id: int) -> Stream:
        if stream := self._streams.get(id):
            return stream
        raise TeraxError(f"There is no stream with the id {id}")

    def end(self, id: str) -> None:
        for number, stream in list(self._streams.items()):
            if id == f"stream:{number}":
                stream.shell.kill()

    def activities(self) -> list[Activity]:
        return [
            Activity(f"stream:{id}", True, str(id), it.client, it.cwd, it.shell.command, True)
            for id, it in list(self._streams.items())
            if it.shell.running
        ]
