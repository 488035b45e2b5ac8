"""The editor's actions and their default keys."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from terax_qt.core.errors import TeraxError
from terax_qt.core.lazy import lazy_modules
from terax_qt.core.schema import editor as editor_settings
from terax_qt.core.schema import lsp as lsp_settings
from terax_qt.ui.workbench import Window, Workbench

if TYPE_CHECKING:
    from terax_qt.features.editor import (
        choices,
        file_commands,
        formatting,
        lines,
        selections,
    )
    from terax_qt.features.editor.language import commands, fixes, offer, rename
    from terax_qt.features.editor.pane import EditorPane
else:
    choices, file_commands, formatting, lines, selections = lazy_modules(
        __package__, "choices file_commands formatting lines selections"
    )
    commands, fixes, offer, rename = lazy_modules(
        f"{__package__}.language", "commands fixes offer rename"
    )

Command = Callable[["EditorPane"], object]


def _on_view(command: Callable[..., object], *arguments: int) -> Command:
    return lambda pane: command(pane.view, *arguments)


def _servers_on(pane: EditorPane) -> bool:
    return bool(pane.file.servers and pane.workbench.settings[lsp_settings.ENABLED])


def _servers_status(pane: EditorPane) -> None:
    (commands.status if _servers_on(pane) else choices.offer_servers)(pane)


# Id, title, command and keys.
_COMMANDS: list[tuple[str, str, Command, str]] = [
    ("editor.save", "Save", lambda pane: pane.save(), "Ctrl+S"),
    (
        "editor.save_as",
        "Save as…",
        lambda pane: file_commands.save_as(pane.file, pane),
        "Ctrl+Shift+S",
    ),
    ("editor.revert", "Revert to the file on disk", lambda pane: pane.revert(), ""),
    ("editor.undo", "Undo", lambda pane: pane.view.undo(), "Ctrl+Z"),
    ("editor.redo", "Redo", lambda pane: pane.view.redo(), "Ctrl+Shift+Z Ctrl+Y"),
    ("editor.cut", "Cut", _on_view(lines.cut), "Ctrl+X"),
    ("editor.copy", "Copy", _on_view(lines.copy), "Ctrl+C"),
    ("editor.paste", "Paste", lambda pane: pane.view.paste(), "Ctrl+V"),
    ("editor.select_all", "Select all", lambda pane: pane.view.selectAll(), "Ctrl+A"),
    ("editor.find", "Find…", lambda pane: pane.find_bar.begin(), "Ctrl+F"),
    ("editor.replace", "Replace…", lambda pane: pane.find_bar.begin(True), "Control+H Ctrl+Alt+R"),
    ("editor.find_next", "Next match", lambda pane: pane.find_bar.step(1), "F3"),
    ("editor.find_previous", "Previous match", lambda pane: pane.find_bar.step(-1), "Shift+F3"),
    (
        "editor.select_next",
        "Select the next occurrence",
        _on_view(selections.add_next),
        "Control+D",
    ),
    ("editor.select_every", "Select every occurrence", _on_view(selections.add_all), "Ctrl+F2"),
    (
        "editor.cursor_above",
        "Add a cursor above",
        _on_view(selections.add_cursor, -1),
        "Control+Alt+Up",
    ),
    (
        "editor.cursor_below",
        "Add a cursor below",
        _on_view(selections.add_cursor, 1),
        "Control+Alt+Down",
    ),
    ("editor.toggle_comment", "Comment or uncomment", _on_view(lines.toggle_comment), "Ctrl+/"),
    ("editor.indent", "Indent the lines", _on_view(lines.shift, 1), "Control+]"),
    ("editor.outdent", "Outdent the lines", _on_view(lines.shift, -1), "Control+["),
    ("editor.move_up", "Move the lines up", lambda pane: pane.view.moveSelectedLinesUp(), "Alt+Up"),
    (
        "editor.move_down",
        "Move the lines down",
        lambda pane: pane.view.moveSelectedLinesDown(),
        "Alt+Down",
    ),
    ("editor.duplicate", "Duplicate the lines", _on_view(lines.duplicate), "Ctrl+Alt+C"),
    ("editor.delete_lines", "Delete the lines", _on_view(lines.delete), "Ctrl+Shift+Del"),
    (
        "editor.open_line",
        "New line below",
        lambda pane: pane.typing_aid.open_below(),
        "Control+Enter",
    ),
    ("editor.upper_case", "Upper case", lambda pane: pane.view.upperCase(), ""),
    ("editor.lower_case", "Lower case", lambda pane: pane.view.lowerCase(), ""),
    ("editor.format", "Format", lambda pane: formatting.format_now(pane.file), "Alt+Shift+F"),
    ("editor.complete", "Complete the word", lambda pane: pane.completer.begin(), "Control+Space"),
    (
        "editor.suggest",
        "Ask a model to complete the text",
        lambda pane: pane.ghost.request(),
        "Alt+\\",
    ),
    ("editor.fold", "Fold", _on_view(lines.fold), "Control+Alt+["),
    ("editor.unfold", "Unfold", _on_view(lines.unfold), "Control+Alt+]"),
    ("editor.fold_all", "Fold everything", _on_view(lines.fold_all), ""),
    ("editor.unfold_all", "Unfold everything", _on_view(lines.unfold_all), ""),
    (
        "editor.matching_bracket",
        "Go to the matching bracket",
        _on_view(lines.jump_to_bracket),
        "Control+M",
    ),
    ("editor.go_back", "Go back", lambda pane: pane.buffers.jumps.back(), "Control+Alt+-"),
    ("editor.go_forward", "Go forward", lambda pane: pane.buffers.jumps.forward(), "Control+Alt+="),
    ("editor.go_to_line", "Go to line…", choices.go_to_line, "Control+G"),
    (
        "editor.toggle_wrap",
        "Turn line wrapping on or off",
        lambda pane: pane.toggle_wrap(),
        "Alt+Z",
    ),
    ("editor.zoom_in", "Larger text", lambda pane: pane.zoom(1), "Ctrl+= Ctrl++"),
    ("editor.zoom_out", "Smaller text", lambda pane: pane.zoom(-1), "Ctrl+-"),
    ("editor.zoom_reset", "Usual text size", lambda pane: pane.zoom(0), "Ctrl+0"),
    ("editor.language", "Change the language…", choices.choose_language, ""),
    ("editor.indentation", "Change the indentation…", choices.choose_indent, ""),
    ("editor.encoding", "Change the encoding…", choices.choose_encoding, ""),
    ("editor.line_ending", "Change the line ending…", choices.choose_ending, ""),
    ("lsp.definition", "Go to the definition", commands.definition, "F12"),
    ("lsp.references", "Find the references", commands.references, "Shift+F12"),
    ("lsp.hover", "Show type and documentation", commands.hover, "F1"),
    ("lsp.rename", "Rename the symbol…", rename.rename, "F2"),
    ("lsp.code_action", "Quick fix…", fixes.offer, "Ctrl+."),
    ("lsp.signature_help", "Show the parameters", commands.signature, "Control+Shift+Space"),
    ("lsp.next_problem", "Next problem", lambda pane: commands.step_problem(pane, 1), "F8"),
    (
        "lsp.previous_problem",
        "Previous problem",
        lambda pane: commands.step_problem(pane, -1),
        "Shift+F8",
    ),
    ("lsp.status", "Problems and servers…", _servers_status, ""),
]
# They would show the clipboard to `ctl get-text`, throw work away, or send text to a model.
_NOT_REMOTE = ("editor.paste", "editor.revert", "editor.suggest")


def install_actions(workbench: Workbench) -> None:
    register = workbench.actions.register

    @register("editor.new", "New untitled file", remote=True)
    def new(window: Window) -> None:
        window.add_pane(workbench.create_pane("editor", {}))

    register("editor.open", "Open file by path…")(file_commands.open_by_path)

    @register("editor.save_all", "Save all", remote=True)
    def save_all(_: Window) -> None:
        panes = cast("list[EditorPane]", workbench.editors.panes())
        for pane in {pane.buffer: pane for pane in panes if pane.modified()}.values():
            pane.save()

    for action_id, title, command, keys in _COMMANDS:
        remote = action_id not in _NOT_REMOTE
        run = _if_open(action_id, command)
        register(action_id, title, *keys.split(), pane="editor", remote=remote)(run)

    @register("editor.toggle_vim", "Turn vim keys on or off", remote=True)
    def toggle_vim(_: Window) -> None:
        workbench.settings.set(editor_settings.VIM, not workbench.settings[editor_settings.VIM])

    @register("lsp.toggle", "Turn language servers on or off")
    def toggle_servers(_: Window) -> None:
        enabled = not workbench.settings[lsp_settings.ENABLED]
        workbench.settings.set(lsp_settings.ENABLED, enabled)
        workbench.toast(f"Language servers are {'on' if enabled else 'off'}")


def _if_open(action_id: str, command: Command) -> Command:
    def run(pane: EditorPane) -> object:
        if not pane.buffer.ready:
            raise TeraxError(f"{pane.title()} is not open")
        if action_id.startswith("lsp.") and action_id != "lsp.status":
            offer.when_served(pane, action_id, command)
            return None
        return command(pane)

    return run
