import random
import re

import pytest

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.services.files import finding
from terax_qt.services.files.finding import FindQuery, Haystack
from terax_qt.ui.code import look


def replaced(text, query, template):
    data = text.encode()
    for start, end, new in reversed(Haystack(data).replace(query, template, "\n", Cancel())[0]):
        data = data[:start] + new.encode() + data[end:]
    return data.decode()


def test_untouched_line_endings_stay(edit, folder, press, write):
    edit("a.txt", "a\r\nb\r\nc\n")
    press("Ctrl+H", "Alt+R")
    write(r"a\nb")
    press("Tab")
    write(r"a\nB")
    press("Ctrl+Return")
    press("Ctrl+S")
    assert (folder / "a.txt").read_bytes() == b"a\r\nB\r\nc\n"


def test_find_steps_wraps_and_follows_edits(edit, press, write, until):
    pane = edit("a.txt", "🙂 Éa\néa éab\n")
    press("Ctrl+F")
    bar = pane.find_bar
    bar.field.setText("éa")
    until(lambda: bar.count.text() == "1 of 3")
    assert pane.selected_text() == "Éa"
    assert pane.view.indicatorValueAt(look.MATCH, 9)
    press("Shift+Return")
    assert bar.count.text() == "3 of 3"
    press("Alt+W", "Alt+C")
    assert bar.count.text() == "1 of 1"
    pane.view.document.replace(0, 0, "éa ")
    until(lambda: bar.count.text() == "2 of 2")
    press("Alt+Return", "Esc")
    assert bar.isHidden()
    assert not pane.view.indicatorValueAt(look.MATCH, 0)


def test_replace_one_at_a_time_and_undo(edit, press, write):
    pane = edit("a.txt", "a1 a2 a3")
    press("Ctrl+H", "Alt+R")
    write(r"a(\d")
    press()
    assert "Not a regular expression" in pane.find_bar.count.text()
    write(")")
    press("Tab")
    write("$1a$1")
    press("Return")
    press("Return")
    assert (pane.text(), pane.selected_text()) == ("1a1 2a2 a3", "a3")
    press("Esc", "Ctrl+Z")
    assert pane.text() == "1a1 a2 a3"


def test_more_matches_than_are_listed_can_all_be_reached(edit, press, write, monkeypatch):
    monkeypatch.setattr(finding, "MAX_MATCHES", 4)
    pane = edit("a.txt", "x\r\n" * 9)
    press("Ctrl+F")
    write("x")
    press()
    visited = []
    for key in ["Return"] * 10 + ["Shift+Return"] * 10:
        press(key)
        visited.append(pane.view.caret()[0])
    assert visited == [*range(1, 9), 0, 1, 0, *range(8, -1, -1)]


def test_a_pattern_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr(finding, "TIMEOUT_SECONDS", 0.05)
    with pytest.raises(TeraxError, match="stopped"):
        Haystack(b"a" * 60).find(FindQuery(r"(a|aa)+\1[^a]", is_regex=True), 0, Cancel())


def test_a_group_that_is_not_there_is_named():
    with pytest.raises(TeraxError, match="no group 2"):
        replaced("a", FindQuery("(a)", is_regex=True), "$2")


@pytest.mark.parametrize("separate_edits", [1, 2000])
def test_replacing_agrees_with_re_whatever_the_line_ending(monkeypatch, separate_edits):
    monkeypatch.setattr(finding, "MAX_SEPARATE_EDITS", separate_edits)
    chance = random.Random(4)
    for _ in range(300):
        text = "".join(chance.choices("ab é🙂\n", k=chance.randrange(30)))
        pattern = chance.choice(["^", "$", "a.*", r"\s+", "[é🙂]+", r"b\n", r"\bb", "x*"])
        expected = re.sub(pattern, "é", text, flags=re.MULTILINE)
        ending = chance.choice(["\n", "\r\n", "\r"])
        found = replaced(text.replace("\n", ending), FindQuery(pattern, is_regex=True), "é")
        assert found == expected.replace("\n", ending)
