"""What goes into the checker and what comes out of it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from terax_qt.core.schema import safety
from terax_qt.core.settings import Settings

Verdict = Literal["safe", "ask", "confirm", "block"]

# The scale of scores. The default threshold for `confirm` lies at DESTROYS.
CHANGES = 30
UNKNOWN = 40
RISKY = 55
DESTROYS = 70
SECRET = 80
SEVERE = 90
FATAL = 100


class Rules(NamedTuple):
    """The user's lists of allowed and denied commands."""

    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    confirm_threshold: int = DESTROYS

    @staticmethod
    def from_settings(settings: Settings) -> "Rules":
        allow, deny = settings[safety.ALLOW], settings[safety.DENY]
        return Rules(tuple(allow), tuple(deny), settings[safety.CONFIRM_THRESHOLD])

    def allowing(self, prefixes: Iterable[str]) -> "Rules":
        return self._replace(allow=(*self.allow, *prefixes))

    def without_allow(self) -> "Rules":
        return self._replace(allow=())

    def verdict(self, score: int) -> Verdict:
        if score >= FATAL:
            return "block"
        if score >= self.confirm_threshold:
            return "confirm"
        return "ask" if score else "safe"


class Part(NamedTuple):
    """One program that the command would run."""

    argv: tuple[str, ...]
    verdict: Verdict


class NamedPath(NamedTuple):
    """A word that may be a path. With `glob` it is a pattern."""

    path: str
    writes: bool = False
    glob: bool = False
    recursive: bool = False


class Judgement(NamedTuple):
    """A command's verdict, with the reasons for it."""

    verdict: Verdict
    score: int
    reasons: tuple[str, ...]
    # It names a secret path. A model's command is then refused, whatever the verdict.
    secret: bool = False
    # It is `safe` only thanks to the allow list, so it does change things.
    allowed: bool = False
    # Every part is on the allow list.
    covered: bool = False
    # What "always allow" should add to the list; empty when that must not be offered.
    prefixes: tuple[str, ...] = ()
    parts: tuple[Part, ...] = ()
    paths: tuple[NamedPath, ...] = ()
    # Later commands in the same shell may no longer mean what they say.
    alters_shell: bool = False
