"""Whether a run may go on: the user's pause, and the limits on steps, tokens, cost and time."""

import threading
import time
from typing import Any

from terax_qt.agent.events import Event
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.team.state import Spending
from terax_qt.core.cancel import Cancel
from terax_qt.core.schema import Setting
from terax_qt.core.schema import team as options

_TICK_SECONDS = 0.1


class Allowance:
    """A run's limits on time, tokens and cost, counted from its latest start.

    Safe on any thread.
    """

    def __init__(self, runtime: AgentRuntime, cancel: Cancel) -> None:
        """`cancel` is fired at a limit, and `exhausted` then names it."""
        self.paused = False
        self.exhausted = ""
        self._runtime = runtime
        self._cancel = cancel
        self._spent = Spending()
        self._steps = 0
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._keep_time, name="team-clock", daemon=True).start()

    def add(self, event: Event) -> None:
        with self._lock:
            self._spent.add(event)

    def wait_while_paused(self) -> None:
        self._cancel.check()
        while self.paused:
            self._cancel.sleep(_TICK_SECONDS)

    def before_request(self) -> None:
        self.wait_while_paused()
        with self._lock:
            steps, self._steps = self._steps, self._steps + 1
        self._enforce(options.MAX_STEPS, steps)
        self._enforce(options.MAX_TOKENS, self._spent.tokens)
        if self._spent.cost:
            self._enforce(options.MAX_COST, self._spent.cost)
        self._cancel.check()

    def close(self) -> None:
        self._closed.set()

    def _keep_time(self) -> None:
        """Count the time, except that spent waiting for the user."""
        seconds, last = 0.0, time.monotonic()
        while not self._closed.wait(_TICK_SECONDS):
            now = time.monotonic()
            seconds += 0 if self.paused or self._runtime.asking else now - last
            last = now
            self._enforce(options.MAX_MINUTES, seconds / 60)

    def _enforce(self, setting: Setting[Any], used: float) -> None:
        limit = self._runtime.settings[setting]
        if used >= limit and not self._cancel.cancelled:
            self.exhausted = f"Paused at the limit {setting.key} = {limit}."
            self._cancel.cancel()
