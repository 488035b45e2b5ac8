from terax_qt.core.schema import Setting

BINDINGS = Setting[dict[str, list[str]]](
    "keys.bindings",
    {},
    'Shortcuts by action id, replacing the defaults: `"tab.new" = ["Ctrl+Alt+T"]`.',
    shape=dict[str, list[str]],
)
EXTRA = Setting[dict[str, str]](
    "keys.extra",
    {},
    'Extra shortcuts, which win over the usual ones: `"Alt+T" = "tab.new"`.',
    shape=dict[str, str],
)
