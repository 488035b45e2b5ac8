"""What a program tells the desktop: title, bell, progress, notifications and the clipboard."""

import binascii
import re
import time
from collections import deque
from typing import Literal

from terax_qt.vt.event import Event
from terax_qt.vt.router import Router

MAX_TEXT_CHARS = 1000
MAX_SAVED_TITLES = 10
BELL_GAP_SECONDS = 0.1
NOTIFICATION_GAP_SECONDS = 1.0
_PROGRESS_STATES = ("none", "normal", "error", "busy", "paused")
_PROGRESS = re.compile(rb"4;([0-4])?(?:;([0-9]{1,9})?)?")
_CONEMU_COMMAND = re.compile(rb"(?:[1-9]|1[0-2])(?:;|\Z)")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")


class Notices:
    """Turns a program's OSC messages into events.

    The events are emitted on the thread that feeds the router.
    """

    def __init__(self, router: Router) -> None:
        self.title = ""
        self._titles = deque[str](maxlen=MAX_SAVED_TITLES)
        self.title_changed = Event[[str]]()
        self.bell = Event[[]]()
        self.progress = Event[[str, int]]()
        self.notified = Event[[str, str]]()
        self.clipboard_written = Event[[str, bool]]()
        self._quiet_until = {"bell": 0.0, "notification": 0.0}
        self._parts = {b"title": "", b"body": ""}
        # While earlier output is shown again: whether a window has already shown it, or none has.
        self.replaying: Literal["", "seen", "missed"] = ""
        router.hook(0, self._set_title)
        router.hook(2, self._set_title)
        router.hook_pattern(rb"\[2[23](?:;[02]?){0,2}t", self._push_or_pop_title)
        router.hook(9, self._progress_or_message)
        router.hook(52, self._write_clipboard)
        router.hook(99, self._kitty_notification)
        router.hook(777, self._rxvt_notification)

    def ring(self) -> None:
        if self._is_due("bell", BELL_GAP_SECONDS):
            self.bell.emit()

    def _is_due(self, kind: str, gap: float) -> bool:
        now = time.monotonic()
        if now < self._quiet_until[kind] or self.replaying == "seen":
            return False
        self._quiet_until[kind] = now + gap
        return True

    def _notify(self, title: str, body: str) -> None:
        if (title or body) and self._is_due("notification", NOTIFICATION_GAP_SECONDS):
            self.notified.emit(title, body)

    def _set_title(self, payload: bytes) -> None:
        if (title := _text(payload)) != self.title:
            self.title = title
            self.title_changed.emit(title)

    def _push_or_pop_title(self, sequence: bytes) -> None:
        if sequence.startswith(b"[22"):
            self._titles.append(self.title)
        elif self._titles:
            self._set_title(self._titles.pop().encode())

    def _progress_or_message(self, payload: bytes) -> None:
        if report := _PROGRESS.fullmatch(payload):
            state = _PROGRESS_STATES[int(report[1] or 0)]
            has_value = report[2] and state not in ("none", "busy")
            self.progress.emit(state, min(int(report[2]), 100) if has_value else -1)
        elif not _CONEMU_COMMAND.match(payload):
            self._notify("", _text(payload))

    def _rxvt_notification(self, payload: bytes) -> None:
        verb, title, body, *_ = *payload.split(b";", 2), b"", b""
        if verb == b"notify":
            self._notify(_text(title), _text(body))

    def _kitty_notification(self, payload: bytes) -> None:
        header, _, data = payload.partition(b";")
        keys = dict(pair.partition(b"=")[::2] for pair in header.split(b":"))
        part = keys.get(b"p", b"title")
        if part in self._parts:
            text = _text((_base64(data) or b"") if keys.get(b"e") == b"1" else data)
            self._parts[part] = (self._parts[part] + text)[:MAX_TEXT_CHARS]
        if keys.get(b"d") != b"0":
            self._notify(*self._parts.values())
            self._parts = dict.fromkeys(self._parts, "")

    def _write_clipboard(self, payload: bytes) -> None:
        """Handle OSC 52. A request to read it, `?`, is not base64, and so gets no answer."""
        targets, _, encoded = payload.partition(b";")
        if not self.replaying and (data := _base64(encoded)):
            self.clipboard_written.emit(data.decode(errors="replace"), targets == b"p")


def _text(payload: bytes) -> str:
    text = payload[: MAX_TEXT_CHARS * 4].decode(errors="replace")
    return _CONTROLS.sub("", text)[:MAX_TEXT_CHARS]


def _base64(encoded: bytes) -> bytes | None:
    try:
        # The `base64` program breaks its output into lines, and some senders leave out padding.
        compact = b"".join(encoded.split())
        return binascii.a2b_base64(compact + b"=" * (-len(compact) % 4), strict_mode=True)
    except binascii.Error:
        return None
