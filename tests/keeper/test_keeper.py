"""The real keeper process, with real programs and a stand-in for the window."""

import json
import os
import random
import signal
import socket
import stat
import struct
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from terax_qt.hosts.base import KEEPER_LOST
from terax_qt.hosts.control_socket import instance_name
from terax_qt.hosts.keeper import ring, unix
from terax_qt.hosts.keeper.backlog import Backlog
from terax_qt.hosts.keeper.client import Keeper
from terax_qt.hosts.keeper.kept_pty import Limits
from terax_qt.hosts.keeper.records import OMITTED, Record
from terax_qt.hosts.local import LocalHost
from terax_qt.hosts.processes import is_running
from terax_qt.shell.integration import prepare
from tests.keeper.stand_in import ID, SECRETS, StandIn
from tests.support.waiting import wait_for

ROOT = Path(__file__).parents[2]
USUAL = Limits.for_scrollback(10_000)
SMALL = Limits(1 << 16, 1 << 18)
both_ways = pytest.mark.parametrize("shares", [True, False], ids=["shared", "relayed"])


def python(code):
    return [sys.executable, "-c", code]


def bash(limits, **options):
    launch = prepare(LocalHost(), ["bash"], {"TERM": "xterm-256color"}, SECRETS, True)
    window = StandIn(limits, launch.argv, launch.env, **options)
    wait_for(lambda: window.tracker.reading, explain=window.text)
    return window


def shows(window, text):
    wait_for(lambda: text in window.text(), explain=window.text)


def keeper_of(window):
    return psutil.Process(window.kept.pid).parent()


@both_ways
def test_a_block_runs_on_and_ends_with_no_window(shares, home, monkeypatch):
    window = bash(USUAL._replace(shares=shares))
    pid, typed = window.kept.pid, time.time()
    window.session.write(
        b"echo be''fore; until [ -e go ]; do sleep .02; done; echo aw''ay; (exit 3)\r"
    )
    shows(window, "before")
    window = window.again()
    assert window.kept.pid == pid and window.tracker.running.command.startswith("echo be")
    started = window.tracker.running.started_at
    window.session.detach()
    wait_for(lambda: (kept := Keeper().sessions()[0]).job and not kept.attached)
    released = time.time()
    (home / "go").touch()
    wait_for(lambda: Keeper().sessions()[0].job is None)
    ended = time.time()
    an_hour_later = SimpleNamespace(time=lambda: ended + 3600, monotonic=lambda: 0)
    for module in ("kept_session", "blocks.block"):
        monkeypatch.setattr(f"terax_qt.vt.{module}.time", an_hour_later)
    window = window.again()
    wait_for(lambda: window.tracker.reading)
    [block] = window.tracker.blocks()
    assert (block.output, block.exit_code) == ("before\naway", 3)
    # The keeper stores output that comes within a tenth of a second under the first time.
    assert typed - 0.1 <= block.started_at <= started
    assert released - 0.1 <= block.started_at + block.duration <= ended
    window.session.write(b"exit 7\r")
    assert wait_for(lambda: window.session.exit_code) == 7
    assert not Keeper().sessions()


@both_ways
def test_fifty_kills_lose_and_repeat_no_line(shares, home):
    """The limits are so large that the last window can check every line."""
    rng, limits = random.Random(21), Limits(16 << 20, 64 << 20, shares=shares)
    stream = """
import itertools, os, random, time
numbers = itertools.count()
while not os.path.exists("stop"):
    burst = "".join(f"line {next(numbers)}\\n" for _ in range(random.choice((1, 1, 5, 60))))
    print(burst, end="", flush=True)
    time.sleep(0.002)
print("the end", next(numbers), flush=True)
time.sleep(600)
"""
    StandIn(limits, python(stream)).session.detach()
    words = [*map(str, (*limits[:2], int(shares), 1000))]
    for _ in range(50):
        command = [sys.executable, "-m", "tests.keeper.stand_in", *words]
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as window:
            if rng.random() < 0.8:  # else it dies as it starts or attaches
                assert window.stdout.readline() == b"attached\n"
            time.sleep(rng.random() * 0.15)
            window.kill()
    (home / "stop").touch()
    window = StandIn(limits, scrollback=3_000_000)
    shows(window, "the end")
    *lines, last = window.text().split("\n")
    assert lines == [f"line {number}" for number in range(int(last.split()[-1]))]


@both_ways
def test_kills_in_a_flood_leave_the_scrollback_in_order(shares, home):
    """With the usual limits, so that the ring wraps and checkpoints replace output."""
    rng, limits = random.Random(4), USUAL._replace(shares=shares)
    flood = """
import itertools, sys
numbers = itertools.count()
for line in sys.stdin:
    sys.stdout.write("".join(f"\\x1b[31m{next(numbers)}\\x1b[m\\n" for _ in range(int(line))))
    sys.stdout.flush()
"""
    StandIn(
        limits, ["sh", "-c", 'mkfifo in; exec "$@" <>in', "sh", *python(flood)]
    ).session.detach()
    total = 0
    wait_for((home / "in").exists)
    for _ in range(6):
        command = [sys.executable, "-m", "tests.keeper.stand_in", *map(str, limits[:2])]
        command += [str(int(shares)), "10000"]
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
            assert process.stdout.readline() == b"attached\n"
            total += (count := rng.randrange(100_000, 400_000))
            (home / "in").write_text(f"{count}\n")
            time.sleep(rng.random() * 0.3)
            process.kill()
        window = StandIn(limits)
        wait_for(lambda: window.session.screen_text().endswith(str(total - 1)))  # noqa: B023
        numbers = window.text().split("\n")[-10_000:]
        assert numbers == [str(number) for number in range(total - 10_000, total)]
        window.session.detach()


@pytest.mark.parametrize("as_on_macos", [False, True])
def test_output_that_was_read_and_never_recorded_is_found(as_on_macos, monkeypatch):
    if as_on_macos:
        monkeypatch.delattr(os, "memfd_create", raising=False)
    size = 1 << 18
    memory, rng, written = ring.new_memory(size), random.Random(1), []
    writer = ring.Ring(memory, size)
    for _ in range(300):
        data = bytes(rng.choices(range(1, 256), k=rng.choice((1, 900, ring.MAX_READ_BYTES))))
        written = [*written[-1:], (writer.offset, data)]
        writer.room()[: len(data)] = data
        for _ in range(2):  # before its header is written, and after
            found = ring.read_ring(memory, size, written[0][0], (80, 24))
            assert [each.data for each in found] == [each for _, each in written]
            if writer.offset == written[-1][0]:
                writer.commit(len(data), 80, 24)
    os.close(memory)


@pytest.mark.parametrize("engine", ["ghostty", "pyte"])
@pytest.mark.parametrize("watched", [True, False], ids=["attached", "detached"])
@both_ways
def test_a_busy_full_screen_program_keeps_its_modes_block_and_scrollback(
    shares, watched, engine, home, monkeypatch
):
    monkeypatch.setattr("terax_qt.vt.kept_session.TEXT_SECONDS", 0)
    (home / "busy.py").write_text("""
import os, signal, sys, time
def say(text): os.write(1, text.encode())
signal.signal(signal.SIGWINCH, lambda *_: say("\\x1b[5Hredrawn at %d %d" % os.get_terminal_size()))
say("\\x1b[?1049h\\x1b[?1;1002;1006h\\x1b]2;Busy\\a\\x1b[3Hready")
while not os.path.exists("go"): time.sleep(0.02)
for number in range(6000): say(f"\\x1b[H{number:>79}")
open("done", "w").close()
input()
say("\\x1b[?1049l")
sys.exit(4)
""")
    window = bash(SMALL._replace(shares=shares), engine=engine)
    window.session.write(f"echo ear''lier\r{sys.executable} busy.py\r".encode())
    shows(window, "ready")
    if not watched:
        window.session.detach()
    (home / "go").touch()
    wait_for((home / "done").exists)
    if watched:
        shows(window, "5999")
    window = window.again(engine=engine)
    assert not window.kept.is_whole
    shows(window, "5999")
    shows(window, "redrawn at 80 24")
    modes = window.session.modes()
    assert (modes.application_cursor, modes.mouse_tracking, modes.mouse_format) == (
        True,
        1002,
        1006,
    )
    assert window.session.title == "Busy" and window.tracker.cwd == str(home)
    block = window.tracker.running
    assert block.command.endswith("busy.py")
    window.session.write(b"\r")
    assert wait_for(lambda: block.exit_code) == 4
    assert window.text().count("earlier") == 1


def test_a_checkpoint_in_the_middle_of_lines_joins_them_again(monkeypatch):
    monkeypatch.setattr("terax_qt.vt.kept_session.TEXT_SECONDS", 0)
    line = "n, 'a\\x1b[1mb' + '\\x1b[m' * 600 + 'c' + '\\n' * (n % 3)"
    spin = f"import time\nfor n in range(300): print({line})"
    window = StandIn(SMALL, python(f"{spin}\nprint('end'); time.sleep(600)"))
    shows(window, "end")
    before, window = window.text(), window.again()
    assert not window.kept.is_whole and window.text() == before


def test_the_backlog_keeps_what_lasts_wherever_the_output_was_cut():
    lasting = b"\x1b[?2004h", b"\x1b]7717;s;start;0;make\a", b"\x1b]0;T\x1b\\", b"\x1b[>1u"
    stream = b"\x1b[?25l\x1b[?25h" + (b"x" * 50).join(lasting) + b"\x1b[38;5;100my" * 3000
    for seed in range(30):
        rng, backlog, at = random.Random(seed), Backlog(8000), 0
        while at < len(stream):
            piece = stream[at : (at := at + rng.randrange(1, 40))]
            backlog.extend([Record(at, 80, 24, piece)])
        kept = b"".join(each.data for each in backlog.records())
        assert kept.startswith(OMITTED) and len(kept) < 8000 and b"\x1b[?25l" not in kept
        assert all(kept.count(each) == 1 for each in lasting)
        assert not kept.partition(b"\x1b[>1u")[2].lstrip(b"y").replace(b"\x1b[38;5;100my", b"")


def test_questions_are_answered_once(home):
    asker = """
import os, select, time, tty
tty.setraw(0)
os.write(1, b"\\x1b[5n"); os.read(0, 99); os.write(1, b"first")
while not os.path.exists("go"): time.sleep(0.02)
os.write(1, b"\\x1b[c"); answer = os.read(0, 99)
open("answer", "wb").write(answer)
os.write(1, b" then " + os.read(0, 99))
time.sleep(600)
"""
    window = StandIn(USUAL, python(asker))
    shows(window, "first")
    window.session.detach()
    (home / "go").touch()
    assert (
        wait_for(lambda: (home / "answer").exists() and (home / "answer").read_bytes()[:3])
        == b"\x1b[?"
    )
    window = window.again()
    window.session.write(b"typed")
    shows(window, "first then typed")


def test_clearing_is_not_undone_by_reattaching():
    window = StandIn(USUAL, ["sh", "-c", "seq 100; exec sleep 600"])
    shows(window, "100")
    window.session.clear_above(None)
    assert window.again().text() == ""


def test_an_idle_shell_expires_and_one_with_a_job_stays():
    limits = USUAL._replace(idle_seconds=0.4)
    lines = {"idle": "true", "front": "sleep 600", "back": "sleep 600 &", "loop": "read x"}
    for id, line in lines.items():
        window = bash(limits, id=id)
        window.session.write(f"{line}\r".encode())
        wait_for(lambda: window.tracker.blocks())  # noqa: B023
        window.session.detach()
    StandIn(limits, ["sh", "-c", "sleep 0.3"], id="exited").session.detach()
    wait_for(lambda: {each.id for each in Keeper().sessions()} == {"front", "back", "loop"})
    time.sleep(1)
    jobs = {each.id: each.job for each in Keeper().sessions()}
    assert jobs == {"front": "sleep 600", "back": "sleep", "loop": "read x"}


def test_the_keeper_is_private_has_no_qt_and_leaves_with_its_last_session():
    window = bash(USUAL)
    keeper, address = keeper_of(window), unix.address(instance_name())
    assert stat.S_IMODE(os.stat(os.path.dirname(address)).st_mode) == 0o700
    assert not [each.path for each in keeper.memory_maps() if "Qt" in each.path]
    window.session.close(wait=True)
    wait_for(lambda: not is_running(keeper.pid))
    assert not os.path.exists(address) and not is_running(window.kept.pid)


def test_a_program_that_cannot_start_says_why():
    assert StandIn(USUAL, ["no-such-program"]).problems == ["No such program: no-such-program"]
    assert StandIn(USUAL).problems


@both_ways
def test_when_the_keeper_is_killed(shares):
    window = bash(USUAL._replace(shares=shares))
    (keeper := keeper_of(window)).send_signal(signal.SIGKILL)
    wait_for(lambda: not is_running(keeper.pid) and not window.kept.is_kept())
    if shares:
        window.session.write(b"echo still $((1 + 1))\r")
        shows(window, "still 2")
        window.session.close(wait=True)
        assert not is_running(window.kept.pid)
    else:
        assert wait_for(lambda: window.session.exit_code) == KEEPER_LOST
    (later := Keeper()).prepare(start=False)
    assert "was killed" in later.problem
    assert bash(USUAL).kept.is_kept()


def test_version_1_of_the_protocol():
    """Written out by hand: a released window says this, and a released keeper answers so."""

    def ask(**request):
        text, connection = (
            json.dumps({"version": 1, **request}).encode(),
            socket.socket(socket.AF_UNIX),
        )
        with connection, connection.makefile("rb") as replies:
            connection.connect(unix.address(instance_name()))
            connection.sendall(struct.pack("!II", len(text), 0) + text)
            sizes = struct.unpack("!II", replies.read(8))
            return json.loads(replies.read(sizes[0])), replies.read(sizes[1])

    window = StandIn(USUAL, ["sh", "-c", "printf hi; exec sleep 600"])
    shows(window, "hi")
    window.session.detach()
    listed, _ = ask(verb="list", with_jobs=False, from_the_future=True)
    assert listed["version"] == 1
    assert set(listed["sessions"][0]) == {"id", "pid", "started", "attached", "exited", "about"}
    facts, output = ask(verb="attach", id=ID, ring_bytes=0)
    assert facts == {"pid": window.kept.pid, "seen": 1, "whole": True}
    assert struct.unpack("<dHHI2s", output)[1:] == (80, 24, 2, b"hi")
    assert "version 1" in ask(verb="teleport")[0]["error"]
    assert ask(verb="end", ids=[ID])[0] == {"exit_codes": {ID: -signal.SIGHUP}}
