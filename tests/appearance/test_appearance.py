from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage

from terax_qt.core.schema import theme as theme_settings
from terax_qt.core.settings import Settings
from terax_qt.features.appearance import theme_files
from terax_qt.ui.picker import Picker
from terax_qt.ui.theme import catalogue, library
from tests.support.panes import open_note

SLOW = 20_000


def content_colour(window):
    return window.grab().toImage().pixelColor(window.width() - 30, window.height() - 60).name()


def highlight(workbench, qtbot, typed):
    workbench.window.run("theme.pick")
    qtbot.waitUntil(lambda: workbench.tasks.idle, timeout=SLOW)
    field = workbench.window.findChildren(Picker)[-1].field
    qtbot.keyClicks(field, typed)
    return field


def test_the_picker_previews_and_escape_takes_it_back(workbench, qtbot):
    before = content_colour(workbench.window)
    field = highlight(workbench, qtbot, "dracula")
    qtbot.waitUntil(lambda: content_colour(workbench.window) == "#282a36", timeout=SLOW)
    qtbot.keyClick(field, Qt.Key.Key_Escape)
    assert content_colour(workbench.window) == before
    qtbot.keyClick(highlight(workbench, qtbot, "nord"), Qt.Key.Key_Return)
    assert content_colour(workbench.window) == "#2e3440"
    assert Settings(workbench.settings.path)[theme_settings.NAME] == "nord"


def test_code_can_have_a_theme_of_its_own(workbench):
    workbench.settings.set(theme_settings.EDITOR, "gruvbox")
    themes = workbench.themes
    assert (themes.editor.background, themes.current.background) == ("#282828", "#0e1013")


def test_a_damaged_theme_changes_nothing_and_is_not_touched(workbench, qtbot):
    workbench.settings.set(theme_settings.NAME, "nord")
    (damaged := catalogue.user_folder() / "mine.json").write_text('{"version": 1, "id": ')
    workbench.settings.set(theme_settings.NAME, "mine")
    assert workbench.themes.current.background == "#2e3440"
    assert any("mine.json is not valid JSON" in text for text in workbench.window.toasts.shown)
    theme_files.import_theme(workbench, damaged)
    qtbot.waitUntil(lambda: workbench.tasks.idle, timeout=SLOW)
    assert [path.read_text() for path in catalogue.user_folder().iterdir()] == [
        '{"version": 1, "id": '
    ]


def test_the_editor_shows_a_draft_and_saves_it_as_the_user_s_theme(workbench, qtbot):
    editor = workbench.open_single("theme-editor")
    code = editor.fields["Interface", "background"].code
    code.clear()
    qtbot.keyClicks(code, "101828")
    assert workbench.themes.current.background == "#101828"
    editor.save()
    qtbot.waitUntil(lambda: not editor.modified(), timeout=SLOW)
    workbench.window.discard(editor)
    assert workbench.settings[theme_settings.NAME] == "my-terax"
    assert content_colour(workbench.window) == "#101828"
    assert library.find("terax").variants.dark.ui.background == "#0e1013"


def test_a_background_picture_tints_the_content_and_blur_softens_it(workbench, qtbot, tmp_path):
    window, settings = workbench.window, workbench.settings
    open_note(workbench, "a")
    picture = QImage(window.body.size(), QImage.Format.Format_RGB32)
    picture.fill(QColor("red"))
    picture.setPixelColor(600, 400, QColor("black"))
    picture.save(str(tmp_path / "red.png"))

    def redness(x):
        return window.grab().toImage().pixelColor(x, 400 + window.body.y()).red()

    plain = redness(590)
    settings.set(theme_settings.BACKGROUND_OPACITY, 0.5)
    settings.set(theme_settings.BACKGROUND_IMAGE, str(tmp_path / "red.png"))
    qtbot.waitUntil(lambda: redness(590) > plain + 100, timeout=SLOW)
    assert redness(600) == plain
    settings.set(theme_settings.BACKGROUND_BLUR, 16)
    qtbot.waitUntil(lambda: redness(600) > plain + 100, timeout=SLOW)
    settings.set(theme_settings.BACKGROUND_IMAGE, "")
    qtbot.waitUntil(lambda: redness(590) == plain, timeout=SLOW)


def test_zooming_and_switching_the_mode_there_and_back_leaves_the_same_picture(workbench, qtbot):
    window = workbench.window
    workbench.settings.set(theme_settings.MODE, "dark")
    open_note(workbench, "a")
    window.show_panel("explorer", focus=False)

    def picture():
        qtbot.waitUntil(lambda: workbench.tasks.idle, timeout=SLOW)
        return [part.grab().toImage() for part in (window.header, window.status_bar)]

    before = picture()
    for action in ("view.zoom_in", "theme.toggle_mode"):
        window.run(action)
        assert picture() != before
    window.run("view.zoom_reset")
    window.run("theme.toggle_mode")
    qtbot.waitUntil(lambda: picture() == before, timeout=SLOW)
