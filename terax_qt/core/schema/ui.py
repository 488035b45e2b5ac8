from terax_qt.core.schema import Setting

FONT_FAMILY = Setting(
    "ui.font_family", "", "Interface font. If empty, Inter or the system's font is used."
)
ZOOM = Setting("ui.zoom", 1.0, "Scale of all text and icons.", limits=(0.6, 2.5))
RESTORE = Setting("ui.restore", True, "Restore tabs, splits and scrollback on launch.")
DOCK = Setting("ui.dock", "bottom", "Position of the terminal dock.", choices=("bottom", "right"))
