"""A session with a program: answers, floods, pastes, and what it tells the desktop."""

import base64
import threading

import pytest

from terax_qt.core.errors import TeraxError
from terax_qt.vt.grid import DEFAULT_PALETTE
from terax_qt.vt.session import SLICE_BYTES, PtySession
from tests.support.terminals import ENGINES, RecordingPty, program, python, wait_until

RAW = "import os, tty; tty.setraw(0); os.write(1, b'ready')\n"


@pytest.fixture(params=ENGINES)
def session(request):
    session = PtySession(request.param, 1000)
    yield session
    session.close(wait=True)


@pytest.fixture
def pty(session):
    session.start(lambda *_: RecordingPty())
    return wait_until(lambda: session.pty)


def heard(event):
    calls = []
    event.connect(lambda *arguments: calls.append(arguments))
    return calls


def test_auto_takes_the_fastest_engine_and_a_missing_one_is_named():
    assert PtySession("auto").emulator.name == ENGINES[0]
    for missing in {"ghostty", "evp"} - set(ENGINES):
        with pytest.raises(TeraxError, match=f"{missing} engine needs .* not installed"):
            PtySession(missing)


def test_queries_sent_a_byte_at_a_time_are_answered_in_order(session, pty):
    session.emulator.set_palette(DEFAULT_PALETTE._replace(background=0x102030))
    for byte in b"ab\x1b]11;?\a\x1b[6n\x1b[c":
        session.feed(bytes([byte]))
    wait_until(lambda: pty.received.endswith(b"c"))
    assert pty.received == b"\x1b]11;rgb:1010/2020/3030\a\x1b[1;3R\x1b[?62;%b22c" % (
        b"4;" * session.emulator.shows_images
    )


def test_size_colour_and_mode_queries(session, pty):
    session.resize(30, 10, 7, 15)
    session.feed(b"\x1b[14t\x1b[16t\x1b[18t\x1b]4;1;?\x1b\\\x1b[?996n\x1b[?2026$p\x1b[>5u\x1b[?u")
    wait_until(lambda: pty.received.endswith(b"u"))
    assert pty.received == (
        b"\x1b[4;150;210t\x1b[6;15;7t\x1b[8;10;30t\x1b]4;1;rgb:cdcd/0000/0000\x1b\\"
        b"\x1b[?997;1n\x1b[?2026;2$y\x1b[?5u"
    )
    assert pty.size == (30, 10, 210, 150)


def test_a_program_starts_at_its_full_size_and_is_signalled_no_resize(session):
    start = python(
        "import fcntl, signal, struct, termios\n"
        "signal.signal(signal.SIGWINCH, lambda *_: print('resized'))\n"
        "print(struct.unpack('4H', fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8))))\n"
        "input(); print('done'); input()"
    )

    def start_slowly(*size):
        pty = start(*size)
        session.feed(pty.read())
        return pty

    session.resize(30, 10, 7, 15)
    session.start(start_slowly)
    session.write(b"\r")
    wait_until(lambda: "done" in session.screen_text())
    assert session.screen_text().split() == ["(10,", "30,", "210,", "150)", "done"]


def test_a_program_that_asks_hears_of_a_new_theme(session, pty):
    session.feed(b"\x1b[?2031h")
    session.emulator.set_palette(DEFAULT_PALETTE._replace(foreground=0, background=0xFFFFFF))
    assert wait_until(lambda: pty.received) == b"\x1b[?997;2n"


@pytest.mark.parametrize("flags", [1, 3, 5, 9, 25, 31])
def test_kitty_flags(session, flags):
    session.feed(b"\x1b[=%du" % flags)
    assert session.modes().kitty_flags == flags


def test_keys_typed_before_the_program_is_up_are_kept(session):
    session.write(b"early\r")
    session.start(program("sh", "-c", "read word; echo got $word"))
    wait_until(lambda: "got early" in session.screen_text())


def test_a_flood_that_nobody_watches_loses_nothing(session):
    count = {"ghostty": 2_000_000, "evp": 200_000, "pyte": 20_000}[session.emulator.name]
    exits = heard(session.exited)
    session.start(program("seq", str(count)))
    assert wait_until(lambda: exits, timeout=100) == [(0,)]
    assert session.bytes_read == sum(map(len, map(str, range(1, count + 1)))) + 2 * count
    assert session.all_text().split()[-1000:] == list(map(str, range(count - 999, count + 1)))


def test_ctrl_c_stops_a_flood(session):
    exits = heard(session.exited)
    session.start(program("yes"))
    wait_until(lambda: session.bytes_read > 20_000 and session.frame())
    with session.locked():
        session.write(b"\x03")
        before = session.bytes_read
    assert wait_until(lambda: exits) == [(-2,)]
    assert session.bytes_read - before < 20_000_000


def test_a_paste_cannot_close_its_own_bracket(session, pty):
    session.feed(b"\x1b[?2004h")
    session.paste("echo a\x1b[201~\necho b\r\n\x9b201~\x03")
    wait_until(lambda: pty.received.endswith(b"\x1b[201~"))
    assert pty.received == b"\x1b[200~echo a[201~\recho b\r201~\x1b[201~"


def test_a_large_paste_waits_for_the_program_and_arrives_whole(session, tmp_path):
    gate = tmp_path / "gate"
    session.start(
        python(
            f"{RAW}import time\nwhile not os.path.exists({str(gate)!r}): time.sleep(0.01)\n"
            "got = 0\nwhile (data := os.read(0, 65536))[-1:] != b'!': got += len(data)\n"
            "print(got + len(data))"
        )
    )
    wait_until(lambda: "ready" in session.screen_text())
    session.paste("x" * 3_000_000 + "!")
    gate.touch()
    wait_until(lambda: "3000001" in session.screen_text())


def test_ctrl_c_drops_the_rest_of_a_paste(session, pty):
    gate, write = threading.Event(), pty.write
    pty.write = lambda data: gate.wait() and write(data)
    session.feed(b"\x1b[?2004h")
    session.paste("x" * 1_000_000)
    session.write(b"\x03")
    gate.set()
    wait_until(lambda: pty.received.endswith(b"\x03"))
    assert pty.received == b"\x1b[200~\x1b[201~\x03"


def test_titles_bells_and_progress(session):
    titles, bells, progress = map(heard, (session.title_changed, session.bell, session.progress))
    for byte in "\x1b]0;héllo\a\x1b]2;two\x1b\\\a\x1b]9;4;1;250\a\x1b]9;4;0\aok".encode():
        session.feed(bytes([byte]))
    assert (titles, bells) == ([("héllo",), ("two",)], [()])
    assert progress == [("normal", 100), ("none", -1)]
    assert session.all_text() == "ok"


@pytest.mark.parametrize(
    ("sequence", "message"),
    [
        ("9;done", ("", "done")),
        ("777;notify;Build;a; b", ("Build", "a; b")),
        ("99;i=1:d=0;Build\a\x1b]99;i=1:p=body:e=1;b2s=", ("Build", "ok")),
    ],
)
def test_notifications(session, sequence, message):
    messages = heard(session.notified)
    session.feed(f"\x1b]{sequence}\a".encode())
    assert messages == [message]


def test_the_clipboard_is_written_and_never_read(session, pty):
    written = heard(session.clipboard_written)
    session.feed(b"\x1b]52;c;%b\a\x1b]52;c;?\a\x1b[5n" % base64.encodebytes("é".encode() * 99))
    assert wait_until(lambda: pty.received) == b"\x1b[0n"
    assert written == [("é" * 99, False)]


def test_restored_output_follows_the_theme(session):
    session.feed(b"\x1b[31mred\r\n")
    restored = PtySession(session.emulator.name, 1000)
    restored.preload(session.dump())
    palette = DEFAULT_PALETTE._replace(indexed=(0x123456,) * 16, foreground=1, background=2)
    restored.emulator.set_palette(palette)
    shown = restored.frame().palette
    assert (shown.indexed[1], shown.foreground, shown.background) == (0x123456, 1, 2)
    assert restored.all_text() == "red"


def test_a_flood_lets_a_waiting_thread_in_after_each_slice():
    session, slices, let_in = PtySession(), [], []

    def look():
        with session.locked():
            let_in.append(len(slices))

    def parsed(_):
        slices.append(True)
        if len(slices) == 1:
            waiting.start()
            wait_until(session._lock._queue.locked)

    waiting = threading.Thread(target=look)
    session.on_osc(9999, parsed)
    one_slice = b"\x1b]9999;\x07".ljust(SLICE_BYTES[session.emulator.name], b"\r")
    session.feed(one_slice * 20)
    waiting.join()
    assert (let_in, len(slices)) == ([1], 20)
