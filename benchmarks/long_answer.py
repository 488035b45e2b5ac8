"""The longest stall of the window while a very long answer streams in, or is opened whole."""

import os
import sys
import tempfile
import time
from collections.abc import Callable

from benchmarks.terminal.peers import print_table
from tests.support.display import Display

SIZE, PIECE = 400_000, 1500
ROW = "| 12 | `parse` | ok | 0.3 | the **last** token is dropped |\n"
ANSWERS = {
    "ordinary prose (peer)": "The **parser** drops the last token, as `peek` stops short.\n\n" * 50,
    "table": "| # | name | state | s | note |\n|---|---|---|---|---|\n" + ROW * (SIZE // len(ROW)),
    "list": "- it reads `len(items) - 1`\n" * (SIZE // 28),
    "one line": "the parser drops it " * (SIZE // 20),
    "code": "```python\n" + "value = items[index]\n" * (SIZE // 21) + "```\n",
    "code blocks": "Run it:\n\n```sh\necho done\n```\n\n" * (SIZE // 30),
}


def longest_stall(steps: list[Callable[[], object]]) -> float:
    """In milliseconds of the GUI thread's CPU time, over the steps and the events after each."""
    from PySide6.QtWidgets import QApplication

    longest = 0.0
    for step in steps:
        quiet = 0
        while quiet < 3:
            started = time.thread_time()
            step()
            QApplication.processEvents()
            spent, step = time.thread_time() - started, lambda: None
            longest, quiet = max(longest, spent), 0 if spent > 0.001 else quiet + 1
            time.sleep(0.002)
    return longest * 1000


def measure() -> None:
    from functools import partial

    from PySide6.QtWidgets import QApplication

    from terax_qt.agent import events
    from terax_qt.app.assembly import assemble
    from terax_qt.core.settings import Settings
    from terax_qt.features.chat.panel import ChatPanel
    from terax_qt.ui.space import Space

    _app = QApplication(sys.argv[:1])
    workbench = assemble(Settings())
    window = workbench.new_window(Space(workbench.local, os.environ["TERAX_QT_HOME"]))
    workbench.present(window)
    panel = window.show_panel("chat")
    assert isinstance(panel, ChatPanel)
    session = panel.view.session

    def add(event: events.Event) -> None:
        session.timeline.add(event)
        session.changed.emit()

    def begin() -> None:
        longest_stall([session.open, partial(add, events.UserMessage(1, "go"))])

    begin()
    longest_stall([partial(add, events.AssistantMessage("**warm** `up`\n```sh\nls\n```"))])
    rows = []
    for name, text in ANSWERS.items():
        pieces = [events.TextDelta(text[at : at + PIECE]) for at in range(0, len(text), PIECE)]
        ending = events.AssistantMessage(text)
        begin()
        streamed = longest_stall([partial(add, event) for event in (*pieces, ending)])
        begin()
        opened = longest_stall([partial(add, ending)])
        zoomed = longest_stall([partial(window.run, "view.zoom_in")])
        longest_stall([partial(window.run, "view.zoom_reset")])
        rows.append([name, *(f"{ms:.0f} ms" for ms in (streamed, opened, zoomed))])
    print_table(["Longest stall", "streamed", "opened whole", "zoomed"], rows)
    workbench.close()


def main() -> None:
    display = Display()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(DISPLAY=display.name, TERAX_QT_HOME=home, TERAX_QT_NO_DISCOVERY="1")
        measure()


if __name__ == "__main__":
    main()
