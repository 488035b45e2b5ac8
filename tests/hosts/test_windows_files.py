"""Collected on Windows alone: see `collect_ignore_glob` in conftest."""

import os
import stat
import subprocess
import sys
import threading

import pytest

from terax_qt.core.atomic import write_atomically
from terax_qt.hosts.local import LocalHost
from terax_qt.hosts.windows_links import link
from terax_qt.shell.integration import command, prepare
from terax_qt.vt.blocks.marks import Secrets
from tests.support.wine import IS_WINE


@pytest.mark.parametrize("seconds", [0.05, 5])
def test_a_file_is_saved_while_a_scanner_has_it_open(tmp_path, seconds):
    (file := tmp_path / "a").write_bytes(b"the old text")
    with file.open("rb") as scanner:
        (timer := threading.Timer(seconds, scanner.close)).start()
        write_atomically(file, b"new")
        timer.cancel()
    assert file.read_bytes() == b"new" and os.listdir(tmp_path) == ["a"]


def test_read_only_files_are_removed(tmp_path):
    (tmp_path / "git").mkdir()
    for path in (tmp_path / "git" / "object", tmp_path / "file"):
        path.touch()
        path.chmod(stat.S_IREAD)
    LocalHost().remove(str(tmp_path / "git"))
    LocalHost().remove(str(tmp_path / "file"))
    assert not os.listdir(tmp_path)


def test_links_need_no_privilege_and_removing_them_keeps_their_targets(tmp_path):
    (file := tmp_path / "own" / "packages" / "a").parent.mkdir(parents=True)
    file.write_text("text")
    link(str(tmp_path / "copy" / "a"), str(file))
    assert (tmp_path / "copy" / "a").read_text() == "text"
    if not IS_WINE:  # which has no junctions
        link(str(tmp_path / "copy" / "packages"), str(file.parent))
        assert os.listdir(tmp_path / "copy" / "packages") == ["a"]
    LocalHost().remove(str(tmp_path / "copy"))
    assert file.read_text() == "text"


def test_the_command_works_from_a_folder_with_any_letters(tmp_path, monkeypatch):
    (script := tmp_path / "José 項目.py").write_text("import sys; sys.exit(int(sys.argv[1]))")
    monkeypatch.setattr(command, "own_command", lambda: [sys.executable, str(script)])
    words = ["cmd", "/c", os.path.join(command.command_folder(), "terax-qt.cmd"), "7"]
    assert subprocess.run(words, env=os.environ | command.command_variables()).returncode == 7


def test_git_bash_gets_a_path_with_slashes():
    rcfile = prepare(LocalHost(), ["bash"], {}, Secrets.new()).argv[2]
    assert "\\" not in rcfile and os.path.isfile(rcfile)
