import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QKeySequence

from terax_qt.core import paths
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import editor, keys, terminal, theme
from terax_qt.core.settings import Settings
from terax_qt.features.appearance.theme_files import read_any
from terax_qt.ui import fonts
from terax_qt.ui.dialogs import Dialog
from terax_qt.ui.picker import Picker
from terax_qt.ui.setup_import import apply_import, plan_import, undo_import
from terax_qt.ui.theme import catalogue, library
from tests.importing.samples import SAMPLES

SAVED_AS = {
    "plain": str.encode,
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
}


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)

    def save(files, encode=str.encode):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else encode(text))
        return tmp_path / next(iter(files))

    return save


def stored():
    return Settings(paths.settings_file())


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("source", SAMPLES)
def test_each_program_gives_the_same_setup(save, source, saved_as, qapp):
    before = (path := save(SAMPLES[source], SAVED_AS[saved_as])).read_bytes()
    apply_import(plan := plan_import(source, None, stored()), stored())
    settings = stored()
    colours = library.find(settings[theme.NAME]).variants.dark
    assert (colours.ui.background, colours.terminal.ansi[1]) == ("#102030", "#aa0011")
    assert fonts.installed(settings[terminal.FONT_FAMILY]) == "DejaVu Sans Mono"
    assert (settings[terminal.FONT_SIZE], settings[terminal.CURSOR_SHAPE]) == (16, "bar")
    assert settings[terminal.PADDING_X] == (12 if source == "vscode" else 20)
    assert settings[keys.EXTRA] == {"Alt+N": "tab.new"}
    assert any(word in plan.skipped[-1] for word in ("opacity", "Transparency", "minimap"))
    assert path.read_bytes() == before


def test_the_command_line_previews_imports_and_undoes(save):
    def cli(*words):
        command = [sys.executable, "-m", "terax_qt", "import", *words]
        return subprocess.check_output(command, text=True)

    save(SAMPLES["windows-terminal"])
    stored().set(terminal.FONT_SIZE, 20)
    assert "keys ctrl+v paste (the shell needs these keys)" in cli("windows-terminal", "--dry-run")
    assert stored()[terminal.FONT_SIZE] == 20 and "deep" not in catalogue.theme_paths()
    cli("Windows-Terminal")
    stored().set(terminal.PADDING_X, 3)
    assert "changed them since: terminal.padding_x" in cli("--undo")
    settings = stored()
    assert [settings[it] for it in (terminal.FONT_SIZE, terminal.PADDING_X)] == [20, 3]
    assert settings[theme.NAME] == "terax" and "deep" not in catalogue.theme_paths()
    with pytest.raises(TeraxError, match="no import to undo"):
        undo_import(settings)


@pytest.mark.parametrize(
    ("source", "text", "cause"),
    [
        ("alacritty", "[font\n", "line 1"),
        ("vscode", '{\n"a" 1}', "line 2"),
        ("windows-terminal", "[1]", "wrong type"),
        ("iterm2", "<plist", "not a property list"),
        ("kitty", "font_size huge\n", "no colour, font or shortcut"),
    ],
)
def test_a_broken_file_is_named_and_nothing_changes(save, source, text, cause):
    with pytest.raises(TeraxError, match=f"broken.*{cause}"):
        plan_import(source, save({"broken": text}), stored())


@pytest.mark.parametrize(
    "name", [".config/ghostty/themes/Deep", ".config/kitty/deep.conf", "deep.yml"]
)
def test_import_a_theme_takes_their_files(save, name):
    text = next(files[name] for files in SAMPLES.values() if name in files)
    assert read_any(save({Path(name).name: text})).variants.dark.ui.background == "#102030"


def test_the_welcome_page_imports_and_the_shortcut_works(save, workbench, qtbot):
    save(
        SAMPLES["kitty"]
        | {".config/kitty/deep.conf": "background #fafafa\nmap ctrl+shift+d new_tab"}
    )
    page = workbench.open_single("welcome")
    qtbot.waitUntil(lambda: "kitty" in page.starts, timeout=20_000)
    page.starts["kitty"].click()
    qtbot.waitUntil(lambda: bool(workbench.window.findChild(Dialog)), timeout=20_000)
    workbench.window.findChild(Dialog).buttons["Import"].click()
    assert workbench.themes.current.background == "#fafafa"
    actions = workbench.actions
    assert {QKeySequence("Alt+N"), QKeySequence("Ctrl+Shift+T")} < {
        *actions.keys(actions["tab.new"])
    }
    assert actions.keys(actions["pane.split_right"]) == []
    workbench.window.run("settings.undo_import")
    assert workbench.themes.current.dark and actions.hint("pane.split_right") == "Ctrl+Shift+D"


def test_fonts_are_previewed_and_a_missing_one_is_reported(workbench, qtbot):
    settings, page = workbench.settings, workbench.open_single("settings")
    assert page.sections.count() == 8
    settings.set(terminal.FONT_FAMILY, "No Such Mono")
    qtbot.waitUntil(lambda: bool(page.rows))
    row = page.rows["terminal.font_family"]
    assert "“No Such Mono” is not installed" in row.error.text()
    assert row.error.text() in workbench.window.toasts.shown
    row.control.showPopup()
    qtbot.waitUntil(lambda: bool(workbench.window.findChild(Picker)), timeout=20_000)
    (picker := workbench.window.findChild(Picker)).field.setText("DejaVu Sans Mono")
    qtbot.waitUntil(
        lambda: "DejaVu Sans Mono" in page.sample.terminal.toHtml() and not row.error.text()
    )
    picker.cancel()
    assert settings[terminal.FONT_FAMILY] == "No Such Mono"


def test_padding_and_line_height_apply_at_once(workbench, tmp_path):
    view = workbench.open_terminal().terminal.view
    columns = view.cols
    workbench.settings.set_all({terminal.PADDING_X: 100, terminal.PADDING_Y: 30})
    assert view.cols < columns - 15
    assert view.cell_rect(view.point_at(view.rect().topLeft().toPointF())).topLeft().toTuple() == (
        100,
        30,
    )
    (tmp_path / "a.txt").write_text("a\n")
    code = workbench.open_path(str(tmp_path / "a.txt")).view
    height = code.textHeight(0)
    workbench.settings.set(editor.LINE_HEIGHT, 1.5)
    assert code.textHeight(0) == height + 9
