from terax_qt.core.schema import Setting

FONT_FAMILY = Setting("ui.font_family", "", "Interface font. Empty: Inter, else the system's.")
ZOOM = Setting("ui.zoom", 1.0, "Scale of all text and icons.", limits=(0.6, 2.5))
RESTORE = Setting("ui.restore", True, "Bring back tabs, splits and scrollback on launch.")
DOCK = Setting("ui.dock", "bottom", "Where the dock of terminals is.", choices=("bottom", "right"))
