"""Commands on the lines that the cursors touch, and on the blocks around them."""

from PySide6.QtGui import QGuiApplication

from terax_qt.core.errors import TeraxError
from terax_qt.features.editor.selections import ranges, select, selected_lines
from terax_qt.services.files.edits import Edit
from terax_qt.ui.code.view import CodeView, Sci


def toggle_comment(view: CodeView) -> None:
    document = view.document
    if not document.language.comment:
        raise TeraxError(f"{document.language.name} has no comments")
    opener, closer = (*document.language.comment, "")[:2]
    lines = [(view.positionFromLine(n), document.line_text(n)) for n in selected_lines(view)]
    lines = [line for line in lines if line[1].strip()] or lines
    edits: list[Edit] = []
    if all(text.strip().startswith(opener) and text.rstrip().endswith(closer) for _, text in lines):
        for start, text in lines:
            inner = text.strip()[len(opener) :].removesuffix(closer)
            first = start + len(text[: text.index(opener)].encode())
            edits.append((first, first + len(opener) + inner.startswith(" "), ""))
            if closer:
                last = start + len(text.rstrip().encode())
                edits.append((last - len(closer) - inner[1:].endswith(" "), last, ""))
    else:
        depth = min(len(text) - len(text.lstrip(" \t")) for _, text in lines)
        for start, text in lines:
            edits.append((start + depth, start + depth, f"{opener} "))
            if closer:
                end = start + len(text.encode())
                edits.append((end, end, f" {closer}"))
    document.replace_all(edits)
    if not lines[0][1].strip() and view.selections() == 1 and view.selectionEmpty():
        view.setEmptySelection(edits[0][0] + len(opener) + 1)


def shift(view: CodeView, levels: int) -> None:
    document, size = view.document, view.document.indent()
    with document.undo_group():
        for line in selected_lines(view):
            if document.lineEndPosition(line) > document.positionFromLine(line):
                depth = document.lineIndentation(line)
                level = depth // size + 1 if levels > 0 else max(0, depth - 1) // size
                document.setLineIndentation(line, level * size)


def delete(view: CodeView) -> None:
    runs: list[list[int]] = []
    for line in selected_lines(view):
        if not runs or runs[-1][1] != line:
            runs.append([line, line])
        runs[-1][1] = line + 1
    edits = []
    for first, end in runs:
        takes_last = end == view.lineCount() and first
        start = view.lineEndPosition(first - 1) if takes_last else view.positionFromLine(first)
        edits.append((start, view.document.position_of(end, 0), ""))
    view.document.replace_all(edits)


def copy(view: CodeView) -> None:
    """Copy the selection, or the line if nothing is selected."""
    if view.document.broken:
        QGuiApplication.clipboard().setText(view.selected_text())
    else:
        view.copyAllowLine()


def cut(view: CodeView) -> None:
    """Cut the selection, or the line if nothing is selected."""
    if view.selectionEmpty():
        view.copyAllowLine()
        view.lineDelete()
    else:
        view.cut()


def duplicate(view: CodeView) -> None:
    """Duplicate the lines. The copy goes above, so that the cursors end up in the lower one."""
    lines = selected_lines(view)
    blocks = [(line, line) for line in lines] if view.selectionEmpty() else [(lines[0], lines[-1])]
    edits, kept = [], ranges(view)
    for first, last in blocks:
        start = view.positionFromLine(first)
        text = view.document.slice(start, view.lineEndPosition(last)) + view.document.ending()
        edits.append((start, start, text))

    def moved(position: int) -> int:
        return position + sum(len(text.encode()) for start, _, text in edits if start <= position)

    view.document.replace_all(edits)
    select(view, [(moved(start), moved(end)) for start, end in kept])
    view.scrollCaret()


def jump_to_bracket(view: CodeView) -> None:
    bracket, partner = view.bracket_pair()
    if partner >= 0:
        position = partner + (partner > bracket)
        view.reveal(position, position)


def fold(view: CodeView) -> None:
    _settle_folds(view)
    line = view.caret()[0]
    if not (view.foldLevel(line) & int(Sci.FoldLevel.HeaderFlag) and view.foldExpanded(line)):
        line = view.foldParent(line)
    if line >= 0:
        view.setEmptySelection(view.lineEndPosition(line))
        view.foldLine(line, Sci.FoldAction.Contract)


def unfold(view: CodeView) -> None:
    view.foldLine(view.caret()[0], Sci.FoldAction.Expand)


def fold_all(view: CodeView) -> None:
    _settle_folds(view)
    view.foldAll(Sci.FoldAction.Contract)
    line = view.caret()[0]
    while line > 0 and not view.lineVisible(line):
        line = view.foldParent(line)
        view.setEmptySelection(view.lineEndPosition(line))


def unfold_all(view: CodeView) -> None:
    view.foldAll(Sci.FoldAction.Expand)


def _settle_folds(view: CodeView) -> None:
    view.document.role_at(view.currentPos())
    view.document.update_folds()
