"""Renames a symbol. The changes open in a review."""

import dataclasses
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.features.editor.language.commands import caret_position, open_texts, served
from terax_qt.features.editor.linked_edit import Versions, review_edits
from terax_qt.features.editor.pane import EditorPane
from terax_qt.services.files import UTF_8, TextFile, read_text
from terax_qt.services.files.languages import language_for
from terax_qt.services.lsp import queries
from terax_qt.services.lsp.text_edits import apply_edits
from terax_qt.ui import dialogs


def rename(pane: EditorPane) -> None:
    served(pane)
    view, caret = pane.view, pane.view.currentPos()
    word = view.document.slice(
        view.wordStartPosition(caret, True), view.wordEndPosition(caret, True)
    )

    def typed(name: str) -> None:
        try:
            if name.strip() not in ("", word):
                _rename_to(pane, name.strip())
        except TeraxError as error:
            pane.workbench.report(error)

    dialogs.prompt(pane, f"Rename {word}", typed, initial=word, accept="Rename")


def _rename_to(pane: EditorPane, name: str) -> None:
    link, file = served(pane)
    host, at, tasks = pane.host, caret_position(pane), pane.workbench.tasks
    texts = open_texts(pane)

    def read(paths: Iterable[str]) -> dict[str, TextFile]:
        return {p: TextFile(texts[p]) if p in texts else read_text(host, p) for p in paths}

    def prepare(cancel: Cancel) -> dict[str, Versions]:
        edits = queries.rename(file, at, name, cancel)
        old = read(edits)
        # Servers differ on whether a BOM is a column, so such files are handed over as text.
        if unusual := {path: each for path, each in old.items() if each.encoding != UTF_8}:
            with ExitStack() as stack:
                for path, each in unusual.items():
                    plan = dataclasses.replace(file.plan, path=path, language=language_for(path))
                    stack.callback(link.pool.open(plan, each.text).close)
                edits = queries.rename(file, at, name, cancel)
            old |= read(edits.keys() - old.keys())
        return {p: Versions(old[p].text, apply_edits(old[p].text, edits[p])) for p in edits}

    review = partial(review_edits, pane.buffers, host, news=f"Renamed to {name}")
    tasks.run(prepare, review, owner=pane)
