"""Offers the quick fixes at the caret, and applies the one that is chosen."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from lsprotocol.types import Position, Range

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.features.editor.choices import pick
from terax_qt.features.editor.language.commands import open_texts, served
from terax_qt.features.editor.linked_edit import Versions, review_edits
from terax_qt.services.files import read_text
from terax_qt.services.files.edits import edits_between
from terax_qt.services.lsp import code_actions
from terax_qt.services.lsp.text_edits import apply_edits
from terax_qt.ui.picker import Item

if TYPE_CHECKING:
    from terax_qt.features.editor.pane import EditorPane


def offer(pane: EditorPane) -> None:
    (_, file), view, tasks = served(pane), pane.view, pane.workbench.tasks
    document, texts = view.document, open_texts(pane)
    ends = (
        Position(*document.utf16_place(at)) for at in (view.selectionStart(), view.selectionEnd())
    )

    def prepare(action: code_actions.CodeAction, cancel: Cancel) -> dict[str, Versions]:
        changed: dict[str, Versions] = {}
        for edits in code_actions.edits_of(file, action, cancel):
            for path, each in edits.items():
                if path not in changed:
                    old = texts[path] if path in texts else read_text(file.host, path).text
                    changed[path] = Versions(old, old)
                changed[path] = changed[path]._replace(new=apply_edits(changed[path].new, each))
        if all(old == new for old, new in changed.values()):
            raise TeraxError(f"“{action.title}” changes nothing")
        return changed

    def apply(title: str, changed: dict[str, Versions]) -> None:
        if list(changed) != [file.path]:
            review_edits(pane.buffers, file.host, changed, f"Applied “{title}”")
        elif document.text() == changed[file.path].old:
            document.replace_all(edits_between(*changed[file.path]))
        else:
            pane.workbench.toast("The file changed meanwhile. Try again", "error")

    def choose(action: code_actions.CodeAction) -> None:
        tasks.run(partial(prepare, action), partial(apply, action.title), owner=pane)

    def show(actions: list[code_actions.CodeAction]) -> None:
        items = [Item(it.title, it, hint=it.server.spec.name, icon="lightbulb") for it in actions]
        if not items:
            pane.card.show_text(view.currentPos(), "No fixes here")
        elif pane.isVisible():
            pick(pane, "Quick fix", items, choose)

    tasks.run(partial(code_actions.offered, file, Range(*ends)), show, owner=pane)
