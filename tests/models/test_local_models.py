"""The window and the tools of models in Ollama and LM Studio."""

from types import SimpleNamespace

import pytest

from terax_qt.core.cancel import Cancel
from terax_qt.core.schema import models
from terax_qt.core.settings import Settings
from terax_qt.services.models import providers
from terax_qt.services.models.gateway import local_models
from terax_qt.services.models.types import Message, ToolCall
from tests.models.talk import HELLO, READ, reply
from tests.support.model_server import fail, say
from tests.support.wire_formats import ollama, shown_by_ollama


@pytest.mark.parametrize(
    ("trained", "parameters", "setting", "window"),
    [
        (20_000, "", 0, 20_000),
        (131_072, "stop  x\nnum_ctx                        100000", 0, 100_000),
        (131_072, "num_ctx 100000", 9000, 9000),
    ],
)
def test_ollama_is_told_the_window(
    connect, gateway, model_server, trained, parameters, setting, window
):
    gateway.settings.override(models.OLLAMA_CONTEXT, setting)
    model_server.routes["/api/show"] = shown_by_ollama(trained) | {"parameters": parameters}
    model_server.script(ollama({"content": "ok"}))
    reply(model := connect("ollama/qwen3:8b", ""))
    request = model_server.requests[0]
    assert (request.path, request.body["options"]["num_ctx"]) == ("/api/chat", window)
    info = model.info(Cancel())
    assert (info.context_window, info.images, info.local) == (window, False, True)


@pytest.mark.parametrize(
    ("gigabytes", "window"), [(8, 8192), (14, 20_480), (32, 32_768), (128, 65_536)]
)
def test_the_window_fits_the_memory(monkeypatch, gigabytes, window):
    memory = SimpleNamespace(total=gigabytes * 10**9)
    monkeypatch.setattr(local_models.psutil, "virtual_memory", lambda: memory)
    assert local_models._fitting("http://localhost:11434", 5 * 10**9, 147_456) == window


@pytest.mark.parametrize(
    ("stated", "url"),
    [
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":8080", "http://127.0.0.1:8080"),
        ("box.lan", "http://box.lan:11434"),
        ("::1", "http://[::1]:11434"),
        ("https://models.test/ollama", "https://models.test/ollama"),
    ],
)
def test_ollama_host(monkeypatch, stated, url):
    monkeypatch.setenv("OLLAMA_HOST", stated)
    assert providers.find(Settings(), "ollama").url == url


def test_a_model_without_tools_or_thinking_gets_its_tools_in_text(connect, gateway, model_server):
    gateway.settings.override(models.REASONING, "high")
    model_server.routes["/api/show"] = shown_by_ollama(8192) | {"capabilities": ["completion"]}
    model_server.script(ollama({"content": "ok"}))
    made = Message("assistant", tool_calls=(ToolCall("c", "read_file", '{"path": "a"}'),))
    history = [*HELLO, made, Message("tool", "its text", tool_call_id="c")]
    reply(connect("ollama/gemma", ""), history, [READ])
    body = model_server.requests[0].body
    assert not (body.get("tools") or body.get("think"))
    system, _, own, result = body["messages"]
    assert "- read_file: Read a file." in system["content"]
    assert '<tool_call>{"name": "read_file"' in own["content"]
    assert (result["role"], "its text" in result["content"]) == ("user", True)


def test_a_server_that_says_it_takes_no_tools_is_asked_again_without(gateway, model_server):
    model_server.script(fail(500, "tools param requires --jinja flag"), say("ok"))
    assert reply(gateway.model(), tools=[READ]).message.text == "ok"
    assert ["tools" in request.body for request in model_server.requests] == [True, False]


def test_lm_studio_loads_a_model_with_a_window_of_our_choice(connect, model_server):
    entries = [
        {"id": name, "type": "llm", "state": "not-loaded", "max_context_length": 8000}
        for name in "ab"
    ]
    model_server.routes["/api/v0/models"] = {"data": entries}
    assert connect("lmstudio/a").info(Cancel()).context_window == 4096  # it is too old to be told
    model_server.routes["/api/v1/models"] = {"models": [{"key": "b", "size_bytes": 10**9}]}
    model_server.routes["/api/v1/models/load"] = {"status": "loaded"}
    assert connect("lmstudio/b").info(Cancel()).context_window == 8000
    assert model_server.seen[-1].body == {"model": "b", "context_length": 8000}
