from terax_qt.core.schema import Setting

FONT_FAMILY = Setting(
    "editor.font_family", "", "Editor font. If empty, an installed monospace font is chosen."
)
FONT_SIZE = Setting("editor.font_size", 13, "Editor font size in pixels.", limits=(6, 72))
LINE_HEIGHT = Setting(
    "editor.line_height",
    1.0,
    "Line height, as a multiple of the font's normal height.",
    limits=(0.8, 2.0),
)
LIGATURES = Setting(
    "editor.ligatures",
    False,
    ("Draw sequences such as `>=` as ligatures, if the font has them. Diffs never use ligatures."),
)
INDENT_SIZE = Setting(
    "editor.indent_size",
    4,
    "Columns per indentation level, unless `.editorconfig` or the file itself shows otherwise.",
    limits=(1, 16),
)
INDENT_WITH_TABS = Setting(
    "editor.indent_with_tabs",
    False,
    "Indent with tabs, unless `.editorconfig` or the file itself shows otherwise.",
)
WRAP = Setting("editor.wrap", False, "Wrap long lines at the edge of the pane.")
SHOW_WHITESPACE = Setting("editor.show_whitespace", False, "Draw spaces and tabs.")
CLOSE_BRACKETS = Setting(
    "editor.close_brackets", True, "Add the closing bracket or quote when you type an opening one."
)
AUTOSAVE = Setting(
    "editor.autosave",
    "off",
    "Save automatically, a second after the last edit (`delay`) or when you leave the pane "
    "(`focus`).",
    choices=("off", "delay", "focus"),
)
FORMAT_ON_SAVE = Setting("editor.format_on_save", False, "Run the file's formatter when saving.")
FORMATTERS = Setting[dict[str, str]](
    "editor.formatters",
    {},
    "The formatter for each language id: its name, `lsp`, `none`, or a command that reads "
    'standard input and may use `{file}`, such as `python = "black -q -"`.',
    shape=dict[str, str],
)
VIM = Setting("editor.vim", False, "Use vim keys in the editor.")
BREADCRUMBS = Setting(
    "editor.breadcrumbs", True, "Show the path and the current symbol above the text."
)
