"""Notices when a model is getting nowhere, so that the turn can pause or end."""

import json
from collections.abc import Sequence

from terax_qt.services.models.types import ToolCall
from terax_qt.shell.execution.output import without_times

REPEAT_LIMIT = 3
MAX_CYCLE = 4  # steps
FAILED_EDITS_LIMIT = 6
BAD_ANSWER_LIMIT = 3
_EDITS = ("write_file", "edit_file", "multi_edit", "edit_notebook")
CUT_IN_TEXT = "Your answer was cut off at your output limit. Go on exactly where it stopped."
CUT_IN_CALL = (
    "Your answer was cut off at your output limit, in a call to {}, which was therefore not run. "
    "Do the same in smaller calls: write a long file in parts, or change it with edit_file."
)
EMPTY = "Your answer was empty. Call a tool, or say briefly what you did or what stops you."


class Repeats:
    """Notices when the steps of one turn go round in circles."""

    def __init__(self) -> None:
        self._steps: list[list[tuple[str, str, str]]] = []
        self._failed_edits = 0

    def add(self, calls: Sequence[ToolCall], outputs: Sequence[str]) -> str | None:
        """Note a step. Return why the turn should pause, if it should."""
        pairs = list(zip(calls, outputs, strict=True))
        self._steps.append([(it.name, it.arguments, without_times(out)) for it, out in pairs])
        for length in range(1, MAX_CYCLE + 1):
            cycle = self._steps[-length:]
            if self._steps[-length * REPEAT_LIMIT :] == cycle * REPEAT_LIMIT:
                names = " and ".join(dict.fromkeys(step[0][0] for step in cycle))
                return f"the model called {names} {REPEAT_LIMIT} times with the same result"
        if edits := [output for call, output in pairs if call.name in _EDITS]:
            failed = all(output.startswith("Error:") for output in edits)
            self._failed_edits = self._failed_edits + 1 if failed else 0
        if self._failed_edits >= FAILED_EDITS_LIMIT:
            return f"the model's last {FAILED_EDITS_LIMIT} edits all failed"
        return None


def is_complete(call: ToolCall) -> bool:
    """Whether the last call of a cut-off answer has all its arguments. None at all read as `{}`."""
    try:
        return bool(json.loads(call.arguments, strict=False))
    except (ValueError, RecursionError):
        return False
