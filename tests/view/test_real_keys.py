"""Real X key and mouse events, through the whole app, into a program that reads raw bytes."""

import string
import sys

import pytest

from tests.support.waiting import wait_for

READER = """
import os, sys, tty
tty.setraw(0)
log = open(sys.argv[1], "ab", buffering=0)
os.write(1, f"ready {os.environ.get('QT_IM_MODULE')}".encode())
while data := os.read(0, 4096):
    if data.startswith(b"!"):
        os.write(1, data[1:] + b"\\x1b[5n")
    else:
        log.write(data)
"""


class Reader:
    def __init__(self, launch, log, **options):
        self.app, self._log = launch("-e", sys.executable, "-c", READER, log, **options), log
        self.app.wait_text("ready")
        self.app.xdotool("mousemove", "--window", self.app.window_id(), 100, 100)

    def expect(self, data):
        wait_for(
            lambda: self._log.read_bytes() == data, explain=lambda: repr(self._log.read_bytes())
        )
        self._log.write_bytes(b"")

    def output(self, data):
        self.app.send(f"!{data}")
        self.expect(b"\x1b[0n")


@pytest.fixture
def reader(launch, tmp_path):
    return lambda **options: Reader(launch, tmp_path / "keys", **options)


def test_keys_in_three_layouts(reader):
    reader = reader()
    app = reader.app
    app.key(*(f"ctrl+{key}" for key in [*string.ascii_lowercase, "bracketleft", "bracketright"]))
    reader.expect(bytes([*range(1, 28), 29]))
    app.key("shift+Return", "Tab", "shift+Tab", "Escape", "alt+b", "F5", "ctrl+Left", "ctrl+space")
    reader.expect(b"\x1b\r\t\x1b[Z\x1b\x1bb\x1b[15~\x1b[1;5D\0")
    app.key("alt+period", "ctrl+backslash", "ctrl+slash", "F10", "Delete", "End")
    reader.expect(b"\x1b.\x1c\x1f\x1b[21~\x1b[3~\x1b[F")
    app.key("ctrl+underscore", "ctrl+asciicircum", "alt+3")
    reader.expect(b"\x1f\x1e\x1b3")
    app.type("aB?\n")
    reader.expect(b"aB?\r")

    reader.output("\x1b[>1u\x1b[?1h")
    app.key("shift+Return", "Escape", "ctrl+i", "a")
    reader.expect(b"\x1b[13;2u\x1b[27u\x1b[105;5ua")
    reader.output("\x1b[>3u")
    app.key("a")
    reader.expect(b"a\x1b[97;1:3u")
    reader.output("\x1b[<2u\x1b[?1049h")
    app.key("Up")
    app.xdotool("click", 5)
    reader.expect(b"\x1bOA" + b"\x1bOB" * 3)

    app.display.run("setxkbmap", "de", "-variant", "deadtilde")
    app.key("ISO_Level3_Shift+7", "dead_tilde", "space", "dead_acute", "e", "udiaeresis")
    reader.expect("{~éü".encode())
    app.display.run("setxkbmap", "ru", "-variant", "")
    app.key("ctrl+Cyrillic_es", "Cyrillic_es")
    reader.expect("\x03с".encode())


def test_shortcuts_work_with_no_latin_layout(reader, tmp_path):
    reader, file = reader(), tmp_path / "note.txt"
    app = reader.app
    file.write_text("")
    app.display.run("setxkbmap", "ru", "-variant", "")
    app.key("ctrl+shift+Cyrillic_ef", "ctrl+shift+Cyrillic_es", "Cyrillic_es")
    reader.expect("с".encode())
    assert app.display.run("xclip", "-o", "-selection", "clipboard").startswith("ready")
    app.open(file)
    wait_for(lambda: app.key("ctrl+Cyrillic_em", "ctrl+Cyrillic_yeru") or file.read_text())
    assert file.read_text().startswith("ready")


def test_fcitx_is_swapped_for_the_app_alone(reader):
    reader = reader(env={"QT_IM_MODULE": "fcitx"})
    assert "ready fcitx" in reader.app.text()
    reader.app.type("x")
    reader.expect(b"x")
