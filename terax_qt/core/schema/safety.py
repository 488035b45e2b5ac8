from terax_qt.core.schema import Setting

CONFIRM_THRESHOLD = Setting(
    "safety.confirm_threshold",
    70,
    "The risk score from which you must type a word to approve a command.",
    limits=(1, 100),
)
ALLOW = Setting[list[str]](
    "safety.allow",
    [],
    'Commands to rate `safe`, by their first words: `"npm test"`. '
    "One that destroys work must be spelled out in full.",
    shape=list[str],
)
DENY = Setting[list[str]](
    "safety.deny",
    [],
    'Commands to rate `block`, by their words in order: `"git push"`.',
    shape=list[str],
)
