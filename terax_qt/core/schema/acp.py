from terax_qt.core.schema import Setting

AGENTS = Setting[dict[str, list[str]]](
    "acp.agents",
    {},
    'More outside agents, each the model `acp/NAME`: `goose = ["goose", "acp"]`.',
    shape=dict[str, list[str]],
)
ASKING_MODES = Setting[dict[str, str]](
    "acp.asking_modes",
    {},
    'For an agent of your own, its mode that asks before every change: `goose = "approve"`.',
    shape=dict[str, str],
)
OPTIONS = Setting[dict[str, dict[str, str]]](
    "acp.options",
    {},
    'An outside agent\'s own settings, such as its model: `claude = { model = "opus" }`.',
    shape=dict[str, dict[str, str]],
)
