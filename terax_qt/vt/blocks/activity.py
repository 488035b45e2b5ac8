"""Whether a program is working, needs the user or has finished, from its escape sequences alone.

The surest source wins: status reports (OSC 7501), then signs in the title. Progress, the bell and
notifications are too common to mean that by themselves, so they count only for a program that was
started as a coding agent or that is known to be working. `changed` fires with the session's lock
held, on any thread.
"""

import base64
import binascii
import re
from typing import Literal, NamedTuple

from terax_qt.vt.event import Event
from terax_qt.vt.session import PtySession

State = Literal["idle", "working", "attention", "finished", "failed"]

OSC = 7501
MAX_REPORT_BYTES = 4096
MAX_RECORDS = 64
_SUPPORTED = b"\x1b]7501;?\x1b\\"
_REPORTED: dict[str, State] = {
    "idle": "idle",
    "working": "working",
    "blocked": "attention",
    "done": "finished",
    "error": "failed",
}
_PROGRESS: dict[str, State] = {
    "normal": "working",
    "busy": "working",
    "paused": "attention",
    "error": "failed",
}
_WORKING_TITLE = re.compile("[\u2801-\u28ff✦⏲◐◑◒◓] ")
_ASKING_TITLE = re.compile(r"(?:✋|\[ [!.] \]) +Action Required")
_SIGN = re.compile(rf"^(?:{_WORKING_TITLE.pattern}|[✳◇✋] |\[ [!.] \] ) *")


class Status(NamedTuple):
    """A program's state, and its last message."""

    state: State = "idle"
    message: str = ""
    asking: bool = False  # it shows a question, which any Enter would answer


def without_sign(title: str) -> str:
    return _SIGN.sub("", title)


class Activity:
    """Follows a program's state through its notifications and progress reports."""

    def __init__(self, session: PtySession) -> None:
        self.status = Status()
        self.changed: Event[[]] = Event()
        self._session = session
        self._records: dict[str, Status] = {}
        self._title_state: State = "idle"
        self._is_agent = False
        self._reports = False
        session.on_osc(OSC, self._on_report)
        session.title_changed.connect(self._on_title)
        session.progress.connect(self._on_progress)
        session.bell.connect(lambda: self._on_call(""))
        session.notified.connect(lambda title, body: self._on_call(body or title))

    def begin(self, is_agent: bool = False, state: State = "idle") -> None:
        """Note that a command has started."""
        with self._session.locked():
            self._records, self._title_state, self._reports = {}, "idle", False
            self._is_agent = is_agent
            self._set(Status(state))

    def end(self, exit_code: int | None, failed: bool) -> None:
        """Note that the command has ended.

        An outcome that it reported stands until the next one.
        """
        outcome = self.status if self.status.state in ("finished", "failed") else Status()
        if self._is_agent:
            outcome = Status("failed", f"exit {exit_code}") if failed else Status("finished")
        self._records, self._title_state, self._is_agent = {}, "idle", False
        self._set(outcome)

    def answer(self) -> None:
        """Note that the user pressed Enter, which makes an outcome or a bell old news."""
        with self._session.locked():
            if self.status.state != "working" and not self.status.asking:
                self._records.pop("", None)
                self._set(Status(self._title_state if self._title_state == "working" else "idle"))

    def _on_report(self, payload: bytes) -> None:
        if payload.startswith(b"?"):
            self._session.reply(_SUPPORTED)
            return
        pairs = payload[:MAX_REPORT_BYTES].decode(errors="replace").split(":")
        fields = dict(pair.strip().partition("=")[::2] for pair in pairs)
        name, state = fields.get("id", ""), _REPORTED.get(fields.get("state", ""))
        if fields.get("state") == "clear":
            below = f"{name}/" if name else ""
            self._records = {
                k: v for k, v in self._records.items() if not f"{k}/".startswith(below)
            }
        elif state and (name in self._records or not name or len(self._records) < MAX_RECORDS):
            self._records[name] = Status(
                state, _decoded(fields.get("msg", "")), state == "attention"
            )
        else:
            return
        self._reports = True
        # A sub-task that waits or works speaks for the whole; its end does not.
        records = self._records.values()
        urgent = (each for s in ("attention", "working") for each in records if each.state == s)
        self._set(next(urgent, self._records.get("", Status())))

    def _on_title(self, title: str) -> None:
        before, state = self._title_state, _title_state(title)
        self._title_state = state
        if state != before and not self._reports:
            self._set(Status("finished" if state == "idle" else state, "", state == "attention"))

    def _on_progress(self, progress: str, _percent: int) -> None:
        if not self._is_agent or self._reports or self.status.asking:
            return
        if state := _PROGRESS.get(progress):
            self._set(Status(state))
        elif self.status.state == "working":
            self._set(Status("finished"))

    def _on_call(self, message: str) -> None:
        state = self.status.state
        if self._reports or not (self._is_agent or state != "idle"):
            return
        called = state if state in ("finished", "failed") else "attention"
        self._set(self.status._replace(state=called, message=message or self.status.message))

    def _set(self, status: Status) -> None:
        if status != self.status:
            self.status = status
            self.changed.emit()


def _title_state(title: str) -> State:
    if _ASKING_TITLE.match(title):
        return "attention"
    return "working" if _WORKING_TITLE.match(title) else "idle"


def _decoded(text: str) -> str:
    try:
        return base64.b64decode(text + "==").decode(errors="replace")
    except (binascii.Error, ValueError):
        return ""
