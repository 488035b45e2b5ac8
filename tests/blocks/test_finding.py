"""Search, copy mode and links."""

import random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from terax_qt.features.terminal.find import pattern
from terax_qt.features.terminal.links.hints import labels
from terax_qt.features.terminal.links.patterns import find_links
from terax_qt.vt.grid import Point
from tests.blocks.desk import heard
from tests.support.shells import write_rc

CTRL, ALT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier


def show(desk, text):
    """As the output of a command whose line does not repeat it."""
    desk.pane.host.write_bytes(f"{desk.pane.folder()}/.shown", text.encode() + b"\n")
    desk.run("cat .shown")


def count(desk, query=None):
    bar = desk.terminal.find_bar
    if query is not None:
        bar.field.setText(query)
    desk.wait(lambda: not bar.search.busy)
    return bar.count.text()


def test_search_counts_steps_and_knows_case_and_regex(desk):
    desk.open()
    view = desk.terminal.view
    across_the_edge = "." * (view.cols - 3) + "needle"
    show(desk, "\n".join(["你好 Needle", *map(str, range(500)), across_the_edge, "needle a.c abc"]))
    desk.act("terminal.find")
    desk.type("needle")
    assert count(desk) == "3 of 3"
    desk.press("Return")
    desk.press("Return")
    assert (count(desk), view.top) == ("1 of 3", 0)
    assert desk.terminal.find_bar.search.matches.current() == (Point(1, 5), Point(1, 11))
    desk.press("C", ALT)
    assert count(desk).endswith("of 2")
    assert count(desk, "a.c") == "1 of 1"
    desk.press("R", ALT)
    assert count(desk).endswith("of 2")
    assert count(desk, "(").startswith("Bad pattern")
    assert count(desk, "absent") == "No matches"
    assert count(desk, r"^49\d$").endswith("of 10")
    desk.run("echo 495")
    desk.wait(lambda: count(desk).endswith("of 11"))
    desk.press("Escape")
    assert view.hasFocus() and view.selected_text().startswith("49")


def test_a_pattern_that_would_take_for_ever_is_given_up(desk, monkeypatch):
    monkeypatch.setattr(pattern, "MAX_SECONDS", 0.05)
    desk.open()
    show(desk, "a" * 100)
    desk.act("terminal.find")
    desk.press("R", ALT)
    assert count(desk, r"(a|aa)+\1(b|c)") == "This pattern is too slow"
    assert count(desk, "((a{999}){999}){999}") == "Too many repeats"


def test_copy_mode(desk):
    pane = desk.open()
    show(desk, "one two.three\n你好 four\nfive six")
    before = pane.text()
    for keys, copied in {
        "3k0wvey": "two",
        "3k0wvEy": "two.three",
        "2k0vly": "你好",
        "kVky": "你好 four\nfive six",
        "k$vby": "six",
        "gy": "> cat .shown",
        "0[jv$y": "one two.three",
    }.items():
        desk.act("terminal.copy_mode")
        desk.type(keys)
        assert QApplication.clipboard().text() == copied, keys
        assert not desk.pane.model.viewport.copy_cursor.active
    desk.act("terminal.copy_mode")
    desk.type("k0")
    desk.press("V", CTRL)
    desk.type("2k3ly")
    assert QApplication.clipboard().text() == "one\n你好\nfive"
    desk.act("terminal.copy_mode")
    desk.type("/")
    count(desk, "f")
    desk.press("Return")
    desk.type("nvey")
    assert QApplication.clipboard().text() == "four"
    assert desk.run("true").command == "true"
    assert pane.text().startswith(before)


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("see (https://a.test/x_(y)).", ("https://a.test/x_(y)", "", 0, 0)),
        ("地址：https://a.test/页。", ("https://a.test/页", "", 0, 0)),
        ("on localhost:3000/app,", ("http://localhost:3000/app", "", 0, 0)),
        ("src/a.py:12:5: error", ("", "src/a.py", 12, 5)),
        ('  File "my dir/a.py", line 7, in f', ("", "my dir/a.py", 7, 0)),
        ("src/a.ts(3,9): error", ("", "src/a.ts", 3, 9)),
        (r"C:\work\a.rs:4", ("", r"C:\work\a.rs", 4, 0)),
        ("app/[id]/page.tsx:2", ("", "app/[id]/page.tsx", 2, 0)),
    ],
)
def test_links_in_text(text, link):
    assert find_links(text)[0][2:] == link


def test_links_in_random_text_lie_inside_it():
    chance = random.Random(1)
    pieces = [*"a./:()[]'\" ,1~你", "http://", "mailto:", " line ", "localhost:80"]
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=chance.randrange(20)))
        assert all(0 <= link.start < link.end <= len(text) for link in find_links(text)), text


@pytest.mark.parametrize("number", [1, 26, 27, 51, 52, 676])
def test_no_hint_is_the_start_of_another(number):
    made = labels(number)
    assert len(set(made)) == number
    assert not {label[0] for label in made if len(label) > 1} & set(made)


@pytest.fixture
def opened(desk, monkeypatch):
    """What is opened, by whichever way, with nothing acting on it."""
    requests = desk.workbench.requests
    found = heard(requests.open_url)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: found.append(url.toString()))
    monkeypatch.setattr(desk.workbench, "open_path", lambda *place, host: found.append(place))
    return found


def ctrl_click(desk, text):
    desk.mouse(desk.point_of(text), Qt.MouseButton.LeftButton, modifiers=CTRL)
    desk.settle()


def test_a_path_opens_relative_to_the_command_that_printed_it(desk, opened, far_host):
    write_rc(far_host.backing / "home", "bash")
    far_host.write_bytes("/far/home/a.py", b"")
    desk.workbench.open_terminal("/far/home", host=far_host)
    show(desk, "a.py:12:5: error\nmissing.py:3\n\x1b]8;;file://far/far/home/a.py#7\ahere\x1b]8;;\a")
    desk.run("cd /usr")
    desk.mouse(desk.point_of("a.py"), Qt.MouseButton.LeftButton)
    for text in ("missing", "a.py", "here"):
        ctrl_click(desk, text)
    assert opened == [("/far/home/a.py", 12, 5), ("/far/home/a.py", 7, 0)]


def test_addresses_open_and_an_unusual_scheme_asks_first(desk, opened):
    desk.open()
    wrapped = "https://a.test/" + "x" * desk.terminal.view.cols + "/end"
    show(desk, f"{wrapped}\n\x1b]8;;tool://run\ahttps://looks.test\x1b]8;;\a")
    ctrl_click(desk, "/end")
    assert set(opened) == {wrapped}
    opened.clear()
    for answer, result in (("Cancel", []), ("Open", ["tool://run"])):
        ctrl_click(desk, "looks")
        desk.answer(answer)
        assert opened == result


def test_letter_hints(desk, opened, tmp_path):
    pane = desk.open()
    (tmp_path / "b.txt").touch()
    show(desk, "https://a.test/1\nb.txt:3 and no.txt")
    for letter in "as":
        desk.act("terminal.link_hints")
        desk.settle()
        desk.type(letter)
    assert opened[:2] == [(str(tmp_path / "b.txt"), 3, 0), "https://a.test/1"]
    desk.act("terminal.link_hints")
    desk.settle()
    desk.press("Escape")
    desk.type("typed")
    desk.wait(lambda: pane.text().endswith("\n> typed"))
