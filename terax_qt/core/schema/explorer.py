from terax_qt.core.schema import Setting

SHOW_HIDDEN = Setting("explorer.show_hidden", True, "Show files whose name starts with a dot.")
FOLLOW_EDITOR = Setting("explorer.follow_editor", True, "Select the active file in the tree.")
