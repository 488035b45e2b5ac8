"""Input methods, the mouse, selection, the clipboard and drops."""

import subprocess

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QClipboard, QDropEvent, QInputMethodEvent, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from terax_qt.core.schema import terminal as options
from terax_qt.features.terminal.view.keyboard import Keyboard
from terax_qt.features.terminal.view.transfer import quote_path
from terax_qt.vt.emulator import Modes
from terax_qt.vt.grid import Point
from terax_qt.vt.keys import encode_key

LEFT, Mod = Qt.MouseButton.LeftButton, Qt.KeyboardModifier


def at(view, row, col):
    """A little inside the cell's left edge."""
    return (view.cell_rect(Point(view.top + row, col)).topLeft() + QPointF(2, 4)).toPoint()


def drag(qtbot, view, start, end, held=Mod.NoModifier):
    qtbot.mousePress(view, LEFT, held, at(view, *start))
    qtbot.mouseMove(view, at(view, *end))
    qtbot.mouseRelease(view, LEFT, held, at(view, *end))


def wheel(view, angle, held=Mod.NoModifier):
    where, phase = QPointF(at(view, 0, 0)), Qt.ScrollPhase.NoScrollPhase
    none = Qt.MouseButton.NoButton
    event = QWheelEvent(where, where, QPoint(), QPoint(0, angle), none, held, phase, False)
    QApplication.sendEvent(view, event)


def compose(view, preedit, commit=""):
    event = QInputMethodEvent(preedit, [])
    event.setCommitString(commit)
    QApplication.sendEvent(view, event)


def test_only_committed_text_is_sent_and_preedit_is_drawn_at_the_cursor(make_view, sent):
    view = make_view("$ ")
    before = view.grab().toImage()
    cursor = view.inputMethodQuery(Qt.InputMethodQuery.ImCursorRectangle)
    assert cursor == view.cell_rect(Point(0, 2)).toRect()
    compose(view, "nihao")
    last_letter = view.cell_rect(Point(0, 6)).toRect()
    assert view.grab(last_letter).toImage() != before.copy(last_letter)
    sent(view, b"")
    compose(view, "", "你好")
    assert view.grab().toImage() == before
    compose(view, "나", "가")
    sent(view, "你好가".encode())


@pytest.mark.parametrize(
    ("system", "key", "held", "text", "option_as_alt", "data"),
    [
        ("darwin", Qt.Key.Key_B, Mod.AltModifier, "∫", False, "∫"),
        ("darwin", Qt.Key.Key_B, Mod.AltModifier, "∫", True, "\x1bb"),
        ("darwin", Qt.Key.Key_C, Mod.MetaModifier, "", False, "\x03"),
        ("darwin", Qt.Key.Key_C, Mod.ControlModifier, "c", False, ""),
        ("darwin", Qt.Key.Key_Up, Mod.KeypadModifier, "", False, "\x1b[A"),
        ("win32", Qt.Key.Key_7, Mod.ControlModifier | Mod.AltModifier, "{", False, "{"),
        ("win32", Qt.Key.Key_B, Mod.ControlModifier | Mod.AltModifier, "", False, "\x1b\x02"),
    ],
)
def test_modifiers_of_other_systems(qapp, system, key, held, text, option_as_alt, data):
    event = QKeyEvent(QEvent.Type.KeyPress, key, held, text)
    assert encode_key(Keyboard(system).translate(event, option_as_alt), Modes()) == data.encode()


def test_selecting_cells_words_lines_and_rectangles(make_view, qtbot):
    view = make_view("see src/a.py:3. then 你好 wraps\r\nsecond")
    drag(qtbot, view, (0, 16), (1, 2))
    assert view.selected_text() == "then 你"
    assert QApplication.clipboard().text(QClipboard.Mode.Selection) == "then 你"
    qtbot.mouseClick(view, LEFT, Mod.ShiftModifier, at(view, 2, 3))
    assert view.selected_text() == "then 你好 wraps\nsec"
    interval = QApplication.doubleClickInterval()
    QApplication.setDoubleClickInterval(60_000)
    for selected in ("", "src/a.py:3", "see src/a.py:3. then 你好 wraps"):
        qtbot.mouseClick(view, LEFT, pos=at(view, 0, 6))
        assert view.selected_text() == selected
    QApplication.setDoubleClickInterval(interval)
    drag(qtbot, view, (2, 1), (0, 3), Mod.AltModifier)
    assert view.selected_text() == "ee\n你\nec"


def test_a_selection_follows_its_text_and_typing_ends_it(make_view, qtbot):
    view = make_view("keep this\r\n")
    drag(qtbot, view, (0, 5), (0, 9))
    view.session.feed(b"more\r\n" * 20)
    view.session.resize(6, 5)
    view.copy()
    assert QApplication.clipboard().text() == "this"
    qtbot.keyClick(view, "x")
    assert view.selected_text() == ""


def test_dragging_past_the_top_scrolls(make_view, qtbot):
    view = make_view("\r\n".join(map(str, range(30))))
    qtbot.mousePress(view, LEFT, pos=at(view, 4, 2))
    qtbot.mouseMove(view, QPoint(1, -200))
    qtbot.waitUntil(lambda: view.top == 0, timeout=30_000)
    qtbot.mouseRelease(view, LEFT, pos=QPoint(1, -200))
    assert view.selected_text().split() == list(map(str, range(30)))


def test_scrolling_by_wheel_keys_and_bar(make_view, qtbot):
    view = make_view("\r\n".join(map(str, range(30))))
    for _ in range(4):
        wheel(view, 30)
    qtbot.waitUntil(lambda: view.top == 22, timeout=30_000)
    assert (view.scrollbar.value(), view.scrollbar.isVisible()) == (22, True)
    qtbot.keyClick(view, Qt.Key.Key_PageUp, Mod.ShiftModifier)
    assert view.top == 18
    view.scrollbar.setValue(3)
    qtbot.waitUntil(lambda: view.top == 3, timeout=30_000)
    qtbot.keyClick(view, "x")
    assert view.top == 25


def test_the_mouse_goes_to_a_program_that_asks_unless_shift_is_held(make_view, qtbot, sent):
    view = make_view("hello\x1b[?1002;1006h")
    drag(qtbot, view, (0, 0), (1, 3))
    wheel(view, 120)
    sent(view, b"\x1b[<0;1;1M\x1b[<32;4;2M\x1b[<0;4;2m\x1b[<64;1;1M")
    drag(qtbot, view, (0, 1), (0, 4), Mod.ShiftModifier)
    assert view.selected_text() == "ell"
    qtbot.mouseClick(view, Qt.MouseButton.MiddleButton, Mod.ShiftModifier)
    sent(view, b"ell")


def test_focus_is_reported(make_view, sent):
    view = make_view("\x1b[?1004h")
    view.clearFocus()
    view.setFocus()
    sent(view, b"\x1b[O\x1b[I")


def test_a_program_sets_the_clipboard_unless_that_is_off(make_view, qtbot, settings):
    view = make_view("\x1b]52;c;b25l\a")
    qtbot.waitUntil(lambda: QApplication.clipboard().text() == "one", timeout=30_000)
    settings.override(options.CLIPBOARD_WRITE, False)
    view.session.feed(b"\x1b]52;c;dHdv\a")
    with qtbot.waitSignal(view.frame_shown):  # which is asked for after the clipboard
        view.session.feed(b"after")
    assert QApplication.clipboard().text() == "one"


def test_dropped_files_become_quoted_paths(make_view, sent):
    view, data = make_view(), QMimeData()
    data.setUrls([QUrl.fromLocalFile("/a/it's here"), QUrl.fromLocalFile("/b/plain.txt")])
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    event = QDropEvent(QPointF(), actions, data, LEFT, Mod.ShiftModifier)
    view.dropEvent(event)
    sent(view, b"""'/a/it'"'"'s here' /b/plain.txt """)
    assert event.dropAction() == Qt.DropAction.CopyAction


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_shells_read_a_quoted_path_back(shell):
    paths = ["/a b/$HOME `x` *", '/it\'s\\ "é"\\', "/two\nlines\x1b's\\"]
    command = f"printf '%s:' {' '.join(quote_path(path, 'linux') for path in paths)}"
    printed = subprocess.run([shell, "-c", command], capture_output=True, text=True).stdout
    assert printed == "".join(f"{path}:" for path in paths)
