"""The keeper as a window or the command line sees it. Its methods block."""

import contextlib
import os
import sys
from typing import Any, NamedTuple

import terax_qt
from terax_qt.core.errors import TeraxError, describe
from terax_qt.hosts.control_socket import instance_name
from terax_qt.hosts.environment import child_environment
from terax_qt.hosts.keeper.channel import VERSION, Channel, Message

if sys.platform == "win32":
    from terax_qt.hosts.keeper import windows as system
else:
    from terax_qt.hosts.keeper import unix as system

ANSWER_SECONDS = 15
LAUNCH_SECONDS = 3  # the window waits no longer for a keeper that is stuck
_ABSENT = FileNotFoundError, ConnectionError


class KeeperUnavailable(TeraxError):
    """The keeper cannot be started, or does not answer."""


class KeptInfo(NamedTuple):
    """One of the keeper's sessions."""

    id: str
    pid: int
    started: float
    attached: bool
    exited: bool
    about: dict[str, Any]  # what the window that started it said
    job: str | None = None
    folder: str | None = None


class Keeper:
    """Reaches the keeper of this data folder, and starts it when it is needed."""

    def __init__(self) -> None:
        self.unclaimed: dict[str, KeptInfo] = {}  # the sessions at launch that no pane has taken
        self.problem = ""  # at launch, for the window to show

    def prepare(self, start: bool) -> None:
        """Learn what is kept. With no keeper, `start` lets one load while the window does."""
        try:
            if (found := self._list(with_jobs=False, seconds=LAUNCH_SECONDS)) is not None:
                self.unclaimed = {each.id: each for each in found}
                return
            if system.was_killed(self._address):
                self.problem = (
                    "The keeper process was killed, which ended the terminals that were left "
                    "running."
                )
                os.unlink(self._address)
            if start:
                self._start()
        except (TeraxError, OSError) as error:
            self.problem = f"Terminals cannot be reattached. {describe(error)}"

    def sessions(self) -> list[KeptInfo]:
        return self._list(with_jobs=True, seconds=ANSWER_SECONDS) or []

    def end(self, ids: list[str]) -> dict[str, int]:
        """End sessions, and return the exit codes of those that existed."""
        with contextlib.suppress(*_ABSENT):
            channel, reply = self._ask(ANSWER_SECONDS, verb="end", ids=ids)
            channel.close()
            return dict(reply.fields["exit_codes"])
        return {}

    def open(self, verb: str, **fields: object) -> tuple[Channel, Message]:
        """Start a session or attach to one. It stays attached until the channel closes."""
        for _ in range(3):  # a keeper that has nothing to keep may leave at this moment
            with contextlib.suppress(*_ABSENT):
                return self._ask(ANSWER_SECONDS, verb=verb, **fields)
            if verb == "attach":
                break
            try:
                self._start()
            except OSError as error:
                raise KeeperUnavailable(f"The keeper did not start. {describe(error)}") from None
        raise KeeperUnavailable("The keeper does not answer.")

    @property
    def _address(self) -> str:
        try:
            return system.address(instance_name())
        except (TeraxError, OSError) as error:
            raise KeeperUnavailable(describe(error)) from None

    def _start(self) -> None:
        words = ["-P", "-m", __package__]
        if getattr(sys, "frozen", False):
            # An AppImage's files go with the process that mounted them, so it gets its own mount.
            command, changes = [os.environ.get("APPIMAGE") or sys.executable, *words], {}
        else:
            # Without `site` and whatever it loads, the keeper is smaller and starts sooner.
            root = os.path.dirname(os.path.dirname(terax_qt.__file__))
            command = [sys.executable, "-S", *words]
            changes = {"PYTHONPATH": os.pathsep.join([root, *filter(None, sys.path)])}
        system.start(self._address, command, child_environment(changes))

    def _list(self, with_jobs: bool, seconds: float) -> list[KeptInfo] | None:
        try:
            channel, reply = self._ask(seconds, verb="list", with_jobs=with_jobs)
        except _ABSENT:
            return None
        channel.close()
        known = KeptInfo._fields
        listed = reply.fields["sessions"]
        return [KeptInfo(**{key: each[key] for key in known if key in each}) for each in listed]

    def _ask(self, seconds: float, **request: object) -> tuple[Channel, Message]:
        with contextlib.ExitStack() as on_failure:
            channel = on_failure.enter_context(contextlib.closing(system.connect(self._address)))
            channel.set_timeout(seconds)
            try:
                channel.send(version=VERSION, **request)
                reply = channel.receive()
            except TimeoutError:
                raise KeeperUnavailable("The keeper does not answer.") from None
            if "error" in reply.fields:
                raise Refused(reply.fields)
            on_failure.pop_all()
            return channel, reply


class Refused(TeraxError):
    """The keeper could not do it, as when a program does not start."""

    def __init__(self, reply: dict[str, Any]) -> None:
        cause = OSError(reply.get("errno"), reply["error"], reply.get("filename"))
        super().__init__(describe(cause))
