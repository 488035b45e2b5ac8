"""Requests extend one another, and nothing in a chat's history can fail every later request."""

import datetime
import json
import struct
import zlib
from itertools import pairwise
from types import SimpleNamespace

import pytest
from PySide6.QtGui import QImage

from terax_qt.agent import events
from terax_qt.agent.context import environment, prompt
from terax_qt.core.schema import models
from tests.support.model_server import Raw, call, fail, say
from tests.support.wire_formats import anthropic, anthropic_text

THINKING = (
    {"type": "thinking", "thinking": ""},
    {"type": "thinking_delta", "thinking": "Hm."},
    {"type": "signature_delta", "signature": "signed"},
)


def png(width, height):
    def chunk(kind, data):
        check = struct.pack(">I", zlib.crc32(kind + data))
        return struct.pack(">I", len(data)) + kind + data + check

    head = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    rows = chunk(b"IDAT", zlib.compress(bytes((width + 1) * height)))
    return b"\x89PNG\r\n\x1a\n" + head + rows + chunk(b"IEND", b"")


def extends(before, after):
    known = before.body["messages"]
    same_tools = before.body["tools"] == after.body["tools"]
    return same_tools and after.body["messages"][: len(known)] == known


def test_the_first_request_is_small(talk, model_server):
    model_server.script(say("Hello."))
    talk.chat.send("Hello")
    assert int(model_server.requests[0].headers["content-length"]) < 12_000


def test_a_long_chat_changes_its_prefix_only_to_prune(talk, model_server, monkeypatch):
    talk.settings.override(models.CONTEXT, {model_server.model: 40_000})
    talk.write({f"{n}.txt": f"line of file {n}\n" * 500 for n in range(24)})

    class Tomorrow(datetime.date):
        @classmethod
        def today(cls):
            return cls(2031, 2, 3)

    for turn in range(24):
        talk.chat.mode = ("plan", "edits", "ask")[turn % 3]
        if turn == 2:
            for module in (environment, prompt):
                monkeypatch.setattr(module, "datetime", SimpleNamespace(date=Tomorrow))
        if turn == 4:
            talk.write({"AGENTS.md": "Indent with tabs."})
        if turn == 6:
            talk.open(talk.chat.id)
        model_server.script(call("read_file", path=f"{turn}.txt"), say("Read."))
        assert talk.chat.send(f"Read {turn}.txt").reason == "done"
    breaks = [
        after for before, after in pairwise(model_server.requests) if not extends(before, after)
    ]
    assert len(breaks) == len(talk.heard(events.Pruned)) > 0
    assert not talk.heard(events.Compacted)
    assert "removed to save room" in breaks[0].text
    told = model_server.requests[-1].text
    assert all(fact in told for fact in ("2031-02-03", "Indent with tabs.", "# Mode: edits"))


def test_signed_thinking_survives_a_change_of_mode_but_not_a_compaction(
    talk, connect, model_server
):
    talk.chat.model = connect("anthropic/claude-sonnet-4-5", "").name
    model_server.script(*[anthropic(THINKING, anthropic_text("Yes."))] * 4)
    talk.chat.mode = "plan"
    talk.chat.send("Plan it")
    talk.chat.mode = "edits"
    talk.chat.send("do it")
    first, second = (request.body for request in model_server.requests)
    assert (first["system"], first["tools"]) == (second["system"], second["tools"])
    assert second["messages"][1]["content"][0]["signature"] == "signed"
    talk.chat.compact()
    talk.chat.send("Go on")
    assert "signed" not in json.dumps(model_server.requests[-1].body["messages"])


def test_thinking_that_is_rejected_is_dropped_for_good(talk, connect, model_server):
    def strict(request):
        if "signed" not in json.dumps(request.body["messages"]):
            return anthropic(anthropic_text("Fine."))
        said = "messages.1.content.0: Invalid `signature` in `thinking` block"
        return Raw(
            {"type": "error", "error": {"type": "invalid_request_error", "message": said}}, 400
        )

    talk.chat.model = connect("anthropic/claude-sonnet-4-5", "").name
    model_server.script(anthropic(THINKING, anthropic_text("Yes.")), *[strict] * 3)
    assert [talk.chat.send(text).reason for text in "abc"] == ["done"] * 3
    assert "rejected the earlier thinking" in talk.heard(events.Notice)[-1].text


def test_a_picture_that_is_rejected_is_dropped_for_good(talk, model_server):
    def blind(request):
        return fail(400, "Unsupported content") if "image_url" in request.text else say("Fine.")

    talk.write({"a.png": png(4, 4)})
    model_server.script(call("read_file", path="a.png"), *[blind] * 3)
    assert talk.chat.send("Look").reason == "done"
    assert talk.open(talk.chat.id).send("Again").reason == "done"


def test_a_request_that_is_rejected_for_another_cause_keeps_its_pictures(talk, model_server):
    talk.write({"a.png": png(4, 4)})
    model_server.script(call("read_file", path="a.png"), *[fail(400, "No such option")] * 2)
    assert "No such option" in talk.chat.send("Look").message
    assert not talk.heard(events.Dropped)


@pytest.mark.parametrize(
    "content", ["<html>Not found</html>", '<svg xmlns="http://www.w3.org/2000/svg"/>']
)
def test_what_is_no_picture_is_not_sent_as_one(local_rig, content):
    local_rig.write({"a.png": content})
    result = local_rig.call("read_file", path="a.png")
    assert (result.images, "not a picture" in result.output) == ((), True)


def test_a_huge_picture_is_scaled(local_rig):
    local_rig.write({"a.jpg": png(9000, 3000)})
    [image] = local_rig.call("read_file", path="a.jpg").images
    assert (image.media_type, QImage.fromData(image.data).width()) == ("image/png", 1568)


def test_a_refusal_ends_the_turn_and_is_not_sent_again(talk, model_server):
    model_server.script(say("I will not", finish="content_filter"), say("Fine."))
    assert "refused" in talk.chat.send("a").message
    assert talk.chat.send("b").reason == "done"
    assert "I will not" not in model_server.requests[-1].text


def test_the_lean_tool_set_is_announced_once_with_its_reason(talk, model_server):
    talk.settings.override(models.CONTEXT, {model_server.model: 8192})
    model_server.script(say("a"), say("b"))
    talk.chat.send("a")
    talk.chat.send("b")
    [notice] = [it.text for it in talk.heard(events.Notice) if "lean" in it.text]
    assert "only 8,192 tokens" in notice
