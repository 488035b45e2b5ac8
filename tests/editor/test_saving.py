import os

import pytest
from PySide6.QtWidgets import QApplication

from terax_qt.core.schema import editor as editor_settings
from terax_qt.services.files.backups import Backups
from terax_qt.ui.dialogs import Dialog


def answer(workbench, label):
    [dialog] = [each for each in workbench.window.findChildren(Dialog) if each.isVisible()]
    dialog.buttons[label].click()


def test_open_type_and_save(edit, folder, press, write):
    pane = edit("a.py", "one\r\ntwo\n", line=2, column=2)
    write("X")
    assert pane.modified()
    press("Ctrl+S")
    assert (folder / "a.py").read_bytes() == b"one\r\ntXwo\n"
    assert not pane.modified()
    press("Ctrl+Z")
    assert pane.modified()


@pytest.mark.parametrize(
    ("encoding", "mark", "text"),
    [
        ("gbk", b"", "这是一个中文文件，用来测试编码是否保持不变。\n第二行\n"),
        ("latin-1", b"", "café crème à la française\nnaïve\n"),
        ("utf-16-le", b"\xff\xfe", "héllo 🙂\r\nworld\r\n"),
        ("utf-8", b"\xef\xbb\xbf", "héllo\nworld\0"),
    ],
)
def test_encoding_and_mark_are_kept(edit, folder, press, write, encoding, mark, text):
    pane = edit("a.txt", mark + text.encode(encoding))
    assert pane.text() == text
    write("x")
    press("Ctrl+S")
    assert (folder / "a.txt").read_bytes() == mark + f"x{text}".encode(encoding)


def test_a_lossy_decode_is_never_saved(workbench, edit, folder, press, write):
    data = b"\xff\xfea\0\0\xd8\n\0"
    pane = edit("a.txt", data)
    write("x")
    press("Ctrl+S")
    assert (folder / "a.txt").read_bytes() == data
    assert "not valid UTF-16" in pane.notice.label.text()
    assert any("would destroy" in text for text in workbench.window.toasts.shown)


def test_a_character_that_the_encoding_lacks_offers_utf8(edit, folder, press, until):
    pane = edit("a.txt", "café crème\n".encode("latin-1"))
    pane.view.document.replace(0, 0, "🙂")
    press("Ctrl+S")
    assert "line 1" in pane.notice.label.text()
    pane.notice.buttons["Save as UTF-8"].click()
    until(lambda: not pane.modified())
    assert (folder / "a.txt").read_text() == "🙂café crème\n"


def test_mode_and_links_are_kept(edit, folder, press, write):
    script = folder / "run.sh"
    script.write_text("echo\n")
    script.chmod(0o755)
    os.link(script, folder / "hard")
    (folder / "soft").symlink_to("run.sh")
    edit("soft")
    write("#")
    press("Ctrl+S")
    assert (folder / "soft").is_symlink()
    assert (folder / "hard").read_text() == "#echo\n"
    assert script.stat().st_mode & 0o777 == 0o755


def test_a_clean_buffer_follows_the_disk_and_keeps_its_caret(edit, folder, until):
    pane = edit("a.txt", "one\ntwo\n", line=2, column=3)
    (folder / "a.txt").write_text("zero\none\ntwo\n")
    until(lambda: pane.text() == "zero\none\ntwo\n")
    assert (pane.view.caret(), pane.modified()) == ((2, 2), False)


@pytest.mark.parametrize(("way", "kept"), [("Overwrite", "mine a"), ("Use the disk's", "b")])
def test_a_dirty_buffer_shows_the_conflict(edit, folder, press, write, until, way, kept):
    pane = edit("a.txt", "a")
    write("mine ")
    (folder / "a.txt").write_text("b")
    until(lambda: pane.buffer.conflict)
    press("Ctrl+S")
    assert (pane.text(), (folder / "a.txt").read_text()) == ("mine a", "b")
    pane.notice.buttons[way].click()
    until(lambda: not pane.modified())
    assert pane.text() == (folder / "a.txt").read_text() == kept
    assert pane.notice.isHidden()


def test_a_deleted_folder_leaves_the_buffer(edit, far_host, folder, write, until):
    pane = edit("sub/a.txt", "a")
    write("x")
    far_host.remove("/far/home/sub")
    until(lambda: "deleted" in pane.notice.label.text())
    pane.notice.buttons["Save it again"].click()
    until(lambda: not pane.modified())
    assert (folder / "sub/a.txt").read_text() == "xa"


def test_closing_two_views_of_a_file_asks_once(workbench, edit, folder, write, until):
    pane = edit("a.txt", "a")
    workbench.window.run("pane.split_right")
    write("x")
    assert [each.text() for each in workbench.panes()] == ["xa", "xa"]
    until(lambda: Backups().waiting())
    workbench.window.close_tab(workbench.window.tab)
    assert pane in workbench.panes()
    answer(workbench, "Don't save")
    until(lambda: not workbench.panes() and not Backups().waiting())
    assert (folder / "a.txt").read_text() == "a"


def test_an_untitled_file_is_saved_on_closing(workbench, tmp_path, write, until):
    workbench.window.run("editor.new")
    until(lambda: workbench.window.pane.buffer.ready)
    write("x")
    workbench.window.run("pane.close")
    answer(workbench, "Save")
    until(lambda: QApplication.focusWidget() and QApplication.focusWidget().inherits("QLineEdit"))
    write("new/a.py")
    answer(workbench, "Save")
    until(lambda: not workbench.panes())
    assert (tmp_path / "new/a.py").read_text() == "x"


@pytest.mark.parametrize("mode", ["delay", "focus"])
def test_autosave(settings, edit, folder, write, until, mode):
    settings.set(editor_settings.AUTOSAVE, mode)
    edit("a.txt", "a")
    write("x")
    if mode == "focus":
        edit("b.txt", "")
    until(lambda: (folder / "a.txt").read_text() == "xa")


def test_binary_and_huge_files_say_so(edit, folder):
    assert "binary" in edit("a.bin", b"\x7fELF\0").text()
    with open(folder / "huge", "wb") as file:
        file.truncate(300 << 20)
    assert "limit for text is 256" in edit("huge").text()
