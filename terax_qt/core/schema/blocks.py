from terax_qt.core.schema import Setting

SHOW = Setting("blocks.show", True, "Draw lines between commands, with status and duration.")
STICKY_HEADER = Setting(
    "blocks.sticky_header", True, "When you scroll back, pin the command above its output."
)
NOTIFY_AFTER = Setting(
    "blocks.notify_after",
    10.0,
    "Notify you when a command that took this many seconds ends out of sight. 0 turns it off.",
    limits=(0, 86_400),
)
HISTORY = Setting("blocks.history", True, "Keep a searchable history of commands.")
