"""A terminal's widgets: its view, and the tools that paint over it or take its keys."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from terax_qt.features.terminal import keyboard
from terax_qt.features.terminal.attention import Attention
from terax_qt.features.terminal.blocks.overlay import BlockOverlay
from terax_qt.features.terminal.links.pointer import LinkPointer
from terax_qt.features.terminal.model import TerminalModel
from terax_qt.features.terminal.view.transfer import quote_path
from terax_qt.features.terminal.view.widget import Input, TerminalView
from terax_qt.hosts.base import absolute
from terax_qt.ui.pane import Pane
from terax_qt.ui.widgets import column
from terax_qt.ui.workbench import Workbench
from terax_qt.vt.grid import Palette

if TYPE_CHECKING:
    from terax_qt.features.terminal.coding_agents.run import AgentRun
    from terax_qt.features.terminal.copy_mode import CopyMode
    from terax_qt.features.terminal.find.bar import FindBar
    from terax_qt.features.terminal.links.hints import Hints

ZOOM_LIMITS = (0.4, 4.0)


class TerminalWidget(QWidget):
    """Shows a `TerminalModel`. A pane makes a new one for each shell that it starts."""

    def __init__(self, model: TerminalModel, workbench: Workbench, pane: Pane) -> None:
        super().__init__()
        self.model, self.workbench = model, workbench
        model.setParent(self)
        self.view = view = TerminalView(model.viewport, workbench.settings, workbench.tasks)
        self.agent: AgentRun | None = None
        strips = []
        if model.plan.assignment:
            from terax_qt.features.terminal.coding_agents import run

            self.agent = run.AgentRun(model, model.plan.assignment, workbench.report)
            strips.append(run.AgentStrip(model, model.plan.assignment.branch))
        self.setLayout(column(*strips, view))
        self.attention = Attention(model, view, workbench, pane)
        self.overlay = BlockOverlay(model, view, workbench)
        self.links = LinkPointer(model, view, workbench)
        self.bound_keys = keyboard.BoundKeys(view, workbench)
        view.key_filters.append(partial(keyboard.notice_enter, model.activity))
        view.confirm_paste = partial(keyboard.confirm_paste, self)
        view.typed.connect(self._on_typed)
        if model.host.name.startswith("wsl:"):  # where C:\ is /mnt/c
            view.quote_file = lambda path: quote_path(absolute(model.host, path, "/"), "linux")
        workbench.themes.changed.connect(self._apply_theme)
        self._apply_theme()

    @cached_property
    def find_bar(self) -> FindBar:
        from terax_qt.features.terminal.find.bar import FindBar

        return FindBar(self, self.view, self.workbench)

    @cached_property
    def copy_mode(self) -> CopyMode:
        from terax_qt.features.terminal.copy_mode import CopyMode

        return CopyMode(self.view, self.model.tracker, self.workbench.themes, lambda: self.find_bar)

    @cached_property
    def hints(self) -> Hints:
        from terax_qt.features.terminal.links.hints import Hints

        return Hints(self.model, self.view, self.workbench)

    def insert_command(self, command: str) -> None:
        """Replace the typed line with `command`. It is pasted, so no character acts as a key."""
        self.model.clear_line()
        self.view.paste_text(command.rstrip("\r\n"))
        self.view.setFocus()

    def set_zoom(self, zoom: float) -> None:
        self.model.zoom = min(max(zoom, ZOOM_LIMITS[0]), ZOOM_LIMITS[1])
        self.view.set_zoom(self.model.zoom * self.workbench.themes.zoom)

    def _on_typed(self, typed: Input) -> None:
        if keyboard.is_input(typed):
            self.workbench.note_user_action()
            self.model.note_input()

    def _apply_theme(self) -> None:
        colours = self.workbench.themes.current.terminal
        named = (colours.foreground, colours.background, colours.cursor, colours.selection)
        foreground, background, cursor, selection, *ansi = (
            int(colour[1:], 16) for colour in (*named, *colours.ansi)
        )
        self.view.set_colors(Palette(foreground, background, cursor, tuple(ansi)), selection)
        self.set_zoom(self.model.zoom)
