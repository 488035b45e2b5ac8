"""Where a graph's boxes and arrows go, from left to right. No Qt."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from terax_qt.agent.events import Task
from terax_qt.agent.team.graph import layers

Point = tuple[float, float]


class Measures(NamedTuple):
    """The size of a box, and the gaps between boxes."""

    width: float
    height: float
    across: float  # between columns
    down: float  # between the boxes and lanes of a column


class Arrow(NamedTuple):
    """The route of one dependency between two boxes."""

    source: str
    target: str
    points: list[Point]  # in pairs: each pair crosses one gap between columns


class GraphLayout(NamedTuple):
    """The places of all boxes and arrows."""

    corners: dict[str, Point]  # the top left of each box, column by column
    arrows: list[Arrow]
    width: float
    height: float


def lay_out(tasks: Sequence[Task], measures: Measures) -> GraphLayout:
    """Arrows that skip a column pass it in a lane, one for each source, so never behind a box."""
    columns = layers(tasks)
    column_of = {task.id: number for number, column in enumerate(columns) for task in column}
    last_needed = {id: number for number, c in enumerate(columns) for t in c for id in t.needs}
    pitch = measures.width + measures.across
    middles: list[dict[str, float]] = []  # of each column's boxes and lanes, about the axis
    height = 0.0
    for number, column in enumerate(columns):
        before = middles[-1] if middles else {}
        wishes = {task.id: fmean([before[id] for id in task.needs] or [0]) for task in column}
        wishes |= {id: middle for id, middle in before.items() if last_needed.get(id, 0) > number}
        order = sorted(wishes, key=wishes.__getitem__)
        sizes = [measures.height if column_of[id] == number else 0 for id in order]
        total = sum(sizes) + measures.down * (len(order) - 1)
        top, height = -total / 2, max(height, total)
        middles.append({})
        for id, size in zip(order, sizes, strict=True):
            middles[-1][id] = top + size / 2
            top += size + measures.down

    def arrow(source: str, target: str) -> Arrow:
        points = []
        for number in range(column_of[source], column_of[target]):
            reached = target if number + 1 == column_of[target] else source
            points.append((number * pitch + measures.width, middles[number][source] + height / 2))
            points.append(((number + 1) * pitch, middles[number + 1][reached] + height / 2))
        return Arrow(source, target, points)

    corners = {
        id: (number * pitch, middle + (height - measures.height) / 2)
        for number, column in enumerate(middles)
        for id, middle in column.items()
        if column_of[id] == number
    }
    arrows = [arrow(id, task.id) for task in tasks for id in dict.fromkeys(task.needs)]
    return GraphLayout(corners, arrows, max(0, len(columns) * pitch - measures.across), height)
