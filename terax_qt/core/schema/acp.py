from terax_qt.core.schema import Setting

AGENTS = Setting[dict[str, list[str]]](
    "acp.agents",
    {},
    'Extra outside agents, such as `goose = ["goose", "acp"]`. Choose one as the model `acp/NAME`.',
    shape=dict[str, list[str]],
)
ASKING_MODES = Setting[dict[str, str]](
    "acp.asking_modes",
    {},
    "For each agent that you added, the mode in which it asks before every change: `goose = "
    '"approve"`.',
    shape=dict[str, str],
)
OPTIONS = Setting[dict[str, dict[str, str]]](
    "acp.options",
    {},
    'An outside agent\'s own settings, such as its model: `claude = { model = "opus" }`.',
    shape=dict[str, dict[str, str]],
)
