import os

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from terax_qt.ui.requests import Decoration
from tests.support.diffs import click, labels, press
from tests.support.git import Repo

MIDDLE = "".join(f"line {number}\r\n" for number in range(20))
OLD, NEW = f"top\r\n{MIDDLE}end", f"TOP\r\nextra\r\n{MIDDLE}END"


def test_groups_and_explorer_marks_follow_the_disk(user, repo):
    repo.commit("first", {"src/a.py": "a\n", "gone/b.py": "b\n"})
    user.open(repo)
    assert user.panel.clean.isVisible() and user.panel.branch.text() == "main"
    repo.write("src/a.py", "changed\n")
    repo.write("new.txt", "new\n")
    repo.git("rm", "-q", "gone/b.py")
    user.sees("Staged, 1", "gone/b.py", "Unstaged, 1", "src/a.py", "Untracked, 1", "new.txt")
    marks = {
        n: user.workbench.decorations.get(user.window.host, f"{repo}/{n}")
        for n in ("src", "new.txt")
    }
    assert marks == {"src": Decoration("•", "warning"), "new.txt": Decoration("U", "success")}
    assert user.open_diff("gone/b.py").text() == "@@ -1,1 +0,0 @@\n-b\n"


def test_odd_names_are_each_that_one_file_before_the_first_commit(user, repo):
    names = ["*.txt", "-n", "a -> b.txt", "café.txt", "测试.txt"]
    for name in names:
        repo.write(name, f"in {name}\n")
    user.open(repo)
    for done, name in enumerate(names, 1):
        user.click_row(name, "Stage")
        assert repo.git("ls-files", "-z").split("\0")[:-1] == names[:done]
        assert user.open_diff(name).view.diff.new == f"in {name}\n"
    user.click_row("Staged, 5", "Unstage")
    user.sees("Untracked, 5", *names)


def test_a_hunk_and_selected_lines_are_staged_unstaged_and_discarded(user, repo):
    repo.commit("first", {"a.txt": OLD})
    repo.write("a.txt", NEW)
    pane = user.open(repo).open_diff("a.txt")
    click(pane.view, "Stage", 1)
    user.until(lambda: len(pane.view.diff.hunks) == 1)
    assert repo.raw("show", ":a.txt") == f"top\r\n{MIDDLE}END".encode()

    column = pane.view.column
    start = column.document.data().index(b"extra")
    column.setSel(start, start + 3)
    user.until(lambda: "Stage lines" in labels(pane.view))
    press("S")
    user.until(lambda: pane.view.diff.added == 1)
    assert repo.raw("show", ":a.txt") == f"top\r\nextra\r\n{MIDDLE}END".encode()

    press("D")
    toast = user.toast("Discarded")
    assert repo.read("a.txt") == repo.raw("show", ":a.txt")
    user.click(user.window.toasts.shown[toast].findChildren(QPushButton)[0])
    user.until(lambda: repo.read("a.txt") == NEW.encode())

    user.settle()
    user.click(pane.other_side)
    user.until(lambda: "Unstage" in labels(pane.view))
    click(pane.view, "Unstage", 1)
    user.settle()
    assert repo.raw("show", ":a.txt") == f"top\r\nextra\r\n{MIDDLE}end".encode()


def test_renames_modes_and_binary_files_say_what_changed(user, repo):
    repo.commit("first", {"old.txt": MIDDLE, "run.sh": "x\n", "logo.png": b"\0\1"})
    repo.git("mv", "old.txt", "new.txt")
    (repo.path / "run.sh").chmod(0o755)
    repo.write("logo.png", b"\0\2\3")
    user.open(repo)
    assert user.open_diff("old.txt → new.txt").text() == "Renamed from old.txt"
    assert user.open_diff("run.sh").text() == "Mode changed from regular to executable"
    assert user.open_diff("logo.png").text() == "Binary file, 2 → 3 bytes"
    user.click(user.window.pane.buttons["stage"])
    user.sees("Staged, 2", "logo.png", "old.txt → new.txt", "Unstaged, 1", "run.sh")


def test_keys_stage_and_discard_and_the_discard_is_undone(user, repo):
    repo.commit("first", {"a.txt": "a\n"})
    repo.write("a.txt", "changed\n")
    repo.write("new/b.txt", "b\n")
    user.open(repo).click_row("a.txt")
    user.qtbot.keyClick(user.panel.list, Qt.Key.Key_Space)
    user.sees("Staged, 1", "a.txt", "Untracked, 1", "new/b.txt")
    user.run("git.unstage_all")
    user.run("git.discard_all")
    user.sees()
    assert repo.read("a.txt") == b"a\n" and not (repo.path / "new").exists()
    user.run("git.undo_discard")
    assert (repo.read("a.txt"), repo.read("new/b.txt")) == (b"changed\n", b"b\n")


def test_conflicts_are_resolved_one_by_one_and_the_merge_goes_on(user, repo, conflicted):
    user.open(repo)
    assert user.panel.operation.text().startswith("Merge in progress. 1 file to resolve.")
    assert user.box.message.toPlainText() == "Merge branch 'other'"
    pane = user.open_diff("a.txt")
    user.click(pane.buttons["stage"])
    assert "conflict markers" in user.dialog().windowTitle()
    user.answer("Cancel")
    click(pane.view, "Use other")
    user.until(lambda: len(pane.view.diff.hunks) == 1)
    click(pane.view, "Both")
    user.until(lambda: not pane.view.diff.hunks)
    assert repo.read("a.txt").decode() == f"their top\r\n{conflicted}our end\r\ntheir end\r\n"
    user.click(pane.buttons["stage"])
    user.until(user.panel.proceed.isEnabled)
    user.click(user.panel.proceed)
    user.until(user.panel.clean.isVisible)
    assert len(repo.git("log", "-1", "--format=%P").split()) == 2
    assert user.box.message.toPlainText() == ""


def test_one_side_is_taken_for_a_whole_file(user, repo, conflicted):
    user.open(repo)
    user.click(user.open_diff("a.txt").buttons["theirs"])
    user.answer("Use other")
    user.until(user.panel.proceed.isEnabled)
    assert repo.read("a.txt").decode() == f"their top\r\n{conflicted}their end\r\n"


def test_a_rebase_is_shown_and_can_be_aborted(user, repo, conflicted):
    repo.git("merge", "--abort")
    repo.git("rebase", "other", check=False)
    user.open(repo)
    assert user.panel.operation.text().startswith("Rebase 1 of 1 in progress")
    user.run("git.abort")
    user.answer("Abort")
    user.until(lambda: user.panel.branch.text() == "main")


def test_opening_runs_nothing_that_the_folder_names_until_it_is_trusted(user, repo, tmp_path):
    repo.commit("first", {"a.txt": "a\n", ".gitattributes": "*.txt filter=x diff=x\n"})
    program = repo.script(".git/program", f"touch {tmp_path}/ran; [ $# = 0 ] && cat")
    for key in ("core.fsmonitor", "filter.x.clean", "diff.x.textconv", "diff.external"):
        repo.git("config", key, str(program))
    repo.write("a.txt", "b\n")
    index = os.stat(repo.path / ".git/index")
    user.open(repo).open_diff("a.txt")
    user.run("git.history")
    user.run("git.stage_all")
    assert "core.fsmonitor" in user.dialog().message.text()
    assert not (tmp_path / "ran").exists()
    assert os.stat(repo.path / ".git/index").st_mtime_ns == index.st_mtime_ns
    user.answer("Trust folder")
    user.sees("Staged, 1", "a.txt")
    assert (tmp_path / "ran").exists()


def test_each_problem_is_named(user, repo, tmp_path, monkeypatch):
    (tmp_path / "plain").mkdir()
    user.open(tmp_path / "plain")
    user.click(user.panel.initialise)
    user.until(user.panel.clean.isVisible)

    repo.write("a.txt", "a\n")
    repo.write(".git/index.lock", "")
    user.open(repo).run("git.stage_all")
    assert "index.lock" in user.toast("the lock is stale")

    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    user.run("git.refresh")
    assert "dubious ownership" in user.panel.absent.detail.text()
    monkeypatch.delenv("GIT_TEST_ASSUME_DIFFERENT_OWNER")
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(tmp_path / "plain"))
        user.run("git.refresh")
        assert "Git is not installed" in user.panel.absent.detail.text()
    user.run("git.refresh")
    assert user.panel.list.isVisible() and user.rows() == ["Untracked, 1", "a.txt"]


def test_it_all_goes_through_the_host(user, far_host):
    far = Repo.create(far_host.near("/far/home/project"))
    far.git("config", "user.name", "Far")
    far.commit("first", {"sub/a.txt": OLD})
    far.write("sub/a.txt", NEW)
    pane = user.open("/far/home/project/sub", far_host).open_diff("sub/a.txt")
    click(pane.view, "Discard")
    user.toast("Discarded")
    user.run("git.stage_all")
    assert far.raw("show", ":sub/a.txt") == f"top\r\n{MIDDLE}END".encode()
