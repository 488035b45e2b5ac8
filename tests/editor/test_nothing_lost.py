import errno
import os
import resource
from pathlib import Path

import pytest

from terax_qt.core import paths
from terax_qt.features.editor import following
from terax_qt.services.files.backups import Backups
from tests.support.retyping import retype
from tests.support.waiting import wait_for


@pytest.fixture
def link(far_host, monkeypatch):
    """`link.up = False` makes every call to the host fail."""
    monkeypatch.setattr(following, "POLL_MS", 20)

    def guarded(method):
        def call(*arguments, **options):
            if not far_host.up:
                raise ConnectionResetError(errno.ECONNRESET, "The link dropped")
            return method(*arguments, **options)

        return call

    far_host.up = True
    for name in ("stat", "resolve", "read_bytes", "write_bytes", "make_folder", "watch"):
        setattr(far_host, name, guarded(getattr(far_host, name)))
    return far_host


def backed_up(text):
    return any(text in each.read_bytes() for each in paths.data_dir().glob("unsaved/*.buffer"))


def test_unsaved_buffers_come_back_after_kill_9(launch, tmp_path):
    file = tmp_path / "a.txt"
    file.write_bytes("é\r\n".encode("utf-16"))
    app = launch(file)
    app.wait_text("é")
    app.type("first ")
    wait_for(lambda: backed_up(b"first "))
    app.run("editor.new")
    app.type("second")
    wait_for(lambda: backed_up(b"second"))
    app.process.kill()
    app.process.wait()

    app = launch(file)
    wait_for(
        lambda: [tab["modified"] for tab in app.tabs() if tab["kind"] == "editor"] == [True] * 2
    )
    app.run("editor.save")
    assert file.read_bytes() == "first é\r\n".encode("utf-16")
    assert app.quit() == 0
    assert backed_up(b"second")
    assert not backed_up(b"first")


def test_a_dropped_link_loses_no_edit(workbench, link, edit, folder, press, write, until):
    pane = edit("a.txt", "a")
    link.up = False
    write("x")
    press("Ctrl+S")
    assert pane.notice.label.text() == "Not saved. The link dropped"
    assert pane.modified()
    workbench.window.discard(pane)  # as when the app is ended

    pane = edit("a.txt")
    assert (pane.text(), pane.modified(), pane.buffer.conflict) == ("xa", True, "")
    link.up = True
    press("Ctrl+S")
    assert (folder / "a.txt").read_text() == "xa"
    until(lambda: not Backups().waiting())
    (folder / "a.txt").write_text("watched again")
    until(lambda: pane.text() == "watched again")


def test_a_write_whose_answer_was_lost_is_no_conflict(link, edit, press, write, until):
    pane, write_bytes = edit("a.txt", "a"), link.write_bytes

    def write_and_drop(*arguments):
        write_bytes(*arguments)
        link.up = False
        raise ConnectionResetError(errno.ECONNRESET, "The link dropped")

    link.write_bytes = write_and_drop
    write("x")
    press("Ctrl+S")
    assert pane.modified()
    link.up = True
    until(lambda: not pane.modified() and pane.notice.isHidden())


def test_a_file_that_could_not_be_reached_opens_on_another_try(link, edit, press, until):
    link.up = False
    pane = edit("a.txt", "a")
    assert "The link dropped" in pane.text()
    link.up = True
    press("Space")
    until(lambda: pane.text() == "a" and pane.view.hasFocus())


def test_recovered_text_meets_a_changed_file_with_a_diff(workbench, edit, folder, write, until):
    pane = edit("a.txt", "a\n")
    write("mine ")
    workbench.window.discard(pane)
    pane = edit("a.txt", "theirs\n")
    until(lambda: pane.buffer.conflict)
    pane.notice.buttons["Compare"].click()
    until(lambda: pane.comparison.view.diff)
    assert pane.comparison.view.diff.unified().endswith("-theirs\n+mine a\n")
    pane.notice.buttons["Use the disk's"].click()
    until(lambda: not pane.comparing and not Backups().waiting())
    pane.view.undo()
    assert (pane.text(), pane.modified()) == ("mine a\n", True)


def test_a_full_disk_keeps_the_original_and_the_buffer(edit, folder, press):
    pane = edit("a.txt", "original")
    retype(pane, ("x" * 99 + "\n") * 30_000)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, limits[1]))
    try:
        press("Ctrl+S")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert pane.notice.label.text().startswith("Not saved. File too large")
    assert [each.read_text() for each in folder.iterdir()] == ["original"]
    press("Ctrl+S")
    assert (len((folder / "a.txt").read_text()), pane.modified()) == (3_000_000, False)


def test_a_read_only_file_can_be_saved_elsewhere(edit, folder, press, write, until, monkeypatch):
    pane = edit("a.txt", "a")
    (folder / "a.txt").chmod(0o444)
    if os.geteuid() == 0:  # root may write anything

        def refuse(path, *arguments, **options):
            if Path(path).name == "a.txt":
                raise PermissionError(errno.EACCES, "Permission denied", path)
            return open(path, *arguments, **options)

        monkeypatch.setattr("terax_qt.core.atomic.open", refuse, raising=False)
    write("x")
    press("Ctrl+S")
    assert "Permission denied" in pane.notice.label.text()
    pane.file.saver.save(new_path="/far/home/b.py")
    until(lambda: pane.title() == "b.py")
    assert [(folder / name).read_text() for name in ("a.txt", "b.py")] == ["a", "xa"]
    assert pane.view.document.language.id == "python"


def test_typing_during_a_save_stays_unsaved(edit, folder, press, write):
    pane = edit("a.txt", "a")
    write("x")
    press("Ctrl+S", wait=False)
    write("y")
    press()
    assert (pane.modified(), pane.buffer.conflict) == (True, "")
    assert (folder / "a.txt").read_text() == "xa"


def test_a_buffer_follows_a_renamed_folder(workbench, edit, far_host, folder, press, write):
    pane = edit("old/a.txt", "a")
    write("x")
    far_host.rename("/far/home/old", "/far/home/new")
    workbench.requests.path_moved.emit(far_host, "/far/home/old", "/far/home/new")
    press("Ctrl+S")
    assert (folder / "new/a.txt").read_text() == "xa"
    assert pane.notice.isHidden()
    assert not (folder / "old").exists()


def test_reloads_do_not_pile_up_in_the_undo_history(edit, folder, until, monkeypatch):
    monkeypatch.setattr("terax_qt.features.editor.following.MAX_HISTORY_BYTES", 5000)
    pane = edit("log.txt", "start")
    for letter in "abcdefgh":
        (folder / "log.txt").write_text(letter * 1000)
        until(lambda letter=letter: pane.text() == letter * 1000)
    steps = 0
    while pane.view.canUndo():
        pane.view.undo()
        steps += 1
    assert 1 <= steps <= 3
