"""Failures as each provider words them."""

import json

import pytest

from terax_qt.services.models.types import ModelError, Retrying
from tests.models.talk import READ, reply, stream
from tests.support.model_server import HANG_UP, Raw, events, fail, say
from tests.support.wire_formats import anthropic, anthropic_text, gemini

AT_ONCE = {"retry-after": "0"}
CLAUDE, GEMINI = ("anthropic/claude-sonnet-4-5", ""), ("gemini/gemini-2.5-flash", "/v1beta")


def error(message, code=None):
    return {"error": {"message": message, "type": "invalid_request_error", "code": code}}


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("openai/gpt-4o", error("Your input exceeds the context window of this model.")),
        ("openai/gpt-4o", error("Too much.", "context_length_exceeded")),
        ("xai/grok-4", {"error": "This model's maximum prompt length is 131072 but the request"}),
        ("groq/llama", error("Please reduce the length of the messages or completion.")),
        (
            "lmstudio/a",
            {"error": "The model is loaded with context length of only 4096 tokens"},
        ),
    ],
)
def test_an_overflow_is_known_and_the_providers_words_are_shown(connect, model_server, name, body):
    model_server.script(Raw(body, 400))
    with pytest.raises(ModelError) as raised:
        reply(connect(name))
    said = body["error"] if isinstance(body["error"], str) else body["error"]["message"]
    assert (raised.value.kind, said in str(raised.value)) == ("context", True)


def test_the_status_counts_before_the_wording(gateway, model_server):
    model_server.script(fail(429, "The limit for this context window is used up", Retry_After=999))
    with pytest.raises(ModelError) as raised:
        reply(gateway.model())
    assert raised.value.kind == "rate"


def inside_a_stream(*payloads):
    return Raw(events(*payloads).body, 200, AT_ONCE, "text/event-stream")


HALF = {"id": "x", "choices": [{"index": 0, "delta": {"content": "half"}}]}
UPSTREAM = {"error": {"code": 502, "message": "Provider returned error"}}


@pytest.mark.parametrize(
    "failure",
    [
        HANG_UP,
        Raw("<html>Unknown error</html>", 520, AT_ONCE, "text/html"),
        Raw(UPSTREAM, 200, AT_ONCE),
        inside_a_stream(UPSTREAM),
        inside_a_stream(HALF, UPSTREAM),
    ],
    ids=["dropped", "520", "in a 200", "in a stream", "after a token"],
)
def test_what_is_transient_is_retried(gateway, model_server, failure):
    model_server.script(failure, say("whole"))
    *early, last = stream(gateway.model())
    assert (sum(isinstance(it, Retrying) for it in early), last.message.text) == (1, "whole")


def test_claude_is_overloaded_after_its_first_token(connect, model_server):
    overloaded = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    pieces = anthropic(anthropic_text("half")).body[:4] + events(overloaded).body
    model_server.script(
        Raw(pieces, 200, AT_ONCE, "text/event-stream"), anthropic(anthropic_text("whole"))
    )
    assert reply(connect(*CLAUDE)).message.text == "whole"


def test_geminis_delay_is_in_the_body(connect, model_server):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.25s"}]
    body = {"code": 429, "message": "Quota", "status": "RESOURCE_EXHAUSTED", "details": details}
    model_server.script(Raw({"error": body}, 429), gemini({"text": "ok"}))
    assert stream(connect(*GEMINI))[0].seconds == 0.25


@pytest.mark.parametrize(
    ("model", "answer", "finish"),
    [
        (CLAUDE, anthropic(anthropic_text("I"), stop="refusal"), "refusal"),
        (GEMINI, gemini({"text": "It was"}, finish="RECITATION"), "refusal"),
        (GEMINI, gemini({"text": ""}, finish="MALFORMED_FUNCTION_CALL"), "malformed"),
        (("openai/gpt-4o",), say("I", finish="content_filter"), "refusal"),
        (("openai/gpt-4o",), say(json.dumps({"stop_reason": "refusal"}, separators=",:")), "stop"),
    ],
)
def test_a_refusal_or_a_malformed_call_is_no_answer(connect, model_server, model, answer, finish):
    model_server.script(answer)
    assert reply(connect(*model), tools=[READ]).finish == finish
