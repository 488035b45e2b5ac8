"""Edits as models really send them."""

import json
import random

import pytest

from terax_qt.agent.approval import Review
from terax_qt.services.files.near_match import replace_loosely
from terax_qt.services.files.replace import ManyMatches, NoMatch

LONG = "".join(f"line_{number} = {number}\n" for number in range(300))
NOTEBOOK = {
    "cells": [
        {"cell_type": "markdown", "id": "a", "metadata": {}, "source": ["# Größe"]},
        {
            "cell_type": "code",
            "execution_count": 1,
            "id": "b",
            "metadata": {},
            "outputs": [{"data": {"image/png": "QUJD" * 9000, "text/plain": ["<Figure>"]}}],
            "source": ['x = "one"\n', "plot(x)"],
        },
    ],
    "metadata": {},
    "nbformat": 4,
    "nbformat_minor": 5,
}
SAVED = json.dumps(NOTEBOOK, indent=1, ensure_ascii=False) + "\n"


@pytest.fixture
def rig(local_rig):
    local_rig.chat.mode = "edits"
    return local_rig


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "old", "new", "expected"),
    [
        (
            "func f() {\n\tif a {\n\t\tb()\n\t}\n}\n",
            "    if a {\n        b()\n    }",
            "    if a {\n        for {\n            b()\n        }\n    }",
            "func f() {\n\tif a {\n\t\tfor {\n\t\t\tb()\n\t\t}\n\t}\n}\n",
        ),
        (
            "a = 1  \nb = 2\t\nc = 3\n",
            "a = 1\nb = 2\n",
            "a = 1\nb = 5\n",
            "a = 1  \nb = 5\nc = 3\n",
        ),
        (
            "class A:\n    def f(self):\n        return 1\n",
            "def f(self):\n    return 1",
            "def f(self):\n    if x:\n        return 2\n\ny = 3",
            "class A:\n    def f(self):\n        if x:\n            return 2\n\n    y = 3\n",
        ),
        ("Say “it’s old” now.\n", 'Say "it\'s old"', 'Say "it\'s new"', "Say “it’s new” now.\n"),
        ("\tx = f(a,\n\t\tb)\n", "f(a,\n        b)", "g(a,\n        c)", "\tx = g(a,\n\t\tc)\n"),
        ("a\n\tb\n\tc\nd\n", "  b\n  c\n", "", "a\nd\n"),
    ],
    ids=["tabs", "trailing blanks", "dedented", "quotes", "within a line", "removal"],
)
def test_a_near_match_applies_in_the_files_style(rig, text, old, new, expected, ending):
    rig.write({"a": text.replace("\n", ending)})
    assert rig.call("edit_file", path="a", old=old, new=new).status == "ok"
    assert rig.read("a") == expected.replace("\n", ending)


def test_other_nesting_or_two_near_matches_are_refused():
    with pytest.raises(NoMatch):
        replace_loosely("if a:\n\tb()\n\tc()\nd()\n", "if a:\n  b()\n  c()\n  d()", "x")
    with pytest.raises(ManyMatches):
        replace_loosely("\ta\n\tb\n\ta\n\tb\n", "a\nb", "c")


@pytest.mark.parametrize("seed", range(100))
def test_an_edit_in_another_indentation_gives_what_the_exact_one_does(seed):
    rng, depths = random.Random(seed), [1]
    for _ in range(12):
        depths.append(rng.randint(1, depths[-1] + 1))
    lines = [(depth, f"step{number}()") for number, depth in enumerate(depths)]
    first = rng.randrange(8)
    old = lines[first : first + rng.randint(2, 5)]
    at = rng.randrange(len(old))
    new = [*old[: at + 1], (old[at][0], "added()"), *old[at + 1 :]]
    own, other = rng.sample(["\t", "  ", "    "], 2)
    dedent = rng.choice([0, min(depth for depth, _ in old)])

    def spell(part, unit, less=0):
        return "\n".join(unit * (depth - less) + code for depth, code in part)

    text = spell(lines, own) + "\n"
    if (quoted := spell(old, other, dedent)) not in text:
        edited = replace_loosely(text, quoted, spell(new, other, dedent))
        assert edited == text.replace(spell(old, own), spell(new, own))


def test_otherwise_the_nearest_lines_come_back(rig):
    rig.write({"a.py": LONG})
    result = rig.call("edit_file", path="a.py", old="line_150 = 15\nline_151 = 151", new="x")
    assert result.status == "error" and "151\tline_150 = 150\n152\tline_151" in result.output


def test_unread_lines_are_not_written_over(rig):
    rig.write({"a.py": LONG})
    assert (
        "300 lines that you have not read"
        in rig.call("write_file", path="a.py", content="x").output
    )
    rig.call("read_file", path="a.py", limit=50)
    assert "250 lines" in rig.call("write_file", path="a.py", content="x").output
    rig.call("read_file", path="a.py", offset=51)
    assert rig.call("write_file", path="a.py", content="x").status == "ok"


@pytest.mark.parametrize(
    "remark",
    [
        *("# ... rest unchanged ...", "// ... existing code ...", "<!-- rest of the file -->"),
        *("/* remaining functions stay the same */", "text[… 1,234 more characters]"),
    ],
)
def test_a_remark_in_place_of_text_is_refused(rig, remark):
    rig.write({"a.py": LONG})
    rig.call("read_file", path="a.py")
    result = rig.call("write_file", path="a.py", content=f"line_0 = 1\n{remark}\n")
    assert result.status == "error" and "Not written" in result.output and rig.read("a.py") == LONG


@pytest.mark.parametrize(
    "line", ["# The rest of the list is sorted.", "...", "# other users may read it"]
)
def test_an_ordinary_comment_is_not(rig, line):
    rig.write({"a.py": "x = 1\n"})
    assert rig.call("write_file", path="a.py", content=f"{line}\nx = 2\n").status == "ok"


@pytest.mark.parametrize(
    ("name", "text", "old", "told"),
    [
        ("a.json", '{"a": 1, "b": 2}', ",", True),
        ("a.toml", 'a = "b"', '"b', True),
        ("a.ipynb", SAVED, '"nbformat": 4,', False),
        ("a.ipynb", SAVED, ' "nbformat_minor": 5', True),
        ("tsconfig.json", '{"a": 1, // why\n"b": 2}', ",", False),
    ],
)
def test_the_model_is_told_when_it_breaks_a_format(rig, name, text, old, told):
    rig.write({name: text})
    assert ("now invalid" in rig.call("edit_file", path=name, old=old, new="").output) == told


def test_a_notebook_is_read_and_edited_by_cell(rig):
    rig.write({"a.ipynb": SAVED})
    shown = rig.call("read_file", path="a.ipynb").output
    assert "[Cell 2: code]" in shown and 'x = "one"' in shown and "QUJD" not in shown
    rig.call("edit_file", path="a.ipynb", old='x = "one"\nplot', new='x = "two"\nplot')
    assert rig.read("a.ipynb") == SAVED.replace("one", "two")
    rig.call("edit_notebook", path="a.ipynb", cell=3, action="insert", source='print("a")\nb')
    rig.call("edit_notebook", path="a.ipynb", cell=1, action="delete")
    old, new = json.loads(rig.read("a.ipynb"))["cells"]
    assert old["outputs"] and (new["source"], new["outputs"]) == (['print("a")\n', "b"], [])
    assert "no cell 9" in rig.call("edit_notebook", path="a.ipynb", cell=9).output


@pytest.mark.parametrize("path", ["/home/user/app/src/utils.py", "utils.py", "src/util.py"])
def test_a_made_up_path_gets_near_names_and_no_question(rig, path):
    rig.write({"src/utils.py": "a"})
    for call in (
        ("read_file", {"path": path}),
        ("edit_file", {"path": path, "old": "a", "new": ""}),
    ):
        [result] = rig.step(call)
        assert "No such file" in result.output and "Near names: src/utils.py" in result.output
    assert not rig.user.asked


def test_bad_arguments_get_an_example(rig):
    example = '{"path": "<path>", "edits": [{"old": "<old>", "new": "<new>"}]}'
    assert example in rig.call("multi_edit", file="a").output


def test_the_model_is_told_what_the_user_edited(local_rig):
    path = f"{local_rig.root}/a"
    local_rig.user.reviewer = lambda _: Review({path: "mine\n"}, edited=frozenset([path]))
    output = local_rig.call("write_file", path="a", content="proposed\n").output
    assert "The user edited" in output and "-proposed\n+mine" in output
