"""What a server tells the window about itself."""

from typing import NamedTuple


class Activity(NamedTuple):
    """One session or stream, as the window lists it."""

    id: str
    is_stream: bool
    name: str
    client: str
    cwd: str
    command: str  # the one that runs, or ran last
    running: bool


class Report(NamedTuple):
    """A server's workspace, mode and activities."""

    host: str
    root: str
    mode: str
    activities: list[Activity]
