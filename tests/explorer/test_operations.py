import errno

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QPushButton

from terax_qt.features.explorer import transfer
from terax_qt.ui.dialogs import Dialog
from tests.support.waiting import wait_for

everywhere = pytest.mark.parametrize("place", ["explorer", "far_explorer"])


def drop(explorer, data, point):
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    state = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(explorer.tree.viewport(), kind(point, actions, data, *state))


@everywhere
def test_creating_a_file_with_its_folders(request, place):
    explorer = request.getfixturevalue(place).show()
    explorer.press("Ctrl+N")
    explorer.type("src/new/a.py")
    explorer.press("Return")
    explorer.opens("src/new/a.py")
    explorer.shows("src", "src/new", "src/new/a.py")


def test_creating_a_folder_beside_the_selected_file(explorer):
    explorer.write("src/a")
    explorer.show().click("src")
    explorer.select("src/a")
    explorer.choose("New folder")
    explorer.type("lib")
    explorer.press("Return")
    explorer.shows("src", "src/lib", "src/a")


@pytest.mark.parametrize(
    "name, reason",
    [
        ("b", "b already exists"),
        ("../x", "cannot be"),
        (" ", "Type a name"),
        ("x" * 300, "too long"),
    ],
)
def test_a_refused_name_can_be_corrected_and_overwrites_nothing(explorer, name, reason):
    explorer.write("a", text="first")
    explorer.write("b", text="second")
    explorer.show().select("a")
    for keys in ("F2", "Ctrl+N"):
        explorer.press(keys)
        explorer.type(name)
        explorer.press("Return")
        explorer.wait(lambda: reason in explorer.tree.name_editor.problem.text())
        assert explorer.tree.name_editor.text() == name
        explorer.press("Escape")
        explorer.shows("a", "b")
    assert [(explorer.folder / name).read_text() for name in "ab"] == ["first", "second"]


def test_renaming_keeps_the_extension_and_open_editors_follow(explorer):
    explorer.write("old.txt")
    explorer.show().click("old.txt")
    explorer.press("F2")
    explorer.type("new")
    explorer.press("Return")
    explorer.shows("new.txt")
    explorer.opens("new.txt")


def test_dropping_moves_and_the_toast_undoes_it(explorer):
    explorer.write("to/kept", "a", "b")
    explorer.show().click("a")
    explorer.click("b", Qt.KeyboardModifier.ControlModifier)
    data = transfer.pack(explorer.window.host, explorer.panel.operations.chosen(), moves=True)
    drop(explorer, data, explorer.point("to"))
    explorer.shows("to", "to/a", "to/b", "to/kept")
    explorer.window.toasts.shown["Moved 2 items to to"].findChild(QPushButton).click()
    explorer.shows("to", "to/kept", "a", "b")


def test_a_folder_does_not_go_inside_itself(explorer):
    explorer.write("a/b/c")
    explorer.show().click("a")
    for keys in ("Ctrl+X", "Ctrl+C"):
        explorer.window.toasts.dismiss("a cannot be put inside itself")
        explorer.select("a")
        explorer.press(keys, "Down", "Ctrl+V")
        explorer.wait(lambda: "a cannot be put inside itself" in explorer.window.toasts.shown)


@everywhere
def test_files_from_another_program_are_copied(request, place, tmp_path):
    (tmp_path / "photos").mkdir()
    (tmp_path / "photos/cat.png").write_text("meow")
    explorer, data = request.getfixturevalue(place).show(), QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "photos")])
    drop(explorer, data, QPoint(5, 300))
    explorer.settle()
    assert (explorer.folder / "photos/cat.png").read_text() == "meow"
    assert (tmp_path / "photos/cat.png").exists()


@everywhere
def test_copies_get_a_free_name_and_keep_their_mode(request, place):
    explorer = request.getfixturevalue(place)
    explorer.write("run.sh")
    (explorer.folder / "run.sh").chmod(0o755)
    explorer.show().select("run.sh")
    explorer.press("Ctrl+C", "Ctrl+D")
    explorer.settle()
    explorer.press("Ctrl+V")
    explorer.shows("run.sh", "run copy.sh", "run copy 2.sh")
    explorer.settle()
    assert (explorer.folder / "run copy 2.sh").stat().st_mode & 0o777 == 0o755


def test_deleting_goes_to_the_trash(launch, tmp_path, home):
    (tmp_path / "a.txt").write_text("precious")
    app = launch(tmp_path)
    app.run("explorer.focus")
    trashed = home / ".local/share/Trash/files/a.txt"
    wait_for(lambda: app.key("Home", "Delete") or trashed.exists())  # once the folder is listed
    assert trashed.read_text() == "precious"


def test_without_a_trash_it_asks_before_deleting(explorer, monkeypatch):
    def refuse(path):
        raise OSError(errno.EROFS, "No trash here")

    monkeypatch.setattr(explorer.window.host, "trash", refuse)
    explorer.write("a")
    explorer.show().select("a")
    explorer.press("Del")
    explorer.wait(lambda: explorer.window.findChild(Dialog))
    assert (explorer.folder / "a").exists()
    explorer.window.findChild(Dialog).buttons["Delete"].click()
    explorer.shows()


def test_paths_the_agent_and_a_terminal(explorer):
    explorer.write("src/a.py")
    explorer.show().click("src")
    explorer.select("src/a.py")
    explorer.choose("Copy path")
    assert QApplication.clipboard().text() == str(explorer.folder / "src/a.py")
    explorer.choose("Copy relative path")
    assert QApplication.clipboard().text() == "src/a.py"
    with explorer.qtbot.waitSignal(explorer.workbench.requests.attach) as attached:
        explorer.choose("Attach")
    assert attached.args[0].label == str(explorer.folder / "src/a.py")
    explorer.choose("Open a terminal")
    assert explorer.window.pane.folder() == str(explorer.folder / "src")


def test_unpinned_it_follows_the_terminal(explorer):
    explorer.write("src/a.py")
    terminal = explorer.workbench.open_terminal(str(explorer.folder))
    explorer.show().panel.pin.click()
    terminal.send_text("cd src\r")
    explorer.shows("a.py")
    assert explorer.panel.title.text() == "src"
