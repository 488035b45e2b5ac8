from terax_qt.core.schema import Setting

ELICITATION = Setting(
    "mcp.elicitation",
    False,
    "With no window open, `terax-qt mcp` asks through its client, which you trust to ask you.",
)
DISABLED_TOOLS = Setting[list[str]](
    "mcp.disabled_tools",
    [],
    "Tools of MCP servers that the agent is not offered, each as `SERVER/TOOL`.",
    shape=list[str],
)
