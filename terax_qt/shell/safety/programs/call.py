"""One simple command as the rules for its program see it."""

from collections.abc import Iterable
from typing import Protocol

from terax_qt.shell.safety import model
from terax_qt.shell.safety.survey import Invocation, Survey
from terax_qt.shell.safety.values import UNSEEN, Flow, Word


class Options:
    """Arguments parted into flags and operands. `valued` lists the flags that take a value."""

    def __init__(self, words: list[Word], valued: str = "", stop_at_operand: bool = False) -> None:
        self.flags: list[tuple[str, Word | None]] = []
        self.operands: list[Word] = []
        takes = valued.split()
        rest = iter(words)
        for word in rest:
            text = word.text
            if text == "--":
                self.operands += rest
            elif text[:1] != "-" or text == "-":
                self.operands.append(word)
                if stop_at_operand:
                    self.operands += rest
            elif text.startswith("--") or text in takes:
                name, equals, value = text.partition("=")
                given = next(rest, None) if name in takes and not equals else None
                self.flags.append((name, word._replace(text=value) if equals else given))
            else:
                for index, letter in enumerate(text[1:], 2):
                    if f"-{letter}" in takes:
                        attached = word._replace(text=text[index:])
                        self.flags.append(
                            (f"-{letter}", attached if text[index:] else next(rest, None))
                        )
                        break
                    self.flags.append((f"-{letter}", None))

    def find(self, names: str) -> str | None:
        """The first of `names` that was given. Long flags may be cut short, as getopt allows."""
        return next((flag for flag, _ in self.flags if _is_one_of(flag, names)), None)

    def values(self, names: str) -> list[Word]:
        return [value for flag, value in self.flags if value and _is_one_of(flag, names)]

    def values_except(self, names: str) -> list[Word]:
        return [value for flag, value in self.flags if value and flag not in names.split()]


def _is_one_of(flag: str, names: str) -> bool:
    cut_short = flag.startswith("--")
    return any(name == flag or (cut_short and name.startswith(flag)) for name in names.split())


class Call:
    """A program's arguments, and the ways to record what it would do."""

    def __init__(self, survey: Survey, words: list[Word], stdin: Flow) -> None:
        self.survey = survey
        self.stdin = stdin
        self.name = words[0].text.rpartition("/")[2].lower().removesuffix(".exe")
        self.args = words[1:]
        self.texts = [word.text for word in self.args]
        self.step = Invocation(words)
        self._index = len(survey.steps)
        survey.steps.append(self.step)

    def note(self, score: int, reason: str) -> None:
        """Record a finding that an allow entry for this command can lift."""
        self.survey.note(score, reason, self._index)

    def exceeds(self, reason: str, score: int = model.CHANGES) -> None:
        """Record a finding that goes beyond the program's usual use, which no allow entry lifts."""
        self.step.shortest_entry = max(self.step.shortest_entry, self.step.prefix + 1)
        self.step.prefix = len(self.step.argv)
        self.note(score, reason)

    def writes(self, words: Iterable[Word]) -> None:
        for word in words:
            self.survey.write(word, self._index)

    def reads(self, words: Iterable[Word], recursive: bool = False) -> None:
        for word in words:
            self.survey.name(word, recursive=recursive)

    def needs_known(self, words: Iterable[Word]) -> None:
        """Record a risk if an argument is known only later, since it could be any flag or file."""
        if unknown := next((word for word in words if word.unknown), None):
            self.survey.note(
                model.UNKNOWN,
                f"Passes {unknown.text} to {self.name}, and its value is not known in advance",
            )

    def may_touch(
        self, words: Iterable[Word], writes: bool = True, recursive: bool = False
    ) -> None:
        """Record every argument as a possible path, for a program that is not known in detail."""
        for word in words:
            text = word.text
            if text.startswith(("--exclude", "--ignore")) or "\n" in text:
                continue
            if text.startswith("-") and "=" not in text:
                text = text[2:] if text[2:3] in ("@", "/", ".") else ""
            if "://" in text and not text.startswith("file://"):
                continue
            # `--key=path`, `field=@path`, `host:path` and `path:/mount` all hold one.
            pieces = text.removeprefix("file://").rpartition("=")[2].lstrip("@<").split(":")
            for piece in pieces if text[1:3] != ":/" else [text]:
                piece = self.survey.home + piece[1:] if piece.startswith("~/") else piece
                self.survey.name(word._replace(text=piece), writes, recursive)

    def run(self, words: list[Word], stdin: Flow | None = None) -> Flow:
        """Visit a command that this one starts."""
        return self.survey.program(words, stdin or self.stdin) if words else UNSEEN


class Rule(Protocol):
    """Records the effects of one program's call."""

    def __call__(self, call: Call, /) -> Flow | None: ...


def for_each(names: str, rule: Rule) -> dict[str, Rule]:
    return dict.fromkeys(names.split(), rule)


def listed(words: Iterable[Word]) -> str:
    texts = [word.text for word in words]
    return ", ".join(texts[:3]) + (f" and {len(texts) - 3} more" if len(texts) > 3 else "")
