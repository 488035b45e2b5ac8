"""Renames a symbol. Every file is read and checked before the first one changes."""

import dataclasses
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial

from lsprotocol.types import TextEdit

from terax_qt.core import wording
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.features.editor.buffers import Buffers
from terax_qt.features.editor.language.commands import caret_position, served
from terax_qt.features.editor.language.linked_edit import LinkedEdit, Versions
from terax_qt.features.editor.open_file import OpenFile
from terax_qt.features.editor.pane import EditorPane
from terax_qt.hosts.base import Host
from terax_qt.services.files import UTF_8, TextFile, encode, read_text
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
    open_files = partial(_open_files, pane.buffers, host)
    texts = {path: it.buffer.document.text() for path, it in open_files().items()}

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
        return {p: Versions(old[p].text, _edited(p, old[p], edits[p])) for p in edits}

    def apply(renamed: dict[str, Versions]) -> None:
        news = f"Renamed to {name} in {wording.count(len(renamed), 'file')}"
        LinkedEdit(pane.workbench, host, renamed, open_files).apply(news)

    tasks.run(prepare, apply, owner=pane)


def _open_files(buffers: Buffers, host: Host) -> dict[str, OpenFile]:
    served = (it for it in buffers.open if it.servers and it.servers.current())
    here = (it for it in served if it.buffer.host is host)
    return {path: it for it in here for path in (it.buffer.real_path, it.buffer.path) if path}


def _edited(path: str, old: TextFile, edits: list[TextEdit]) -> str:
    if old.lossy:
        raise TeraxError(f"Nothing was renamed: {path} is not valid {old.encoding.label}")
    text = apply_edits(old.text, edits)
    encode(text, old.encoding)  # raises now, before any file has changed
    return text
