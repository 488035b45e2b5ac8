"""From a command to its verdict, with the user's threshold and lists applied."""

from terax_qt.shell.safety import model
from terax_qt.shell.safety.display import is_hidden, visible
from terax_qt.shell.safety.model import Judgement, Part, Rules
from terax_qt.shell.safety.survey import Finding, Invocation, Survey
from terax_qt.shell.safety.values import UNSEEN, TooComplex, split_entry

MAX_LENGTH = 200_000
MAX_REASONS = 12
_REASON_LENGTH = 200
_DEFAULT_RULES = Rules()


def check(
    command: str,
    *,
    shell: str = "bash",
    cwd: str | None = None,
    home: str | None = None,
    rules: Rules = _DEFAULT_RULES,
) -> Judgement:
    """Judge a command without running it.

    `shell` is a name or a path. With `cwd` and `home`, the paths come back absolute.
    """
    if len(command) > MAX_LENGTH:
        reason = f"Too long to check: more than {MAX_LENGTH} characters"
        return Judgement("block", model.FATAL, (reason,))
    from terax_qt.shell.safety.bash import visit_script
    from terax_qt.shell.safety.programs import run_program

    survey = Survey(cwd, home, visit_script, run_program)
    if hidden := sorted(filter(is_hidden, set(command))):
        shown = visible(" ".join(hidden[:8]))
        survey.note(model.RISKY, f"Contains characters that do not show on screen: {shown}")
    try:
        _visit(survey, command, shell.replace("\\", "/").rpartition("/")[2].lower())
    except (TooComplex, RecursionError) as error:
        # What was not reached could be anything, so padding must not buy a milder verdict.
        why = error if isinstance(error, TooComplex) else "is nested too deeply"
        survey.note(model.FATAL, f"Too complex to check: it {why}")
    return _conclude(survey, rules)


def _visit(survey: Survey, command: str, shell: str) -> None:
    shell = shell.removesuffix(".exe")
    if shell in ("pwsh", "powershell", "cmd"):
        from terax_qt.shell.safety.windows import visit_windows

        visit_windows(survey, command, cmd=shell == "cmd")
        return
    if shell == "fish" and ("\\'" in command or "\\\\" in command):
        survey.note(model.UNKNOWN, "Uses escapes that fish reads differently from bash")
    survey.script(command, UNSEEN)


def _conclude(survey: Survey, rules: Rules) -> Judgement:
    steps = survey.steps
    allow = [words for words in map(split_entry, rules.allow) if words]
    for entry in rules.deny:
        words = split_entry(entry)
        for step in steps:
            if words and _is_denied(step, words):
                step.score = model.FATAL
                survey.note(model.FATAL, f"`{entry}` is on your deny list")
    kept = [finding for finding in survey.findings if not _is_lifted(finding, steps, allow)]
    kept.sort(key=lambda finding: -finding.score)
    score = kept[0].score if kept else 0
    verdict = rules.verdict(score)
    if survey.secret and verdict == "ask":
        verdict = "confirm"
    allowed = not kept and bool(survey.findings)
    reasons = list(dict.fromkeys(_tidy(finding.reason) for finding in kept))
    if len(reasons) > MAX_REASONS:
        reasons[MAX_REASONS:] = [f"And {len(reasons) - MAX_REASONS} more"]
    flagged = {finding.step for finding in survey.findings}
    needed = [step for index, step in enumerate(steps) if not step.glue or index in flagged]
    return Judgement(
        verdict,
        score,
        tuple(reasons) or ("On your allow list" if allowed else "Only reads",),
        secret=survey.secret,
        allowed=allowed,
        covered=not kept and bool(needed) and all(_is_listed(step, allow) for step in needed),
        prefixes=_prefixes(needed, kept) if verdict in ("safe", "ask") else (),
        parts=tuple(Part(step.argv, rules.verdict(step.score)) for step in steps),
        paths=tuple(survey.paths),
        alters_shell=survey.alters_shell,
    )


def _is_denied(step: Invocation, entry: list[str]) -> bool:
    """Other words may stand between the entry's, so `git push` catches `git -C x push`."""
    rest = iter(step.argv[1:])
    program = step.argv[0].rpartition("/")[2].lower()
    return program == entry[0].rpartition("/")[2].lower() and all(w in rest for w in entry[1:])


def _is_listed(step: Invocation, allow: list[list[str]]) -> bool:
    shortest = min(step.shortest_entry, len(step.argv))
    return any(len(e) >= shortest and step.argv[: len(e)] == tuple(e) for e in allow)


def _is_lifted(finding: Finding, steps: list[Invocation], allow: list[list[str]]) -> bool:
    if finding.step is None or finding.score >= model.FATAL:
        return False
    step = steps[finding.step]
    if finding.score >= model.DESTROYS:
        return list(step.argv) in allow and not any(word.unknown for word in step.words)
    return _is_listed(step, allow)


def _prefixes(steps: list[Invocation], findings: list[Finding]) -> tuple[str, ...]:
    if any(finding.step is None or finding.score >= model.DESTROYS for finding in findings):
        return ()
    import shlex

    lengths = (max(step.prefix, step.shortest_entry) for step in steps)
    entries = (shlex.join(step.argv[:n]) for step, n in zip(steps, lengths, strict=True))
    return tuple(dict.fromkeys(entries))


def _tidy(reason: str) -> str:
    if len(reason) > _REASON_LENGTH:
        reason = f"{reason[: _REASON_LENGTH // 2]}…{reason[-_REASON_LENGTH // 2 :]}"
    return visible(reason).replace("\n", "⟨U+000A⟩")
