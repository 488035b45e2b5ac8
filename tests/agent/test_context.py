"""What goes into a request: its budget, the definitions in the map, summaries and attachments."""

import pytest

from terax_qt.agent import events
from terax_qt.agent.context.budget import Budget, estimate
from terax_qt.agent.context.repo_map import find_definitions
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.records import Attachment
from terax_qt.services.models.types import Message, ModelError, ModelInfo
from terax_qt.services.search.symbols import definitions
from tests.support.model_server import say


def test_a_request_that_does_not_fit_is_refused_with_both_sizes():
    budget, message = Budget(ModelInfo(1000)), Message("user", "word " * 1000)
    budget.require_room([Message("user", "short")], [], "small")
    with pytest.raises(ModelError, match=r"about 1,254 tokens, but small .* 1,000"):
        budget.require_room([message], [], "small")


@pytest.mark.parametrize(("reported", "share"), [(10, 1), (1506, 1.5), (99_999, 2)])
def test_the_budget_follows_the_reported_count_within_bounds(reported, share):
    budget, messages = Budget(ModelInfo(30_000)), [Message("user", "a" * 4000)]
    assert estimate(messages) == 1004
    budget.calibrate(messages, [], reported)
    assert budget.characters(1) == 120_000 // share


@pytest.mark.parametrize(
    ("extension", "source", "signatures"),
    [
        (".py", "@cache\ndef f(a,\n  b):\n  def g(): ...\n", ["def f(a, b)"]),
        (".py", "class A(B):\n  def m(self): ...\n", ["class A(B)", "def m(self)"]),
        (".ts", "export const f = (a: T) => {}\nconst n = 1\n", ["f = (a: T) =>"]),
        (".go", "package a\ntype T int\nfunc (t T) M() {}\n", ["T int", "func (t T) M()"]),
        (".sh", "build() {\n  make\n}\n", ["build()"]),
    ],
)
def test_definitions(extension, source, signatures):
    assert [it.signature for it in definitions(source.encode(), extension)] == signatures


def test_a_definition_is_found_at_any_depth_and_a_use_is_not_one(rig):
    rig.write({"a/b/c/d/e.py": "\ndef total(): ...\n", "use.py": "total()\n"})
    found = find_definitions(rig.runtime.workspace, ["total", "absent"], Cancel())
    assert found == {"total": ["a/b/c/d/e.py:2 def total()"], "absent": []}


def test_a_summary_keeps_the_latest_message_word_for_word(talk, model_server):
    model_server.script(say("First."), say("They spoke."), say("Second."))
    talk.chat.send("Rename frobnicate, and nothing else")
    talk.chat.compact()
    talk.chat.send("Go on")
    sent = model_server.requests[-1].text
    assert "They spoke." in sent and "Rename frobnicate" in sent and "First." not in sent


def test_an_empty_summary_loses_nothing(talk, model_server):
    model_server.script(say("First."), say(" "), say("Second."))
    talk.chat.send("Hello")
    with pytest.raises(TeraxError, match="wrote no summary"):
        talk.chat.compact()
    talk.chat.send("Go on")
    assert "First." in model_server.requests[-1].text


def test_a_folder_is_listed_and_what_cannot_be_attached_is_named(talk, model_server):
    talk.write({"src/a.py": "", "src/deep/b.py": ""})
    model_server.script(say("Seen."))
    attached = [
        Attachment("file", f"{talk.root}/src", ""),
        Attachment("file", f"{talk.root}/gone.py", ""),
        Attachment("image", "shot.png", "data:image/png;base64,a"),
    ]
    talk.chat.send("Look", attached)
    assert "a.py" in model_server.requests[-1].text and "deep/" in model_server.requests[-1].text
    notices = " ".join(it.text for it in talk.events if isinstance(it, events.Notice))
    assert "gone.py" in notices and "shot.png is not an image" in notices
