"""The terminal's context menu: the link and the block under the pointer, then the pane."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from terax_qt.core import wording
from terax_qt.core.records import Attachment
from terax_qt.features.terminal.links.targets import LinkTarget
from terax_qt.features.terminal.terminal import TerminalWidget
from terax_qt.ui.menus import add_actions, add_entry, popup_menu
from terax_qt.vt.blocks.block import Block

_EDITING = ("terminal.paste", "terminal.select_all", "terminal.find", "")
_PANE = ("pane.split_right", "pane.split_down", "terminal.clear", "", "pane.close")


def show_menu(terminal: TerminalWidget, position: QPoint) -> None:
    point = terminal.view.point_at(QPointF(terminal.view.mapFromGlobal(position)))
    block = terminal.model.tracker.block_at(point.row)
    terminal.links.look_up(point, lambda link: _build(terminal, link, block).popup(position))


def _build(terminal: TerminalWidget, link: LinkTarget | None, block: Block | None) -> QMenu:
    workbench, menu = terminal.workbench, popup_menu(terminal)
    window, selected = workbench.window_of(terminal), terminal.view.selected_text()
    if link:
        name = wording.one_line(link.url or terminal.model.host.paths.basename(link.path), 40)
        add_entry(menu, f"Open {name}", partial(terminal.links.open, link))
        copy = partial(QGuiApplication.clipboard().setText, link.text)
        add_entry(menu, "Copy link" if link.url else "Copy path", copy)
        menu.addSeparator()
    add_actions(menu, window, ["terminal.copy"])
    menu.actions()[-1].setEnabled(bool(selected))
    add_actions(menu, window, _EDITING)
    if selected and not terminal.model.private:
        attachment = Attachment("selection", "Terminal selection", selected)
        attach = partial(workbench.requests.attach.emit, attachment)
        add_entry(menu, "Attach selection to the agent", attach)
    if block:
        _add_block(menu, terminal, block)
    menu.addSeparator()
    add_actions(menu, window, _PANE)
    return menu


def _add_block(menu: QMenu, terminal: TerminalWidget, block: Block) -> None:
    commands = terminal.overlay.commands

    def add(text: str, command: Callable[[Block], None], enabled: bool = True) -> None:
        add_entry(menu, text, partial(commands.attempt, command, block), enabled)

    add("Copy command", commands.copy_command)
    add("Copy output", commands.copy_output)
    add("Rerun command", commands.rerun, terminal.model.tracker.at_prompt)
    if not terminal.model.private:
        add("Attach block to the agent", commands.attach)
        add("Explain and fix" if block.failed else "Explain", commands.explain)
