"""Builds the workbench and installs the features. The only module that knows them all."""

from terax_qt.core.settings import Settings
from terax_qt.features import (
    agents,
    appearance,
    chat,
    editor,
    explorer,
    git,
    hosts,
    mcp_client,
    mcp_server,
    preview,
    suggest,
    terminal,
    updates,
    workspace,
)
from terax_qt.features import settings as settings_feature
from terax_qt.hosts import open_host
from terax_qt.ui.diff import actions as diff_actions
from terax_qt.ui.workbench import Workbench


def assemble(settings: Settings) -> Workbench:
    """Install every feature. The order of installation is the order of menus and of side panels."""
    workbench = Workbench(settings, open_host("local"))
    workspace.install(workbench)
    terminal.install(workbench)
    hosts.install(workbench)
    editor.install(workbench)
    explorer.install(workbench)
    git.install(workbench)
    diff_actions.install(workbench)
    preview_for = preview.install(workbench)
    chat.install(workbench, preview_for, terminal.coding_agents_for)
    agents.install(workbench)
    suggest.install(workbench)
    mcp_client.install(workbench)
    mcp_server.install(workbench)
    appearance.install(workbench)
    settings_feature.install(workbench)
    updates.install(workbench)
    return workbench
