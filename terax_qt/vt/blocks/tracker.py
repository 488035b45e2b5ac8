"""Turns a session's marks into blocks.

Marks arrive, and events fire, on the session's reader thread with its lock held. The public
methods take that lock, so any thread may call them.
"""

import bisect
from collections import deque
from typing import NamedTuple

from terax_qt.vt.blocks import marks
from terax_qt.vt.blocks.block import OMITTED, Block
from terax_qt.vt.blocks.marks import Mark, Secrets
from terax_qt.vt.blocks.prompt import Prompt
from terax_qt.vt.event import Event
from terax_qt.vt.grid import Point
from terax_qt.vt.session import PtySession

MAX_BLOCKS = 1000
MAX_KEPT_BYTES = 8_000_000  # of all blocks' output together
# Any output can send the standard marks, so they never say more than where a prompt is.
_FOLDER_OSC, _PROMPT_OSC = 7, 133
_STANDARD = {b"A": b";top;", b"B": b";input;"}


class Placed(NamedTuple):
    """A block, and the rows that it covers."""

    block: Block
    top: int  # -1 when its first rows were trimmed
    end: int  # exclusive


class _Shell:
    def __init__(self) -> None:
        self.cwd = ""
        self.machine = ""
        self.running: Block | None = None


class BlockTracker:
    """Keeps the blocks of one session."""

    def __init__(self, session: PtySession, secrets: Secrets) -> None:
        self.started: Event[[Block]] = Event()
        self.finished: Event[[Block]] = Event()
        self.prompted: Event[[]] = Event()
        self.prompt_drawn: Event[[]] = Event()
        self.heard = False  # from any shell
        self._session = session
        self._secrets = secrets
        self._own, self._guest = _Shell(), _Shell()
        self._blocks: deque[Block] = deque()
        self._placed: list[Block] = []  # those on the screen or in the scrollback, top to bottom
        self._with_output: deque[Block] = deque()
        self._kept_bytes = 0
        self._prompt: Prompt | None = None
        session.on_osc(marks.OSC, self._on_mark)
        session.on_osc(_FOLDER_OSC, lambda _: None)
        session.on_osc(_PROMPT_OSC, self._on_standard_mark)
        session.cleared.connect(self._on_cleared)
        session.summarisers.append(self._summary)

    @property
    def cwd(self) -> str:
        """The folder of the pane's own shell. Empty until its first prompt."""
        return self._own.cwd

    @property
    def running(self) -> Block | None:
        """The command of the pane's own shell, which may be ssh with a prompt inside."""
        return self._own.running

    @property
    def at_prompt(self) -> bool:
        return self._prompt is not None

    @property
    def reading(self) -> bool:
        """Whether the prompt is drawn, and the shell's line editor has the keyboard."""
        prompt = self._prompt
        return bool(prompt and prompt.takes_input)

    @property
    def machine(self) -> str:
        """Where the innermost shell runs, if that is not the pane's host."""
        return self._guest.machine if self._guest.machine != self._own.machine else ""

    def blocks(self) -> list[Block]:
        with self._session.locked():
            return list(self._blocks)

    def block(self, number: int) -> Block | None:
        """The block that a frame names by `number`, while it is still kept."""
        return next((block for block in self.blocks() if block.number == number), None)

    def block_at(self, row: int) -> Block | None:
        return next((placed.block for placed in self.placed(row, row + 1)), None)

    def top_row(self, block: Block) -> int:
        with self._session.locked():
            return max(block.top_row(), 0)

    def output(self, block: Block) -> str:
        if not block.running:
            return block.output
        with self._session.locked() as emulator:
            return block.read_output(emulator)

    def prompt_row(self) -> int | None:
        with self._session.locked():
            top = self._prompt and self._prompt.top
            return top.row if top else None

    def has_typed_text(self) -> bool:
        with self._session.locked():
            return bool(self._prompt and self._prompt.has_text())

    def placed(self, first_row: int = 0, end_row: int = 1 << 31) -> list[Placed]:
        """The blocks that touch those rows, top to bottom."""
        with self._session.locked() as emulator:
            if emulator.alternate:
                return []
            index = max(0, bisect.bisect_right(self._placed, first_row, key=Block.top_row) - 1)
            stop = bisect.bisect_left(self._placed, end_row, key=Block.top_row)
            tops = [block.top_row() for block in self._placed[index : stop + 1]]
            prompt = self.prompt_row()
            tops.append(emulator.total_rows if prompt is None else prompt)
            found = []
            for block, top, following in zip(
                self._placed[index:stop], tops, tops[1:], strict=False
            ):
                end = min(block.end_row(emulator), following)
                if end > max(top, first_row) and not block.overwritten(emulator):
                    found.append(Placed(block, top, end))
            return found

    def _summary(self) -> list[tuple[float, bytes]]:
        """The marks that would bring back each shell's folder and running command."""
        found = []
        for secret, shell in zip(self._secrets, (self._own, self._guest), strict=True):
            if shell.cwd:
                found.append(
                    (0.0, marks.encode(secret, "prompt", 0, shell.machine, text=shell.cwd))
                )
            if block := shell.running:
                typed = " " * block.off_record + block.command
                found.append((block.started_at, marks.encode(secret, "start", 0, text=typed)))
        return found + [(0.0, marks.encode("", "input"))] * self.reading

    def _on_mark(self, payload: bytes) -> None:
        if not (mark := marks.parse(payload, self._secrets)):
            return
        shell = self._own if mark.sender == "own" else self._guest
        if mark.kind == "prompt":
            self._on_prompt(shell, mark)
        elif mark.kind in ("start", "guess"):
            if not (mark.once and shell.running):
                self._on_start(shell, mark)
        elif mark.kind == "eol" and shell.running:
            shell.running.end_output(self._session.emulator)
        elif self._prompt and mark.kind == "top":
            self._prompt.on_top(mark.text)
            self._forget_from(self._prompt.top)
        elif self._prompt and mark.kind == "input":
            first = not self._prompt.takes_input
            self._prompt.on_input()
            if first:
                self.prompt_drawn.emit()
        elif self._prompt and mark.kind == "more":
            self._prompt.on_more()
        elif self._prompt and mark.kind == "standard":
            self._prompt.is_standard = True

    def _on_standard_mark(self, payload: bytes) -> None:
        if self._prompt and self._prompt.is_standard and (ours := _STANDARD.get(payload[:1])):
            self._on_mark(ours)

    def _on_cleared(self) -> None:
        for block in filter(None, (self._own.running, self._guest.running)):
            block.restart_output(self._session.emulator)

    def _on_prompt(self, shell: _Shell, mark: Mark) -> None:
        self._finish(shell, mark.status)
        shell.cwd, shell.machine = mark.text, mark.machine
        self._close_prompt()
        self._prompt, self.heard = Prompt(self._session), True
        self.prompted.emit()

    def _on_start(self, shell: _Shell, mark: Mark) -> None:
        emulator = self._session.emulator
        self._finish(shell, mark.status)  # bash runs pasted lines without a prompt between them
        typed = self._command_text(mark)
        top = (self._prompt and self._prompt.top) or emulator.cursor()
        self._close_prompt()
        if not typed.strip():
            return
        shell.running = block = Block(typed, shell.cwd, self.machine, self._session.lag)
        self._blocks.append(block)
        if not emulator.alternate:
            self._forget_from(top)
            block.place(emulator, top)
            self._placed.append(block)
        self._apply_limits()
        self.started.emit(block)

    def _command_text(self, mark: Mark) -> str:
        if mark.kind == "start":
            return mark.text
        # bash kept the line out of its history: a repeat of that entry, or one it was told to skip.
        typed = self._prompt.typed() if self._prompt else None
        if typed is None:
            return " (not recorded by bash)"
        expanded = not typed.startswith(" ") and typed.endswith(f"\n{mark.text}")  # as by `!!`
        return mark.text if expanded else typed

    def _finish(self, shell: _Shell, exit_code: int | None) -> None:
        if shell is self._own:
            self._finish(self._guest, None)
            self._guest = _Shell()
        block, shell.running = shell.running, None
        if block:
            block.finish(self._session.emulator, exit_code, self._session.lag)
            self._with_output.append(block)
            self._kept_bytes += len(block.kept)
            self._apply_limits()
            self.finished.emit(block)

    def _close_prompt(self) -> None:
        if self._prompt:
            self._prompt.close()
        self._prompt = None

    def _forget_from(self, point: Point | None) -> None:
        """A prompt that is drawn over earlier blocks, as after `clear`, takes their place."""
        while point and self._placed and self._placed[-1].top_row() >= point.row:
            self._unplace(-1)

    def _unplace(self, index: int) -> None:
        self._placed.pop(index).release()

    def _apply_limits(self) -> None:
        if len(self._blocks) > MAX_BLOCKS:
            self._blocks.popleft()
        while len(self._placed) > MAX_BLOCKS or (
            self._placed[1:] and self._placed[1].top_row() < 0
        ):
            self._unplace(0)
        while self._kept_bytes > MAX_KEPT_BYTES or len(self._with_output) > MAX_BLOCKS:
            oldest = self._with_output.popleft()
            self._kept_bytes -= len(oldest.kept)
            oldest.output = OMITTED
