"""Real programs in a terminal, and the two renderers side by side in the real app."""

import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from tests.support.terminals import ENGINES, program, row_texts
from tests.support.waiting import wait_for

SAMPLE = (
    "\x1b[1mbold\x1b[0;3m italic \x1b[0;2mfaint \x1b[0;7minverse\x1b[0;9m strike"
    "\x1b[0;4:3;58;5;9m curly\x1b[m\n"
    "你好 한국어 😀 e\u0301 → \uf07b \x1b[44m main \x1b[34;42m\ue0b0\x1b[30m ok \x1b[m"
    " ╭─┬═╗ ░▒▓█ ⣿\n"
    "\x1b[38;2;255;128;0;48;5;17mThe quick brown fox jumps over the lazy dog\x1b[m\n"
    "\x1b_Ga=T,f=24,s=1,v=1,c=4,r=2,q=2;/wAA\x1b\\\nend\x1b[6 q"
)


@pytest.fixture(params=ENGINES)
def run(request, make_view, tmp_path):
    (tmp_path / "file").write_text("".join(f"line {number} 你好\n" for number in range(1, 201)))
    return lambda *argv: make_view(
        cols=80, rows=24, engine=request.param, program=program(*argv, cwd=tmp_path)
    )


@pytest.fixture
def see(qtbot):
    def see(view, row, text):
        def check():
            assert text in row_texts(view.frame)[row], view.session.screen_text()

        qtbot.waitUntil(check, timeout=30_000)

    return see


def test_vim(run, see, qtbot, tmp_path):
    view = run("sh", "-c", "echo before; vim --clean file; echo after; cat")
    see(view, 0, "line 1 你好")
    view.send_text("Gonew\x1b")
    see(view, 22, "new")
    qtbot.keyClick(view, Qt.Key.Key_Up)
    view.send_text("dd:vsplit\r")
    view.resize(view.size_for_grid(60, 20))
    see(view, 18, "file [+]")
    view.send_text(":wqa\r")
    see(view, 1, "after")
    assert view.session.all_text() == "before\nafter"
    assert (tmp_path / "file").read_text().endswith("line 199 你好\nnew\n")


def test_less(run, see, qtbot):
    view = run("less", "file")
    see(view, 22, "line 23 ")
    qtbot.keyClick(view, Qt.Key.Key_PageDown)
    see(view, 0, "line 24 ")
    qtbot.keyClick(view, Qt.Key.Key_Up)
    see(view, 0, "line 23 ")


def test_htop_takes_function_keys_and_clicks(run, see, qtbot):
    view = run("htop", "--readonly", "--pid", "1")
    see(view, 23, "F10Quit")
    qtbot.keyClick(view, Qt.Key.Key_F3)
    see(view, 23, "Search:")
    qtbot.keyClick(view, Qt.Key.Key_Return)
    see(view, 23, "F10Quit")
    col = row_texts(view.frame)[23].index("Quit")
    where = view.cell_rect(view.point_at(view.rect().bottomLeft())._replace(col=col)).center()
    qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=where.toPoint())
    qtbot.waitUntil(lambda: view.session.exit_code == 0, timeout=30_000)


def test_tmux(run, see, qtbot):
    view = run(
        *("tmux", "-S", "socket", "-f", "/dev/null", "new", "cat file -", ";"),
        *("set", "destroy-unattached", "on", ";", "split-window", "-h", "cat"),
    )
    see(view, 21, "line 200 你好")
    view.send_text("right\r")
    see(view, 1, "│right")
    view.send_text("\x04")
    qtbot.waitUntil(lambda: "│" not in view.session.screen_text(), timeout=30_000)


@pytest.mark.parametrize("scale", ["1", "2"])
def test_the_renderers_draw_the_same_pixels(launch, tmp_path, scale):
    shots = []
    for renderer in ("raster", "gpu"):
        show = sys.executable, "-c", f"print({SAMPLE!r}, end='', flush=True); input()"
        options = "-o", f"terminal.renderer={renderer}", "--grid", "60x8"
        app = launch(*options, "-e", *show, env={"QT_SCALE_FACTOR": scale})
        app.wait_text("end")

        def picture(app=app):
            app.screenshot(tmp_path / "shot.png")
            image = QImage(tmp_path / "shot.png").convertToFormat(QImage.Format.Format_RGB32)
            bars = 40 * int(scale)
            image = image.copy(0, bars, image.width(), image.height() - 2 * bars)
            pixels = bytes(image.constBits())
            return b"\0\0\xff\xff" * 8 in pixels and pixels

        shots.append(wait_for(picture))
        with open(f"/proc/{app.process.pid}/maps") as maps:
            assert ("QtOpenGLWidgets" in maps.read()) == (renderer == "gpu")
    assert max(abs(raster - gpu) for raster, gpu in zip(*shots, strict=True)) <= 3
