"""How the settings page sorts and names the settings."""

from typing import Any

from terax_qt.core import schema
from terax_qt.core.schema import Setting

_COMMON = {
    "theme.name": "Theme",
    "theme.mode": "Dark or light",
    "terminal.font_family": "Terminal font",
    "terminal.font_size": "Terminal font size",
    "editor.font_family": "Editor font",
    "editor.font_size": "Editor font size",
    "ui.zoom": "Interface zoom",
    "agent.mode": "What the agent may do",
}
# Each group's sections, by the first word of their keys.
_GROUPS: dict[str, dict[str, str]] = {
    "General": {"updates": "Updates", "keys": "Shortcuts"},
    "Appearance": {"theme": "Theme", "ui": "Window"},
    "Terminal": {"terminal": "Terminal", "blocks": "Command blocks"},
    "Shell and hosts": {"shell": "Shell", "hosts": "Remote hosts"},
    "Editor": {"editor": "Editor", "lsp": "Language servers", "completion": "Completion"},
    "Files and git": {"explorer": "File tree", "git": "Git", "diff": "Diffs"},
    "Models": {"models": "Models", "routing": "Which model does what", "voice": "Dictation"},
    "Agent": {
        "agent": "Agent",
        "safety": "Command rules",
        "mcp": "MCP servers",
        "acp": "Outside agents",
        "team": "Teams",
    },
}
_ACRONYMS = {"ui", "lsp", "mcp", "url", "urls", "cpu", "gpu", "mb", "ssh", "acp", "ms", "x", "y"}

Section = tuple[str, list[Setting[Any]]]


def groups() -> dict[str, list[Section]]:
    """A common setting is in the first group as well as in its own."""
    every = list(schema.all_settings())
    found = {
        group: [
            (title, [it for it in every if it.key.startswith(f"{prefix}.")])
            for prefix, title in sections.items()
        ]
        for group, sections in _GROUPS.items()
    }
    found["General"].insert(0, ("Common", [*map(schema.find, _COMMON)]))
    return found


def title_of(setting: Setting[Any]) -> str:
    words = setting.key.partition(".")[2].split("_")
    text = " ".join(word.upper() if word in _ACRONYMS else word for word in words)
    return _COMMON.get(setting.key) or text[0].upper() + text[1:]
