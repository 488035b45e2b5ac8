import json

import pytest

from terax_qt.features.appearance.theme_files import read_any
from terax_qt.ui.theme import catalogue, library
from terax_qt.ui.theme.colours import contrast
from terax_qt.ui.theme.model import ThemeError, resolve

ANSI = [f"rgb({index * 16} 0 0)" for index in range(16)]


def terax_theme(**dark):
    return {"id": "My Theme", "name": "Thème", "variants": {"dark": dark}}


def test_every_bundled_theme_is_valid_and_readable():
    ids = catalogue.theme_paths()
    assert len(ids) >= 16
    for theme_id in ids:
        stated = library.find(theme_id)
        assert stated.id == theme_id
        for mode in ("dark", "light"):
            theme = resolve(library.plain(stated.variants.nearest(mode)))
            assert theme.dark == (mode == "dark" or not stated.variants.light)
            surfaces = (theme.background, theme.surface, theme.raised, theme.hover)
            texts = (theme.foreground, theme.muted, theme.accent, theme.error, theme.warning)
            pairs = [(text, surface) for text in texts for surface in surfaces]
            pairs += [(colour, theme.background) for colour in theme.syntax.values()]
            pairs += [(theme.on_accent, theme.accent), (theme.foreground, theme.selection)]
            pairs += [(theme.terminal.foreground, theme.terminal.background)]
            assert min(contrast(*pair) for pair in pairs) >= 4.5, (theme_id, mode)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_terax_s_css_colours_are_read_with_alpha_last(tmp_path, encoding):
    colours = {"background": "#000", "foreground": "oklch(1 0 0)", "border": "#FF000080"}
    colours |= {"primary": "hsl(120 100% 50%)", "radius": "0.5rem"}
    terminal = {"selection": "rgba(0, 0, 255, 0.2)", "ansi": ANSI}
    text = json.dumps(terax_theme(colors=colours, terminal=terminal), indent=1, ensure_ascii=False)
    (path := tmp_path / "a.terax-theme").write_text(text, encoding=encoding, newline="\r\n")
    theme = read_any(path)
    ui, terminal = theme.variants.dark.ui, theme.variants.dark.terminal
    assert (theme.id, theme.name, theme.variants.light) == ("my-theme", "Thème", None)
    assert (ui.foreground, ui.border, ui.accent) == ("#ffffff", "#800000", "#00ff00")
    assert (terminal.selection, terminal.ansi[15]) == ("#000033", "#f00000")


@pytest.mark.parametrize(
    ("document", "named"),
    [
        (terax_theme(colors={"card": "blurple"}), r"'blurple'.*variants\.dark\.colors\.card"),
        (terax_theme(terminal={"ansi": ANSI[:15]}), r"variants\.dark\.terminal\.ansi"),
        (terax_theme(terminal={"cursor": 7}), r"variants\.dark\.terminal\.cursor"),
        ({"id": "a", "name": "A", "variants": {}}, "`dark` or a `light`"),
        ({"version": 2, "id": "a", "name": "A", "variants": {}}, r"\$\.version"),
        ({"version": 1, "id": "../a", "name": "A", "variants": {}}, r"\$\.id"),
        ([], "Expected `object`"),
    ],
)
def test_an_invalid_theme_names_its_bad_field(tmp_path, document, named):
    (path := tmp_path / "bad.json").write_text(json.dumps(document))
    with pytest.raises(ThemeError, match=named):
        read_any(path)


def test_an_exported_theme_imports_unchanged(tmp_path):
    library.write(library.find("rose-pine"), tmp_path / "out.json")
    assert read_any(tmp_path / "out.json") == library.find("rose-pine")
