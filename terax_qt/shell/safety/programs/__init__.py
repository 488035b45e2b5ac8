"""What is known about each program. Every module here has a table `RULES`, by program name."""

import importlib

from terax_qt.shell.safety import model
from terax_qt.shell.safety.programs.call import Call, Rule
from terax_qt.shell.safety.survey import Survey
from terax_qt.shell.safety.values import Flow, Word

# Loaded in this order until one knows the program, which keeps the start of the CLI short.
_MODULES = (
    "readers",
    "files",
    "git",
    "find",
    "variables",
    "wrappers",
    "interpreters",
    "sed_awk",
    "system",
    "tools",
)
_SYSTEM_FOLDERS = (
    "",
    "/bin",
    "/usr/bin",
    "/sbin",
    "/usr/sbin",
    "/usr/local/bin",
    "/opt/homebrew/bin",
)
_GNU_ON_MACOS = ("grm", "gfind", "gsed", "gdd", "gshred", "gxargs", "gtimeout", "gtar", "ggrep")


def run_program(survey: Survey, words: list[Word], stdin: Flow) -> Flow:
    first = len(survey.findings)
    call = Call(survey, words, stdin)
    program = words[0]
    folder, slash, name = program.text.rpartition("/")
    if program.fetched or (slash and name in survey.downloads):
        survey.note(model.SEVERE, "Runs downloaded or decoded code that nobody has read")
    elif not program.literal:
        survey.note(model.RISKY, f"Runs {program.text}, whose value is not known in advance")
    elif slash and (not folder or folder not in _SYSTEM_FOLDERS):
        call.note(model.UNKNOWN, f"Runs the file {survey.shown(program.text)}")
        survey.name(program)
    elif name != call.name:
        call.note(model.UNKNOWN, f"Runs {name}, which may change things")
    flow = _rule_for(call)(call)
    call.step.score = max((finding.score for finding in survey.findings[first:]), default=0)
    fetched = stdin.fetched or any(word.fetched for word in words)
    return flow._replace(fetched=flow.fetched or fetched) if flow else Flow(fetched=fetched)


def _rule_for(call: Call) -> Rule:
    if call.name in _GNU_ON_MACOS:
        call.name = call.name[1:]
    # `mkfs.ext4` follows the rule for `mkfs`, and `python3.12` the one for `python`.
    family = "mkfs" if call.name.startswith(("mkfs.", "newfs")) else call.name
    family = "python" if family.rstrip("0123456789.") == "python" else family
    for name in _MODULES:
        rules: dict[str, Rule] = importlib.import_module(f"{__name__}.{name}").RULES
        if family in rules:
            return rules[family]
    from terax_qt.shell.safety.programs.tools import unknown

    return unknown
