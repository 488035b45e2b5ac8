import pytest

from terax_qt.core import schema
from terax_qt.core.schema import SettingsError, agent, blocks, keys, theme, ui
from terax_qt.core.settings import Settings
from terax_qt.core.settings_file import parse_value
from terax_qt.core.settings_writer import as_toml

CLEAN = '# mine\n[theme]\nmode = "light"  # by day\n\n[ui]\nzoom = 1.5\n'


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.toml"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-8-sig"),
        b'\n\n[Theme]\nMode = "LIGHT"\n\n\n[UI]\nZoom = 1.5',
        b'theme.mode = "light"\nui.zoom = 1.5\n',
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(path, data):
    path.write_bytes(data)
    settings = Settings(path)
    assert (settings.problem, settings[theme.MODE], settings[ui.ZOOM]) == (None, "light", 1.5)


@pytest.mark.parametrize(
    ("data", "told"),
    [
        (CLEAN.replace("1.5", "40").encode(), "line 6: ui.zoom: 40 is not between"),
        (
            CLEAN.replace("zoom", "zom").encode(),
            "line 6: ui.zom: there is no such setting; did you",
        ),
        (CLEAN.replace('"light"', '"dim"').encode(), "line 3: theme.mode: 'dim' is not one of"),
        (CLEAN.replace('"light"', "light").encode(), "line 3"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (b"version = 2\n", "reads version 1, not 2"),
    ],
)
def test_a_mistake_is_named_and_the_last_good_values_stay(path, data, told):
    path.write_text(CLEAN)
    settings = Settings(path)
    path.write_bytes(data)
    settings.reload()
    assert told in settings.problem
    assert settings[ui.ZOOM] == 1.5


def test_saving_keeps_comments_and_leaves_defaults_out(path):
    path.write_text(CLEAN)
    settings = Settings(path)
    settings.set(theme.MODE, "system")
    settings.set(ui.ZOOM, 1.0)
    assert path.read_text() == '# mine\n[theme]\nmode = "system"  # by day\n\n[ui]\n'


def test_a_broken_file_is_never_overwritten(path):
    path.write_text("[ui\nzoom")
    with pytest.raises(SettingsError, match="was not saved"):
        Settings(path).set(ui.ZOOM, 2)
    assert path.read_text() == "[ui\nzoom"


def test_a_table_with_dotted_keys_survives_saving(path):
    bindings = {"tab.new": ["Ctrl+Alt+T"], "pane.close": []}
    Settings(path).set(keys.BINDINGS, bindings)
    Settings(path).set(ui.ZOOM, 2)
    assert Settings(path)[keys.BINDINGS] == bindings


def test_an_override_wins_and_is_not_saved(path):
    path.write_text(CLEAN)
    assert Settings(path, ["ui.zoom=2", "ui.restore=False"])[ui.ZOOM] == 2
    assert path.read_text() == CLEAN
    with pytest.raises(SettingsError, match="KEY=VALUE"):
        Settings(path, ["ui.zoom"])


def test_every_default_is_valid_and_can_be_typed_back():
    for setting in schema.all_settings():
        assert schema.find(setting.key) is setting
        typed = setting.default if setting.shape is str else as_toml(setting.default)
        assert parse_value(setting, typed) == setting.default, setting.key


def test_a_mistake_in_one_key_drops_only_that_key(path):
    path.write_text("[editor]\nfont_size = 13.5\n[blocks]\nhistory = false\n")
    settings = Settings(path)
    assert "editor.font_size" in settings.problem and settings[blocks.HISTORY] is False


@pytest.mark.parametrize("mistake", ["history = 'no'", "histroy = false", "history = false\n[oops"])
def test_at_launch_the_last_good_copy_stands_in_for_a_mistake(path, mistake):
    path.write_text("[blocks]\nhistory = false\n")
    Settings(path)
    path.write_text(f"[blocks]\n{mistake}\n")
    for _ in range(2):
        assert Settings(path).problem and Settings(path)[blocks.HISTORY] is False


def test_a_key_that_is_removed_goes_though_another_has_a_mistake(path):
    path.write_text("[agent]\nunsandboxed_auto = true\n[ui]\nzoom = 40\n")
    assert Settings(path)[agent.UNSANDBOXED_AUTO]
    path.write_text("[ui]\nzoom = 40\n")
    assert not Settings(path)[agent.UNSANDBOXED_AUTO]
