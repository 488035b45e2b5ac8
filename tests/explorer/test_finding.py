from importlib import import_module

import pytest

from terax_qt.features.explorer.quick_open import QuickOpen

everywhere = pytest.mark.parametrize("place", ["explorer", "far_explorer"])


def quick_open(explorer, text):
    explorer.window.run("search.quick_open")
    picker = explorer.window.findChild(QuickOpen)
    explorer.type(text)
    return picker


def search(explorer, text):
    explorer.window.run("search.project")
    panel = explorer.window.panel("search")
    explorer.type(text)
    explorer.press("Return")
    explorer.wait(lambda: not panel.stop.isVisible())
    return panel


@everywhere
def test_enter_typed_ahead_opens_the_right_file_at_its_line(request, place):
    explorer = request.getfixturevalue(place)
    explorer.write("a.txt", "src/main_window.py", text="one\ntwo\nthree\n")
    quick_open(explorer, "mw:3:2")
    explorer.press("Return")
    pane = explorer.opens("src/main_window.py")
    explorer.wait(lambda: pane.view.caret() == (2, 1))


def test_recent_files_lead_and_new_files_are_found(explorer):
    explorer.write("a", "long/first.py", "long/second.py")
    for name in ("long/first.py", "long/second.py"):
        explorer.workbench.open_path(str(explorer.folder / name))
    picker = quick_open(explorer, "")
    explorer.wait(lambda: [item.label for item in picker.shown][:2] == ["long/first.py", "a"])
    explorer.wait(lambda: picker.status.text().startswith("3 files"))
    explorer.press("Escape")
    explorer.write("made/later.py")
    quick_open(explorer, "later")
    explorer.press("Return")
    explorer.opens("made/later.py")


def test_an_absolute_path_opens_as_it_is(explorer, home):
    (home / "notes").write_text("")
    quick_open(explorer, "~/notes")
    explorer.press("Return")
    explorer.wait(lambda: explorer.window.pane and explorer.window.pane.path() == f"{home}/notes")


@everywhere
def test_a_hit_opens_at_its_place(request, place):
    explorer = request.getfixturevalue(place)
    explorer.write("a.py", "ignored.py", "sub/b.py", text="one\n  é Needle\n")
    explorer.write(".gitignore", text="ignored.py")
    panel = search(explorer, "needle")
    assert panel.status.text() == "2 lines in 2 files"
    explorer.press("Down", "Return")
    pane = explorer.opens("a.py")
    explorer.wait(lambda: pane.view.caret() == (1, 4))
    explorer.window.run("search.next")
    explorer.opens("sub/b.py")


def test_options_and_a_bad_expression(explorer):
    explorer.write("a", text="f(x)")
    panel = search(explorer, "F(")
    panel.case.click()
    explorer.wait(lambda: panel.status.text().startswith("Nothing found"))
    panel.regex.click()
    explorer.wait(lambda: panel.status.text().startswith("Not a valid regular expression"))
    assert panel.field.text() == "F("


def test_searching_one_folder_from_the_tree(explorer):
    explorer.write("[id], x/a", "i/a", "other/[id], x/a", text="needle")
    explorer.show().select("[id], x")
    explorer.choose("Search in this folder")
    assert list(search(explorer, "needle").results.files) == ["[id], x/a"]


def test_the_limit_is_stated_and_a_search_can_be_cancelled(explorer, monkeypatch):
    monkeypatch.setattr(import_module("terax_qt.features.explorer.search_panel"), "MAX_HITS", 5)
    explorer.write("a", text="x\n" * 6)
    panel = search(explorer, "x")
    assert panel.status.text().startswith("Showing the first 5 lines in 1 file.")
    explorer.press("Return", "Escape")
    assert panel.status.text().startswith("Cancelled")
    explorer.wait(lambda: explorer.workbench.tasks.idle)
    assert not panel.results.rows
