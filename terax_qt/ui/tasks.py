"""The one bridge between the GUI thread and slow work."""

import logging
import queue
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from importlib import import_module
from typing import Any, ParamSpec, TypeVar

import shiboken6
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled, TeraxError

P = ParamSpec("P")
T = TypeVar("T")
Job = Callable[[], None]
# Starting a thread waits until it runs, which is long on a busy machine, so they stay a while.
LINGER_SECONDS = 1.0
# Callbacks run for this long, and then keys and painting have their turn.
TURN_SECONDS = 0.008
log = logging.getLogger(__name__)


class Tasks(QObject):
    """Runs work on threads, and brings results back to the GUI thread."""

    failed = Signal(object)  # an exception that had no `on_error`
    _posted = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._lock = threading.Lock()
        self._lanes: dict[Hashable, deque[Job]] = {}
        self._work_came = threading.Condition(self._lock)
        self._unserved: deque[Hashable] = deque()  # lanes that no thread has taken yet
        self._lingering = 0
        self._threads: set[threading.Thread] = set()
        self._running: dict[Cancel, bool] = {}  # whether quitting may cancel it
        self._group: _Group | None = None
        self._closed = False
        self._quitting = Cancel()
        self._due: deque[tuple[Callable[[], object], QObject | None]] = deque()
        # A timer, as Qt handles all that is posted before it looks at the keyboard.
        self._next_turn = QTimer(self, singleShot=True, interval=0)
        self._next_turn.timeout.connect(self._take_turn)
        self._posted.connect(self._ask_for_turn, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._running

    def run(
        self,
        work: Callable[[Cancel], T],
        on_done: Callable[[T], object] | None = None,
        on_error: Callable[[Exception], object] | None = None,
        *,
        owner: QObject | None = None,
        lane: Hashable | None = None,
        must_finish: bool = False,
    ) -> Cancel:
        """Run `work` on a thread, then one callback on the GUI thread. Call it on the GUI thread.

        No callback follows a cancellation, and destroying `owner` cancels. Without `on_error`, a
        failure becomes a toast. Work in one `lane` runs in order. `must_finish` is for saving:
        neither the owner's end nor quitting cancels it.
        """
        cancel = Cancel()
        self._running[cancel] = not must_finish
        link = (
            owner.destroyed.connect(lambda: cancel.cancel()) if owner and not must_finish else None
        )
        group = self._group
        if group:
            group.pending += 1

        def finish(callback: Callable[[Any], object] | None, outcome: object) -> None:
            with self._within(group):
                deliver(callback, outcome)

        def deliver(callback: Callable[[Any], object] | None, outcome: object) -> None:
            del self._running[cancel]
            alive = owner is None or shiboken6.isValid(owner)
            if link and alive:
                QObject.disconnect(link)
            if cancel.cancelled:
                return
            if callback and alive:
                callback(outcome)
            elif isinstance(outcome, _Failure):
                self.failed.emit(outcome.error)
                if group:
                    group.on_failure(outcome.error)

        def job() -> None:
            try:
                cancel.check()
                self.post(partial(finish, on_done, work(cancel)))
            except Cancelled:
                self.post(partial(finish, None, None))
            except Exception as error:
                if not isinstance(error, TeraxError | OSError):
                    log.exception("A background task failed")
                handler = (lambda failure: on_error(failure.error)) if on_error else None
                self.post(partial(finish, handler, _Failure(error)))

        self._start(job, cancel if lane is None else lane)
        return cancel

    def load(
        self,
        modules: Sequence[str],
        then: Callable[[], object] = lambda: None,
        owner: QObject | None = None,
    ) -> None:
        """Import modules that use Qt, one in each turn of the GUI thread, and then call back.

        A worker must not import them. PySide creates a class when it is first named, takes no
        lock meanwhile, and crashes if another thread needs the same class.
        """
        if not (missing := [name for name in modules if name not in sys.modules]):
            then()
            return

        def step(_: None) -> None:
            with suppress(Exception):  # whoever needs the module meets the same error
                import_module(missing[0])
            self.run(_nothing, lambda _: self.load(missing[1:], then, owner), owner=owner)

        self.run(_nothing, step, owner=owner)

    def post(self, callback: Callable[[], object], owner: QObject | None = None) -> None:
        """From any thread: call back on the GUI thread, unless `owner` is gone by then."""
        if not self._closed:
            self._due.append((callback, owner))
            self._posted.emit()

    def forwarder(self, callback: Callable[P, object], owner: QObject) -> Callable[P, None]:
        """Wrap `callback` so that any thread may call it. Of calls that pile up, the last runs."""
        pending: list[Callable[[], object]] = []

        def deliver() -> None:
            with self._lock:
                latest = pending.pop()
            latest()

        def forward(*args: P.args, **kwargs: P.kwargs) -> None:
            with self._lock:
                was_idle, pending[:] = not pending, [partial(callback, *args, **kwargs)]
            if was_idle:
                self.post(deliver, owner)

        return forward

    def call(
        self, work: Callable[[], T], cancel: Cancel | None = None, timeout: float | None = None
    ) -> T:
        """From any thread: run `work` on the GUI thread, and return or raise what it does."""
        if threading.current_thread() is threading.main_thread():
            return work()

        def ask(answer: Callable[[T], None]) -> None:
            answer(work())

        return self.wait_for_answer(ask, cancel, timeout)

    def wait_for_answer(
        self,
        ask: Callable[[Callable[[T], None]], object],
        cancel: Cancel | None = None,
        timeout: float | None = None,
    ) -> T:
        """From a worker: run `ask` on the GUI thread, and wait until it calls back, then or later.

        Raises `Cancelled` when `cancel` fires or the app quits, and `TeraxError` after `timeout`.
        """
        outcomes: queue.SimpleQueue[tuple[T] | Exception] = queue.SimpleQueue()
        cancel, over = cancel or Cancel(), threading.Event()

        def run() -> None:
            try:
                if not (over.is_set() or cancel.cancelled):
                    ask(lambda value: outcomes.put((value,)))
            except Exception as error:
                outcomes.put(error)

        self.post(run)
        give_up = partial(outcomes.put, Cancelled())
        try:
            with cancel.interrupting(give_up), self._quitting.interrupting(give_up):
                outcome = outcomes.get(timeout=timeout)
        except queue.Empty:
            raise TeraxError(f"The window did not answer within {timeout:g} s") from None
        finally:
            over.set()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome[0]

    def fail(self, error: Exception, shown: bool = False) -> None:
        """Report a task's failure to `ctl`, and to the user unless it is `shown` in place."""
        if not shown:
            self.failed.emit(error)
        if self._group:
            self._group.on_failure(error)

    def settling(
        self, then: Callable[[], object], on_failure: Callable[[Exception], object]
    ) -> AbstractContextManager[None]:
        """Call `then` once the tasks that the body starts, and all they lead to, are done."""
        return self._within(_Group(then, on_failure))

    def close(self, timeout: float = 10) -> None:
        """Cancel what may be cancelled, and wait for the rest."""
        with self._lock:
            self._closed = True
            self._work_came.notify_all()
        self._quitting.cancel()
        for cancel, may_cancel in list(self._running.items()):
            if may_cancel:
                cancel.cancel()
        patient = not all(self._running.values())
        deadline = time.monotonic() + (timeout if patient else 1)
        for thread in list(self._threads):
            thread.join(max(0, deadline - time.monotonic()))

    @contextmanager
    def _within(self, group: "_Group | None") -> Iterator[None]:
        outer, self._group = self._group, group
        try:
            yield
        finally:
            self._group = outer
            if group:
                group.pending -= 1
                if not group.pending:
                    self.post(group.then)

    def _start(self, job: Job, lane: Hashable) -> None:
        with self._lock:
            if lane in self._lanes:
                self._lanes[lane].append(job)
                return
            self._lanes[lane] = deque([job])
            self._unserved.append(lane)
            if len(self._unserved) <= self._lingering:
                self._work_came.notify()
                return
        thread = threading.Thread(target=self._serve, name="task", daemon=True)
        self._threads.add(thread)
        thread.start()

    def _serve(self) -> None:
        while True:
            with self._lock:
                self._lingering += 1
                self._work_came.wait_for(lambda: self._unserved or self._closed, LINGER_SECONDS)
                self._lingering -= 1
                if not self._unserved:
                    self._threads.discard(threading.current_thread())
                    return
                lane = self._unserved.popleft()
            self._drain(lane)
            del lane  # An error that someone keeps also keeps this frame.

    def _drain(self, lane: Hashable) -> None:
        while True:
            with self._lock:
                if not self._lanes[lane]:
                    del self._lanes[lane]
                    return
                job = self._lanes[lane].popleft()
            job()

    def _ask_for_turn(self) -> None:
        if self._due and not self._next_turn.isActive():
            self._next_turn.start()

    def _take_turn(self) -> None:
        """Run at least one callback, however late: doing so is what asks for the next turn."""
        end = time.monotonic() + TURN_SECONDS
        while self._due:
            callback, owner = self._due.popleft()
            self._ask_for_turn()  # first, since the callback may raise
            if not self._closed and (owner is None or shiboken6.isValid(owner)):
                callback()
            if time.monotonic() >= end:
                return


def _nothing(_: Cancel) -> None:
    """The work of a task that only waits for its turn, and can be cancelled and awaited."""


class _Failure:
    def __init__(self, error: Exception) -> None:
        self.error = error


class _Group:
    def __init__(
        self, then: Callable[[], object], on_failure: Callable[[Exception], object]
    ) -> None:
        self.on_failure = on_failure
        self.then = then
        self.pending = 1
