"""One setup, as each program would save it."""

import json
import plistlib


def _component(colour, space="sRGB"):
    values = (value / 255 for value in bytes.fromhex(colour))
    names = ("Red Component", "Green Component", "Blue Component")
    return {**dict(zip(names, values, strict=True)), "Color Space": space}


_PROFILE = {
    "Guid": "B",
    "Background Color": _component("102030"),
    "Ansi 1 Color": _component("aa0011"),
    "Normal Font": "DejaVuSansMono-Book 16",
    "Cursor Type": 1,
    "Transparency": 0.1,
}
_EXTENSION = {"contributes": {"themes": [{"label": "Deep", "path": "./deep.json"}]}}
# By the path under the home folder. The first is the main file.
SAMPLES = {
    "ghostty": {
        ".config/ghostty/config": '# mine\n\ntheme = Deep\nfont-family = "DejaVu Sans Mono"\n'
        "font-family = Symbols\nconfig-file = ?absent\nconfig-file = more\nfont-size = 9\n"
        "background-opacity = 0.9\nkeybind = alt+key_n=new_tab\npalette = 1=#aa0011\n",
        ".config/ghostty/more": "font-size=12\nwindow-padding-x = 15,3\ncursor-style = bar\n"
        "config-file = config\n",
        ".config/ghostty/themes/Deep": "background = 102030\npalette = 1=red\n",
    },
    "alacritty": {
        ".config/alacritty/alacritty.toml": 'general.import = ["~/deep.yml"]\n'
        '[font]\nsize = 12 # big\nnormal = { family = "DejaVu Sans Mono" }\n'
        '[window]\nopacity = 0.9\npadding.x = 20\n[cursor.style]\nshape = "Beam"\n'
        '[[keyboard.bindings]]\nkey = "N"\nmods = "Alt"\naction = "CreateNewTab"\n',
        "deep.yml": "colors:\n  primary:\n    background: 0x102030\n  normal: {red: '#AA0011'}\n",
    },
    "kitty": {
        ".config/kitty/kitty.conf": 'include deep.conf\nfont_family family="DejaVu Sans Mono"\n'
        "font_size\t12.0\nwindow_padding_width 2 15\ncursor_shape beam\nbackground_opacity 0.9\n"
        "map kitty_mod+n\n  \\ new_tab_with_cwd\nkitty_mod alt\n",
        ".config/kitty/deep.conf": "background #102030\ncolor1  #aa0011\n",
    },
    "iterm2": {
        "Library/Preferences/com.googlecode.iterm2.plist": plistlib.dumps(
            {
                "Default Bookmark Guid": "B",
                "New Bookmarks": [{"Guid": "A"}, _PROFILE],
                "TerminalMargin": 20,
                "GlobalKeyMap": {"0x6e-0x80000-0x2d": {"Action": 27, "Text": "B"}},
            },
            fmt=plistlib.FMT_BINARY,
        )
    },
    "windows-terminal": {
        "AppData/Local/Microsoft/Windows Terminal/settings.json": """{
            // The default
            "defaultProfile": "{B}",
            "profiles": {
                "defaults": {"font": {"face": "DejaVu Sans Mono", "size": 9}, "opacity": 90},
                "list": [{"guid": "{b}", "colorScheme": "Deep", "font": {"size": 12},
                          "padding": "20, 4", "cursorShape": "bar"},],
            },
            "schemes": [{"name": "Deep", "background": "#102030", "red": "#AA0011"}],
            "actions": [{"command": {"action": "newTab"}, "id": "User.newTab"},
                        {"command": "paste", "keys": "ctrl+v"}],
            "keybindings": [{"id": "User.newTab", "keys": "alt+n"}],
        }"""
    },
    "vscode": {
        ".config/Code/User/settings.json": """{ /* mine */
            "terminal.integrated.fontSize": 16, "terminal.integrated.cursorStyle": "line",
            "editor.fontFamily": "'DejaVu Sans Mono', monospace", "editor.minimap.enabled": false,
            "workbench.colorTheme": "Deep",
            "workbench.colorCustomizations": {"[Deep]": {"terminal.ansiRed": "#aa0011"}},
        }""",
        ".config/Code/User/keybindings.json": '[{"key": "alt+n", "command": '
        '"workbench.action.terminal.new"},]',
        ".vscode/extensions/deep-1/package.json": json.dumps(_EXTENSION),
        ".vscode/extensions/deep-1/deep.json": '{"include": "./base.json"}',
        ".vscode/extensions/deep-1/base.json": '{"colors": {"editor.background": "#102030"}}',
    },
}
