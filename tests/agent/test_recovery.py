"""The loop recovers from a model's faults, or ends with an error."""

import pytest

from terax_qt.agent import events
from terax_qt.core.schema import models
from terax_qt.services.models.gateway.answer import MAX_CHARACTERS
from tests.support.model_server import Answer, call, say

CUT_CALL = Answer(calls=[("write_file", '{"path": "a", "content": "hal')], finish="length")
FAULTS = {
    "call": (CUT_CALL, "in a call to write_file"),
    "text": (say("The first ha", finish="length"), "cut off"),
    "empty": (say(""), "was empty"),
}


def window(talk, tokens):
    talk.settings.override(models.CONTEXT, {talk.settings[models.DEFAULT]: tokens})


@pytest.mark.parametrize("fault", FAULTS)
def test_the_model_is_told_and_tries_again_but_not_for_ever(talk, model_server, fault):
    answer, told = FAULTS[fault]
    model_server.script(answer, say("lf."))
    assert talk.chat.send("go").reason == "done"
    assert told in model_server.requests[-1].body["messages"][-1]["content"]
    assert not talk.heard(events.ToolStarted)
    model_server.script(answer, answer, answer)
    assert talk.chat.send("again").reason == "error" and len(model_server.requests) == 5


def test_the_whole_calls_before_a_cut_are_run(talk, model_server):
    calls = [("write_file", {"path": "b", "content": "whole"}), *CUT_CALL.calls]
    model_server.script(Answer(calls=calls, finish="length"), say("Done."))
    assert talk.chat.send("go").reason == "done" and talk.files() == {"b": b"whole"}


@pytest.mark.parametrize(("varies", "steps"), [(False, 6), (True, 11)])
def test_a_failing_edit_and_a_read_in_turn_pause(talk, model_server, varies, steps):
    talk.write({"a": "text"})
    for number in range(25):
        edit = call("edit_file", path="a", old=f"gone {number * varies}", new="x")
        model_server.script(edit, call("read_file", path="a"))
    assert talk.chat.send("go").reason == "repeating" and len(model_server.requests) == steps


def test_a_steps_results_share_one_budget_and_are_all_seen(talk, model_server):
    window(talk, 32_768)
    talk.write({f"f{n}": f"start of {n}\n" + "some words here\n" * 700 for n in range(10)})
    reads = [("read_file", {"path": f"f{n}"}) for n in range(10)]
    model_server.script(Answer(calls=reads), say("Done."))
    assert talk.chat.send("go").reason == "done" and not talk.heard(events.Compacted)
    sent = model_server.requests[-1].text
    assert sent.count("start of ") == sent.count("Go on at offset") == 10


def test_nested_and_imported_instructions_are_loaded(talk, model_server):
    window(talk, 100_000)
    root = "See @docs/rules.md, not `@docs/code.md`, @.env or @../outside.md"
    files = ("pkg/AGENTS.md", "lib/AGENTS.md", "docs/rules.md", "docs/code.md", ".claude/CLAUDE.md")
    talk.write({name: f"rule of {name}" for name in (*files, ".env", "../outside.md")})
    talk.write({"AGENTS.md": root})
    talk.chat.cwd = f"{talk.root}/pkg"
    model_server.script(call("write_file", path="lib/new.py", content=""), say("Done."))
    talk.chat.send("go")
    first, second = (request.text for request in model_server.requests)
    loaded = [name for name in files if f"rule of {name}" in first]
    assert loaded == ["pkg/AGENTS.md", "docs/rules.md", ".claude/CLAUDE.md"]
    assert second.count("rule of ") == 4 and "rule of lib/AGENTS.md" in second


def test_the_lean_prompt_lists_files(talk, model_server):
    window(talk, 8192)
    talk.write({"src/shop.py": "", ".env": ""})
    model_server.script(say("Hello."))
    talk.chat.send("hello")
    assert "# Files\nsrc/shop.py\n" in model_server.requests[-1].text


def test_an_answer_without_end_is_stopped(talk, model_server):
    pieces = [{"content": "word " * 4000}] * (MAX_CHARACTERS // 20_000 + 5)
    model_server.script(Answer(deltas=pieces))
    ended = talk.chat.send("go")
    assert ended.reason == "error" and "1,000,000 characters" in ended.message
