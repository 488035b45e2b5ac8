import json
import random
import subprocess

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from terax_qt.core import paths
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.features.suggest.box import SuggestBox
from terax_qt.hosts import open_host
from terax_qt.shell.intent import Context, by_rules
from terax_qt.shell.intent.model import by_model
from terax_qt.shell.intent.recent import Turn, recall
from terax_qt.shell.safety import Rules
from tests.chat.driver import Driver
from tests.support import labelled
from tests.support.app import COMMAND
from tests.support.model_server import say
from tests.support.waiting import wait_for


def offline(phrase, **context):
    return by_rules(phrase, Context(**context), Rules()).command


def answer(command):
    return say(json.dumps({"command": command, "explanation": "Does it."}))


def test_the_labelled_phrases():
    made = [(offline(text), patterns) for text, patterns in labelled.phrases()]
    right = [labelled.is_right(command, patterns) for command, patterns in made if command]
    assert len(made) >= 150
    assert sum(right) >= 0.7 * len(made) and right.count(False) < 0.02 * len(made)


def test_a_word_that_no_rule_knows_spoils_the_whole_phrase():
    chance = random.Random(7)
    for text, _ in chance.sample(labelled.phrases(), 60):
        assert offline(f"{text} unless zorblax is frobbed") is None
    assert offline("delete the logs except zorblax's") is None


def test_an_exception_is_never_dropped():
    command = offline("delete the logs except today's")
    assert command is None or command != offline("delete the logs")


@pytest.mark.parametrize(
    ("context", "part"),
    [({}, "find . "), ({"system": "darwin"}, "find . "), ({"shell": "pwsh"}, "Get-ChildItem")],
)
def test_each_dialect_in_both_languages(context, part):
    english = offline("find python files modified yesterday", **context)
    assert part in english and offline("查找昨天修改的python文件", **context) == english


def test_the_last_list_of_files_expires_after_five_turns(tmp_path):
    (tmp_path / "a b.txt").touch()
    listed, other = Turn("ls", str(tmp_path), 0, "a b.txt"), Turn("true", str(tmp_path), 0, "")

    def after(turns):
        return offline(
            "compress these", recent=lambda: recall(open_host("local"), str(tmp_path), turns)
        )

    assert after([listed, *[other] * 4]).endswith(" 'a b.txt'")
    assert after([listed, *[other] * 5]) is None


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
def test_users_add_templates(start):
    (folder := paths.config_dir() / "commands").mkdir(parents=True)
    text = '[ship]\nsay = ["ship {text}"]\nexplain = "Ships {text}."\nrun = "deploy {text}"\n'
    (folder / "Mine.TOML").write_bytes(start + text.replace("\n", "\r\n").encode())
    assert offline('ship "a; b"') == "deploy 'a; b'"
    (folder / "Mine.TOML").write_text(text.replace("deploy {text}", "deploy {txet}"))
    with pytest.raises(TeraxError, match=r"Mine\.TOML.*ship.*txet"):
        offline("ship it")


def test_a_models_answer_is_validated_and_judged(gateway, model_server):
    def ask(*answers):
        model_server.script(*answers)
        return by_model("do it", Context(home="/home/me"), Rules(), gateway, Cancel())

    assert ask(say("Sure! Try ls."), answer("ls"))[:4] == ("ls", "Does it.", "model", "safe")
    assert ask(answer("rm -rf /")).command is None
    assert ask(answer("cat ~/.ssh/id_rsa")).command is None
    with pytest.raises(TeraxError, match="valid"):
        ask(answer("ls\ntouch x"), say("{}"))


def test_the_command_line():
    def suggest(phrase):
        done = subprocess.run([*COMMAND, "suggest", "--offline", "--json", phrase], stdout=-1)
        return json.loads(done.stdout)

    found = suggest("where am I")
    assert (found["command"], found["source"], found["verdict"]) == ("pwd", "rules", "safe")
    assert suggest("make it nicer")["command"] is None


def test_the_box_asks_the_model_only_on_enter(workbench, qtbot, scripted):
    driver = Driver(workbench, qtbot, scripted)
    shell = driver.open_shell()
    workbench.window.run("suggest.open")
    box = shell.findChild(SuggestBox)
    QTest.keyClicks(box.field, "make it nicer")
    driver.see("Enter asks the model", box)
    assert not scripted.requests
    scripted.script(answer("touch nicer"))
    QTest.keyClick(box.field, Qt.Key.Key_Return)
    driver.see("Changes something", box)
    assert "from the model openai-compatible/scripted" in driver.text(box)
    QTest.keyClick(box.field, Qt.Key.Key_Return)
    driver.wait(lambda: "touch nicer" in shell.text())
    assert len(shell.blocks()) == 1


def test_with_real_keys_these_are_the_files_just_listed(launch, tmp_path):
    (tmp_path / "a b.txt").touch()
    app = launch()
    app.command("ls")
    app.key("ctrl+shift+k")
    app.type("compress these\n")
    wait_for(lambda: "tar -czf" in app.text() or app.key("Return"), explain=app.text)
    assert "'a b.txt'" in app.text()


def test_a_slash_between_two_words_is_not_always_a_path():
    assert offline("display all normal/regular files here") is None
    assert offline("list files in foo/bar") == "ls -l 'foo/bar'"
    assert offline("list foo/bar files", names=lambda: ["foo"]) == "ls -l 'foo/bar'"
