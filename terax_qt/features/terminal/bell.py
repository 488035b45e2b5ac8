"""The bell in the status bar: which terminals work, need the user or have news, in any window."""

from __future__ import annotations

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, cast

from terax_qt.core import wording
from terax_qt.features.terminal.states import LOOKS
from terax_qt.hosts.base import shorten
from terax_qt.ui.pane import Pane
from terax_qt.ui.picker import Item, Picker
from terax_qt.ui.widgets import Button, restyle
from terax_qt.ui.workbench import Window, Workbench

if TYPE_CHECKING:
    from terax_qt.features.terminal.pane import TerminalPane

ACTION = "terminal.notifications"
_COUNTED = {"attention": ("needs attention", "need attention"), "message": ("message", "messages")}


class Bell(Button):
    """Lists the terminals that have something to report."""

    def __init__(self, window: Window) -> None:
        workbench = self._workbench = window.workbench
        tip = workbench.actions.with_hint("Notifications and coding agents", ACTION)
        super().__init__("", partial(window.run, ACTION), icon="bell", look="flat", tip=tip)
        self.setAccessibleName("Notifications")
        self._counts: Counter[str] = Counter()
        workbench.pane_opened.connect(self._follow)
        for pane in workbench.panes():
            self._follow(pane)
        self._count()

    def _follow(self, pane: Pane) -> None:
        if pane.kind == "terminal":
            pane.changed.connect(self._count)
            pane.destroyed.connect(self._count)

    def _count(self) -> None:
        counts = Counter(pane.terminal.attention.state for pane in _terminals(self._workbench))
        del counts["idle"]
        if counts == self._counts:
            return
        self._counts = counts
        present = [state for state in LOOKS if counts[state]]
        words = (_COUNTED.get(state, (state, state))[counts[state] > 1] for state in present)
        pairs = zip(present, words, strict=True)
        self.set_label(" · ".join(f"{counts[state]} {word}" for state, word in pairs))
        has_news = present and present != ["working"]
        self.set_icon("bell-ringing" if has_news else "bell")
        restyle(self, tone=LOOKS[present[0]].tone if has_news else "")


def show_list(window: Window) -> None:
    """List the terminals, the most pressing first, so that Enter goes to it."""
    workbench, order = window.workbench, list(LOOKS)
    states = {pane: pane.terminal.attention.state for pane in _terminals(workbench)}
    listed = [pane for pane, state in states.items() if pane.model.name or state != "idle"]
    items = []
    for pane in sorted(listed, key=lambda each: order.index(states[each])):
        attention = pane.terminal.attention
        look = LOOKS[pane.status() if attention.state == "idle" else attention.state]
        name = pane.model.name or pane.title()
        detail = wording.one_line(attention.message, 200) or shorten(pane.host, pane.folder())
        colour = workbench.themes.current.tone(look.tone)
        items.append(Item(name, attention.reveal, detail, look.words, look.icon, colour))
    start = "terminal.start_agents"
    launcher = partial(window.run, start), "", workbench.actions.hint(start), "plus"
    items.append(Item(workbench.actions[start].title, *launcher))
    Picker(window, "Notifications and coding agents", lambda act: act(), items)


def _terminals(workbench: Workbench) -> list[TerminalPane]:
    return [cast("TerminalPane", pane) for pane in workbench.panes() if pane.kind == "terminal"]
