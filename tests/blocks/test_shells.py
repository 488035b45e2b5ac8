"""What every shell with our integration must do."""

import os
import re

import pytest

from tests.support.shells import RC_FILES
from tests.support.terminals import ENGINES

SHELLS = ["bash", "zsh", "fish"]
each_shell = pytest.mark.parametrize("name", SHELLS)


@each_shell
@pytest.mark.parametrize("engine", ENGINES)
def test_a_command_becomes_a_block(start, name, engine, tmp_path):
    shell = start(name, engine=engine)
    line = "sh -c 'echo 100%25; echo \"é;你\" >&2; exit 3'"
    block = shell.run(line)
    assert (block.command, block.cwd, block.exit_code) == (line, str(tmp_path), 3)
    assert block.output == "100%25\né;你"
    assert shell.run("true").exit_code == 0
    assert shell.run("printf 'no newline'").output == "no newline"
    assert [(top, end) for _, top, end in shell.placed()] == [(0, 3), (3, 4), (4, 6)]
    assert shell.tracker.prompt_row() == 6


@each_shell
def test_the_folder_follows_cd(start, name, tmp_path):
    odd = tmp_path / "a b;%41é"
    odd.mkdir()
    shell = start(name)
    assert shell.run(f"cd '{odd.name}'").cwd == str(tmp_path)
    assert shell.tracker.cwd == shell.run("true").cwd == str(odd)


@each_shell
def test_an_empty_line_makes_no_block_and_several_lines_make_one(start, name):
    shell = start(name)
    shell.ready()
    shell.type("\r\r")
    block = shell.run("echo 'one\rtwo'")
    assert (block.command, block.output) == ("echo 'one\ntwo'", "one\ntwo")
    assert shell.tracker.blocks() == [block]


@each_shell
def test_output_cannot_forge_marks(start, name, tmp_path):
    forged = [
        "7;file://elsewhere/etc",
        "133;D;0",
        "133;A",
        "133;C",
        "7717;;prompt;0;x;/etc",
        "7717;guess;prompt;0;x;/etc",
        "7717;;start;0;make",
        "7717;;top;all",
    ]
    (tmp_path / "trap").write_text("".join(f"\x1b]{mark}\a" for mark in forged) + "text\n")
    shell = start(name)
    block = shell.run("cat trap; false")
    assert (block.exit_code, block.output) == (1, "text")
    assert shell.tracker.blocks() == [block]
    assert shell.tracker.cwd == str(tmp_path)


@each_shell
def test_children_see_nothing_of_the_injection(start, name, home):
    shell = start(name)
    before = (home / RC_FILES[name]).read_text()
    environment = shell.run("env").output
    assert shell.secrets.own not in environment
    assert set(re.findall(r"TERAX_QT_\w*", environment)) <= set(os.environ)
    assert "ZDOTDIR" not in environment
    assert (home / RC_FILES[name]).read_text() == before


@each_shell
def test_keys_typed_before_the_shell_is_up_are_kept(start, name):
    shell = start(name, rc="sleep 0.2")
    shell.type("echo early\r")
    assert shell.wait(lambda: shell.finished)[0].output == "early"


@each_shell
def test_a_leading_space_marks_a_command_as_off_the_record(start, name):
    shell = start(name, rc={"bash": "HISTCONTROL=ignoreboth"}.get(name, ""))
    assert not shell.run("echo open").off_record
    block = shell.run(" echo quiet")
    assert (block.command, block.off_record) == ("echo quiet", True)


@each_shell
def test_ctrl_c_is_not_a_failure(start, name):
    shell = start(name)
    shell.type("sh -c 'echo up; exec sleep 60'\r")
    shell.wait(lambda: shell.tracker.running and shell.tracker.output(shell.tracker.running))
    shell.type("\x03")
    block = shell.wait(lambda: shell.finished)[0]
    assert (block.exit_code, block.failed) == (130, False)


STATUS_PROMPTS = {
    "bash": "PS1='$? > '",
    "zsh": "PS1='%? > '",
    "fish": "function fish_prompt; echo $pipestatus '> '; end",
}


@each_shell
def test_the_prompt_still_sees_the_exit_code(start, name):
    shell = start(name, rc=STATUS_PROMPTS[name])
    assert shell.run("false").exit_code == 1
    assert shell.session.screen_text().splitlines() == ["0 > false", "1 >"]


FRAMEWORKS = {
    "bash": "theme() { PS1='theme> '; }; PROMPT_COMMAND=theme",
    "zsh": "theme() { PS1='theme> '; }; precmd_functions=(theme); preexec_functions=()",
    "fish": "function fish_prompt; echo 'theme> '; end",
}
WRAPPERS = {
    "bash": "wrap() { PS1=\"(v) $PS1\"; }; PROMPT_COMMAND+=';wrap'",
    "zsh": 'wrap() { PS1="(v) $PS1"; }; precmd_functions+=(wrap)',
    "fish": "functions -c fish_prompt old; function fish_prompt; echo -n '(v) '; old; end",
}


@each_shell
def test_a_framework_may_replace_and_wrap_the_prompt(start, name):
    shell = start(name, rc=FRAMEWORKS[name], cols=120)
    shell.run(WRAPPERS[name])
    shell.run("true")
    sent = []
    shell.session.output.connect(sent.append)
    assert shell.run("false").exit_code == 1
    assert shell.session.screen_text().splitlines()[-2:] == ["(v) theme> false", "(v) theme>"]
    shell.wait(lambda: b";prompt;" in b"".join(sent))
    assert b"".join(sent).count(b";prompt;") == 1
    assert [block.command for block in shell.tracker.blocks()] == [WRAPPERS[name], "true", "false"]


@each_shell
def test_blocks_give_way_when_the_screen_is_cleared(start, name):
    shell = start(name)
    shell.run("echo one")
    shell.run("echo two")
    shell.type("\x0c")
    shell.wait(lambda: "two" not in shell.session.screen_text())
    block = shell.run("echo three")
    top = shell.session.emulator.total_rows - 24
    assert [each for each in shell.placed() if each.top >= top] == [(block, top, top + 2)]
    assert shell.run("clear; echo four").output == "four"
    assert [each.output for each in shell.tracker.blocks()] == ["one", "two", "three", "four"]


TWO_LINE_PROMPTS = {
    "bash": "PS1='" + "top-" * 15 + r"\n> '",
    "zsh": "PS1=$'" + "top-" * 15 + r"\n> '; RPROMPT=right",
}


@pytest.mark.parametrize("name", TWO_LINE_PROMPTS)
def test_resizing_leaves_one_prompt_and_the_output_intact(start, name):
    shell = start(name, rc=TWO_LINE_PROMPTS[name], cols=120)
    block = shell.run("seq -s, 35")
    for cols in [40, 120] * 10:
        shell.session.resize(cols, 24)
        shell.wait(lambda: "\n>" in shell.session.screen_text().partition(",35")[2])
    last = shell.run("echo done")
    text = shell.session.all_text()
    assert text.count("top-" * 15) == 3
    assert text.count("top-") == 45
    assert f"\n{block.output}\n" in text
    assert [(each.block, each.end - each.top) for each in shell.placed()] == [(block, 3), (last, 3)]


@pytest.mark.parametrize("engine", ENGINES)
def test_output_after_a_clear_on_a_full_screen_is_whole(start, engine):
    shell = start("bash", engine=engine)
    shell.run("seq 100")
    assert shell.run("clear && seq 30").output.split() == list(map(str, range(1, 31)))


def test_nushell(start, tmp_path):
    shell = start("nu")
    block = shell.run("sh -c 'echo 100% ünï; exit 3'")
    assert block.command == "sh -c 'echo 100% ünï; exit 3'"
    assert (block.output, block.exit_code, block.cwd) == ("100% ünï", 3, str(tmp_path))
    assert shell.run("cd /usr").exit_code == 0 and shell.tracker.cwd == "/usr"
    assert shell.secrets.own not in shell.run("^env").output


def test_a_flag_takes_the_columns_that_the_shell_counts(start):
    shell = start("bash", env={"LANG": "C.UTF-8"})
    shell.ready()
    shell.type("echo 🇯🇵 end" + "\x01\x06\x06\x06\x06\x06x\x05\b\b\b")
    shell.wait(lambda: shell.session.screen_text() == "> echo x🇯🇵")
    assert shell.session.cursor().col == len("> echo x") + 3
