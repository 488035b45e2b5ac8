"""Sixel and iTerm2 pictures, from real encoders to the pixels."""

import base64
import random
import subprocess

import pytest
from PySide6.QtGui import QImage

from terax_qt.vt import sixel
from terax_qt.vt.grid import Point

RED, BLUE = 0xFF0000, 0x0000FF


@pytest.fixture
def picture(tmp_path):
    """Red above blue."""
    image = QImage(64, 68, QImage.Format.Format_RGB32)
    image.fill(RED)
    for at in range(64 * 34, 64 * 68):
        image.setPixel(at % 64, at // 64, BLUE)
    image.save(path := str(tmp_path / "picture.png"))
    return path


def color_at(view, row, col):
    pixel = (
        view.grab().toImage().pixel(view.cell_rect(Point(view.top + row, col)).center().toPoint())
    )
    return sum(0xFF << shift for shift in (0, 8, 16) if pixel >> shift & 0xFF > 200)


def write(view, data):
    view.session.feed(data)
    view.redraw()


def iterm(path, options="", parts=False):
    with open(path, "rb") as file:
        data, header = base64.b64encode(file.read()), f"inline=1;{options}".encode()
    if not parts:
        return b"\x1b]1337;File=%b:%b\a" % (header, data)
    words = (
        b"MultipartFile=" + header,
        b"FilePart=" + data[:40],
        b"FilePart=" + data[40:],
        b"FileEnd",
    )
    return b"".join(b"\x1b]1337;%b\a" % word for word in words)


@pytest.mark.parametrize("kind", ["sixel", "iterm", "iterm in parts"])
def test_a_picture_is_drawn_scrolls_and_is_erased_by_text(make_view, picture, kind):
    view = make_view("\x1b[?25lab\r\n", rows=10)
    rows = -(-68 // view.metrics.height)
    if kind == "sixel":
        write(view, subprocess.check_output(["img2sixel", picture]))
    else:
        write(view, iterm(picture, parts="parts" in kind) + b"\r\n")
    assert [color_at(view, *at) for at in ((1, 3), (4, 3), (1, 12))] == [RED, BLUE, 0]
    assert view.session.cursor() == (1 + rows, 0)
    write(view, b"\x1b[10H\n\n")
    assert color_at(view, 2, 3) == BLUE
    view.scroll_to(0)
    assert color_at(view, 1, 3) == RED
    view.scroll_to_bottom()
    write(view, b"\x1b[7H" + iterm(picture, "width=2"))
    assert len(view.frame.images) == 2
    write(view, b"\x1b[7H\x1b[K")
    assert len(view.frame.images) == 1


@pytest.mark.parametrize(
    ("options", "cols"),
    [("width=4", 4), ("width=50%", 10), ("width=999", 20), ("height=34px", 4)],
)
def test_iterm_sizes_keep_the_shape(make_view, picture, options, cols):
    view = make_view(rows=14)
    write(view, iterm(picture, options))
    (_, _, width, height), font = view.frame.images[0].target, view.metrics
    assert width == cols * font.width and abs(height - width * 68 / 64) <= 1
    assert view.session.cursor().row == -(-height // font.height) - 1


@pytest.mark.parametrize("protocol", ["iterm", "sixel", "kitty"])
def test_chafa(make_view, picture, protocol):
    view = make_view(rows=10)
    write(view, subprocess.check_output(["chafa", "-f", protocol, "-s", "8x4", picture]))
    # With no terminal to ask, chafa guesses the size of a cell.
    column = [color_at(view, row, 1) for row in range(10)]
    assert list(dict.fromkeys(color for color in column if color in (RED, BLUE))) == [RED, BLUE]


def test_a_video_keeps_one_picture_and_a_download_shows_none(make_view, picture):
    view = make_view()
    write(view, iterm(picture).replace(b"inline=1", b"inline=0"))
    assert not view.frame.images
    write(view, (b"\x1b[H" + iterm(picture, "width=2")) * 5)
    assert len(view.frame.images) == 1


def test_sixel_agrees_with_libsixels_decoder(tmp_path):
    noise = random.Random(1).randbytes(53 * 31 * 4)
    QImage(noise, 53, 31, QImage.Format.Format_RGB32).save(source := str(tmp_path / "noise.png"))
    encoded = subprocess.check_output(["img2sixel", source])
    theirs = QImage.fromData(subprocess.check_output(["sixel2png"], input=encoded))
    width, height, ours = sixel.decode(encoded.partition(b"q")[2].removesuffix(b"\x1b\\"))
    theirs = theirs.copy(0, 0, 53, 31).convertToFormat(QImage.Format.Format_RGBA8888)
    assert (width, height) == (53, 31)
    assert max(abs(a - b) for a, b in zip(ours, bytes(theirs.constBits()), strict=True)) <= 1


def test_sixel_limits_and_nonsense():
    assert sixel.decode(b'"1;1;99999;99999#1~') is None
    assert sixel.decode(b"#1!999999999~")[:2] == (sixel.MAX_SIDE, 6)
    assert sixel.decode(b"#1;1;120;50;100@$#2;2;0;0;100?@") == (2, 1, b"\xff\0\0\xff\0\0\xff\xff")
    for seed in range(300):
        found = sixel.decode(bytes(random.Random(seed).choices(b'#!$-";0129?@~', k=40)))
        assert not found or len(found[2]) == 4 * found[0] * found[1]
