"""One program in the keeper's care, and the output that the next window will need."""

import contextlib
import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from terax_qt.hosts.base import DEVICE_ATTRIBUTES
from terax_qt.hosts.keeper import journal, records
from terax_qt.hosts.keeper.backlog import Backlog
from terax_qt.hosts.keeper.channel import Channel, Message
from terax_qt.hosts.keeper.journal import Journal, RelayJournal
from terax_qt.hosts.keeper.records import Record

if sys.platform == "win32":
    from terax_qt.hosts.windows_pty import WindowsPty as SystemPty
else:
    from terax_qt.hosts.unix_pty import UnixPty as SystemPty

# A window that has died is noticed at once. One that has not let go by then is cut off.
TAKE_OVER_SECONDS = 2
# What a program may wait on for ever. The cursor's place is unknown, and is usually at the bottom.
_QUERY = re.compile(rb"\x1b\[(0?c|>0?c|[56]n)")
_ANSWERS = {b"c": DEVICE_ATTRIBUTES, b">c": b"\x1b[>1;10;0c", b"5n": b"\x1b[0n"}


class Program:
    """Reads a program's output while no window does, and hands it to the next window."""

    def __init__(self, request: dict[str, Any], forget: Callable[["Program"], object]) -> None:
        self.id: str = request["id"]
        self._about: dict[str, Any] = request["about"]
        self._limit, self._idle_seconds = request["backlog_bytes"], request["idle_seconds"]
        self._forget, self._grid = forget, (request["cols"], request["rows"])
        place = request["argv"], request["cwd"], request["env"]
        self._pty = SystemPty(*place, *self._grid, tuple(request["pixels"]))
        self._started = self._left_at = time.time()
        self._seen, self._missed = Backlog(self._limit), Backlog(self._limit)
        self._summary: list[Record] = []  # the window's own account of what is before its journal
        self._was_summarised = self._has_exited = False
        self._window: tuple[Channel, Journal] | None = None
        self._lock, self._attaching = threading.Lock(), threading.Lock()
        self._detached, self._ended = threading.Event(), threading.Event()
        self._detached.set()
        self._reader: threading.Thread | None = None

    def describe(self, with_job: bool) -> dict[str, Any]:
        found = {"id": self.id, "pid": self._pty.pid, "started": self._started}
        found |= {"attached": bool(self._window), "exited": self._has_exited, "about": self._about}
        return found | ({"job": self._job(), "folder": self._pty.folder()} if with_job else {})

    def serve(self, channel: Channel, ring_bytes: int) -> None:
        """Attach a window, and follow it until it goes. With `ring_bytes`, it reads by itself."""
        try:
            with self._attaching:
                self._attach(channel, ring_bytes)
            while True:
                self._handle(channel, channel.receive())
        finally:
            self._detach(channel)

    def end(self) -> int:
        self._ended.set()
        if not self._window and not self._has_exited and (argv := self._about.get("end_command")):
            with contextlib.suppress(OSError, subprocess.TimeoutExpired):
                subprocess.run(argv, timeout=10, capture_output=True, check=False)
        code = self._pty.close()
        self._forget(self)
        return code

    def _attach(self, channel: Channel, ring_bytes: int) -> None:
        if not self._detached.wait(TAKE_OVER_SECONDS) and (former := self._window):
            former[0].close()
            self._detach(former[0])
        chosen, descriptors = self._share(ring_bytes) or (RelayJournal(), [])
        with self._lock:
            seen, missed = self._seen.records(), self._missed.records()
            whole = self._seen.is_whole and self._missed.is_whole and not self._was_summarised
            self._seen.extend(missed)
            self._missed = Backlog(self._limit)
            self._window = channel, chosen
            self._detached.clear()
            facts = {"pid": self._pty.pid, "seen": len(seen), "whole": whole}
            channel.send(records.pack([*seen, *missed]), descriptors, **facts)
            if self._has_exited:
                channel.send(verb="exited")
            elif not descriptors:
                self._start_reading()

    def _share(self, ring_bytes: int) -> tuple[Journal, list[int]] | None:
        """Stop reading, and return what lets a window do so, where the system can."""
        if sys.platform == "win32":
            return None
        else:  # noqa: RET505 (mypy skips the code only in a branch)
            if not ring_bytes or self._has_exited:
                return None
            if reader := self._reader:
                self._reader = None
                with self._pty.interrupted():
                    reader.join()
            with contextlib.suppress(OSError):
                ring = None if self._has_exited else journal.RingJournal(ring_bytes)
                return (ring, [self._pty.descriptor, ring.descriptor]) if ring else None
            return None

    def _handle(self, channel: Channel, message: Message) -> None:
        fields, data, _ = message
        if fields["verb"] == "write":
            self._pty.write(data)
            return
        with self._lock:
            if not self._window or self._window[0] is not channel:
                return
            match fields["verb"], self._window[1]:
                case "describe", _:
                    self._about = self._about | fields["about"]
                case "resize", _:
                    self._grid = fields["size"][0], fields["size"][1]
                    self._pty.resize(*fields["size"])
                case "insert", RelayJournal() as relayed:
                    relayed.add(Record(time.time(), *self._grid, data), relayed=False)
                case "checkpoint", written:
                    *summary, tail = records.unpack(data)
                    self._summary = self._summary if fields["same"] else summary
                    self._seen = Backlog(self._limit)
                    self._seen.extend([*self._summary, tail])
                    self._was_summarised |= fields["offset"] > 0
                    written.forget_before(fields["offset"])

    def _detach(self, channel: Channel) -> None:
        with self._lock:
            if not self._window or self._window[0] is not channel:
                return
            (_, written), self._window = self._window, None
            if sys.platform != "win32":
                with contextlib.suppress(OSError):
                    self._grid = self._pty.grid()
            self._seen.extend(written.close(self._grid))
            self._summary, self._left_at = [], time.time()
            if not self._has_exited and not self._ended.is_set():
                self._start_reading()
            self._detached.set()

    def _start_reading(self) -> None:
        if not self._reader:
            self._reader = threading.Thread(target=self._read, daemon=True)
            self._reader.start()

    def _read(self) -> None:
        before = b""
        while self._reader is threading.current_thread():
            data = self._pty.read(self._idle_seconds / 8)
            if data:
                if not self._pass_on(data):
                    self._answer(before, data)
                before = data[-4:]
            elif data is not None:
                self._exited()
            elif self._has_expired() and not self._job():
                self.end()

    def _pass_on(self, data: bytes) -> bool:
        """Give output to the window, or else keep it. Returns whether there is a window."""
        record = Record(time.time(), *self._grid, data)
        with self._lock:
            window, self._left_at = self._window, record.time
            if not window or not isinstance(window[1], RelayJournal):
                self._missed.extend([record])
                return False
            window[1].add(record, relayed=True)
        with contextlib.suppress(OSError):
            window[0].send(data, verb="output")
        return True

    def _answer(self, before: bytes, data: bytes) -> None:
        cursor = b"\x1b[%d;1R" % self._grid[1]
        found = _QUERY.finditer(before + data) if b"\x1b" in before + data else ()
        asked = [query[1].replace(b"0", b"") for query in found if query.end() > len(before)]
        if asked:
            self._pty.offer(b"".join(_ANSWERS.get(query, cursor) for query in asked))

    def _exited(self) -> None:
        self._pty.close()
        with self._lock:
            self._has_exited, self._reader, window = True, None, self._window
        if window:
            with contextlib.suppress(OSError):
                window[0].send(verb="exited")
        threading.Thread(target=self._expire, daemon=True).start()

    def _expire(self) -> None:
        while not self._ended.wait(self._idle_seconds / 8):
            if self._has_expired():
                self.end()

    def _has_expired(self) -> bool:
        return not self._window and time.time() - self._left_at >= self._idle_seconds

    def _job(self) -> str | None:
        """Name what runs. On another host, only the shell's marks can tell."""
        if self._has_exited:
            return None
        with self._lock:
            kept = [] if self._window else [*self._seen.records(), *self._missed.records()]
        secret = re.escape(os.fsencode(self._about.get("secret", "")))
        pattern = rb"\x1b\]7717;%b;(prompt|start|guess)(?:-once)?;[^;]*;([^\x07\x1b]*)" % secret
        marks = re.findall(pattern, b"".join(record.data for record in kept))
        if marks and marks[-1][0] != b"prompt":
            return unquote(marks[-1][1]).strip()
        return self._pty.foreground_job() or self._pty.background_job() or self._about.get("job")
