"""The lists behind the status bar: line, language, indentation, encoding and line ending."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import shiboken6

from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import lsp as lsp_settings
from terax_qt.features.editor.file_commands import reopen_in, save_in
from terax_qt.services.files import Encoding
from terax_qt.services.files.conventions import Indent
from terax_qt.services.files.encodings import LABELS
from terax_qt.services.files.languages import languages
from terax_qt.ui.picker import Item, Picker

if TYPE_CHECKING:
    from terax_qt.features.editor.pane import EditorPane

ENDING_NAMES = {"\n": "LF", "\r\n": "CRLF", "\r": "CR"}
_PLACE = re.compile(r"\s*:?(\d{1,12})(?:\s*[:, ]\s*(\d{0,12}))?\s*")


def pick(
    pane: EditorPane,
    question: str,
    items: Sequence[Item],
    then: Callable[[Any], object],
    current: object = None,
    on_query: Callable[[str], object] | None = None,
) -> Picker:
    def picked(value: object) -> None:
        try:
            if shiboken6.isValid(pane):
                then(value)
        except TeraxError as error:
            pane.workbench.report(error)

    index = next((i for i, item in enumerate(items) if item.value == current), 0)
    return Picker(pane.window(), question, picked, items, current=index, on_query=on_query)


def go_to_line(pane: EditorPane) -> None:
    last = pane.view.lineCount()

    def typed(text: str) -> None:
        if match := _PLACE.fullmatch(text):
            line, column = max(1, min(int(match[1]), last)), int(match[2] or 0)
            label = f"Go to line {line:,}" + (f", column {column:,}" if column else "")
            picker.set_items([Item(label, (line, column))])
        else:
            picker.set_items([])

    picker = pick(pane, "Line, or line:column", [], lambda at: pane.go_to(*at), on_query=typed)
    picker.empty.setText(f"Type a number from 1 to {last:,}")


def choose_language(pane: EditorPane) -> None:
    known = sorted(languages().values(), key=lambda language: language.name.casefold())
    items = [Item(language.name, language, hint=language.id) for language in known]
    pick(pane, "Language", items, pane.buffer.set_language, pane.view.document.language)


def choose_indent(pane: EditorPane) -> None:
    indents = [Indent(tabs, size, size) for tabs in (False, True) for size in (2, 3, 4, 8)]
    items = [Item(indent.label, indent) for indent in indents]
    pick(
        pane, "Indent new lines with", items, pane.buffer.set_indent, pane.buffer.conventions.indent
    )


def choose_ending(pane: EditorPane) -> None:
    items = [Item(name, ending) for ending, name in ENDING_NAMES.items()]
    pick(pane, "End every line with", items, pane.buffer.convert_endings, pane.buffer.ending)


def choose_encoding(pane: EditorPane) -> None:
    items = [Item("Save in another encoding…", partial(convert_to, pane), "the text is right")]
    if pane.buffer.version.digest:
        reopen = partial(reopen_in, pane.file, pane)
        items.insert(0, Item("Reopen in another encoding…", reopen, "the text looks wrong"))
    pick(pane, "Encoding", items, lambda then: then())


def convert_to(pane: EditorPane) -> None:
    # Without its mark, a file in a wide encoding would open as binary.
    encodings = [Encoding(name, bom=name.startswith(("utf-16", "utf-32"))) for name in LABELS]
    encodings.insert(1, Encoding("utf-8", bom=True))
    items = [Item(encoding.label, encoding) for encoding in encodings]
    pick(pane, "Save as", items, partial(save_in, pane.file, pane), pane.buffer.encoding)


def offer_servers(pane: EditorPane) -> None:
    switch = partial(pane.workbench.settings.set, lsp_settings.ENABLED, True)
    items = [Item("Turn language servers on", switch, icon="power")]
    pick(pane, "Problems and language servers", items, lambda then: then())
