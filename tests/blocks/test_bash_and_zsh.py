"""The ways in which people's own startup files meet ours."""

import pytest

from terax_qt.hosts.local import LocalHost
from terax_qt.shell.integration import prepare
from terax_qt.vt.blocks.marks import Secrets


@pytest.mark.parametrize(
    "rc",
    [
        "PROMPT_COMMAND='history -a'",
        "PROMPT_COMMAND=('history -a' true)",
        "export PROMPT_COMMAND='history -a; history -c; history -r;'",
        "set -u; HISTTIMEFORMAT='%F '",
        "trap ': \"$_\"' DEBUG",
        "set +o history",
        "set -o vi; HISTSIZE=1",
    ],
)
def test_bash_reports_the_command_and_keeps_the_status(start, rc):
    shell = start("bash", rc=f"PS1='$? > '\n{rc}")
    shell.run("true")
    block = shell.run("false")
    assert (block.command, block.exit_code) == ("false", 1)
    assert shell.session.screen_text().endswith("0 > false\n1 >")
    shell.run(": last")
    assert shell.run("echo $_").output == "last"


def test_bash_hooks_see_the_pipeline(start):
    shell = start("bash", rc="PROMPT_COMMAND='PS1=\"${PIPESTATUS[*]} > \"'")
    shell.run("false | true")
    assert shell.session.screen_text().endswith("\n1 0 >")


def test_lines_that_bash_keeps_out_of_its_history_are_read_from_the_screen(start):
    shell = start("bash", rc="HISTCONTROL=ignoreboth:erasedups; HISTIGNORE=pwd")
    long = "echo " + "x" * 200
    lines = ["echo a", "echo a", "pwd", long, long, "echo a", "echo 'b\rc'", "echo 'b\rc'"]
    assert [shell.run(line).command for line in lines] == [x.replace("\r", "\n") for x in lines]
    shell.run("echo d")
    assert shell.run("!!").command == "echo d"


def test_each_pasted_line_is_a_block_in_bash(start):
    shell = start("bash")
    shell.ready()
    shell.session.paste("echo a; false\necho b")
    shell.type("\r")
    shell.wait(lambda: len(shell.finished) == 2)
    found = [(block.command, block.exit_code, block.output) for block in shell.finished]
    assert found == [("echo a; false", 1, "a"), ("echo b", 0, "b")]


@pytest.mark.parametrize("line", ["PROMPT_COMMAND=true", "PROMPT_COMMAND=(true)"])
def test_bash_recovers_when_the_hooks_are_replaced(start, line):
    shell = start("bash")
    shell.type(f"{line}\rfalse\r")
    shell.wait(lambda: len(shell.finished) == 2)
    assert [(each.command, each.exit_code) for each in shell.finished] == [(line, 0), ("false", 1)]


def test_bash_without_ps0_uses_a_debug_trap(start):
    shell = start("bash", rc="shopt -u promptvars")
    shell.type("\r")
    block = shell.run("echo a; false")
    assert (block.command, block.exit_code, block.output) == ("echo a; false", 1, "a")
    assert shell.tracker.blocks() == [block]


@pytest.mark.parametrize("name", ["bash", "zsh"])
def test_tracing_does_not_print_the_secret(start, name):
    shell = start(name)
    shell.run("set -x")
    shell.run("true")
    assert shell.secrets.own not in shell.session.all_text()


@pytest.mark.parametrize(
    ("flags", "read"), [((), "rc"), (("-l",), "profile"), (("--norc", "--noprofile"), "")]
)
def test_bash_reads_the_files_that_it_would_have(start, home, flags, read):
    (home / ".bash_profile").write_text("read_file+=profile\n")
    (home / ".profile").write_text("read_file+=shadowed\n")
    shell = start("bash", *flags, rc="read_file+=rc")
    assert shell.run('echo "$read_file"').output == read


def test_zsh_reads_its_files_from_the_users_zdotdir(start, tmp_path):
    for name in (".zshenv", ".zprofile", ".zshrc", ".zlogin"):
        (tmp_path / name).write_text(f"read_files+={name}\n")
    shell = start("zsh", "-l", "-d", env={"ZDOTDIR": str(tmp_path)})
    output = shell.run("echo $read_files $ZDOTDIR").output
    assert output == f".zshenv.zprofile.zshrc.zlogin {tmp_path}"


def test_zsh_options_and_aliases_do_not_break_the_marks(start):
    options = "setopt ksh_arrays no_unset sh_word_split warn_create_global; alias printf=false"
    shell = start("zsh", rc=options)
    block = shell.run("echo a  b; false")
    assert (block.command, block.exit_code) == ("echo a  b; false", 1)
    assert shell.session.screen_text() == "> echo a  b; false\na b\n>"


@pytest.mark.parametrize(
    "argv",
    [["bash", "-c", "ls"], ["zsh", "x.zsh"], ["fish", "-c", "ls"], ["pwsh", "x.ps1"], ["vi"]],
)
def test_anything_but_an_interactive_shell_is_left_alone(argv):
    assert prepare(LocalHost(), argv, {}, Secrets.new()) is None


# bash-preexec's mechanism: its last prompt hook arms a DEBUG trap, for the next command of any
# kind. In later versions the hook does nothing when a function calls it.
PREEXEC = """
__bp_interactive_mode() { %s __bp_preexec_interactive_mode=on; }
fire() {
    [[ $__bp_preexec_interactive_mode ]] && echo fired >>~/fired
    __bp_preexec_interactive_mode=
}
trap fire DEBUG
PROMPT_COMMAND=__bp_interactive_mode
"""


@pytest.mark.parametrize("guard", ["", "((${#FUNCNAME[@]} > 1)) && return;"])
def test_bash_preexec_fires_once_for_each_command(start, home, guard):
    shell = start("bash", rc=PREEXEC % guard)
    for _ in range(3):
        shell.run("true")
    assert (home / "fired").read_text().count("fired") == 3


def test_without_ps0_as_in_bash_3_a_subshell_is_one_block(start):
    shell = start("bash", rc="shopt -u promptvars; PROMPT_COMMAND='PS1=$(echo \\>)'")
    for line, output in (("(echo a)", "a"), ("(echo a); echo b", "a\nb"), ("echo c | (cat)", "c")):
        block = shell.run(line)
        assert (block.command, block.output, block.exit_code) == (line, output, 0)
    assert "T" not in shell.run("echo $-").output and len(shell.tracker.blocks()) == 4
