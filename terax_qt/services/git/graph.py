"""Lays commits out in lanes. Pure: it knows neither git nor the screen.

Commits come children first. Between two rows, each busy lane carries one edge down to the commit
that it waits for. Lanes never move sideways, and a free one is reused, leftmost first.
"""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple
from zlib import crc32

TRUNK = 0
_TRUNK_NAMES = (b"main", b"master", b"trunk")

Edge = tuple[int, int]  # lane and colour
Node = tuple[bytes, Sequence[bytes], bytes]  # id, parents, and the name of its branch if it has one


class Row(NamedTuple):
    """One commit's dot and the lines around it."""

    lane: int
    colour: int
    passing: list[Edge]  # straight through the row
    arriving: list[Edge]  # from the top edge to the commit
    leaving: list[Edge]  # from the commit to the bottom edge, one for each parent

    @property
    def width(self) -> int:
        return 1 + max((self.lane, 0), *self.passing, *self.arriving, *self.leaving, (0, 0))[0]


class Lanes:
    """The state between two rows. A copy is a checkpoint from which layout can go on."""

    def __init__(self) -> None:
        self._colours: dict[int, int] = {}
        self._waiting: dict[bytes, tuple[int, ...]] = {}
        self._free: list[int] = []

    def copy(self) -> "Lanes":
        twin = Lanes()
        twin._colours, twin._waiting = self._colours.copy(), self._waiting.copy()
        twin._free = self._free.copy()
        return twin

    def rows(self, nodes: Iterable[Node]) -> Iterator[Row]:
        for commit, parents, branch in nodes:
            above = self._colours.copy()
            arriving = [(lane, above.pop(lane)) for lane in self._waiting.get(commit, ())]
            lane, colour, below = self.place(commit, parents, branch)
            leaving = [(target, self._colours[target]) for target in below]
            yield Row(lane, colour, list(above.items()), arriving, leaving)

    def place(
        self, commit: bytes, parents: Sequence[bytes], branch: bytes
    ) -> tuple[int, int, list[int]]:
        """Go past one commit. Gives its lane, its colour and the lane of each parent."""
        colours, waiting = self._colours, self._waiting
        arriving = waiting.pop(commit, ())
        if len(arriving) == 1:
            lane = arriving[0]
        elif arriving:
            lane = min(arriving, key=lambda lane: (colours[lane] != TRUNK, lane))
        else:
            lane = self._open(commit)
        if branch and colours[lane] != TRUNK:
            colours[lane] = _colour(branch)
        colour = colours[lane]
        below = [lane] if parents else []
        if parents:
            waiting[parents[0]] = (*waiting.get(parents[0], ()), lane)
        for parent in parents[1:]:
            if parent not in waiting:
                waiting[parent] = (self._open(parent),)
            below.append(waiting[parent][0])
        for ended in arriving or (lane,):
            if ended != lane or not parents:
                del colours[ended]
                heappush(self._free, ended)
        return lane, colour, below

    def _open(self, commit: bytes) -> int:
        lane = heappop(self._free) if self._free else len(self._colours)
        self._colours[lane] = _colour(commit)
        return lane


def layout(nodes: Iterable[Node]) -> list[Row]:
    return list(Lanes().rows(nodes))


def _colour(name: bytes) -> int:
    """Pick a colour from the branch's name or last commit, so that new commits recolour nothing."""
    return TRUNK if name in _TRUNK_NAMES else crc32(name) | 1 << 32
