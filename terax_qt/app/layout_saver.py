"""Writes the layout as it changes, so that a crash loses a few seconds at most."""

import os
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer

from terax_qt.core.schema import ui as ui_settings
from terax_qt.services.store import layout
from terax_qt.ui.frame.side import Side
from terax_qt.ui.frame.tab import Tab
from terax_qt.ui.pane import Pane, State
from terax_qt.ui.shell_pane import ShellPane
from terax_qt.ui.space import Space
from terax_qt.ui.workbench import Window, Workbench

DELAY_MS = 2_000


class LayoutSaver(QObject):
    """Stores the windows' layout shortly after each change."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        self._workbench = workbench
        self._ids: dict[Pane, str] = {}
        self._written: dict[Pane, State | None] = {}
        self._with_new_output: set[Pane] = set()
        self._frozen = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.setTimerType(Qt.TimerType.CoarseTimer)
        self._timer.timeout.connect(self.save)
        workbench.pane_opened.connect(self._follow_pane)
        workbench.window_opened.connect(self._follow_window)
        workbench.window_closing.connect(self._window_closing)
        workbench.all_closing.connect(self._save_for_good)

    def save(self) -> None:
        if self._frozen:
            return
        changed: dict[str, Callable[[], State]] = {}
        kept: set[str] = set()

        def describe_pane(pane: Pane) -> State | None:
            if pane.private or not self._workbench.settings[ui_settings.RESTORE]:
                self._written.pop(pane, None)
            elif read := self._news_of(pane):
                changed[self._ids[pane]] = read
            if pane not in self._written:
                return None
            kept.add(self._ids[pane])
            return {"id": self._ids[pane], "kind": pane.kind, "host": pane.host.name}

        def write(_: object) -> None:
            states = {key: read() for key, read in changed.items()}
            layout.save(self._workbench.database, windows, states, kept)

        windows = [_describe_window(each, describe_pane) for each in self._workbench.windows]
        self._workbench.tasks.run(write, on_error=self._failed, lane=self, must_finish=True)

    def _news_of(self, pane: Pane) -> Callable[[], State] | None:
        """Return the function that reads a pane's state, if that differs from the stored one."""
        if isinstance(pane, ShellPane):
            if pane in self._written and pane not in self._with_new_output:
                return None
            self._with_new_output.discard(pane)
            self._written[pane] = None  # scrollback is too large to compare
            return pane.state_reader()
        state, known = pane.save_state(), self._written.pop(pane, None)
        if state is None:
            return None
        self._written[pane] = state
        return None if state == known else lambda: state

    def _failed(self, error: Exception) -> None:
        self._written.clear()
        self._workbench.report(error)

    def _soon(self) -> None:
        if not (self._frozen or self._timer.isActive()):
            self._timer.start()

    def _follow_window(self, window: Window) -> None:
        window.layout_changed.connect(self._soon)
        window.kept_changed.connect(self._soon)
        self._soon()

    def _follow_pane(self, pane: Pane) -> None:
        self._ids[pane] = os.urandom(8).hex()
        pane.closed.connect(partial(self._forget, pane))
        if isinstance(pane, ShellPane):
            pane.changed.connect(partial(self._with_new_output.add, pane))
            pane.closed.connect(pane.tap_output(partial(self._output, pane)))

    def _output(self, pane: Pane, _: bytes) -> None:
        if pane not in self._with_new_output:
            self._with_new_output.add(pane)
            self._workbench.tasks.post(self._soon)

    def _forget(self, pane: Pane) -> None:
        del self._ids[pane]
        self._written.pop(pane, None)
        self._with_new_output.discard(pane)

    def _window_closing(self, window: Window) -> None:
        others = [each for each in self._workbench.windows if each is not window]
        if not others:
            self._save_for_good()
        elif not self._frozen:
            # The tabs were closed on purpose, but a named project should outlive its window.
            named = [space for space in window.spaces if space.name]
            others[0].spaces += [Space(s.host, s.root, s.name, s.colour) for s in named]
            self._soon()

    def _save_for_good(self) -> None:
        self.save()
        self._frozen = True


def _describe_window(window: Window, describe_pane: Callable[[Pane], State | None]) -> State:
    def describe_space(space: Space) -> State:
        tabs = [state for tab in space.tabs if (state := describe_tab(tab, space))]
        identity = {"name": space.name, "colour": space.colour, "host": space.host.name}
        dock = {"open": space.dock_is_open, "share": space.dock_share}
        contents = {"tabs": tabs, "kept": space.kept, "dock": dock}
        return identity | {"root": space.root, "front": space is window.space} | contents

    def describe_tab(tab: Tab, space: Space) -> State | None:
        def with_focus(pane: Pane) -> State | None:
            node = describe_pane(pane)
            return node and node | {"front": pane is tab.pane}

        tree = tab.describe(with_focus)
        place = {"recency": space.recent.index(tab), "docked": tab.docked}
        return tree and {"name": tab.name, "tree": tree} | place

    def describe_side(side: Side) -> State:
        shown = not side.isHidden() or side in (*window.body.put_away, window.body.squeezed)
        return {"panel": side.current, "width": side.wanted_width, "shown": shown}

    return {
        "geometry": bytes(window.saveGeometry().data()).hex(),
        "left": describe_side(window.body.left),
        "right": describe_side(window.body.right),
        "spaces": [describe_space(space) for space in window.spaces],
    }
