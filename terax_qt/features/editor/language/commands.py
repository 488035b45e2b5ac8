"""What the `lsp` actions do."""

from collections.abc import Callable
from functools import partial

from lsprotocol.types import Diagnostic, Position
from PySide6.QtGui import QGuiApplication

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import lsp as lsp_settings
from terax_qt.features.editor.choices import pick
from terax_qt.features.editor.language.hover import Hover
from terax_qt.features.editor.language.hub import Hub
from terax_qt.features.editor.language.link import ServerLink
from terax_qt.features.editor.language.references import ReferencesPanel
from terax_qt.features.editor.language.signature_help import SignatureHelp
from terax_qt.features.editor.pane import EditorPane
from terax_qt.hosts.base import shorten
from terax_qt.services.lsp import protocol, queries
from terax_qt.services.lsp.pool import ServedFile
from terax_qt.services.lsp.queries import SourceLocation
from terax_qt.ui.picker import Item
from terax_qt.ui.trust_question import ask_trust

_ICONS = {"error": "warning-circle", "warning": "warning"}


def served(pane: EditorPane) -> tuple[ServerLink, ServedFile]:
    if not ((link := pane.file.servers) and (file := link.current())):
        raise TeraxError("The file's language server has stopped")
    return link, file


def open_texts(pane: EditorPane) -> dict[str, str]:
    """The text of each open file of the pane's host, which its servers have now been sent."""
    files = pane.buffers.editable(pane.host)
    for link in filter(None, (file.servers for file in files.values())):
        link.current()
    return {path: file.buffer.document.text() for path, file in files.items()}


def caret_position(pane: EditorPane) -> Position:
    return Position(*pane.view.document.utf16_place(pane.view.currentPos()))


def hover(pane: EditorPane) -> None:
    served(pane)
    _explain(pane, "The language server has no information here")


def definition(pane: EditorPane) -> None:
    _show_places(pane, queries.definitions, "Definitions")


def references(pane: EditorPane) -> None:
    _show_places(pane, queries.references, "References")


def signature(pane: EditorPane) -> None:
    for popup in pane.findChildren(SignatureHelp):
        popup.ask()


def step_problem(pane: EditorPane, direction: int) -> None:
    link, _ = served(pane)
    problems = [each for each in link.diagnostics if protocol.level(each) != "hint"][::direction]
    if not problems:
        pane.card.show_text(pane.view.currentPos(), "No problems")
        return
    caret = pane.view.currentPos()
    ahead = (each for each in problems if (link.span(each)[0] - caret) * direction > 0)
    _show_problem(pane, link, next(ahead, problems[0]))


def status(pane: EditorPane) -> None:
    link, settings = pane.file.servers, pane.workbench.settings
    assert link
    items = _problems(pane, link) + _obstacles(pane, link)
    if link.file:
        names = ", ".join(server.spec.name for server in link.file.servers)
        hub = pane.workbench.findChild(Hub)
        assert hub
        items.append(Item("Restart language servers", hub.restart, names, icon="arrow-clockwise"))
    switch = partial(settings.set, lsp_settings.ENABLED, False)
    items.append(Item("Turn language servers off", switch, icon="power"))
    pick(pane, "Problems and language servers", items, lambda then: then())


def _problems(pane: EditorPane, link: ServerLink) -> list[Item]:
    theme = pane.workbench.themes.current
    return [
        Item(
            each.message,
            partial(_show_problem, pane, link, each),
            each.source or "",
            f"Ln {each.range.start.line + 1}",
            _ICONS.get(protocol.level(each), "info"),
            {"error": theme.error, "warning": theme.warning}.get(protocol.level(each), ""),
        )
        for each in sorted(link.diagnostics, key=lambda each: each.severity or 1)
    ]


def _obstacles(pane: EditorPane, link: ServerLink) -> list[Item]:
    if not (plan := link.plan):
        return []
    items = []
    if plan.untrusted:
        reason = "Language servers run the project's own tools and configuration."
        ask = partial(ask_trust, pane.workbench, plan.host, plan.project, reason)
        items.append(Item(f"Trust {shorten(plan.host, plan.project)}…", ask, icon="shield-check"))
    for spec in plan.missing:
        copy = partial(QGuiApplication.clipboard().setText, spec.install or spec.command[0])
        items.append(Item(f"{spec.name} is not installed", copy, spec.install, "Copy", "download"))
    for server in link.file.servers if link.file else ():
        if server.problem:
            tell = partial(pane.workbench.toast, server.problem, "error")
            items.append(Item(f"{server.spec.name} is down", tell, server.problem, icon="warning"))
    return items


def _show_problem(pane: EditorPane, link: ServerLink, problem: Diagnostic) -> None:
    start = link.span(problem)[0]
    pane.view.reveal(start, start)
    _explain(pane)


def _explain(pane: EditorPane, otherwise: str = "") -> None:
    if helper := pane.findChild(Hover):
        helper.explain(pane.view.currentPos(), otherwise)


def _show_places(
    pane: EditorPane,
    query: Callable[[ServedFile, Position, Cancel], list[SourceLocation]],
    title: str,
) -> None:
    _, file = served(pane)
    view, caret = pane.view, pane.view.currentPos()
    word = view.document.slice(
        view.wordStartPosition(caret, True), view.wordEndPosition(caret, True)
    )

    def show(places: list[SourceLocation]) -> None:
        if not pane.isVisible():
            return
        if not places:
            pane.card.show_text(pane.view.currentPos(), f"No {title.lower()} found")
        elif len(places) == 1 and query is queries.definitions:
            path, line, column, _ = places[0]
            pane.workbench.open_path(path, line + 1, column + 1, host=pane.host, kind="editor")
        else:
            panel = pane.workbench.window_of(pane).show_panel("references")
            assert isinstance(panel, ReferencesPanel)
            panel.show_places(pane.host, file.plan.project, title, word, places)

    pane.workbench.tasks.run(partial(query, file, caret_position(pane)), show, owner=pane)
