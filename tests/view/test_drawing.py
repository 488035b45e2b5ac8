"""What reaches the pixels, on both renderers."""

import base64

import pytest
import shiboken6
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QOpenGLExtraFunctions
from PySide6.QtWidgets import QApplication, QWidget

from terax_qt.core.schema import terminal as options
from terax_qt.features.terminal.view import renderers, widget
from terax_qt.features.terminal.view.gpu import instances, pipeline
from terax_qt.vt.grid import DEFAULT_PALETTE, Point

TEXT, BLACK, RED = DEFAULT_PALETTE.foreground, 0, 0xFF0000
HIDE_CURSOR = "\x1b[?25l"


@pytest.fixture(params=["raster", "gpu"])
def show(request, make_view, settings):
    settings.override(options.RENDERER, request.param)

    def show(output, **sizes):
        view = make_view(HIDE_CURSOR + output, **sizes)
        assert view.surface.name == request.param
        return view

    return show


def cell(view, row, col, count=1):
    """The lines of its pixels."""
    image = view.grab().toImage().copy(view.cell_rect(Point(view.top + row, col), count).toRect())
    return [
        [image.pixel(x, y) & 0xFFFFFF for x in range(image.width())] for y in range(image.height())
    ]


def colors(view, row, col, count=1):
    return {pixel for line in cell(view, row, col, count) for pixel in line}


def write(view, output):
    view.session.feed(output.encode())
    view.redraw()


def test_every_style_looks_different(show):
    styles = ["0", "1", "2", "3", "7", "8", "9", "53", "4", "4:2", "4:3", "4:4", "4:5", "4;58;5;9"]
    view = show("".join(f"\x1b[0;{style}mx\x1b[m " for style in styles), cols=30)
    assert len({str(cell(view, 0, 2 * col)) for col in range(len(styles))}) == len(styles)
    assert colors(view, 0, 2 * styles.index("8")) == {BLACK}
    assert RED in colors(view, 0, 2 * styles.index("4;58;5;9"))


def test_boxes_and_powerline_have_no_seams(show, settings):
    settings.override(options.LINE_HEIGHT, 1.4)
    view = show("├──┼\r\n│██ \x1b[38;2;255;0;0m█\ue0b0")
    assert any(set(line) == {TEXT} for line in cell(view, 0, 1, 2))
    assert any(
        set(column) == {TEXT} for column in zip(*cell(view, 0, 0), *cell(view, 1, 0), strict=True)
    )
    assert colors(view, 1, 1, 2) == {TEXT}
    assert {line[0] for line in cell(view, 1, 5)[3:-3]} == {RED}


@pytest.mark.parametrize(("mode", "family_cols"), [("l", 4), ("h", 2)])
def test_fallback_fonts_stay_on_the_grid(show, mode, family_cols):
    view = show(f"\x1b[?2027{mode}你好e\u0301👩\u200d🚀 █\r\n\uf07b \uf113 \U0010fffd")
    assert cell(view, 0, 0, 2) != cell(view, 0, 2, 2)  # as two missing glyphs would be
    assert any(pixel >> 16 != pixel & 255 for pixel in colors(view, 0, 5, 2))
    assert colors(view, 0, 6 + family_cols) == {TEXT}
    assert colors(view, 0, 7 + family_cols) == {BLACK}
    assert len({str(cell(view, 1, col)) for col in (0, 2, 4)}) == 3


def test_ligatures_are_optional(show, settings):
    view = show("=> =")
    assert [line[:-1] for line in cell(view, 0, 0)] == [line[:-1] for line in cell(view, 0, 3)]
    apart = cell(view, 0, 0, 2)
    settings.override(options.LIGATURES, True)
    assert cell(view, 0, 0, 2) != apart


def test_cursor_shapes(show):
    view = show("\x1b[?25h")
    assert colors(view, 0, 0) == {TEXT}
    write(view, "\x1b[6 q")
    assert {(line[0], line[-1]) for line in cell(view, 0, 0)} == {(TEXT, BLACK)}
    write(view, "\x1b[4 q")
    assert [set(line) for line in cell(view, 0, 0)[:: view.metrics.height - 1]] == [{BLACK}, {TEXT}]
    view.clearFocus()
    middle = cell(view, 0, 0)[8]
    assert (middle[0], middle[4], middle[-1]) == (TEXT, BLACK, TEXT)


def test_kitty_images_scroll_with_the_text_and_can_be_deleted(show):
    image, png = QImage(4, 4, QImage.Format.Format_RGB32), QBuffer()
    image.fill(RED)
    image.save(png, "PNG")
    data = base64.b64encode(bytes(png.data())).decode()
    view = show(f"\r\n\x1b_Ga=T,f=100,c=2,r=2,z=-1,q=2;{data}\x1b\\\x1b[2;2H█")
    assert (colors(view, 1, 0), colors(view, 1, 1), colors(view, 0, 0)) == ({RED}, {TEXT}, {BLACK})
    write(view, "\x1b[5H\n")
    assert (colors(view, 0, 0), colors(view, 2, 0)) == ({RED}, {BLACK})
    write(view, "\x1b_Ga=d\x1b\\")
    assert colors(view, 0, 0) == {BLACK}


def test_only_changed_rows_are_drawn_and_the_result_is_the_same(show):
    view = show("".join(f"row {number}\r\n" for number in range(12)), rows=10)
    view.grab()
    before = view.surface.rows_painted
    write(view, "x")
    assert view.surface.rows_painted == before + 1
    write(view, "\r\nnext")
    assert view.surface.rows_painted == before + 2
    pieced_together = view.grab().toImage()
    view.set_zoom(2)
    view.set_zoom(1)
    view.scroll_to_bottom()
    assert view.grab().toImage() == pieced_together


def test_a_hidden_terminal_draws_nothing_and_catches_up(show, qtbot):
    view = show("")
    view.hide()
    with (
        qtbot.assertNotEmitted(view.frame_shown),
        qtbot.waitSignal(QApplication.clipboard().dataChanged),
    ):
        view.session.feed("█\x1b]52;c;b25l\a".encode())
    with qtbot.waitExposed(view):
        view.show()
    assert colors(view, 0, 0) == {TEXT}


def test_an_unfinished_frame_is_drawn_only_after_the_timeout(show, qtbot):
    view = show("█")
    view.session.feed(b"\x1b[?2026h\x1b[2J")
    view.session.emulator.held_until += 1000
    view.redraw()
    assert colors(view, 0, 0) == {TEXT}
    view.session.emulator.held_until -= 1000.9
    view.redraw()
    qtbot.waitUntil(lambda: colors(view, 0, 0) == {BLACK}, timeout=30_000)


def test_the_bell_flashes(show, qtbot, monkeypatch):
    monkeypatch.setattr(widget, "FLASH_MS", 100_000)
    view = show("\a")
    qtbot.waitUntil(lambda: colors(view, 0, 0) != {BLACK}, timeout=30_000)
    monkeypatch.setattr(widget, "FLASH_MS", 1)
    qtbot.waitUntil(lambda: write(view, "\a") or colors(view, 0, 0) == {BLACK}, timeout=30_000)


def test_it_survives_a_move_to_another_window(show, qtbot):
    view, window = show("█"), QWidget()
    view.setParent(window)
    with qtbot.waitExposed(window):
        window.show()
    write(view, "█")
    assert colors(view, 0, 0, 2) == {TEXT}
    view.setParent(None)
    window.close()


def test_no_wrapper_can_outlive_the_functions_of_a_context(make_view, settings):
    settings.override(options.RENDERER, "gpu")
    assert colors(make_view(HIDE_CURSOR + "█"), 0, 0) == {TEXT}
    wrappers = shiboken6.Shiboken.getAllValidWrappers()
    functions = [each for each in wrappers if isinstance(each, QOpenGLExtraFunctions)]
    assert {shiboken6.ownedByPython(each) for each in functions} == {True}


def test_auto_takes_the_gpu_only_on_hardware(make_view, monkeypatch):
    monkeypatch.setattr(renderers, "_LINUX_GPU_DEVICES", ("/",))
    for driver, name in [("llvmpipe (LLVM 15)", "raster"), (None, "raster"), ("Apple M2", "gpu")]:
        monkeypatch.setattr(renderers, "gl_renderer", lambda driver=driver: driver)
        assert make_view().surface.name == name


@pytest.mark.qt_log_ignore("QOpenGLShader", r"\*\*\*", "#version")
def test_raster_takes_over_when_the_gpu_fails(make_view, settings, monkeypatch, qtbot):
    settings.override(options.RENDERER, "gpu")
    monkeypatch.setattr(pipeline, "_FRAGMENT", "broken")
    view = make_view(HIDE_CURSOR + "█")
    qtbot.waitUntil(lambda: view.surface.name == "raster", timeout=30_000)
    assert colors(view, 0, 0) == {TEXT}


def test_a_full_atlas_starts_over(make_view, settings, monkeypatch):
    settings.override(options.RENDERER, "gpu")
    monkeypatch.setattr(instances, "FIRST_ATLAS_SIDE", 64)
    monkeypatch.setattr(instances, "LAST_ATLAS_SIDE", 128)
    view = make_view(HIDE_CURSOR + "first\r\n")
    first = cell(view, 0, 0, 5)
    for code in range(0x4E00, 0x4E60, 8):
        write(view, "\r" + "".join(map(chr, range(code, code + 8))))
    assert (view.surface.name, cell(view, 0, 0, 5)) == ("gpu", first)
