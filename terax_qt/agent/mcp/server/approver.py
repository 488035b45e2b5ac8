"""Who is asked: the window, else the client's user where that is switched on, else nobody."""

from terax_qt.agent.approval import Answer, ProposedChange, Request, Review
from terax_qt.agent.mcp.server.caller import Caller
from terax_qt.agent.mcp.server.link import NoWindow, WindowLink
from terax_qt.core.cancel import Cancel
from terax_qt.core.schema import mcp as options
from terax_qt.core.settings import Settings
from terax_qt.services.diff import Diff
from terax_qt.services.secrets.redact import redact
from terax_qt.shell.safety import visible

MAX_QUESTION = 20_000
_NOBODY = "It needs approval, and no Terax Qt window is open to ask in."


class AskTheClient(Exception):
    """The client's user must be asked first.

    Nothing has been done yet. Call again with the answer in `Caller.answers`.
    """

    def __init__(self, question: str) -> None:
        self.question = question


class OutsideApprover:
    """Passes an MCP client's requests for permission to whoever can answer."""

    def __init__(self, link: WindowLink, settings: Settings) -> None:
        self._link, self._settings = link, settings

    def approve(self, request: Request, cancel: Cancel) -> Answer:
        assert isinstance(cancel, Caller)
        try:
            return self._link.approve(request, cancel)
        except NoWindow:
            if request.word:
                return Answer(False, note=f"{_NOBODY} Only the window can confirm this.")
        lines = [request.title, request.detail, f"In {request.folder}", *request.reasons]
        approved, note = self._elicit("\n".join(lines), cancel)
        return Answer(approved, note=note)

    def review(self, changes: list[ProposedChange], cancel: Cancel) -> Review:
        assert isinstance(cancel, Caller)
        try:
            return self._link.review(changes, cancel)
        except NoWindow:
            approved, note = self._elicit("\n".join(map(_describe, changes)), cancel)
        return Review({change.path: change.new for change in changes if approved}, note=note)

    def _elicit(self, question: str, call: Caller) -> tuple[bool, str]:
        if not (self._settings[options.ELICITATION] and call.can_elicit):
            return False, _NOBODY
        if len(question) > MAX_QUESTION:
            return False, f"{_NOBODY} It is too long to show in the client."
        if question not in call.answers:
            raise AskTheClient(question)
        call.asked = "client"
        return call.answers[question], ""


def _describe(change: ProposedChange) -> str:
    diff = redact(Diff(change.old or "", change.new).unified())
    lines = [f"Write {change.path}?", *filter(None, [change.warning]), *diff.splitlines()]
    return "\n".join(map(visible, lines))
