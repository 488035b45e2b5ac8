"""A question that is open when the app ends is there at the next launch, whoever asked it."""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from terax_qt.agent import events, kept_question
from terax_qt.agent.approval import Answer, ProposedChange, Request, Review
from terax_qt.agent.tools import catalogue
from terax_qt.agent.tools.plugins import PluginKind
from terax_qt.core.cancel import Cancel
from terax_qt.core.schema import acp, agent
from tests.support.agents import NO, YES, accept_all
from tests.support.model_server import call, say
from tests.support.teams import Cast, plan, task, writes

AGENT = [sys.executable, str(Path(__file__).parents[1] / "acp/sdk_agent.py")]
TOUCH = call("run_command", command="echo once >> made")


def quit_at_question(talk, begin, *message):
    """Quit when `begin` asks, then open the chat again. Returns the question."""
    found, cancel = [], Cancel()

    def leave(question):
        found.append(question)
        talk.chat.suspend()
        cancel.cancel()
        cancel.check()

    talk.user.default = talk.user.reviewer = leave
    begin(*message, cancel=cancel)
    model = talk.chat.model
    talk.open(talk.chat.id).model = model
    talk.user.default, talk.user.reviewer = NO, accept_all
    talk.user.asked.clear()
    talk.user.reviewed.clear()
    assert talk.chat.unanswered
    return found[0]


@pytest.fixture
def outside(talk):
    talk.settings.override(acp.AGENTS, {"sdk": AGENT})
    talk.chat.model = "acp/sdk"
    talk.write({"notes.txt": "wrong\r\n"})
    return talk


def told(talk):
    return talk.heard(events.AssistantMessage)[-1].text


def test_an_outside_agents_review_outlives_two_restarts_and_can_be_undone(outside):
    first = quit_at_question(outside, outside.chat.send, "edit notes.txt")
    assert quit_at_question(outside, outside.chat.resume) == first
    assert outside.chat.resume().reason == "done"
    assert outside.user.reviewed == [first] and outside.read("notes.txt") == "right\r\n"
    assert "Edited notes.txt" in told(outside)
    outside.chat.undo()
    assert outside.read("notes.txt") == "wrong\r\n"
    assert not outside.open(outside.chat.id).unanswered


@pytest.mark.parametrize("meanwhile", ["rejected", "changed"])
def test_a_kept_review_writes_nothing_unwanted(outside, meanwhile):
    quit_at_question(outside, outside.chat.send, "edit notes.txt")
    if meanwhile == "changed":
        outside.write({"notes.txt": "mine\n"})
    else:
        outside.user.reviewer = lambda _: Review({}, note="Leave it.")
    before = outside.files()
    outside.chat.resume()
    assert outside.files() == before
    assert ("has changed" if meanwhile == "changed" else "Leave it.") in told(outside)


def test_an_outside_agent_hears_the_answer_to_its_approval(outside):
    question = quit_at_question(outside, outside.chat.send, "run touch made")
    outside.user.default = Answer(False, note="Not now.")
    outside.chat.resume()
    assert outside.user.asked == [question] and "made" not in outside.files()
    assert "touch made" in told(outside) and "Not now." in told(outside)


def test_a_subagents_approval_serves_once_and_only_for_the_same_command(talk, model_server):
    talk.write({".terax/agents/doer.md": "---\ndescription: Does it\n---\nDo it."})
    model_server.script(call("run_subagent", task="make it", agent="doer"), TOUCH)
    question = quit_at_question(talk, talk.chat.send, "go")

    def approve(request):
        assert request == question and len(model_server.requests) == 2
        return YES

    talk.user.answers.append(approve)
    model_server.script(call("run_command", command="touch other"), TOUCH, TOUCH, say("Done."))
    assert talk.chat.resume().reason == "done"
    assert "The user approved it" in model_server.requests[2].text
    assert [each.detail for each in talk.user.asked[1:]] == ["touch other", question.detail]
    assert talk.read("made") == "once\n" and "other" not in talk.files()


@pytest.mark.parametrize("types", [True, False])
def test_a_plugins_question_still_needs_its_word(talk, model_server, monkeypatch, types):
    calls = []
    plugin = SimpleNamespace(name="ship", description="", schema={"type": "object"}, risk="confirm")
    plugin.run = lambda arguments, workspace: calls.append(arguments)
    for module in (catalogue, kept_question):
        monkeypatch.setattr(module, "plugins", lambda: ([PluginKind(plugin)], []))
    model_server.script(call("ship"))
    question = quit_at_question(talk, talk.chat.send, "go")
    talk.user.answers.append(Answer(True, typed=question.word * types))
    model_server.script(call("ship"), say("Done."))
    talk.chat.resume()
    assert (talk.user.asked, len(calls)) == ([question], types)


def test_a_plan_that_was_written_as_an_answer(talk, model_server):
    talk.chat.mode = "plan"
    model_server.script(say("1. Read\n2. Write"))
    quit_at_question(talk, talk.chat.send, "go")
    talk.user.answers.append(Answer(True, mode="edits"))
    model_server.script(say("Done."))
    talk.chat.resume()
    assert talk.chat.mode == "edits" and "I approve the plan" in model_server.requests[1].text


def test_a_teams_plan_and_review_need_no_second_request(talk, model_server):
    talk.settings.override(agent.MAP_TOKENS, 0)
    cast = Cast(model_server)
    cast["planner"] += [plan(task("a", "grep -q one a.txt"))]
    cast["coder a"] += writes(a_txt="one\n")
    shown = quit_at_question(talk, talk.chat.send_team, "Write")
    assert shown.tasks
    talk.user.answers.append(YES)
    changes = quit_at_question(talk, talk.chat.resume)
    assert talk.chat.resume().reason == "done"
    assert talk.user.reviewed == [changes] and talk.read("a.txt") == "one\n"
    assert [len(cast.requests[who]) for who in ("planner", "coder a")] == [1, 2]


def test_a_planner_that_is_asked_for_another_plan_knows_the_first(talk, model_server):
    cast = Cast(model_server)
    cast["planner"] += [plan(task("a", "true")), plan(task("b", "true"))]
    quit_at_question(talk, talk.chat.send_team, "Tidy the attic")
    talk.user.answers.append(Answer(False, note="Shorter."))
    assert talk.chat.resume().message.startswith("The plan was not approved")
    assert all(it in cast.requests["planner"][1].text for it in ("attic", "Do a", "Shorter."))


@pytest.mark.parametrize(
    "question",
    [
        Request("1", "plan", "Go?", "é\udcff", tasks=(events.Task("a", "A", ("true",)),)),
        [ProposedChange("/caf\udce9", None, "a\r\n\0")],
    ],
)
def test_a_question_is_stored_whole(question):
    assert kept_question.decode(kept_question.encode(question)) == question
