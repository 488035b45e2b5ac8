"""What every engine must do."""

import re

import pytest

from terax_qt.vt import grid
from terax_qt.vt.emulator import Modes
from terax_qt.vt.grid import DEFAULT_PALETTE, RGB, Point, Style
from terax_qt.vt.session import PtySession
from tests.support.terminals import ENGINES, row_texts, unpacked

FAMILY = "👨\u200d👩\u200d👧"


@pytest.fixture(params=ENGINES)
def make(request):
    def make(output="", cols=10, rows=4, scrollback=100):
        session = PtySession(request.param, scrollback, cols, rows)
        assert session.emulator.name == request.param
        session.feed(output.encode())
        return session

    return make


def shown(session):
    return row_texts(session.frame())


def style_at(session, x, y=0):
    return unpacked(session.frame())[y][x][1]


@pytest.mark.parametrize(
    ("output", "rows"),
    [
        ("one\r\ntwo", ["one", "two", "", ""]),
        ("0123456789ab", ["0123456789", "ab", "", ""]),
        ("0123456789\r\nab", ["0123456789", "ab", "", ""]),
        ("\x1b[?7l0123456789ab", ["012345678b", "", "", ""]),
        ("\x1b[2;3Hx\x1b[Ay\x1b[2Bz", ["   y", "  x", "    z", ""]),
        ("abcdef\x1b[3G\x1b[K", ["ab", "", "", ""]),
        ("abcdef\x1b[3G\x1b[1K", ["   def", "", "", ""]),
        ("abcdef\x1b[2G\x1b[2P", ["adef", "", "", ""]),
        ("abcdef\x1b[2G\x1b[2@", ["a  bcdef", "", "", ""]),
        ("abcdef\x1b[2G\x1b[2X", ["a  def", "", "", ""]),
        ("abc\r\x1b[4hX", ["Xabc", "", "", ""]),
        ("a\tb", ["a       b", "", "", ""]),
        ("\t\x1b[Zb", ["b", "", "", ""]),
        ("a\x1b[3b", ["aaaa", "", "", ""]),
        ("a\r\nb\r\nc\x1b[2H\x1b[L", ["a", "", "b", "c"]),
        ("a\r\nb\r\nc\x1b[H\x1b[M", ["b", "c", "", ""]),
        ("a\r\nb\r\nc\x1b[S", ["b", "c", "", ""]),
        ("a\r\nb\x1b[T", ["", "a", "b", ""]),
        ("a\r\nb\r\nc\r\nd\x1b[2;3r\x1b[3H\nx", ["a", "c", "x", "d"]),
        ("a\x1bMb", [" b", "a", "", ""]),
        ("a\x1bEb", ["a", "b", "", ""]),
        ("a\x1b7\x1b[3;3Hb\x1b8c\x1b8d", ["ad", "", "  b", ""]),
        ("a\r\nb\x1b[2J", ["", "", "", ""]),
        ("\x1b(0lqk\x1b(Bq", ["┌─┐q", "", "", ""]),
        ("\x1b[?4m\x1b[>4;2m\x1bP+q544e\x1b\\\x1b_x\x1b\\\x1b]1337;x\aok", ["ok", "", "", ""]),
        ("012345678你", ["012345678", "你", "", ""]),
        ("你好\rx", ["x 好", "", "", ""]),
        ("old\x1b[?1049h\x1b[Hnew", ["new", "", "", ""]),
        ("old\x1b[?1049h\x1b[Hnew\x1b[?1049l!", ["old!", "", "", ""]),
        ("old\x1bcnew", ["new", "", "", ""]),
    ],
)
def test_screen(make, output, rows):
    assert shown(make(output)) == rows
    bytewise = make()
    for byte in output.encode():
        bytewise.feed(bytes([byte]))
    assert shown(bytewise) == rows


@pytest.mark.parametrize(
    ("sgr", "style"),
    [
        ("31;102", Style(1, 10)),
        ("38;5;200;48;2;1;2;3", Style(200, RGB | 0x010203)),
        ("38:2::1:2:3", Style(RGB | 0x010203)),
        ("1;3;9", Style(flags=grid.BOLD | grid.ITALIC | grid.STRIKE)),
        ("2;7;8;53", Style(flags=grid.FAINT | grid.INVERSE | grid.INVISIBLE | grid.OVERLINE)),
        ("1;2;22;4", Style(underline=grid.SINGLE)),
        ("21", Style(underline=grid.DOUBLE)),
        ("4:3;58:2::255:0:0", Style(underline=grid.CURLY, underline_color=RGB | 0xFF0000)),
        ("4:5;58;5;9", Style(underline=grid.DASHED, underline_color=9)),
        ("31;4;0", Style()),
    ],
)
def test_styles(make, sgr, style):
    session = make(f"\x1b[{sgr}mx\x1b[my")
    assert (style_at(session, 0), style_at(session, 1)) == (style, Style())


def test_erasing_keeps_the_background_alone(make):
    session = make("\x1b[4;44m\x1b[K\r\n\x1b[48;2;250;251;252m\x1b[K")
    assert style_at(session, 9) == Style(bg=4)
    assert style_at(session, 9, 1) == Style(bg=RGB | 0xFAFBFC)


def test_a_frame_does_not_change_with_later_output(make):
    session = make("one\r\ntwo")
    before = session.frame()
    session.feed(b"!")
    assert (row_texts(before)[1], row_texts(session.frame())[1]) == ("two", "two!")


@pytest.mark.parametrize(("mode", "family_cols"), [("l", 6), ("h", 2)])
def test_clusters_stay_on_the_grid_and_copy_unchanged(make, mode, family_cols):
    text = f"你e\u0301{FAMILY}x"
    session = make(f"\x1b[?2027{mode}{text}", cols=20)
    cells = session.emulator.cells(0)
    assert cells[:3] == ["你", "", "e\u0301"]
    assert cells.index("x") == 3 + family_cols
    assert [cell for cell, _ in unpacked(session.frame())[0]] == cells[: 4 + family_cols]
    assert session.all_text() == text


def test_cursor(make):
    assert make("ab\r\nc").frame().cursor == (1, 1, True, "block", False)
    assert make("\x1b[5 q\x1b[?25l").frame().cursor == (0, 0, False, "bar", True)
    session = make("\x1b[4 q")
    assert session.frame().cursor.shape == "underline"
    session.emulator.set_default_cursor("bar", False)
    session.feed(b"\x1b[0 q")
    assert session.frame().cursor.shape == "bar"


def test_modes(make):
    assert make().modes() == Modes()
    session = make("\x1b[?1;1002;1006;1004;2004h\x1b[>4;2m\x1b[?1049h")
    assert session.modes() == Modes(
        application_cursor=True,
        modify_other_keys=True,
        bracketed_paste=True,
        focus_events=True,
        mouse_tracking=1002,
        mouse_format=1006,
        wheel_as_arrows=True,
    )
    session.feed(b"\x1b[>1u\x1b[>3u\x1b[<u")
    assert session.modes().kitty_flags == 1
    session.feed(b"\x1b[?1049l")
    assert session.modes().kitty_flags == 0


def test_programs_change_and_reset_colours(make):
    session = make("\x1b]4;1;#102030\a\x1b]11;rgb:aa/bb/cc\a")
    palette = session.frame().palette
    assert (palette.indexed[1], palette.background) == (0x102030, 0xAABBCC)
    session.feed(b"\x1b]104\a\x1b]111\a")
    assert session.frame().palette == DEFAULT_PALETTE.completed()


def test_viewport_stays_put_until_it_is_at_the_bottom(make):
    session = make("\r\n".join(map(str, range(10))))
    session.emulator.scroll_to(2)
    session.feed(b"\r\n10")
    assert shown(session) == ["2", "3", "4", "5"]
    assert session.frame()[1:4] == (None, 2, 11)
    session.emulator.scroll_to(99)
    session.feed(b"\r\n11")
    assert shown(session) == ["8", "9", "10", "11"]


def test_text_of_ranges(make):
    emulator = make("0123456789abc  \r\n\r\nxyz").emulator
    assert emulator.text(Point(0, 8), Point(3, 2)) == "89abc\n\nxy"
    assert emulator.text(Point(0, 8), Point(2, 0), join=False) == "89\nabc"
    assert emulator.text(Point(0, 1), Point(3, 3), rectangle=True) == "12\nbc\n\nyz"
    assert emulator.text(Point(1, 1), Point(1, 1)) == ""
    assert [emulator.wrapped(row) for row in range(3)] == [True, False, False]


def test_reflow_keeps_text_cursor_and_anchors(make):
    session = make("first\r\n0123456789你好abc\r\n$ ")
    anchor = session.emulator.anchor(Point(2, 4))
    for cols in (5, 7, 30, 3, 10):
        session.resize(cols, 4)
        assert session.all_text() == "first\n0123456789你好abc\n$"
        assert session.emulator.cells(anchor.point.row)[anchor.point.col] == "a"
        assert session.emulator.cursor().col == 2


def test_an_anchor_at_the_end_of_a_line_stays_there(make):
    session = make("keep this\r\n")
    end = session.emulator.anchor(Point(0, 9))
    session.resize(6, 4)
    assert end.point == Point(1, 3)


def test_height_changes_move_rows_to_and_from_scrollback(make):
    session = make("a\r\nb\r\nc\r\nd")
    session.resize(10, 2)
    assert shown(session) == ["c", "d"]
    session.resize(10, 5)
    assert shown(session) == ["a", "b", "c", "d", ""]


def test_trimming_moves_anchors_and_then_ends_them(make):
    session = make("old", cols=200)
    old = session.emulator.anchor(Point(0, 0))
    session.feed(b"\r\n" * 1500 + b"new")
    new = session.emulator.anchor(session.emulator.cursor())
    session.feed(b"\r\n" * 90)
    assert old.point is None
    assert session.emulator.text(Point(new.point.row, 0), new.point) == "new"
    assert 100 <= session.emulator.total_rows - 4 <= 400
    session.clear_scrollback()
    assert (new.point, session.emulator.total_rows) == (None, 4)


def test_hyperlinks(make):
    emulator = make("a\x1b]8;;https://example.com/x\x1b\\b\x1b]8;;\x1b\\c").emulator
    address = None if emulator.name == "evp" else "https://example.com/x"
    links = [emulator.hyperlink(Point(0, col)) for col in range(3)]
    assert links == [None, address, None]


def test_search_across_wrapped_rows_and_wide_characters(make):
    session = make("12345678 needle\r\n\r\n你好 needle 好")
    assert session.search(re.compile("8 needle")) == [(Point(0, 7), Point(1, 5))]
    assert session.search(re.compile("好|x*")) == [
        (Point(3, 2), Point(3, 4)),
        (Point(4, 2), Point(4, 4)),
    ]
    assert session.search(re.compile("needle"), limit=1) == [(Point(3, 5), Point(4, 1))]
    line = session.logical_line(4)
    assert (line.text, line.offset(Point(3, 3))) == ("你好 needle 好", 1)


@pytest.mark.parametrize("then", ["", "\x1b[?1049hvim", "\x1b[?1049hvim\x1b[3"])
def test_dump_and_preload(make, then):
    dump = make("gone\r\n\x1b[31m0123456789ab\x1b[m\r\n$" + then).dump(max_rows=3)
    restored = make(cols=20)
    restored.preload(dump)
    restored.feed(b"new")
    assert restored.all_text() == "0123456789ab\n$\nnew"
    assert (style_at(restored, 11), style_at(restored, 0, 2)) == (Style(1), Style())


def test_only_finished_frames_are_shown(make):
    session = make()
    for number in range(3):
        session.feed(b"\x1b[?2026h\x1b[2J\x1b[H" + b"\r\n" * 1000 + b"half")
        assert shown(session)[3] == (f"half done{number - 1}" if number else "")
        session.feed(b" done%d\x1b[?2026l" % number)


def test_an_endless_hold_is_broken(make, monkeypatch):
    session = make("\x1b[?2026hlate")
    assert shown(session)[0] == ""
    deadline = session.emulator.held_until
    monkeypatch.setattr("time.monotonic", lambda: deadline)
    assert shown(session)[0] == "late"
    assert session.emulator.held_until is None
