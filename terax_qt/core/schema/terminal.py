from terax_qt.core.schema import Setting

ENGINE = Setting(
    "terminal.engine",
    "auto",
    "The emulator for new terminals. `auto` uses the first one that is installed.",
    choices=("auto", "ghostty", "evp", "pyte"),
)
RENDERER = Setting(
    "terminal.renderer",
    "auto",
    "How terminals are drawn; `auto` tries the GPU when raster is slow, and keeps the faster.",
    choices=("auto", "gpu", "raster"),
)
SCROLLBACK = Setting(
    "terminal.scrollback", 10_000, "How many rows of earlier output to keep.", limits=(0, 1_000_000)
)
FONT_FAMILY = Setting(
    "terminal.font_family", "", "Terminal font. If empty, an installed monospace font is chosen."
)
FONT_SIZE = Setting("terminal.font_size", 13.0, "Size of terminal text in pixels.", limits=(6, 72))
LINE_HEIGHT = Setting(
    "terminal.line_height", 1.0, "Row height, as a multiple of the font's.", limits=(0.8, 2.0)
)
PADDING_X = Setting(
    "terminal.padding_x", 12, "Padding left and right of the text, in pixels.", limits=(0, 200)
)
PADDING_Y = Setting(
    "terminal.padding_y", 8, "Padding above and below the text, in pixels.", limits=(0, 200)
)
LIGATURES = Setting(
    "terminal.ligatures", False, "Draw sequences such as `=>` as ligatures, if the font has them."
)
CURSOR_SHAPE = Setting(
    "terminal.cursor_shape",
    "block",
    "The cursor's shape, until a program chooses another.",
    choices=("block", "bar", "underline"),
)
CURSOR_BLINK = Setting(
    "terminal.cursor_blink", False, "Blink the cursor. It stops blinking after ten idle seconds."
)
OPTION_AS_ALT = Setting(
    "terminal.option_as_alt", False, "On macOS, Option acts as Alt instead of typing symbols."
)
COPY_ON_SELECT = Setting(
    "terminal.copy_on_select", False, "Copy a selection to the clipboard as soon as it is made."
)
CLIPBOARD_WRITE = Setting(
    "terminal.clipboard_write",
    True,
    "Let programs set the clipboard (OSC 52). They can never read it.",
)
SCREEN_CHECKSUMS = Setting(
    "terminal.screen_checksums",
    False,
    "Answer DECRQCRA, for terminal test suites. Any program can then read the screen.",
)
BELL = Setting(
    "terminal.bell", "visual", "What the bell does in its pane.", choices=("visual", "sound", "off")
)
