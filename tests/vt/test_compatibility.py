"""What the engines lack and the session adds, however the output is cut into reads."""

import random

import pytest

from terax_qt.vt.grid import PLAIN
from terax_qt.vt.session import PtySession
from tests.support.terminals import ENGINES, RecordingPty, unpacked, wait_until


@pytest.fixture(params=ENGINES)
def session(request):
    made = PtySession(request.param, cols=80, rows=6)
    made.start(lambda *_: RecordingPty())
    wait_until(lambda: made.pty)
    yield made
    made.close(wait=True)


def in_pieces(session, text):
    rng, data = random.Random(1), text.encode()
    while data:
        session.feed(data[: (size := rng.randint(1, 3))])
        data = data[size:]


def answer(session, query):
    in_pieces(session, query + "\x1b[5n")
    wait_until(lambda: session.pty.received.endswith(b"\x1b[0n"))
    received, session.pty.received = session.pty.received, b""
    return received.removesuffix(b"\x1b[0n")


def test_a_soft_reset_keeps_the_text_and_the_cursor(session):
    in_pieces(session, "\x1b[2;4r\x1b[?6;1h\x1b[?25l\x1b[2;2Hab\x1b[4h\x1b[1;31m\x1b(0\x1b[!pq")
    assert unpacked(session.frame())[2][1:] == [(char, PLAIN) for char in "abq"]
    assert session.frame().cursor.visible and not session.modes().application_cursor
    in_pieces(session, "\x1b[3Hx\x1b[6Hlast")
    assert session.screen_text().split() == ["xabq", "last"]


def test_a_program_cannot_make_the_grid_wider_than_the_pty(session):
    in_pieces(session, "\x1b[?1;40h\x1b[?3h\x1b[999C")
    assert answer(session, "\x1b[6n") == b"\x1b[1;80R"
    assert session.modes().application_cursor


def test_a_flag_takes_two_columns_and_other_clusters_stay_as_they_were(session):
    in_pieces(session, "🇯🇵🇩🇪x👩\u200d🚀y")
    cells = session.emulator.cells(0)
    assert (cells[:5], cells.index("y")) == (["🇯🇵", "", "🇩🇪", "", "x"], 9)


def test_the_screen_can_be_read_by_checksum_only_when_that_is_switched_on(session):
    query = "\x1b[7;0;1;2;1;3*y"
    assert answer(session, "abc" + query) == b""
    session.configure(100, "block", False, checksums=True)
    assert answer(session, query) == b"\x1bP7!~%04X\x1b\\" % (0x10000 - sum(b"bc"))
    session.configure(100, "block", False)
    assert answer(session, query) == b""


def test_a_title_is_saved_and_restored(session):
    in_pieces(session, "\x1b]2;shell\a\x1b[22;2t\x1b]2;vim\a\x1b[23;2t\x1b[23;0;0t")
    assert session.title == "shell"


def test_one_tab_stop_is_cleared_and_the_position_is_reported(session):
    assert answer(session, "\n\t\x1b[g\r\t\x1b[?6n") == b"\x1b[?2;17R"
