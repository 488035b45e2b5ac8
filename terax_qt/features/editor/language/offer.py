"""Runs a command that needs a language server, or offers the one click that would start one."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import shiboken6
from PySide6.QtGui import QGuiApplication

from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import lsp as lsp_settings
from terax_qt.hosts.base import shorten

if TYPE_CHECKING:
    from terax_qt.features.editor.pane import EditorPane
    from terax_qt.services.lsp.pool import Plan


def when_served(pane: EditorPane, action_id: str, command: Callable[[EditorPane], object]) -> None:
    if _is_served(pane):
        command(pane)
        return
    workbench, path, document = pane.workbench, pane.path(), pane.view.document
    language, size = document.language, document.length()

    def plan(_: object) -> Plan:
        from terax_qt.services.lsp.pool import MAX_FILE_BYTES, LanguageServers

        if not path:
            raise TeraxError("Save the file first, so that a language server can read it")
        if size > MAX_FILE_BYTES or document.broken:
            limit = f"{MAX_FILE_BYTES >> 20} MB"
            raise TeraxError(f"Language servers get no files over {limit} or with very long lines")
        servers = LanguageServers(workbench.settings, workbench.trust)
        return servers.plan(pane.host, path, language, even_if_off=True)

    workbench.tasks.run(plan, partial(_offer, pane, action_id), owner=pane)


def _is_served(pane: EditorPane) -> bool:
    link = pane.file.servers
    return bool(link and link.file and pane.workbench.settings[lsp_settings.ENABLED])


def _offer(pane: EditorPane, action_id: str, plan: Plan) -> None:
    workbench = pane.workbench

    def turn_on(_: object = None) -> None:
        workbench.trust_changed.emit()
        workbench.settings.set(lsp_settings.ENABLED, True)
        if shiboken6.isValid(pane):
            _run_once_served(pane, action_id)

    def trust() -> None:
        workbench.tasks.run(lambda _: workbench.trust.grant(plan.host, plan.project), turn_on)

    is_on = workbench.settings[lsp_settings.ENABLED]
    if plan.untrusted:
        text = (
            f"To start a language server, trust {shorten(plan.host, plan.project)}. The "
            "folder's configuration can then start programs: servers, formatters and git "
            "filters."
        )
        workbench.toast(text, "accent", ("Trust and start", trust))
    elif is_on and plan.launches:
        _run_once_served(pane, action_id)
    elif plan.launches:
        workbench.toast("Language servers are off.", "accent", ("Turn on", turn_on))
    elif plan.missing:
        spec = plan.missing[0]
        copy = partial(QGuiApplication.clipboard().setText, spec.install or spec.command[0])
        text = f"{spec.command[0]} is not installed. {spec.install}".strip()
        workbench.toast(text, "warning", ("Copy", copy))
    else:
        workbench.toast(f"No language server is set for {plan.language.name} files.", "warning")


def _run_once_served(pane: EditorPane, action_id: str) -> None:
    def look() -> None:
        if _is_served(pane):
            pane.status_changed.disconnect(look)
            if (window := pane.workbench.window_of(pane)).pane is pane:
                window.run(action_id)

    pane.status_changed.connect(look)
    look()
