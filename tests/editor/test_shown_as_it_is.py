"""Whatever a line holds, it leaves pixels on the screen, in the editor and in a review."""

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest

from terax_qt.agent.approval import ProposedChange
from terax_qt.core.schema import editor as editor_settings
from terax_qt.ui.diff.review import ReviewPane

RIGHT_TO_LEFT = ["שלום עולם", "مرحبا بالعالم", "שלום = 1", "# می‌خواهم", "שָׁלוֹם", "١٢ ٣٤", "𞤀𞤣𞤤"]
INVISIBLE = "\u202e\u2066\u200f\u061c\u200b\u200c\u200d\ufe0f\u3164\xad\ufeff\U000e0041\u05b8"
FAMILY = "👨\u200d👩\u200d👧"


def row_image(view, line):
    start = view.point_at(view.positionFromLine(line))
    area = QRect(start.x(), start.y() + 1, 400, view.textHeight(line) - 2)
    return view.viewport().grab().toImage().copy(area)


def inked_columns(image):
    """The columns that hold a pixel far brighter or darker than the row's background."""
    background = image.pixelColor(image.width() - 1, 0).lightness()
    return [
        x
        for x in range(image.width() // 2)
        if any(
            abs(image.pixelColor(x, y).lightness() - background) > 70 for y in range(image.height())
        )
    ]


@pytest.fixture(params=["editor", "review"])
def show(request, edit, workbench, until, tmp_path):
    """Shows lines after a first one, and returns the view and each line's row."""

    def show_lines(lines):
        text = "".join(f"{line}\n" for line in ["first", *lines])
        if request.param == "editor":
            view = edit("a.txt", text).view
        else:
            change = ProposedChange(str(tmp_path / "a.txt"), "first\n", text)
            pane = ReviewPane(workbench, workbench.host, [change], lambda _: None)
            workbench.window.add_pane(pane)
            until(lambda: pane.decisions is not None)
            view = pane.view.column
        view.viewport().grab()
        rows = [view.document.line_text(row) for row in range(view.lineCount())]
        return view, [rows.index(line) for line in lines]

    return show_lines


def test_right_to_left_lines_are_drawn_across_their_width(show):
    view, rows = show(RIGHT_TO_LEFT)
    for row, line in zip(rows, RIGHT_TO_LEFT, strict=True):
        start, end = view.positionFromLine(row), view.lineEndPosition(row)
        width = view.pointXFromPosition(end) - view.pointXFromPosition(start)
        inked = inked_columns(row_image(view, row))
        assert width > 15, line
        assert inked[0] < 6 and width - 8 < inked[-1] < width + 3, line


def test_no_line_is_blank_that_holds_a_character_without_a_shape(show):
    view, rows = show(list(INVISIBLE))
    blank = [
        f"U+{ord(character):04X}"
        for row, character in zip(rows, INVISIBLE, strict=True)
        if not inked_columns(row_image(view, row))
    ]
    assert blank == []


def test_an_override_is_named_and_reorders_nothing(show):
    view, (plain, tricked) = show(["abc def", "abc def\u202e ghi"])
    assert view.representation("\u202e") == b"U+202E"
    before = QRect(0, 0, view.textWidth(0, "abc def") - 1, 12)
    assert row_image(view, plain).copy(before) == row_image(view, tricked).copy(before)


def test_the_first_word_is_on_the_right_for_the_eye_and_the_mouse(edit):
    view = edit("a.txt", "\nשלום עולם\n").view
    view.setSel(1, 1 + len("שלום".encode()))
    image = row_image(view, 1)
    left, right = view.point_at(1), view.point_at(view.lineEndPosition(1))
    width = right.x() - left.x()
    assert image.pixelColor(4, 0) == image.pixelColor(300, 0) != image.pixelColor(width - 6, 0)
    QTest.mouseDClick(view.viewport(), Qt.MouseButton.LeftButton, pos=left + QPoint(8, 6))
    assert view.document.slice(view.wordStartPosition(view.currentPos(), True))[:4] == "עולם"


def test_ligatures_follow_the_setting(edit, workbench):
    view = edit("a.txt", "a >= b\n").view
    assert view.representation(">") == b">"
    workbench.settings.set(editor_settings.LIGATURES, True)
    assert view.representation(">") == b""


@pytest.mark.parametrize("vim", [False, True])
def test_backspace_and_delete_take_a_whole_cluster(edit, press, write, workbench, vim):
    workbench.settings.set(editor_settings.VIM, vim)
    pane = edit("a.txt", f"{FAMILY}🇯🇵e\u0301|🇫🇷🇯🇵{FAMILY}👍🏽\n")
    write("i" * vim)
    press("Del")
    assert pane.text().startswith("🇯🇵e")
    press("Del", "Del", "End", "Backspace", "Backspace")
    assert pane.text() == "|🇫🇷🇯🇵\n"
    press("Backspace")
    assert pane.text() == "|🇫🇷\n"


def test_arrows_pass_a_whole_cluster(edit, press):
    pane = edit("a.txt", f"{FAMILY}🇯🇵x\n")
    press("Right", "Shift+Right")
    assert pane.selected_text() == "🇯🇵"


def test_a_stray_byte_is_announced_shown_and_kept(edit, folder, press, write):
    data = "café ☃\n".encode() + b"it\x92s\n"
    pane = edit("a.txt", data)
    assert pane.buffer.encoding.label == "UTF-8" and pane.text().startswith("café ☃")
    pane.view.viewport().grab()
    assert pane.view.representation(pane.view.document.line_text(1)[2]) == b"x92"
    write("x")
    press("Ctrl+S")
    assert (folder / "a.txt").read_bytes() == b"x" + data
    assert "0x92 on line 2 is not valid UTF-8" in pane.notice.label.text()
    assert not pane.buffer.conflict and not pane.modified()


def test_a_guessed_encoding_is_announced_until_one_is_chosen(edit, until):
    pane = edit("a.txt", "Привет, мир\n".encode("cp1251"))
    assert "guessed to be Windows-1251" in pane.notice.label.text()
    assert list(pane.notice.buttons) == ["Reopen as…", "Dismiss"]
    pane.file.follower.revert("cp1251")
    until(pane.notice.isHidden)
