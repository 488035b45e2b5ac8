"""What reaches the pixels, on both renderers."""

import base64
import random

import pytest
import shiboken6
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QOpenGLExtraFunctions
from PySide6.QtWidgets import QApplication, QWidget

from terax_qt.core.schema import terminal as options
from terax_qt.features.terminal.view import atlas, renderer_trial, renderers, widget
from terax_qt.features.terminal.view.gpu import pipeline
from terax_qt.vt import kernel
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


PIECES = [
    *(
        "word ",
        "a longer line of text ",
        "你好",
        "e\u0301",
        "👩",
        "➜",
        "\uf07b ",
        "=> ",
        "▀",
        "שלום ",
    ),
    *("\r\n", "\r\n", "row\r\n" * 3, "\x1b[H\x1bM\x1bM", "\x1b[K", "\x1b[2L", "\x1b[3P"),
    *("\x1b[3;3H", "\x1b[10H", "\x1b[2;9r", "\x1b[r", "\x1b[?25h", "\x1b[5 q", "\x1b[2 q"),
    *(f"\x1b[{style}m" for style in ("0", "0", "3", "1;31", "44", "7", "4:3", "9", "2")),
    "\x1b_Ga=T,f=24,s=1,v=1,c=4,r=2,q=2,z=-1,C=1;/wAA\x1b\\",
    *["\x1b_Ga=d\x1b\\"] * 3,
]


@pytest.mark.parametrize("seed", range(4))
def test_a_picture_made_in_steps_equals_one_drawn_afresh(make_view, seed):
    rng, view = random.Random(seed), make_view(rows=10)
    for _ in range(60):
        write(view, "".join(rng.choices(PIECES, k=3)))
        stepwise = view.surface._image.copy()
        view.surface._scene = None
        view.redraw()
        stepwise.setDevicePixelRatio(view.surface._image.devicePixelRatio())
        assert view.surface._image == stepwise


def test_both_renderers_show_the_same_pixels(make_view, settings, qtbot):
    view = make_view("".join(random.Random(1).choices(PIECES[:-4], k=150)) + "\x1b[2 q", rows=10)
    view.select(Point(view.top + 2, 3), Point(view.top + 4, 9))
    raster = view.grab().toImage()
    settings.override(options.RENDERER, "gpu")
    qtbot.waitUntil(lambda: view.windowHandle().isActive() and view.hasFocus(), timeout=30_000)
    gpu = view.grab().toImage()
    assert view.surface.name == "gpu"
    assert max(abs(a - b) for a, b in zip(raster.constBits(), gpu.constBits(), strict=True)) <= 2


def test_raster_paints_changed_cells_and_scrolls_by_copying(make_view, monkeypatch):
    view = make_view(HIDE_CURSOR + "".join(f"row {it}\r\n" for it in range(12)), rows=10)
    painted, paint = [], kernel.paint

    def spy(*arguments):
        areas = arguments[-1][: paint(*arguments)]
        painted.extend((it.stop_col - it.first_col) * (it.stop_row - it.first_row) for it in areas)
        return len(areas)

    monkeypatch.setattr(kernel, "paint", spy)
    write(view, "ooo")
    write(view, "\r\nooooo")
    assert painted == [3, 2]


def test_complex_scripts_are_shaped_inside_their_cells(show):
    def ink(row, first, count):
        lines = cell(view, row, first, count)
        return [any(column) for column in zip(*lines, strict=True)]

    view = show("שלום ו |\r\nו\r\nببب\r\nकि |\r\nि\r\nक", rows=7)
    # The phrase starts at the right, so its last word, a thin stroke, is at the left.
    first, stroke = (ink(row, 0, 6) for row in (0, 1))
    assert first[first.index(True) :].index(False) <= sum(stroke) + 1
    assert not any(ink(0, 6, 1))
    joined = ink(2, 0, 3)
    assert all(joined[joined.index(True) : len(joined) - joined[::-1].index(True)])
    # Alone, the vowel sign gets a dotted circle. With its consonant it moves in front of that.
    assert cell(view, 3, 1) != cell(view, 4, 0) and cell(view, 3, 0) != cell(view, 5, 0)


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


@pytest.fixture
def after_frames(monkeypatch, qtbot):
    """Tells a view that its frames took so many milliseconds, and gives its renderer then."""
    monkeypatch.setattr(renderers, "_LINUX_GPU_DEVICES", ("/",))
    monkeypatch.setattr(renderers, "is_hardware", lambda _: True)
    note = renderer_trial.RendererTrial.note
    monkeypatch.setattr(renderer_trial.RendererTrial, "note", lambda *_: None)

    def after_frames(view, milliseconds):
        for _ in range(renderer_trial.FRAMES):
            note(view.trial, milliseconds / 1000)
        qtbot.waitUntil(lambda: (view.surface.name == "gpu") == view.trial.wants_gpu)
        return view.surface.name

    return after_frames


def test_auto_tries_the_gpu_when_raster_is_slow_and_keeps_the_faster(make_view, after_frames):
    view = make_view(HIDE_CURSOR + "█")
    assert [after_frames(view, it) for it in (2, 12, 4)] == ["raster", "gpu", "gpu"]
    assert colors(view, 0, 0) == {TEXT}


def test_a_gpu_that_lost_is_tried_again_only_at_another_size(make_view, after_frames):
    view = make_view()
    assert [after_frames(view, it) for it in (12, 15)] == ["gpu", "raster"]
    assert after_frames(make_view(), 12) == "raster"
    assert after_frames(make_view(cols=80, rows=24), 12) == "gpu"


def test_auto_loads_no_opengl_for_a_prompt_and_never_takes_a_software_driver(
    make_view, monkeypatch, qtbot
):
    asked = []
    monkeypatch.setattr(renderers, "_LINUX_GPU_DEVICES", ("/",))
    monkeypatch.setattr(renderers, "gl_renderer", lambda: asked.append(1) or "llvmpipe (LLVM 15)")
    monkeypatch.setattr(renderer_trial, "SLOW", 0)
    view = make_view("$ ")
    assert not asked
    qtbot.waitUntil(lambda: write(view, "x") or bool(asked), timeout=30_000)
    assert not view.trial.wants_gpu


@pytest.mark.qt_log_ignore("QOpenGLShader", r"\*\*\*", "#version")
def test_raster_takes_over_when_the_gpu_fails(make_view, settings, monkeypatch, qtbot):
    settings.override(options.RENDERER, "gpu")
    monkeypatch.setattr(pipeline, "_FRAGMENT", "broken")
    view = make_view(HIDE_CURSOR + "█")
    qtbot.waitUntil(lambda: view.surface.name == "raster", timeout=30_000)
    assert colors(view, 0, 0) == {TEXT}


def test_a_full_atlas_starts_over(show, monkeypatch):
    monkeypatch.setattr(atlas, "MAX_BYTES", 30_000)
    view = show("first\r\n")
    first = cell(view, 0, 0, 5)
    for code in range(0x4E00, 0x4E60, 8):
        write(view, "\r" + "".join(map(chr, range(code, code + 8))))
    assert cell(view, 0, 0, 5) == first and len(view.surface._scene.atlas.pixels) < 50_000


def test_raster_takes_over_when_the_gpu_draws_wrongly(make_view, settings, monkeypatch, qtbot):
    settings.override(options.RENDERER, "gpu")
    monkeypatch.setattr(pipeline.Pipeline, "draw", lambda *_: None)
    view = make_view(HIDE_CURSOR + "█")
    qtbot.waitUntil(lambda: view.surface.name == "raster", timeout=30_000)
    assert colors(view, 0, 0) == {TEXT}
