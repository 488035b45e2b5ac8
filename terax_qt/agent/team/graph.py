"""The task graph: what makes one valid, and its order."""

import graphlib
import re
from collections.abc import Sequence

from terax_qt.agent.events import Task
from terax_qt.core.errors import TeraxError
from terax_qt.shell.execution.launcher import check_command

MAX_TASKS = 200
MAX_CHECKS = 20
_ID = re.compile(r"\w[\w.-]{0,63}")


def validate(tasks: Sequence[Task]) -> None:
    """Raises a `TeraxError` that names the first fault. Never blocks."""
    if not 0 < len(tasks) <= MAX_TASKS:
        raise TeraxError(f"A plan must have from 1 to {MAX_TASKS} tasks, not {len(tasks)}")
    ids = [task.id for task in tasks]
    for task in tasks:
        if not _ID.fullmatch(task.id):
            raise TeraxError(f"The id {task.id[:80]!r} is not one word of up to 64 characters")
        if ids.count(task.id) > 1:
            raise TeraxError(f"Two tasks have the id {task.id}")
        if not task.title.strip():
            raise TeraxError(f"Task {task.id} has no title")
        if not (0 < len(task.checks) <= MAX_CHECKS and all(map(str.strip, task.checks))):
            raise TeraxError(f"Task {task.id} needs from 1 to {MAX_CHECKS} commands as checks")
        for command in task.checks:
            check_command(command)
        if unknown := set(task.needs) - set(ids):
            raise TeraxError(f"Task {task.id} needs {min(unknown)!r}, which is not a task")
    layers(tasks)


def layers(tasks: Sequence[Task]) -> list[list[Task]]:
    """Each task one layer after the last of those that it needs: the columns of a picture."""
    sorter = graphlib.TopologicalSorter({task.id: task.needs for task in tasks})
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        raise TeraxError(f"The tasks form a cycle: {' → '.join(error.args[1])}") from None
    found = []
    while ready := set(sorter.get_ready()):
        found.append([task for task in tasks if task.id in ready])
        sorter.done(*ready)
    return found


def dependants(tasks: Sequence[Task], id: str) -> set[str]:
    """The task and all that wait for it, directly or not: what it cannot come to need."""
    found = {id}
    for layer in layers(tasks):
        found |= {task.id for task in layer if not found.isdisjoint(task.needs)}
    return found


def describe(tasks: Sequence[Task]) -> str:
    lines = []
    for number, task in enumerate((task for layer in layers(tasks) for task in layer), 1):
        after = f" (after {', '.join(task.needs)})" if task.needs else ""
        lines.append(f"{number}. {task.id}: {' '.join(task.title.split())}{after}")
        checks = "\n".join(f"$ {command}" for command in task.checks)
        body = [*task.details.strip().splitlines(), *checks.split("\n")]
        lines += [f"    {line}" for line in body]
    return "\n".join(lines)
