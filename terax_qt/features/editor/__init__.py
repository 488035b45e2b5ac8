"""The editor: files in tabs, with language servers and completion from a model."""

from __future__ import annotations

import os
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from terax_qt.core import paths
from terax_qt.core.schema import lsp as lsp_settings
from terax_qt.features.editor.actions import install_actions
from terax_qt.features.editor.status import EditorStatus
from terax_qt.hosts.base import Host
from terax_qt.ui.pane import Pane, PaneKind, State
from terax_qt.ui.workbench import StatusItem, Window, Workbench

if TYPE_CHECKING:
    from terax_qt.features.editor.buffers import Buffers
    from terax_qt.features.editor.language.hub import Hub

_HUB = f"{__name__}.language.hub"  # slow to import, so a worker does it


def install(workbench: Workbench) -> None:
    @cache
    def buffers() -> Buffers:
        from terax_qt.features.editor.buffers import Buffers

        return Buffers(workbench)

    def create(host: Host, state: State) -> Pane:
        from terax_qt.features.editor.pane import EditorPane

        return EditorPane(buffers(), host, state)

    def recover(window: Window) -> None:
        folder = paths.data_dir() / "unsaved"
        if not window.closes_with_last_tab and folder.is_dir() and os.listdir(folder):
            from terax_qt.features.editor import recovery

            recovery.recover(workbench)

    workbench.add_kind(PaneKind("editor", create))
    workbench.status_items.append(StatusItem("right", 0, EditorStatus))
    workbench.window_opened.connect(recover, Qt.ConnectionType.SingleShotConnection)
    install_actions(workbench)
    _install_servers(workbench)


def _install_servers(workbench: Workbench) -> None:
    @cache
    def hub() -> Hub:
        from terax_qt.features.editor.language.hub import Hub

        return Hub(workbench)

    def start_if_wanted(_: object) -> None:
        if workbench.settings[lsp_settings.ENABLED] and workbench.editors.panes():
            workbench.tasks.run(lambda _: import_module(_HUB), lambda _: hub())

    def diagnose(host: Host, path: str, timeout: float) -> list[str]:
        if not workbench.settings[lsp_settings.ENABLED]:
            return []
        import_module(_HUB)
        return workbench.tasks.call(hub, timeout=timeout).diagnose(host, path, timeout)

    workbench.editors.opened.connect(start_if_wanted)
    workbench.settings_changed.connect(start_if_wanted)
    workbench.editors.diagnose = diagnose
