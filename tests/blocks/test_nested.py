"""The script that people source themselves, for shells inside ssh, sudo or tmux."""

import re
import shutil
import subprocess

import pytest

from tests.support.app import COMMAND
from tests.support.shells import write_rc

each_shell = pytest.mark.parametrize("name", ["bash", "zsh", "fish"])

SHELLS = ("bash", "zsh", "fish")


@pytest.fixture
def sourcing(home):
    def line_for(name):
        script = subprocess.run([*COMMAND, "integration", name], check=True, capture_output=True)
        (home / f"marks.{name}").write_bytes(script.stdout)
        return f"source ~/marks.{name}"

    return line_for


def enter(shell, line):
    shell.ready()
    shell.type(line + "\r")
    shell.wait(lambda: shell.tracker.running and shell.tracker.at_prompt)


def test_a_shell_on_another_machine_has_blocks_but_never_moves_the_pane(start, sourcing, tmp_path):
    """As under ssh, it inherits nothing but TERM and LC_*."""
    shell = start("bash", rc=sourcing("bash"))
    line = "env -i TERM=$TERM HOME=$HOME LC_TERAX_QT=$LC_TERAX_QT HOSTNAME=far bash"
    enter(shell, line)
    shell.run("cd /usr")
    block = shell.run("echo hello; false")
    assert (block.machine, block.cwd, block.exit_code, block.output) == ("far", "/usr", 1, "hello")
    assert shell.tracker.cwd == str(tmp_path)
    assert shell.tracker.running.command == line
    shell.run("exit 7")
    assert [(each.command, each.exit_code) for each in shell.finished[-2:]] == [
        ("exit 7", None),
        (line, 7),
    ]
    assert shell.run("true").machine == ""


@each_shell
def test_commands_inside_tmux_are_blocks(start, sourcing, home, tmp_path_factory, name):
    tmux = ["tmux", "-S", str(tmp_path_factory.mktemp("t") / "s"), "-f", "/dev/null"]
    write_rc(home, name, sourcing(name))
    first = start("bash", rc=sourcing("bash"))
    try:
        enter(first, f"{' '.join(tmux)} new exec\\ {name}")
        first.type("sh -c 'exit 5'\r")
        block = first.wait(lambda: first.finished)[0]
        assert (block.command, block.exit_code) == ("sh -c 'exit 5'", 5)
        first.type("\x02d")
        first.wait(lambda: not first.tracker.running)

        second = start("bash", rc=sourcing("bash"))
        second.type(f"{' '.join(tmux)} attach\r")
        second.wait(lambda: "exit 5" in second.session.screen_text())
        second.type("\rfalse\r")
        block = second.wait(lambda: second.finished)[0]
        assert (block.command, block.exit_code) == ("false", 1)
    finally:
        subprocess.run([*tmux, "kill-server"], check=False)


@each_shell
def test_the_script_does_nothing_in_other_terminals(sourcing, home, name):
    write_rc(home, name, sourcing(name))
    listing = {"bash": "declare -F", "zsh": "functions +", "fish": "functions -a"}[name]
    result = subprocess.run([name, "-ic", listing], capture_output=True, start_new_session=True)
    assert result.returncode == 0
    assert b"terax" not in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("outer", "line", "inner"),
    [
        *((outer, f"exec {inner}", inner) for outer in SHELLS for inner in SHELLS),
        *((outer, inner, inner) for outer in SHELLS for inner in (*SHELLS, "nu")),
        *((outer, "exec $SHELL -l", "zsh") for outer in SHELLS),
        *((outer, "true && zsh", "zsh") for outer in ("bash", "zsh")),
        ("zsh", "omz reload", "zsh"),
    ],
)
def test_a_shell_that_is_started_by_hand_has_blocks(start, home, tmp_path, outer, line, inner):
    write_rc(home, inner)
    # How Oh My Zsh restarts: through `exec`, in a function.
    rc = 'omz() { local zsh=$ZSH_ARGZERO; exec -l "$zsh"; }' * (outer == "zsh")
    shell = start(outer, rc=rc, env={"SHELL": shutil.which("zsh")})
    assert shell.run(line).exit_code == 0
    block = shell.run("sh -c 'echo hi; exit 3'")
    assert (block.output, block.exit_code) == ("hi", 3)
    assert not re.search(r"TERAX_QT_(SECRET|REPORT|BASH|ZDOT)|ZDOTDIR", shell.run("env").output)
    shell.run("cd /usr")
    assert shell.tracker.cwd == "/usr"
    assert shell.reports.environment.shell == (outer if inner == "nu" else inner)
    if line == inner:
        shell.run("exit")
        assert (shell.tracker.cwd, shell.reports.environment.shell) == (str(tmp_path), outer)


@pytest.mark.parametrize("name", ["bash", "zsh"])
def test_other_uses_of_a_shells_name_and_of_exec_are_left_alone(start, name, tmp_path):
    shell = start(name)
    assert shell.run("command -v zsh").output == shutil.which("zsh")
    assert "TERAX_QT_SECRET" not in shell.run("echo env | bash").output
    assert "TERAX_QT_SECRET" not in shell.run("bash -c env").output
    assert "function" not in shell.run("type bash").output
    shell.run("exec 7>push.log")
    shell.run("echo kept >&7")
    assert (tmp_path / "push.log").read_text() == "kept\n"
    assert shell.run("echo push last; echo $_").output == "push last\nlast"


def test_an_exported_prompt_is_clean_in_another_shell(start):
    shell = start("bash")
    shell.run('export PS1="(venv) $PS1"')
    shell.type("sh\r")
    shell.wait(lambda: shell.session.screen_text().endswith("sh\n(venv) >"))
