"""Which shortcuts get in each other's way."""

import re
import sys
from collections import defaultdict

from terax_qt.ui.actions import ANY_PANE, Action, Actions

_CONTROL = "Meta" if sys.platform == "darwin" else "Ctrl"


def conflicts(actions: Actions) -> dict[str, str]:
    """By action id, a sentence on what else has its keys."""
    by_keys: dict[str, list[Action]] = defaultdict(list)
    for action in actions:
        for keys in actions.keys(action):
            by_keys[keys.toString()].append(action)
    found = {}
    for text, sharing in by_keys.items():
        for action in sharing:
            if rivals := [
                each.title for each in sharing if each is not action and _meet(each, action)
            ]:
                found[action.id] = f"Also: {', '.join(rivals)}"
            elif re.fullmatch(rf"{_CONTROL}\+[A-Z]", text) and _reaches(action, "terminal"):
                found[action.id] = "These keys go to the terminal while it has focus"
    return found


def _reaches(action: Action, kind: str) -> bool:
    return not action.pane or ANY_PANE in action.pane or kind in action.pane


def _meet(first: Action, second: Action) -> bool:
    kinds = {*first.pane, *second.pane, ANY_PANE}
    return any(_reaches(first, kind) and _reaches(second, kind) for kind in kinds)
