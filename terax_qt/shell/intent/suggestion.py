"""From a phrase to a command with its verdict."""

from typing import Literal, NamedTuple

from terax_qt.core.errors import TeraxError
from terax_qt.shell.intent import library
from terax_qt.shell.intent.context import Context
from terax_qt.shell.intent.file_set import Unfit
from terax_qt.shell.intent.matcher import matches
from terax_qt.shell.intent.phrase import Phrase
from terax_qt.shell.intent.quoting import Quoter
from terax_qt.shell.intent.render import render
from terax_qt.shell.safety import Rules, Verdict, check, visible

MAX_PHRASE = 2_000
MAX_TOKENS = 80  # no rule covers more, so a longer phrase is left to a model
Source = Literal["rules", "model"]


class Suggestion(NamedTuple):
    """A suggested command, its explanation and its risk."""

    command: str | None
    explanation: str
    source: Source | None = None
    verdict: Verdict | None = None
    reasons: tuple[str, ...] = ()
    origin: str = ""  # the name of the template or of the model


def by_rules(text: str, context: Context, rules: Rules) -> Suggestion:
    """Suggest a command by the templates. It has no `source` if they do not cover the phrase."""
    if len(text) > MAX_PHRASE:
        raise TeraxError(f"Say it in at most {MAX_PHRASE} characters")
    if not text.strip():
        raise TeraxError("Say what the command should do")
    quoter = Quoter(context)
    if not quoter.dialect:
        return Suggestion(None, f"There are no offline rules for {context.shell}.")
    phrase = Phrase(text, library.load(), context)
    best = None
    for match in matches(phrase) if phrase.size <= MAX_TOKENS else ():
        if best and (match.doubt, match.template) != best[0][:2]:
            break
        try:
            template = match.template
            made = render(template[quoter.dialect], template["explain"], match.slots, quoter)
        except Unfit:
            continue
        if best and made != best[1]:
            return Suggestion(None, "That can be read in more than one way. Put names in quotes.")
        best = (match, made) if made[0] else None
    if not best:
        return Suggestion(None, _why_not(phrase))
    return judged(*best[1], "rules", best[0].template["name"], context, rules)


def judged(
    command: str, explanation: str, source: Source, origin: str, context: Context, rules: Rules
) -> Suggestion:
    """Add the verdict. A refused command is left out, so that no script runs it by mistake."""
    found = check(command, shell=context.shell, cwd=context.folder, home=context.home, rules=rules)
    refusal = ""
    if found.verdict == "block" or (found.secret and source == "model"):
        refusal = found.reasons[0]
    elif visible(command) != command or "\n" in command or "\t" in command:
        refusal = "A line break or a hidden character could act as a key at the prompt"
    if refusal:
        explanation = f"Refused {visible(command)}: {refusal}."
        return Suggestion(None, explanation, source, "block", found.reasons, origin)
    return Suggestion(command, visible(explanation), source, found.verdict, found.reasons, origin)


def _why_not(phrase: Phrase) -> str:
    if "these" in phrase.present and not phrase.recent.files:
        return "That refers to earlier files, but none of the last five commands here listed any."
    return "No offline rule matches the whole request."
