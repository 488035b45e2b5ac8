import wave

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QColor, QImage, QPainter, QPdfWriter

from tests.support.retyping import retype
from tests.support.waiting import PATIENCE

DOCUMENT = """# Café

| a | b |
|---|---|
| ~~gone~~ | www.example.com |

- [x] done

```python
def shop(): return "<b>"
```

![local](a%20b.png) ![remote]({root}/picture.png) [next](next.md)
<script>document.write(6 * 7)</script><link rel="stylesheet" href="{root}/style.css">
"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="20"><circle r="9"/></svg>'


@pytest.fixture
def see(qtbot):
    def see(pane, text):
        def shown():
            assert text in pane.text()

        qtbot.waitUntil(shown, timeout=PATIENCE * 1000)

    return see


def save_picture(path, width=40, height=30):
    picture = QImage(width, height, QImage.Format.Format_RGB32)
    picture.fill(QColor("red"))
    assert picture.save(str(path))


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_markdown(workbench, tmp_path, see, model_server, encoding, ending):
    save_picture(tmp_path / "a b.png")
    (tmp_path / "next.md").write_text("the next")
    (tmp_path / "a.md").write_text(DOCUMENT.format(root=model_server.root), encoding, None, ending)
    pane = workbench.open_path(str(tmp_path / "a.md"), kind="markdown")
    for text in ("Café", "☑ done", 'return "<b>"', "[remote]"):
        see(pane, text)
    html = pane.page.toHtml()
    for markup in ("<table", "line-through", 'href="http://www.example.com"'):
        assert markup in html
    assert workbench.themes.current.syntax["keyword"] in html
    assert len(pane.page.pictures) == 1 and "document.write" not in html and not model_server.seen
    pane.page.anchorClicked.emit(QUrl("next.md"))
    see(workbench.window.pane, "the next")


@pytest.mark.parametrize(
    "tags",
    [
        '<IMG src="a.png">',
        '<a href="next.md">\n  <img src="a.png"/>\n</a>',
        '<picture>\n<source srcset="dark.png">\n<img src="a.png">\n</picture>',
    ],
)
@pytest.mark.parametrize("around", ["{}", '<div align="center">\n\n{}\n\n</div>'])
def test_a_picture_in_html_has_a_line_of_its_own(workbench, tmp_path, see, tags, around):
    save_picture(tmp_path / "a.png")
    (tmp_path / "a.md").write_text(around.format(f"# Before\n\n{tags}\n\nafter"))
    pane = workbench.open_path(str(tmp_path / "a.md"), kind="markdown")
    see(pane, "after")
    assert [line.strip() for line in pane.text().strip().splitlines()] == [
        "Before",
        "\ufffc",
        "after",
    ]
    alignment = pane.page.document().lastBlock().previous().blockFormat().alignment()
    assert bool(alignment & Qt.AlignmentFlag.AlignHCenter) == ("center" in around)


def test_a_tall_picture_leaves_no_gap_below_it(workbench, tmp_path, see):
    save_picture(tmp_path / "a.png", height=500)
    (tmp_path / "a.md").write_text("![](a.png)\n\nafter")
    pane = workbench.open_path(str(tmp_path / "a.md"), kind="markdown")
    see(pane, "after")
    document = pane.page.document()
    area_of = document.documentLayout().blockBoundingRect
    assert 500 < area_of(document.lastBlock()).top() - area_of(document.firstBlock()).top() < 540


@pytest.mark.parametrize(
    ("name", "before", "after", "shown"),
    [("a.md", "old", "*new*", "new"), ("a.svg", SVG % 20, SVG % 77, "77 × 20")],
)
def test_it_is_live_beside_its_source(workbench, tmp_path, see, name, before, after, shown):
    (tmp_path / name).write_text(before)
    editor = workbench.open_path(str(tmp_path / name), kind="editor")
    see(editor, before)
    workbench.window.run("viewer.beside")
    _, viewer = workbench.window.tab.panes()
    retype(editor, after)
    see(viewer, shown)
    assert (tmp_path / name).read_text() == before


def test_a_picture_zooms_and_follows_the_disk(workbench, tmp_path, see):
    save_picture(tmp_path / "a.PNG")
    pane = workbench.open_path(str(tmp_path / "a.PNG"))
    see(pane, "40 × 30 · 100%")
    workbench.window.run("viewer.zoom_in")
    see(pane, "125%")
    shot = pane.view.grab().toImage()
    assert shot.pixelColor(shot.rect().center()) == QColor("red")
    workbench.window.run("viewer.zoom_reset")
    save_picture(tmp_path / "a.PNG", width=50)
    see(pane, "50 × 30 · 100%")


def test_a_pdf_on_another_host(workbench, far_host, see):
    writer = QPdfWriter(str(far_host.near(path := f"{far_host.home}/a.pdf")))
    with QPainter(writer):
        writer.newPage()
    del writer
    see(workbench.open_path(path, host=far_host), "Page 1 of 2")


def test_a_sound_on_another_host(workbench, far_host, see):
    with wave.open(str(far_host.near(path := f"{far_host.home}/a.wav")), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(48_000))
    see(workbench.open_path(path, host=far_host), "0:00 of 0:03")


def test_a_video_plays(workbench, tmp_path, see):
    frames = (b"FRAME\n" + bytes([shade]) * 384 for shade in range(100, 130))
    (tmp_path / "a.avi").write_bytes(b"YUV4MPEG2 W16 H16 F10:1 C420\n" + b"".join(frames))
    pane = workbench.open_path(str(tmp_path / "a.avi"))
    see(pane, "0:00 of 0:03")
    pane.view.play.click()
    see(pane, "0:01 of")
    assert pane.view.player.videoSink().videoFrame().width() == 16


@pytest.mark.parametrize(
    ("name", "cause"),
    [("a.png", "cannot be read"), ("a.svg", "not valid"), ("a.pdf", "not a valid")],
)
@pytest.mark.no_qt_log
def test_a_broken_file_says_so(workbench, tmp_path, see, name, cause):
    (tmp_path / name).write_text("not what it seems")
    see(workbench.open_path(str(tmp_path / name)), cause)
    see(workbench.open_path(str(tmp_path / f"gone-{name}")), "No such file")
