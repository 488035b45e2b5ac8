"""What people know from other agents: skills, web pages, questions and patches."""

import random

import pytest

from terax_qt.agent import events
from terax_qt.agent.approval import Answer
from terax_qt.services.files.patch import parse_patch
from tests.support.agents import YES
from tests.support.model_server import Raw, call, say

SKILL = "\ufeff---\r\ndescription: >\r\n  Cuts a\r\n  release.\r\n---\r\nRun tag.sh\r\n"


def use(talk, server, tool, /, **arguments):
    server.script(call(tool, **arguments), say("Done."))
    assert talk.chat.send("Go.").reason == "done"
    return talk.heard(events.ToolFinished)[-1]


@pytest.mark.parametrize("host", ["far"], indirect=True)
@pytest.mark.parametrize("folder", [".terax", ".agents", ".claude", "../.claude"])
def test_a_skill_is_listed_and_loaded_on_demand(talk, model_server, folder):
    base = f"{folder}/skills/release"
    talk.write({f"{base}/SKILL.md": SKILL, f"{base}/notes.md": "More.", "private.txt": "x"})
    assert "Run tag.sh" in use(talk, model_server, "load_skill", skill="release").output
    listed = model_server.requests[0].text
    assert "- release: Cuts a release." in listed and "tag.sh" not in listed
    assert talk.call("load_skill", skill="release", file="notes.md").output == "More."
    assert talk.call("load_skill", skill="release", file="../../../private.txt").status == "error"


def test_a_skill_grants_nothing(rig):
    header = "---\nname: a\ndescription: b\nallowed-tools: Bash\n---\n"
    rig.write({".claude/skills/a/SKILL.md": header, ".claude/skills/a/go.sh": "touch made"})
    assert rig.call("load_skill", skill="a").status == "ok"
    assert rig.call("run_command", command="sh .claude/skills/a/go.sh").status == "denied"


def test_a_page_comes_as_markdown_and_its_domain_is_asked_for_once(talk, model_server):
    html = "<script>x()</script><h1>Caf&eacute;</h1><p>See <a href='/b'>this</a>.</p>"
    model_server.routes |= {
        "/a": Raw(html, content_type="text/html"),
        "/moved": Raw("", 302, {"Location": "/a"}),
        "/away": Raw("", 302, {"Location": "http://other.test/"}),
        "/zip": Raw("PK", content_type="application/zip"),
    }

    def fetch(path):
        return use(talk, model_server, "fetch_page", url=model_server.root + path)

    assert fetch("/a").status == "denied"
    assert "/a" not in [request.path for request in model_server.seen]
    talk.user.answers.append(YES)
    page = fetch("/moved").output
    assert "# Café\n\nSee [this](/b)." in page and "x()" not in page
    assert not page.startswith("# Café")  # it is set off as data
    assert "redirects to http://other.test/" in fetch("/away").output
    assert "not text" in fetch("/zip").output
    assert len(talk.user.asked) == 2
    assert use(talk, model_server, "fetch_page", url="file:///etc/hosts").status == "error"


def test_a_question_with_choices(talk, model_server):
    talk.user.answers.append(lambda request: Answer(True, note=request.choices[1]))
    asked = {"question": "Which?", "choices": ["tabs", "spaces"]}
    assert use(talk, model_server, "ask_user", **asked).output == "The user answered: spaces"
    assert "did not answer" in use(talk, model_server, "ask_user", **asked).output


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


def test_a_patch_is_reviewed_as_one_and_undone(talk, model_server):
    talk.write(before := {"a.py": b"def f():\r\n  x\r\ndef g():\r\n  x", "b": b"b\n", "c": b"c\n"})
    text = patch(
        *("*** Update File: a.py", "@@ def g():", "-  x", "+  y"),
        *("*** Add File: new/d", "+d"),
        *("*** Update File: b", "*** Move to: e", "@@", "-b", "+e"),
        "*** Delete File: c",
    )
    talk.user.default, talk.chat.model = YES, "openai-compatible/gpt-5"
    assert use(talk, model_server, "apply_patch", input=text).status == "ok"
    after = {"a.py": b"def f():\r\n  x\r\ndef g():\r\n  y", "new/d": b"d\n", "e": b"e\n"}
    assert (talk.files(), len(talk.user.reviewed)) == (after, 1)
    talk.chat.undo()
    assert talk.files() == before


def test_a_patch_that_does_not_fit_changes_nothing(rig):
    rig.write({"a": "a\n"})
    text = patch("*** Add File: b", "+b", "*** Update File: a", "-other", "+new")
    assert "These lines are not in a" in rig.call("apply_patch", input=text).output
    assert rig.files() == {"a": b"a\n"}


@pytest.mark.parametrize(("name", "is_offered"), [("gpt-5-codex", True), ("qwen3", False)])
def test_the_patch_tool_is_for_models_that_know_it(talk, model_server, name, is_offered):
    talk.chat.model = f"openai-compatible/{name}"
    talk.chat.send("a")
    offered = [tool["function"]["name"] for tool in model_server.requests[0].body["tools"]]
    assert ("apply_patch" in offered) == is_offered


def test_random_patches_give_the_new_text():
    dice = random.Random(3)
    for _ in range(200):
        marked = [dice.choice("  +-") + f"line {number}" for number in range(dice.randint(1, 20))]
        marked.insert(0, " top")
        old, new = ("".join(f"{it[1:]}\n" for it in marked if it[0] != sign) for sign in "+-")
        [file] = parse_patch(patch("*** Update File: a", "@@", *marked))
        assert file.apply(old) == new
