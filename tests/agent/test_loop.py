"""Whole turns, through the gateway and a scripted model."""

import re
import threading

import pytest

from terax_qt.agent import events
from terax_qt.core.cancel import Cancel
from terax_qt.core.schema import models
from tests.support.agents import YES
from tests.support.model_server import Answer, call, fail, say

READ = '{"name": "read_file", "arguments": {"path": "a.txt"}}'


def requests(server):
    return [each for each in server.seen if each.path.endswith("completions")]


def assert_valid(messages):
    """Each call has its result at once, and each result has its call."""
    open_calls = set()
    for message in messages:
        if message["role"] == "tool":
            open_calls.remove(message["tool_call_id"])
        else:
            assert not open_calls
            open_calls = {each["id"] for each in message.get("tool_calls") or ()}
    assert not open_calls


@pytest.mark.parametrize(
    "text",
    [
        READ,
        f"<tool_call>{READ}</tool_call>",
        "<function=read_file><parameter=path>a.txt</parameter></function>",
    ],
)
def test_a_call_written_as_text_is_recovered(talk, model_server, text):
    talk.write({"a.txt": "the contents"})
    model_server.script(say(text), say("Done."))
    assert talk.chat.send("read it").reason == "done"
    assert "the contents" in requests(model_server)[-1].text


@pytest.mark.parametrize(
    "text", [f"A call looks like `{READ}`, for example.", '{"name": "Ada", "arguments": {}}']
)
def test_a_quoted_example_is_not_a_call(talk, model_server, text):
    model_server.script(say(text))
    assert talk.chat.send("how?").reason == "done"
    assert not talk.heard(events.ToolFinished)


def test_a_recovered_call_still_asks(talk, model_server):
    written = '<tool_call>{"name": "run_command", "arguments": {"command": "touch m"}}</tool_call>'
    model_server.script(say(written), say("Very well."))
    talk.chat.send("go")
    assert [request.detail for request in talk.user.asked] == ["touch m"] and not talk.files()


def test_plan_mode_writes_nothing_even_from_a_subagent(talk, model_server):
    write = call("run_command", command="python3 -c \"open('m','w')\"")
    talk.chat.mode, talk.user.default = "plan", YES
    delegate = call("run_subagent", task="write m", agent="reviewer")
    model_server.script(write, delegate, write, say("Refused."), say("Refused."))
    assert talk.chat.send("go").reason == "done"
    assert len(requests(model_server)) == 5 and not talk.files() and not talk.user.asked


def test_the_same_call_three_times_pauses(talk, model_server):
    model_server.script(*[call("list_directory", path=".")] * 3)
    assert talk.chat.send("go").reason == "repeating"


@pytest.mark.parametrize("during", ["command", "approval", "arguments"])
def test_after_stop_and_a_restart_the_history_is_valid(talk, model_server, during):
    cancel, hold = Cancel(), threading.Event()

    def answer(_request):
        if during == "approval":
            cancel.cancel()
        else:
            threading.Timer(0.3, cancel.cancel).start()
        return YES

    def first(request):
        calls = [("run_command", {"command": "sleep 999"}), ("list_directory", {"path": "."})]
        if during == "arguments":
            answer(request)
        return Answer(calls=calls, hold=hold if during == "arguments" else None)

    talk.user.default = answer
    model_server.script(first, say("Going on."))
    assert talk.chat.send("go", cancel=cancel).reason == "stopped"
    hold.set()
    assert talk.open(talk.chat.id).send("continue").reason == "done"
    assert_valid(requests(model_server)[-1].body["messages"])


def test_the_prompt_has_instructions_a_map_and_no_secret(talk, model_server):
    token = "ghp_" + "a1B2" * 9
    talk.write({name: f"rule of {name}" for name in ("TERAX.md", "AGENTS.md", "CLAUDE.md")})
    talk.write({"shop.py": "def checkout(cart):\n    pass\n", "log.txt": f"token {token}"})
    talk.settings.override(models.CONTEXT, {talk.settings[models.DEFAULT]: 100_000})
    model_server.script(call("read_file", path="log.txt"), say("Done."))
    talk.chat.send("go")
    sent = requests(model_server)[-1].text
    assert sent.count("rule of ") == 3 and "checkout" in sent and token not in sent


def test_the_map_of_a_large_project_is_drawn_by_another_process(talk, model_server, monkeypatch):
    monkeypatch.delattr("terax_qt.agent.context.ranking.draw_map")
    user = "from shop import kasse_prüfen\n" + "kasse_prüfen(1)\n" * 1000
    talk.write({f"user{number}.py": user for number in range(10)})
    talk.write({"shop.py": "def kasse_prüfen(cart):\n    pass\n"})
    talk.settings.override(models.CONTEXT, {talk.settings[models.DEFAULT]: 100_000})
    model_server.script(say("Done."))
    talk.chat.send("go")
    prompt = requests(model_server)[-1].body["messages"][0]["content"]
    assert "shop.py\n  def kasse_prüfen(cart)" in prompt


def test_a_small_window_gets_fewer_tools(talk, model_server):
    for window in (100_000, 8192):
        talk.settings.override(models.CONTEXT, {talk.settings[models.DEFAULT]: window})
        model_server.script(say("Hello."))
        talk.open().send("hello")
    large, small = (len(request.body["tools"]) for request in requests(model_server))
    assert small < large / 2


def test_the_providers_word_that_the_window_is_full_compacts_it(talk, model_server):
    talk.settings.override(models.CONTEXT, {talk.settings[models.DEFAULT]: 32_768})
    long = Answer(" ".join(map(str, range(1000, 2200))))
    full = fail(400, "This model's maximum context length is 8192 tokens.")
    model_server.script(long, long, long, full, say("Goal: the summary."), say("Done."))
    for number in range(4):
        assert talk.chat.send(f"question {number}") == events.TurnEnded("done")
    assert "Goal: the summary." in requests(model_server)[-1].text


def test_the_prompt_names_the_projects_tools_with_their_versions(talk, model_server):
    talk.write({"package.json": "{}"})
    model_server.script(say("Hello."))
    talk.chat.send("Hello")
    assert re.search(r"Installed: .*(node|npm) \d+\.", requests(model_server)[-1].text)


def test_a_full_window_is_compacted_and_the_chat_goes_on(talk, model_server):
    talk.settings.override(models.CONTEXT, {talk.settings[models.DEFAULT]: 8192})

    def reply(request):
        if "tools" not in request.body:
            return say("Goal: the summary.")
        return Answer(" ".join(map(str, range(1000, 2200))), input_tokens=len(request.text) // 4)

    model_server.script(*[reply] * 20)
    for number in range(8):
        assert talk.chat.send(f"question {number}") == events.TurnEnded("done")
    last = requests(model_server)[-1]
    assert "Goal: the summary." in last.text and len(last.text) < 8192 * 4
    assert_valid(last.body["messages"])
    assert sum(isinstance(event, events.UserMessage) for event in talk.chat.events) == 8
