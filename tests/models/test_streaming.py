import json
import random
import threading

import pytest

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled
from terax_qt.core.schema import models
from terax_qt.services.models.gateway.fragments import CallJoiner
from terax_qt.services.models.types import (
    Image,
    Message,
    ModelError,
    Retrying,
    TextDelta,
    ToolCall,
    ToolCallStarted,
)
from tests.models.talk import HELLO, READ, reply, stream
from tests.support.model_server import Answer, ModelServer, Raw, call, fail, say


def fragment(arguments, name=None, id=None, index=0):
    function = {"name": name, "arguments": arguments}
    return {"index": index, "id": id, "type": "function", "function": function}


def test_text_streams_before_the_answer_is_complete(gateway, model_server):
    release = threading.Event()
    model_server.script(say("one two three", hold=release))
    events = gateway.model().stream(HELLO, (), Cancel())
    assert next(events) == TextDelta("one")
    release.set()
    *_, last = events
    assert (last.message.text, last.finish, last.usage.input_tokens) == (
        "one two three",
        "stop",
        100,
    )


def test_a_tool_call_is_announced_and_joined(gateway, model_server):
    model_server.script(call("read_file", path="a.py"))
    started, last = stream(gateway.model(), tools=[READ])
    assert started == ToolCallStarted("read_file")
    assert [(one.name, one.arguments) for one in last.message.tool_calls] == [
        ("read_file", '{"path": "a.py"}')
    ]
    assert model_server.requests[0].body["tools"][0]["function"]["name"] == "read_file"


@pytest.mark.parametrize("ids", [("a", "b"), ("a", "a"), (None, None)])
def test_two_calls_at_index_zero_that_finish_with_stop(gateway, model_server, ids):
    deltas = [{"tool_calls": [fragment(f'{{"n": {n}}}', "read_file", ids[n])]} for n in (0, 1)]
    model_server.script(Answer(deltas=deltas, finish="stop"))
    answer = reply(gateway.model(), tools=[READ])
    assert [one.arguments for one in answer.message.tool_calls] == ['{"n": 0}', '{"n": 1}']
    assert len({one.id for one in answer.message.tool_calls}) == 2
    assert answer.finish == "tool_calls"


@pytest.mark.parametrize("repeated_name", [None, "read_file"])
def test_one_call_whose_fragments_change_id(gateway, model_server, repeated_name):
    parts = [fragment('{"path":', "read_file", "a"), fragment(' "x"}', repeated_name, "b")]
    model_server.script(Answer(deltas=[{"tool_calls": [part]} for part in parts]))
    calls = reply(gateway.model(), tools=[READ]).message.tool_calls
    assert calls == (ToolCall("a", "read_file", '{"path": "x"}'),)


def test_any_split_of_calls_joins_to_the_same_calls():
    dice = random.Random(7)
    for _ in range(300):
        wanted = [json.dumps({"a": {"b": "}" * n}, "n": n}) for n in range(dice.randint(1, 4))]
        same_index, new_ids = dice.random() < 0.5, dice.random() < 0.5
        joiner = CallJoiner()
        for number, text in enumerate(wanted):
            cuts = [0, *sorted(dice.sample(range(len(text)), 3)), len(text)]
            for part in range(4):
                id = f"{number}-{part}" if new_ids or not part else None
                piece = text[cuts[part] : cuts[part + 1]]
                joiner.add(fragment(piece, None if part else "f", id, 0 if same_index else number))
        assert [one.arguments for one in joiner.finish(())[0]] == wanted


def test_reasoning_goes_back_to_its_own_model_only(gateway, model_server):
    model_server.script(
        Answer(calls=[("read_file", {})], reasoning="Look first."), *[say("ok")] * 2
    )
    first = reply(gateway.model(), tools=[READ]).message
    history = [*HELLO, first, Message("tool", "text", tool_call_id=first.tool_calls[0].id)]
    reply(gateway.model(), history, [READ])
    reply(gateway.model("openai-compatible/other"), history, [READ])
    same, other = (request.body["messages"][1] for request in model_server.requests[1:])
    assert same["reasoning_content"] == "Look first."
    assert "reasoning_content" not in other


def test_images_odd_text_and_a_malformed_earlier_call_are_sendable(gateway, model_server):
    model_server.script(say("ok"))
    history = [
        Message("user", "caf\udce9", (Image("image/png", b"PNG"),)),
        Message("assistant", tool_calls=(ToolCall("c", "read_file", '{"pa'),)),
        Message("tool", "bad arguments", tool_call_id="c"),
    ]
    reply(gateway.model(), history, [READ])
    user, assistant, _ = model_server.requests[0].body["messages"]
    assert user["content"][0]["text"] == "caf?"
    assert user["content"][1]["image_url"]["url"] == "data:image/png;base64,UE5H"
    assert assistant["tool_calls"][0]["function"]["arguments"] == "{}"


def test_stop_hangs_up_on_the_provider(gateway, model_server):
    model_server.script(say("one two", hold=threading.Event()), say("next"))
    cancel = Cancel()
    with pytest.raises(Cancelled):
        for _ in gateway.model().stream(HELLO, (), cancel):
            cancel.cancel()
    assert model_server.requests[0].hung_up.wait(30)
    assert gateway.ask("again") == "next"


def test_a_stalled_answer_does_not_hold_up_another(gateway, model_server):
    model_server.script(say("slow one", hold=threading.Event()), say("quick"))
    slow = gateway.model().stream(HELLO, (), Cancel())
    next(slow)
    assert gateway.ask("hello") == "quick"
    slow.close()


def test_ask_uses_the_quick_model_and_redacts(gateway, model_server):
    gateway.settings.override(models.QUICK, "openai-compatible/small")
    model_server.script(say("done"))
    assert gateway.ask("+token = ghp_" + "a1" * 18, "Be brief.", max_tokens=9) == "done"
    request = model_server.requests[0]
    assert (request.body["model"], request.body["max_tokens"]) == ("small", 9)
    assert request.text == "Be brief.\n+token = [redacted]"


@pytest.mark.parametrize(
    ("header", "seconds"), [("0.05", 0.05), ("Wed, 21 Oct 2015 07:28:00 GMT", 0)]
)
def test_retry_after_is_honoured(gateway, model_server, header, seconds):
    model_server.script(fail(429, "slow down", Retry_After=header), say("ok"))
    first, *_, last = stream(gateway.model())
    assert first == Retrying(seconds, "openai-compatible is limiting requests: slow down")
    assert last.message.text == "ok"


def test_retries_end(gateway, model_server):
    gateway.settings.override(models.RETRIES, 1)
    model_server.script(*[fail(503, "overloaded", Retry_After=0)] * 3)
    with pytest.raises(ModelError, match="503: overloaded"):
        gateway.ask("hello")
    assert len(model_server.requests) == 2


@pytest.mark.parametrize(
    ("response", "kind", "words"),
    [
        (fail(401, "Bad token"), "key", "did not accept the key: Bad token"),
        (fail(404, "model 'x' not found"), "setup", "model 'x' not found"),
        (fail(400, "This model's maximum context length is 8"), "context", "too long"),
        (fail(429, "later", Retry_After=3600), "rate", "later"),
        (fail(429, "insufficient_quota"), "other", "insufficient_quota"),
        (Raw("<html>Sign in</html>", content_type="text/html"), "setup", "web page"),
    ],
)
def test_a_failure_names_its_cause_without_a_retry(gateway, model_server, response, kind, words):
    model_server.script(response)
    with pytest.raises(ModelError, match=words) as raised:
        gateway.ask("hello")
    assert (raised.value.kind, len(model_server.requests)) == (kind, 1)


def test_a_stream_that_breaks_off_is_not_taken_for_an_answer(gateway, model_server):
    gateway.settings.override(models.RETRIES, 0)
    chunk = {"id": "x", "choices": [{"index": 0, "delta": {"content": "half"}}]}
    model_server.script(Raw([f"data: {json.dumps(chunk)}\n\n"], headers={"Content-Length": "999"}))
    with pytest.raises(ModelError, match="broke off"):
        gateway.ask("hello")


def test_a_server_that_is_down(gateway):
    server = ModelServer()
    server.close()
    with pytest.raises(ModelError, match=f"{server.url}: the connection was refused") as raised:
        reply(gateway.model(server.model, server.url))
    assert raised.value.kind == "unreachable"


@pytest.mark.parametrize(
    ("name", "url", "words"),
    [
        ("gpt", None, "PROVIDER/NAME"),
        ("nope/x", None, "no provider 'nope'"),
        ("openai-compatible/x", "localhost:80", "not a URL"),
        ("openai-compatible/x", "http://localhost:port", "not a URL"),
    ],
)
def test_a_bad_model_name_or_url(gateway, name, url, words):
    with pytest.raises(ModelError, match=words):
        gateway.model(name, url)


def test_a_pasted_completions_url_works(gateway, model_server):
    model_server.script(say("ok"))
    reply(gateway.model("OpenAI-Compatible/x", f" {model_server.url}/chat/completions/ "))
    assert model_server.requests[0].path == "/v1/chat/completions"
