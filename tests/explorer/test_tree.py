import gc
import shutil
import subprocess

import pytest

from terax_qt.core.schema.explorer import SHOW_HIDDEN
from terax_qt.features.explorer import folders
from terax_qt.ui import icons
from terax_qt.ui.file_icons import ICONS, file_icon
from terax_qt.ui.requests import Decoration


def test_folders_come_first_in_natural_order_and_load_when_opened(explorer):
    explorer.write("a10.txt", "a2.txt", "B.txt", "a.txt", "z/inner/deep", "z/file")
    explorer.show().shows("z", "a.txt", "a2.txt", "a10.txt", "B.txt")
    explorer.click("z")
    explorer.shows("z", "z/inner", "z/file", "a.txt", "a2.txt", "a10.txt", "B.txt")


def test_keyboard_navigation(explorer):
    explorer.write("lib/one", "lib/two", "main")
    explorer.show().press("Home", "Right")
    explorer.shows("lib", "lib/one", "lib/two", "main")
    explorer.press("Right", "Down")
    assert explorer.tree.current.name == "two"
    explorer.press("Left", "Left")
    explorer.shows("lib", "main")
    explorer.type("ma")
    explorer.press("Return")
    assert not explorer.opens("main").transient


def test_a_click_previews_and_the_tree_follows_the_pane_in_front(explorer):
    explorer.write("a", "deep/er/b")
    explorer.show().click("a")
    assert explorer.opens("a").transient
    assert explorer.tree.hasFocus()
    explorer.workbench.open_path(str(explorer.folder / "deep/er/b"))
    explorer.wait(lambda: explorer.names(explorer.tree.selected()) == ["deep/er/b"])


@pytest.mark.parametrize("in_repository", [True, False])
def test_ignored_entries_are_marked_and_follow_the_rules(explorer, in_repository):
    explorer.write("dist/a.js", ":odd.log", "main.py")
    explorer.write(".gitignore", text="dist/\n")
    if in_repository:
        subprocess.run(["git", "init", "-q"], cwd=explorer.folder, check=True)
    explorer.show().click("dist")

    def ignored():
        return [row.name for row in explorer.tree.rows if row.ignored and row.name != ".git"]

    assert ignored() == ["dist", "a.js"]
    explorer.write(".gitignore", text="*.log\n")
    explorer.wait(lambda: ignored() == [":odd.log"])


def test_hidden_files_can_be_left_out(explorer):
    explorer.write(".env", "a")
    explorer.show().window.run("explorer.toggle_hidden")
    explorer.shows("a")
    assert not explorer.workbench.settings[SHOW_HIDDEN]


@pytest.mark.parametrize("place", ["explorer", "far_explorer"])
def test_changes_on_disk_appear_and_the_selection_stays(request, place):
    explorer = request.getfixturevalue(place)
    explorer.write("src/m", "z")
    explorer.show().click("src")
    explorer.select("z")
    explorer.write("src/a")
    explorer.shows("src", "src/a", "src/m", "z")
    assert explorer.names(explorer.tree.selected()) == ["z"]
    shutil.rmtree(explorer.folder / "src")
    explorer.shows("z")
    explorer.write("src/new")
    explorer.shows("src", "src/new", "z")


def test_a_folder_may_be_closed_while_it_rests(explorer, monkeypatch, qtbot):
    monkeypatch.setattr(folders, "REST", 10_000)
    explorer.write("src/a")
    explorer.show().click("src")
    explorer.shows("src", "src/a")
    explorer.click("src")
    explorer.shows("src")
    gc.collect()
    qtbot.wait(round(folders.LONGEST_REST_SECONDS * 1200))
    explorer.click("src")
    explorer.shows("src", "src/a")


@pytest.mark.parametrize("state", ["resting", "listing"])
def test_a_refresh_is_done_only_when_the_folder_has_been_listed_again(explorer, monkeypatch, state):
    monkeypatch.setattr(folders, "REST", 1e9 if state == "resting" else 0)
    monkeypatch.setattr(folders, "LONGEST_REST_SECONDS", 600)
    listed, seen = explorer.show().panel.folders, []
    if state == "listing":
        listed.refresh_now()
    explorer.write("new")
    with explorer.workbench.tasks.settling(lambda: seen.append(listed.rows()), seen.append):
        explorer.window.run("explorer.refresh")
    explorer.wait(lambda: seen)
    assert explorer.names(seen[0]) == ["new"]


def test_it_catches_up_after_being_hidden(explorer):
    explorer.show().window.toggle_panel("explorer")
    explorer.write("a")
    explorer.show().shows("a")
    explorer.write("b")
    explorer.shows("a", "b")


def test_an_empty_or_missing_root_says_so(explorer):
    empty = explorer.show().panel.empty
    explorer.wait(empty.isVisible)
    explorer.folder.rmdir()
    explorer.wait(lambda: "No such file or directory" in empty.detail.text())
    explorer.write("back")
    explorer.shows("back")
    assert not empty.isVisible()


def test_decorations_are_drawn(explorer):
    explorer.write("a", "bad\udcff\nname")
    before = explorer.show().tree.grab().toImage()
    marks = {str(explorer.folder / "a"): Decoration("M", "warning")}
    explorer.workbench.decorations.replace(explorer.window.host, str(explorer.folder), marks)
    assert explorer.tree.grab().toImage() != before


def test_file_icons(workbench):
    theme = workbench.themes.current
    assert file_icon("MAIN.PY", theme).name == "mdi:language-python"
    assert file_icon(".env.local", theme) == file_icon(".env", theme)
    assert file_icon("Dockerfile.dev", theme).name == "mdi:docker"
    assert file_icon("unknown", theme) == ("file", theme.muted)
    assert not any(icons.icon(name, "#ffffff").isNull() for name, _ in ICONS.values())
