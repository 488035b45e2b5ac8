from terax_qt.core.schema import Setting

ELICITATION = Setting(
    "mcp.elicitation",
    False,
    "When no window is open, let `terax-qt mcp` ask for approval through its client. Use this "
    "only with a client that you trust to ask you.",
)
DISABLED_TOOLS = Setting[list[str]](
    "mcp.disabled_tools",
    [],
    "MCP tools to hide from the agent, each written as `SERVER/TOOL`.",
    shape=list[str],
)
