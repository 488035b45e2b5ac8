"""Splits output into text and sequences.

pyte's own `Stream` prints what it does not know (sub-parameters, intermediates, DCS and APC
strings) and takes one character at a time, so one pattern stands in for it.
"""

import codecs
import re
from typing import Protocol

MAX_SEQUENCE_CHARS = 256
MAX_STRING_CHARS = 1 << 14
_TOKEN = re.compile(
    r"""(?P<text>[^\x00-\x1f\x7f-\x9f]+)
    | \x1b\[(?P<csi>[^\x18\x1a\x1b@-~]*+[@-~])
    | \x1b(?P<string>[]P^_X])
    | \x1b(?P<escape>[ -/]++[0-~]|[0-Z\\-~])
    | (?P<unfinished>\x1b(?:\[[^\x18\x1a\x1b]*+|[ -/]*+)\Z)
    | \x1b(?:\[[^\x18\x1a\x1b]*+|[ -/]*+)
    | (?P<control>.)""",
    re.VERBOSE | re.DOTALL,
)
_CSI = re.compile(r"([<-?]?)([0-9:;]*)([ -/]*[@-~])")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_OSC_END, _STRING_END = re.compile("[\x07\x18\x1a\x1b]"), re.compile("[\x18\x1a\x1b]")


class Listener(Protocol):
    """Receives what the parser finds."""

    def draw(self, text: str) -> None: ...
    def control(self, name: str) -> None:
        """A control character, or an escape sequence without its ESC."""

    def csi(self, name: str, parameters: str) -> None:
        """`name` is the sequence without its parameters, such as `?h` or ` q`."""

    def osc(self, payload: str, terminator: str) -> None: ...


class Parser:
    """Parses a terminal's output."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._unfinished = ""
        self._string_kind = self._string = ""

    def feed(self, data: bytes, listener: Listener) -> None:
        text, self._unfinished = self._unfinished + self._decoder.decode(data), ""
        at = self._collect(text, 0, listener) if self._string_kind else 0
        while token := _TOKEN.match(text, at):
            at, kind = token.end(), token.lastgroup
            if kind == "text":
                listener.draw(token[0])
            elif kind == "csi":
                self._dispatch(token[kind], listener)
            elif kind in ("control", "escape"):
                listener.control(token[kind])
            elif kind == "string":
                self._string_kind = token[kind]
                at = self._collect(text, at, listener)
            elif kind == "unfinished":
                self._unfinished = token[0][: MAX_SEQUENCE_CHARS + 3]

    def _dispatch(self, body: str, listener: Listener) -> None:
        if len(body) > MAX_SEQUENCE_CHARS:
            return
        if not (parts := _CSI.fullmatch(body)):
            for control in _CONTROL.findall(body):  # these act even inside a sequence
                listener.control(control)
            parts = _CSI.fullmatch(_CONTROL.sub("", body))
        if parts:
            listener.csi(parts[1] + parts[3], parts[2])

    def _collect(self, text: str, at: int, listener: Listener) -> int:
        is_osc = self._string_kind == "]"
        end = (_OSC_END if is_osc else _STRING_END).search(text, at)
        stop = end.start() if end else len(text)
        if is_osc and len(self._string) <= MAX_STRING_CHARS:
            self._string += text[at:stop]
        if end:
            payload, self._string, self._string_kind = self._string, "", ""
            if is_osc and end[0] in "\x07\x1b" and len(payload) <= MAX_STRING_CHARS:
                listener.osc(payload, "\x07" if end[0] == "\x07" else "\x1b\\")
        return stop + bool(end and end[0] != "\x1b")
