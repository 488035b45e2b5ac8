"""The editor: files in tabs, with language servers and completion from a model."""

import os
from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from terax_qt.core import paths
from terax_qt.core.lazy import lazy_modules
from terax_qt.core.schema import lsp as lsp_settings
from terax_qt.features.editor.actions import install_actions
from terax_qt.features.editor.status import EditorStatus
from terax_qt.hosts.base import Host
from terax_qt.ui.frame.side import Panel
from terax_qt.ui.pane import PaneKind
from terax_qt.ui.workbench import StatusItem, Window, Workbench

if TYPE_CHECKING:
    from terax_qt.features.editor import buffers, linked_edit, pane, recovery
    from terax_qt.features.editor.language import hub, problems, references
else:
    buffers, linked_edit, pane, recovery = lazy_modules(
        __package__, "buffers linked_edit pane recovery"
    )
    hub, problems, references = lazy_modules(f"{__package__}.language", "hub problems references")

_POOL = "terax_qt.services.lsp.pool"  # slow to import, and free of Qt, so a worker does it


def install(workbench: Workbench) -> None:
    files = cache(lambda: buffers.Buffers(workbench))

    def recover(window: Window) -> None:
        folder = paths.data_dir() / "unsaved"
        if not window.closes_with_last_tab and folder.is_dir() and os.listdir(folder):
            recovery.recover(workbench)

    editor = PaneKind("editor", lambda *at: pane.EditorPane(files(), *at))
    workbench.add_kind(editor._replace(modules=("pyside6_scintilla", f"{__package__}.pane")))
    workbench.status_items.append(StatusItem("right", 0, EditorStatus))
    workbench.window_opened.connect(recover, Qt.ConnectionType.SingleShotConnection)
    workbench.requests.edit_files.connect(lambda *edit: linked_edit.review_edits(files(), *edit))
    workbench.actions.register("editor.undo_files", "Undo the last change across files")(
        lambda _: linked_edit.undo_last(workbench)
    )
    install_actions(workbench)
    _install_servers(workbench)


def _install_servers(workbench: Workbench) -> None:
    servers = cache(lambda: hub.Hub(workbench))

    def start_if_wanted(_: object) -> None:
        if workbench.settings[lsp_settings.ENABLED] and workbench.editors.panes():
            workbench.tasks.run(lambda _: import_module(_POOL), lambda _: servers())

    def diagnose(host: Host, path: str, timeout: float) -> list[str]:
        if not workbench.settings[lsp_settings.ENABLED]:
            return []
        import_module(_POOL)
        return workbench.tasks.call(servers, timeout=timeout).diagnose(host, path, timeout)

    workbench.editors.opened.connect(start_if_wanted)
    workbench.settings_changed.connect(start_if_wanted)
    workbench.editors.diagnose = diagnose
    workbench.panels += [
        Panel(
            "problems",
            "Problems",
            "warning-circle",
            "left",
            partial(problems.ProblemsPanel, servers),
            1,
        ),
        Panel(
            "references", "References", "codicon:references", "left", references.ReferencesPanel, 1
        ),
    ]
    workbench.actions.register(
        "lsp.problems", "Show the project's problems", "Mod+F8", remote=True
    )(lambda window: window.show_panel("problems"))
