import shutil

import pytest

from terax_qt.hosts import open_host
from terax_qt.hosts.login_shell import login_environment

RC_FILES = {
    "bash": (".bash_profile", 'echo Hello; export PATH="/opt/my tools:$PATH"'),
    "zsh": (".zshrc", 'printf Hello; export PATH="/opt/my tools:$PATH"'),
    "fish": (".config/fish/config.fish", 'echo Hello; set -x PATH "/opt/my tools" $PATH'),
}


@pytest.mark.parametrize("shell", RC_FILES)
def test_the_path_comes_from_the_user_s_rc_file_whatever_it_prints(shell, home, monkeypatch):
    name, text = RC_FILES[shell]
    (home / name).parent.mkdir(parents=True, exist_ok=True)
    (home / name).write_text(text)
    (home / ".local/share/fish/generated_completions").mkdir(parents=True)
    monkeypatch.setenv("SHELL", shutil.which(shell))
    found = login_environment(open_host("local"), str(home))
    assert found.variables["PATH"].startswith("/opt/my tools:/")


def test_a_missing_shell_changes_nothing(monkeypatch, home):
    monkeypatch.setenv("SHELL", "/no/such/shell")
    host = open_host("local")
    assert login_environment(host, str(home)).changes(host) == {}
