from terax_qt.core.schema import Setting

NAME = Setting("theme.name", "terax", "Id of the colour theme.")
MODE = Setting(
    "theme.mode",
    "dark",
    "Which variant of the theme to use; `system` follows the desktop.",
    choices=("dark", "light", "system"),
)
EDITOR = Setting(
    "theme.editor", "auto", "Id of a separate theme for code. `auto` uses the app's theme."
)
BACKGROUND_IMAGE = Setting("theme.background_image", "", "Path of a background picture.")
BACKGROUND_OPACITY = Setting(
    "theme.background_opacity", 0.2, "Opacity of the background picture.", limits=(0.0, 1.0)
)
BACKGROUND_BLUR = Setting(
    "theme.background_blur", 0, "Blur of the background picture, in pixels.", limits=(0, 100)
)
