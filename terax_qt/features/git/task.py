"""How a git command of the window is written: one coroutine that asks, runs and reports."""

import logging
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from terax_qt.core.errors import Cancelled, TeraxError
from terax_qt.features.git.sources import WindowSource
from terax_qt.features.git.tracker import Tracker
from terax_qt.ui import steps

P = ParamSpec("P")
Body = Callable[Concatenate[Tracker, P], Coroutine[Any, Any, object]]
log = logging.getLogger(__name__)


def task(body: Body[P]) -> Callable[Concatenate[Tracker, P], None]:
    """Make a plain function of a coroutine. It keeps its tracker alive, and shows its failure."""

    async def run(tracker: Tracker, /, *args: P.args, **kwargs: P.kwargs) -> None:
        tracker.hold()
        try:
            await body(tracker, *args, **kwargs)
        except Cancelled:
            pass
        except Exception as error:
            if not isinstance(error, TeraxError | OSError):
                log.exception("A git task failed")
            tracker.operations.report(error)
            tracker.workbench.tasks.fail(error, shown=True)
        tracker.release()

    return wraps(body)(lambda *args, **kwargs: steps.start(run(*args, **kwargs)))


def window_task(body: Body[[]]) -> Callable[[WindowSource], None]:
    """As `task`, for an action on the window's repository."""
    return lambda source: source.with_tracker(task(body))
