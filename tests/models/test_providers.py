"""Each provider's own wire format, through real litellm, against a server on loopback."""

import json

import pytest

from terax_qt.core.cancel import Cancel
from terax_qt.core.schema import models
from terax_qt.services.models.types import Image, Message, ModelError, ReasoningDelta, Retrying
from tests.models.talk import HELLO, READ, reply, stream
from tests.support.model_fixtures import KEY
from tests.support.model_server import Answer, Raw, call, events, fail, responses, say
from tests.support.wire_formats import (
    anthropic,
    anthropic_call,
    anthropic_text,
    gemini,
    ollama,
    shown_by_ollama,
)

SYSTEM = Message("system", "Be brief.")
PICTURE = Message("user", "look", (Image("image/png", b"PNG"),))


def answered(message):
    results = [Message("tool", "text", tool_call_id=one.id) for one in message.tool_calls]
    return [*HELLO, message, *results]


def arguments(message):
    return [json.loads(one.arguments) for one in message.tool_calls]


@pytest.mark.parametrize(
    "name",
    [
        "openai/gpt-4o",
        "xai/grok-4",
        "cerebras/gpt-oss-120b",
        "groq/llama-3.3-70b-versatile",
        "deepseek/deepseek-chat",
        "mistral/mistral-large-latest",
        "openrouter/qwen/qwen3-coder",
        "lmstudio/qwen/qwen3-8b",
        "mlx/mlx-community/Qwen3-8B-4bit",
        "work/some-model",
    ],
)
def test_a_tool_round_in_the_openai_format(connect, gateway, model_server, name):
    id, _, bare = name.partition("/")
    model = connect(name)
    model_server.script(call("read_file", path="a"), say("It says text."))
    first = reply(model, tools=[READ]).message
    last = reply(model, answered(first), [READ])
    assert (arguments(first), last.message.text) == ([{"path": "a"}], "It says text.")
    assert last.usage.input_tokens == 100
    request = model_server.requests[1]
    assert (request.path, request.body["model"]) == ("/v1/chat/completions", bare)
    assert request.body["tools"][0]["function"]["name"] == "read_file"
    _, own, result = request.body["messages"]
    assert result["tool_call_id"] == own["tool_calls"][0]["id"]
    assert id != "mistral" or len(result["tool_call_id"]) == 9
    assert (request.headers["authorization"] == f"Bearer {KEY}") == gateway.provider(id).needs_key


def test_openai_responses_get_their_reasoning_item_back(connect, model_server):
    thought = {"type": "reasoning", "id": "rs_1", "encrypted_content": "sealed", "summary": []}
    text = '{"path": "a"}'
    made = {"type": "function_call", "id": "fc_1", "call_id": "call_Ab3xQ", "name": "read_file"}
    said = {"type": "message", "id": "msg_1", "role": "assistant", "content": []}
    model_server.script(
        responses(
            (thought, "reasoning_summary_text", "Look."),
            (made | {"arguments": text}, "function_call_arguments", text),
        ),
        responses((said, "output_text", "Done.")),
    )
    model = connect("openai/gpt-5-codex")
    first = reply(model, tools=[READ])
    assert (first.message.reasoning, arguments(first.message)) == ("Look.", [{"path": "a"}])
    assert first.usage.input_tokens == 60 and first.usage.cost
    assert reply(model, answered(first.message), [READ]).message.text == "Done."
    request = model_server.requests[1]
    _, replayed, own, result = request.body["input"]
    assert (request.path, replayed["encrypted_content"]) == ("/v1/responses", "sealed")
    assert own["call_id"] == result["call_id"] == "call_Ab3xQ"


def test_openai_prices_cached_tokens_lower(connect, model_server):
    def answer(cached):
        chunk = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "gpt-4o"}
        choice = {"index": 0, "delta": {"content": "ok"}, "finish_reason": "stop"}
        usage = {"prompt_tokens": 2000, "completion_tokens": 10, "total_tokens": 2010}
        usage["prompt_tokens_details"] = {"cached_tokens": cached}
        return events(
            chunk | {"choices": [choice]}, chunk | {"choices": [], "usage": usage}, "[DONE]"
        )

    model = connect("openai/gpt-4o")
    model_server.script(answer(0), answer(1024))
    cold, warm = reply(model).usage, reply(model).usage
    assert (warm.cached_tokens, model.info(Cancel()).context_window) == (1024, 128_000)
    assert 0 < warm.cost < cold.cost == pytest.approx(2000 * 2.5e-6 + 10 * 1e-5)


@pytest.mark.parametrize(
    ("name", "sent_back"), [("deepseek/deepseek-reasoner", True), ("groq/qwen/qwen3-32b", False)]
)
def test_reasoning_is_replayed_where_the_provider_wants_it(connect, model_server, name, sent_back):
    model = connect(name)
    model_server.script(Answer(calls=[("read_file", {})], reasoning="Look first."), say("ok"))
    first = reply(model, tools=[READ]).message
    reply(model, answered(first), [READ])
    replayed = model_server.requests[1].body["messages"][1].get("reasoning_content")
    assert (first.reasoning, replayed) == ("Look first.", "Look first." if sent_back else None)


def test_openrouter_gets_its_reasoning_details_back(connect, model_server):
    details = [{"type": "reasoning.encrypted", "data": "sealed", "index": 0}]
    function = {"name": "read_file", "arguments": "{}"}
    deltas = [
        {"reasoning": "Look.", "reasoning_details": details},
        {"tool_calls": [{"index": 0, "id": "c", "type": "function", "function": function}]},
    ]
    model = connect("openrouter/google/gemini-3-pro")
    model_server.script(Answer(deltas=deltas), say("ok"))
    first = reply(model, tools=[READ]).message
    reply(model, answered(first), [READ])
    assert first.reasoning == "Look."
    assert model_server.requests[1].body["messages"][1]["reasoning_details"] == details


def test_anthropic_thinks_calls_tools_and_gets_its_signature_back(connect, gateway, model_server):
    gateway.settings.override(models.REASONING, "low")
    model = connect("anthropic/claude-sonnet-4-5", "")
    thinking = (
        {"type": "thinking", "thinking": ""},
        {"type": "thinking_delta", "thinking": "Look "},
        {"type": "thinking_delta", "thinking": "first."},
        {"type": "signature_delta", "signature": "signed"},
    )
    hidden = ({"type": "redacted_thinking", "data": "sealed"},)
    calls = anthropic_call("toolu_1", "", '{"path"', ': "a"}'), anthropic_call("toolu_2", "")
    model_server.script(
        anthropic(thinking, hidden, *calls, stop="tool_use"), anthropic(anthropic_text("Done."))
    )
    *early, first = stream(model, [SYSTEM, *HELLO], [READ])
    assert early[0] == ReasoningDelta("Look ")
    assert (first.message.reasoning, arguments(first.message)) == (
        "Look first.",
        [{"path": "a"}, {}],
    )
    assert (first.usage.input_tokens, first.usage.cached_tokens) == (1020, 1000)
    assert first.usage.cost == pytest.approx(20 * 3e-6 + 1000 * 3e-7 + 30 * 15e-6)

    assert reply(model, [SYSTEM, *answered(first.message)], [READ]).message.text == "Done."
    request = model_server.requests[1]
    assert (request.path, request.headers["x-api-key"]) == ("/v1/messages", KEY)
    _, assistant, results = request.body["messages"]
    assert assistant["content"][:2] == [
        {"type": "thinking", "thinking": "Look first.", "signature": "signed"},
        {"type": "redacted_thinking", "data": "sealed"},
    ]
    assert [one["tool_use_id"] for one in results["content"]] == ["toolu_1", "toolu_2"]
    assert request.body["thinking"]["type"] == "enabled"
    assert request.body["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert results["content"][-1]["cache_control"] == {"type": "ephemeral"}


def test_anthropic_takes_an_image_and_is_retried_when_overloaded(connect, model_server):
    overloaded = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    model_server.script(
        Raw(overloaded, 529, {"retry-after": "0"}),
        Raw(events(overloaded).body, 200, {"retry-after": "0"}, "text/event-stream"),
        anthropic(anthropic_text("A cat.")),
    )
    *early, last = stream(connect("anthropic/claude-sonnet-4-5", ""), [PICTURE])
    assert [type(event) for event in early[:2]] == [Retrying, Retrying]
    assert last.message.text == "A cat."
    source = model_server.requests[-1].body["messages"][0]["content"][1]["source"]
    assert source == {"type": "base64", "media_type": "image/png", "data": "UE5H"}


def test_gemini_gets_its_thought_signature_back(connect, model_server):
    model = connect("gemini/gemini-3-pro-preview", "/v1beta")
    calls = [{"functionCall": {"name": "read_file", "args": {"path": path}}} for path in "ab"]
    thought = {"text": "Look first.", "thought": True}
    model_server.script(
        gemini(thought, calls[0] | {"thoughtSignature": "c2lnbmVk"}, calls[1]),
        gemini({"text": "Do"}, {"text": "ne."}),
    )
    first = reply(model, tools=[READ])
    assert arguments(first.message) == [{"path": "a"}, {"path": "b"}]
    assert (first.message.reasoning, first.message.text) == ("Look first.", "")
    assert (first.finish, first.usage.input_tokens) == ("tool_calls", 50)

    last = reply(model, [SYSTEM, *answered(first.message), PICTURE], [READ])
    assert last.message.text == "Done."
    request = model_server.requests[1]
    assert request.path == "/v1beta/models/gemini-3-pro-preview:streamGenerateContent?alt=sse"
    assert request.headers["x-goog-api-key"] == KEY
    _, own, results, *_ = request.body["contents"]
    assert own["parts"][0]["thoughtSignature"] == "c2lnbmVk"
    assert json.dumps(results).count("function_response") == 2
    assert request.body["contents"][-1]["parts"][-1]["inline_data"]["data"] == "UE5H"


def test_gemini_reports_a_wrong_key_as_a_bad_request(connect, model_server):
    error = {"code": 400, "message": "API key not valid.", "status": "INVALID_ARGUMENT"}
    model_server.script(Raw({"error": error}, 400))
    with pytest.raises(ModelError, match="Gemini did not accept the key") as raised:
        reply(connect("gemini/gemini-2.5-flash", "/v1beta"))
    assert raised.value.kind == "key"


def test_ollama_makes_parallel_calls(connect, model_server):
    model_server.routes["/api/show"] = shown_by_ollama(8192)
    model = connect("ollama/qwen3:8b", "/v1")
    calls = [{"function": {"name": "read_file", "arguments": {"path": path}}} for path in "ab"]
    model_server.script(
        ollama({"thinking": "Look."}, *({"tool_calls": [one]} for one in calls)),
        ollama({"content": "Done."}),
    )
    first = reply(model, tools=[READ])
    assert (first.message.reasoning, first.usage.input_tokens) == ("Look.", 40)
    assert arguments(first.message) == [{"path": "a"}, {"path": "b"}]
    assert reply(model, [*answered(first.message), PICTURE], [READ]).message.text == "Done."
    _, own, *results, picture = model_server.requests[1].body["messages"]
    assert [one["function"]["arguments"] for one in own["tool_calls"]] == arguments(first.message)
    assert ([one["role"] for one in results], picture["images"]) == (["tool"] * 2, ["UE5H"])


def test_ollama_without_that_model(connect, model_server):
    model_server.routes["/api/show"] = Raw({"error": "model 'nope' not found"}, 404)
    with pytest.raises(ModelError, match="model 'nope' not found"):
        reply(connect("ollama/nope", ""))


@pytest.mark.parametrize(
    ("id", "base", "path", "header", "body"),
    [
        ("openai", "/v1", "/v1/models", "authorization", {"data": [{"id": "a"}, {"id": "tts-1"}]}),
        ("anthropic", "", "/v1/models", "x-api-key", {"data": [{"id": "a"}]}),
        ("ollama", "", "/api/tags", "host", {"models": [{"name": "a"}, {"name": "nomic-embed"}]}),
        (
            "gemini",
            "/v1beta",
            "/v1beta/models",
            "x-goog-api-key",
            {"models": [{"name": "models/a"}, {"name": "b", "supportedGenerationMethods": []}]},
        ),
    ],
)
def test_lists_come_from_the_provider(connect, gateway, model_server, id, base, path, header, body):
    connect(f"{id}/a", base)
    model_server.routes[path] = body
    assert gateway.list_models(gateway.provider(id), Cancel()) == ["a"]
    assert (KEY in model_server.seen[0].headers[header]) == (id != "ollama")


def test_openrouter_checks_the_key_since_its_list_is_public(connect, gateway, model_server):
    connect("openrouter/a")
    model_server.routes["/v1/key"] = fail(401, "No auth credentials found")
    with pytest.raises(ModelError, match="did not accept the key"):
        gateway.list_models(gateway.provider("openrouter"), Cancel())


def test_the_window_is_the_one_that_a_local_server_loaded(connect, gateway, model_server):
    entry = {"id": "a", "type": "llm", "max_context_length": 131_072, "loaded_context_length": 4096}
    model_server.routes["/api/v0/models"] = {"data": [entry]}
    assert connect("lmstudio/a").info(Cancel()).context_window == 4096
    model_server.routes["/v1/models"] = {"data": [{"id": "a.gguf", "owned_by": "llamacpp"}]}
    model_server.routes["/props"] = {"default_generation_settings": {"n_ctx": 2048}}
    assert connect("llama/a").info(Cancel()).context_window == 2048
    gateway.settings.override(models.CONTEXT, {"llama/a": 9000})
    assert connect("llama/a").info(Cancel()).context_window == 9000


def test_reasoning_leaves_claude_room_and_reaches_a_compatible_endpoint(
    connect, gateway, model_server
):
    gateway.settings.override(models.REASONING, "high")
    model_server.script(anthropic(anthropic_text("ok")), say("ok"))
    reply(connect("anthropic/claude-sonnet-4-5", ""))
    reply(connect("work/some-model"))
    claude, compatible = (request.body for request in model_server.requests)
    assert (claude["max_tokens"], compatible["reasoning_effort"]) == (64_000, "high")
