"""Every tool, in the order that a model sees them."""

from functools import cache

from terax_qt.agent.tools import (
    coding_agents,
    commands,
    editing,
    in_window,
    patching,
    planning,
    reading,
    web,
)
from terax_qt.agent.tools.base import ToolKind
from terax_qt.agent.tools.plugins import load_plugins

BUILT_IN: tuple[ToolKind, ...] = (
    reading.ReadFile,
    reading.ListDirectory,
    reading.FsSearch,
    reading.FsGrep,
    editing.WriteFile,
    editing.EditFile,
    editing.MultiEdit,
    patching.ApplyPatch,
    editing.EditNotebook,
    editing.CreateDirectory,
    editing.Rename,
    editing.Delete,
    commands.RunCommand,
    commands.ShellSessionRun,
    commands.ShellBgSpawn,
    commands.ShellBgLogs,
    commands.ShellBgList,
    commands.ShellBgKill,
    in_window.GetTerminalOutput,
    in_window.SuggestCommand,
    in_window.SendTerminalInput,
    in_window.OpenPreview,
    in_window.ReadPreview,
    web.FetchPage,
    coding_agents.StartCodingAgent,
    coding_agents.ReadCodingAgent,
    coding_agents.SendToCodingAgent,
    planning.TodoWrite,
    planning.SubmitPlan,
    planning.AskUser,
    planning.LoadSkill,
    planning.RunSubagent,
)
# Small models choose badly among many tools, and the descriptions would fill their window.
LEAN = (
    *("read_file", "list_directory", "fs_grep", "write_file", "edit_file", "run_command"),
    *("submit_tasks", "submit_review"),
)


@cache
def plugins() -> tuple[list[ToolKind], list[str]]:
    return load_plugins({*LEAN, *(kind.name for kind in BUILT_IN)})


def all_tools() -> list[ToolKind]:
    return [*BUILT_IN, *plugins()[0]]
