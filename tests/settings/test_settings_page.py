from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QKeySequenceEdit

from terax_qt.core import schema
from terax_qt.core.atomic import write_atomically
from terax_qt.core.schema import keys, ui
from terax_qt.core.settings import Settings
from terax_qt.ui.dialogs import Dialog
from tests.support.panes import open_note


def type_value(qtbot, row, text):
    row.control.setText(text)
    qtbot.keyClick(row.control, Qt.Key.Key_Return)


def test_every_setting_has_a_row_in_some_section(workbench, qtbot):
    page = workbench.open_single("settings")
    qtbot.waitUntil(lambda: bool(page.rows))
    for index in range(page.sections.count()):
        page.sections.setCurrentRow(index)
    assert set(page.rows) == {setting.key for setting in schema.all_settings()}


def test_the_search_field_has_a_clear_button_while_it_has_text(workbench, qtbot):
    search = workbench.open_single("settings").search
    assert not search.clear_button.isVisible()
    qtbot.keyClicks(search, "zoom")
    assert search.clear_button.isVisible()
    qtbot.mouseClick(search.clear_button, Qt.MouseButton.LeftButton)
    assert (search.text(), search.clear_button.isVisible()) == ("", False)


def test_a_change_applies_at_once_and_is_saved_and_a_bad_one_is_explained(workbench, qtbot):
    page = workbench.open_single("settings")
    page.search.setText("SCALE of all")
    assert [key for key, row in page.rows.items() if row.isVisible()] == ["ui.zoom"]
    row = page.rows["ui.zoom"]
    type_value(qtbot, row, "2")
    assert workbench.window.status_bar.height() == 49
    assert Settings(workbench.settings.path)[ui.ZOOM] == 2
    type_value(qtbot, row, "9")
    assert "is not between" in row.error.text()
    assert (row.control.text(), workbench.themes.zoom) == ("9", 2)
    row.reset.click()
    assert (row.control.text(), workbench.themes.zoom) == ("1.0", 1)


def test_the_file_reloads_on_each_save_and_a_mistake_keeps_the_last_values(workbench, qtbot):
    path, toasts = workbench.settings.path, workbench.window.toasts
    write_atomically(path, b'[theme]\nmode = "light"\n')
    qtbot.waitUntil(lambda: not workbench.themes.current.dark, timeout=20_000)
    path.write_text('[theme]\n\nmode = "dim"\n')
    qtbot.waitUntil(lambda: any("line 3" in text for text in toasts.shown), timeout=20_000)
    assert not workbench.themes.current.dark
    write_atomically(path, b"")
    qtbot.waitUntil(lambda: workbench.themes.current.dark, timeout=20_000)
    assert not toasts.shown


def test_a_recorded_shortcut_works_and_shows_its_conflict(workbench, qtbot):
    editor = workbench.open_single("shortcuts")

    def record(action_id, sequence):
        editor.search.setText(action_id)
        qtbot.keyClick(editor.search, Qt.Key.Key_Return)
        dialog = workbench.window.findChildren(Dialog)[-1]
        dialog.findChild(QKeySequenceEdit).setKeySequence(QKeySequence(sequence))
        dialog.buttons["Replace"].click()
        return editor.rows[action_id].text(3)

    assert record("pane.split_down", "Ctrl+Shift+D") == "Also: Split right"
    assert record("pane.split_down", "Ctrl+U") == "These keys go to the terminal while it has focus"
    assert record("pane.split_down", "F9") == ""
    assert Settings(workbench.settings.path)[keys.BINDINGS] == {"pane.split_down": ["F9"]}
    note = open_note(workbench, "a")
    workbench.window.activateWindow()
    qtbot.waitUntil(note.field.hasFocus)
    qtbot.keyClick(note.field, Qt.Key.Key_F9)
    assert len(workbench.window.tab.panes()) == 2


def test_a_binding_that_names_nothing_is_reported(workbench):
    workbench.settings.set(keys.BINDINGS, {"tab.close": ["Ctrl+Banana"]})
    assert "'Ctrl+Banana', for tab.close, is not a valid" in str(
        list(workbench.window.toasts.shown)
    )
