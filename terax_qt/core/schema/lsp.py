from typing import NotRequired, TypedDict

from terax_qt.core.schema import Setting


class CustomServer(TypedDict):
    """A language server that the user has configured."""

    command: list[str]
    languages: list[str]
    roots: NotRequired[list[str]]


ENABLED = Setting("lsp.enabled", False, "Start language servers for files in trusted folders.")
DISABLED = Setting[list[str]](
    "lsp.disabled",
    [],
    'Names of language servers that should never start: `["ruff"]`.',
    shape=list[str],
)
SERVERS = Setting[dict[str, CustomServer]](
    "lsp.servers",
    {},
    'Extra language servers, or replacements for built-in ones: `zls = { command = ["zls"], '
    'languages = ["zig"], roots = ["build.zig"] }`.',
    shape=dict[str, CustomServer],
)
IDLE_SECONDS = Setting(
    "lsp.idle_seconds",
    180,
    "Stop a server this long after its last file closed.",
    limits=(0, 86400),
)
