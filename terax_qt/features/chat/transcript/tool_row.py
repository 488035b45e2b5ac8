"""One tool call: a line that says what and how it went, and opens to its input and output."""

import json
import re
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from terax_qt.features.chat.transcript.fold import Fold
from terax_qt.features.chat.transcript.timeline import ToolUse
from terax_qt.shell.safety import visible
from terax_qt.ui.text import TextBlock
from terax_qt.ui.theme import Tone
from terax_qt.ui.widgets import ElidedLabel, Surface, column, restyle

MAX_SHOWN = 20_000
_TOOLS = {
    "read_file": ("file-text", "Read"),
    "list_directory": ("folder-open", "List"),
    "fs_search": ("file-search", "Find"),
    "fs_grep": ("magnifying-glass", "Search"),
    "write_file": ("file-plus", "Write"),
    "edit_file": ("pencil-simple", "Edit"),
    "edit_notebook": ("pencil-simple", "Edit"),
    "multi_edit": ("pencil-simple", "Edit"),
    "apply_patch": ("pencil-simple", "Edit"),
    "fetch_page": ("globe", "Fetch"),
    "ask_user": ("question", "Ask"),
    "load_skill": ("book-open", "Skill"),
    "create_directory": ("folder-plus", "New folder"),
    "rename": ("arrow-right", "Rename"),
    "delete": ("trash", "Delete"),
    "run_command": ("terminal", "Run"),
    "shell_session_run": ("terminal", "Run"),
    "shell_bg_spawn": ("play", "Start"),
    "shell_bg_logs": ("article", "Read log"),
    "shell_bg_list": ("list", "List jobs"),
    "shell_bg_kill": ("stop", "End job"),
    "get_terminal_output": ("terminal-window", "Read terminal"),
    "send_terminal_input": ("keyboard", "Type"),
    "suggest_command": ("lightbulb", "Suggest"),
    "start_coding_agent": ("robot", "Start"),
    "read_coding_agent": ("robot", "Read"),
    "send_to_coding_agent": ("robot", "Send"),
    "open_preview": ("globe", "Preview"),
    "read_preview": ("globe", "Read preview"),
    "todo_write": ("list-bullets", "To-do list"),
    "submit_plan": ("map-trifold", "Plan"),
    "run_subagent": ("robot", "Agent"),
}
_COMMANDS = ("run_command", "shell_session_run")
# It follows a command's own output in the result, and notes for the model follow it.
_ENDING = re.compile(r"^\[(?:Exit code -?\d+|Timed out .*)\]$", re.MULTILINE)
_MARKS: dict[str, tuple[str, Tone]] = {
    "running": ("…", "accent"),
    "ok": ("", "muted"),
    "error": ("failed", "error"),
    "denied": ("denied", "warning"),
    "stopped": ("stopped", "muted"),
}


class ToolRow(Fold):
    """Shows one tool call."""

    def __init__(self, use: ToolUse, open_edit: Callable[[str], None]) -> None:
        self._open_edit = open_edit
        self._icon, verb = _TOOLS.get(use.started.name, ("wrench", use.started.name[:30]))
        super().__init__(self._icon, verb, self._build)
        self._use = use
        self.output: TextBlock | None = None
        self._peeking = False
        self._is_command = use.started.name in _COMMANDS
        self.last_line = ElidedLabel("", "muted", "small", mono=True)
        self.last_line.elide = Qt.TextElideMode.ElideRight
        self.last_line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.last_line.setContentsMargins(self.glyph.sizeHint().width() + 11, 0, 4, 2)
        self.last_line.hide()
        self._column.addWidget(self.last_line)
        self.head.clicked.connect(self._keep_as_it_is)

    def refresh(self) -> None:
        use = self._use
        running = use.status == "running"
        summary = use.steps[-1] if running and use.steps else use.started.summary
        summary = "" if use.started.name == "submit_plan" else summary
        self.detail.setText(visible(" ".join(summary[:300].split())))
        mark, tone = _MARKS[use.status]
        if use.exit_code is not None or use.timed_out:
            mark = "timed out" if use.timed_out else f"exit {use.exit_code}"
        self.mark.setText(mark)
        self.head.setAccessibleName(f"{self.title.text()} {use.started.summary}")
        self.head.setAccessibleDescription(mark)
        if use.has_diff:
            self.head.setToolTip("Show the diff")
            self._caret.set_icon("git-diff", "muted")
        restyle(self.mark, tone=tone)
        self.glyph.set_icon(self._icon, tone)
        # A running command shows its output, and folds again unless the user took over.
        if running and use.output and self.output is None:
            self._peeking = True
            self.set_open(True)
        elif self._peeking and not running:
            self._peeking = False
            self.set_open(False)
        self._show_output()
        self._show_last_line()

    def toggle(self) -> None:
        """An edit that was written opens as a diff, and anything else folds out."""
        if self._use.has_diff:
            self._open_edit(self._use.started.call_id)
        else:
            super().toggle()

    def set_open(self, opened: bool) -> None:
        super().set_open(opened)
        self._show_last_line()

    def _show_last_line(self) -> None:
        use = self._use
        ran = self._is_command and use.status in ("ok", "error")
        self.last_line.setText(_last_line(use.output) if ran else "")
        self.last_line.setVisible(bool(self.last_line.text()) and not self.is_open)

    def _keep_as_it_is(self) -> None:
        self._peeking = False

    def _build(self) -> QWidget:
        arguments = TextBlock(_readable(self._use.started.arguments), mono=True, max_lines=8)
        restyle(arguments, tone="muted")
        self.output = TextBlock(mono=True, max_lines=14)
        if self._is_command or self._use.status == "running":
            self.output.follow_end()
        card = Surface("card", column(arguments, self.output, margins=8, spacing=6))
        arguments.setVisible(bool(arguments.toPlainText()))
        self._show_output()
        return card

    def _show_output(self) -> None:
        if self.output:
            use = self._use
            shown = use.output[-MAX_SHOWN:] if self._is_command else use.output[:MAX_SHOWN]
            if left_out := len(use.output) - len(shown):
                note = f"[… {left_out:,} more characters]"
                shown = f"{note}\n{shown}" if self._is_command else f"{shown}\n{note}"
            text = "\n".join([*use.steps[-100:], shown]).strip("\n")
            self.output.set_text(text or ("" if use.status == "running" else "(no output)"))


def _last_line(result: str) -> str:
    """The last line that the command itself wrote."""
    end = max((found.start() for found in _ENDING.finditer(result)), default=len(result))
    line = result[:end].rstrip().rpartition("\n")[2]
    # pytest and others pad their summary with a rule, which would push the words out of sight.
    words = re.sub(r"^[=_-]{3,} (.+) [=_-]{3,}$", r"\1", " ".join(line[:500].split()))
    return "" if words == "(no output)" else visible(words)


def _readable(arguments: str) -> str:
    try:
        pairs = json.loads(arguments).items()
    except (ValueError, AttributeError, RecursionError):
        return arguments[:MAX_SHOWN]
    lines = (
        f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in pairs
    )
    return "\n".join(lines)[:MAX_SHOWN]
