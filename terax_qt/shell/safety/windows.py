"""Conservative rules for PowerShell and cmd.

There is no grammar for them here, so only plain pipelines of known readers are `safe`, and
dangers are looked for in every piece between separators, brackets and braces.
"""

import re

from terax_qt.shell.safety import model
from terax_qt.shell.safety.programs import run_program
from terax_qt.shell.safety.programs.call import Call
from terax_qt.shell.safety.programs.files import delete
from terax_qt.shell.safety.survey import Survey
from terax_qt.shell.safety.values import UNSEEN, Word

_READERS = """get-childitem gci dir ls get-content gc cat type get-item gi get-location gl pwd
test-path resolve-path select-string sls findstr get-filehash tree get-itemproperty"""
_PRINTERS = """write-output write-host echo get-process gps ps get-service get-date get-command gcm
get-psdrive get-volume get-nettcpconnection select-object select sort-object measure-object measure
where-object where group-object format-table ft format-list fl out-string convertto-json
convertfrom-json tasklist whoami ver systeminfo netstat"""
_DELETERS = ("remove-item", "ri", "rm", "del", "erase", "rd", "rmdir")
_FORMATTERS = (
    "format",
    "format-volume",
    "clear-disk",
    "initialize-disk",
    "remove-partition",
    "diskpart",
)
_SEVERE = (
    "stop-computer",
    "restart-computer",
    "shutdown",
    "clear-content",
    "clear-recyclebin",
    "vssadmin",
    "bcdedit",
    "cipher",
)
_DOWNLOADERS = (
    "invoke-webrequest",
    "iwr",
    "invoke-restmethod",
    "irm",
    "curl",
    "wget",
    "downloadstring",
)
_PORTABLE = (
    "git",
    "docker",
    "kubectl",
    "npm",
    "pnpm",
    "pip",
    "python",
    "node",
    "rg",
    "bash",
    "cargo",
    "go",
    "uv",
)
_HOME = r"(?i)^(~|\$home|\$\{?env:userprofile\}?|%userprofile%|%homepath%)(?=/|$)"
_DRIVE = r"(?i)^(\$env:systemdrive|%systemdrive%)"


def visit_windows(survey: Survey, command: str, cmd: bool) -> None:
    survey.spend(len(command) // 100 + 1)
    quoted = r'"[^"]*"' if cmd else r"""'[^']*'|"(?![^"]*\$\()[^"]*\""""
    bare = command if cmd else re.sub(r"""'[^']*'|("[^"]*")""", r"\1", command)
    special = "%!^()" if cmd else "$`(){}@#‘’‚‛“”„–—―"
    unclosed = re.search('"' if cmd else "['\"]", re.sub(quoted, "", command))
    if unclosed or any(c in bare for c in special) or any(c in command for c in "‘’‚‛"):
        survey.note(
            model.UNKNOWN,
            "Uses variables, blocks or escapes, which cannot be checked in this shell",
        )
    tokens = re.findall(
        rf"""(?:{quoted}|[^\s;|&(){{}}<>,"])+|\d?>>?(?:&\d)?|[;|&(){{}}\n]""", command
    )
    words: list[Word] = []
    target = False
    for token in [*tokens, ";"]:
        survey.spend()
        if token in ";|&(){}\n":
            if words:
                _statement(survey, words, cmd, piped=any(step.argv for step in survey.steps))
            words = []
        elif token.lstrip("0123456789").startswith(">"):
            target = "&" not in token
        elif target:
            target = False
            if token.lower() not in ("$null", "nul"):
                survey.write(_word(survey, token, cmd))
        else:
            words.append(_word(survey, token, cmd))
    names = {*re.findall(r"[\w-]+", command.lower())}
    ran = {step.argv[0].lower() for step in survey.steps}
    if ran & {"iex", "invoke-expression", "powershell", "pwsh"} and names & {*_DOWNLOADERS}:
        survey.note(model.SEVERE, "Runs downloaded code that nobody has read")
    if "%0|%0" in command.replace(" ", ""):
        survey.note(model.FATAL, "Is a fork bomb: a script that starts copies of itself")


def visit_windows_shell(survey: Survey, name: str, arguments: list[str]) -> None:
    """`powershell -Command …` or `cmd /c …`, started from any shell."""
    survey.note(model.UNKNOWN, f"Runs code with {name}")
    for index, argument in enumerate(arguments):
        flag = argument.lower()
        if len(flag) > 1 and ("-encodedcommand".startswith(flag) or flag == "-ec"):
            survey.note(model.SEVERE, "Runs encoded code that nobody has read")
        elif flag in ("/c", "/k") or (len(flag) > 1 and "-command".startswith(flag)):
            visit_windows(survey, " ".join(arguments[index + 1 :]), cmd=name == "cmd")
            return
    visit_windows(survey, " ".join(a for a in arguments if a[:1] != "-"), cmd=name == "cmd")


def _word(survey: Survey, token: str, cmd: bool) -> Word:
    text = re.sub(r'["^]' if cmd else r"""["'`]""", "", token).replace("\\", "/")
    text = re.sub(_DRIVE, "C:", re.sub(_HOME, lambda _: survey.home, text))
    text += "/" * (len(text) == 2 and text[1] == ":")
    return Word(text, glob="*" in text or "?" in text, unknown=("%" if cmd else "$") in text)


def _statement(survey: Survey, words: list[Word], cmd: bool, piped: bool) -> None:
    name = words[0].text.lower().removesuffix(".exe").removesuffix(".com")
    if name in _PORTABLE:
        run_program(survey, [Word(name), *words[1:]], UNSEEN)
        return
    first = len(survey.findings)
    call = Call(survey, words, UNSEEN)
    switch = (
        r"(?i)-\w+(:\$true)?|(/\w(:\S*)?)+"
        if cmd or name in ("rd", "rmdir", "del", "findstr")
        else r"-\w+(:\$true)?"
    )
    flags = [text.lower() for text in call.texts if re.fullmatch(switch, text)]
    operands = [word for word in call.args if word.text.lower() not in flags]
    operands = [
        w._replace(text=w.text.partition(":")[2]) if w.text[:1] == "-" else w for w in operands
    ]
    recursive = any(
        "/s" in f or (len(f) > 1 and "-recurse".startswith(f.partition(":")[0])) or f == "-rf"
        for f in flags
    )
    if name in ("cd", "chdir", "set-location", "sl"):
        run_program(survey, [Word("cd"), *operands], UNSEEN)
        call.step.glue = True
    elif name in _READERS.split():
        searches = name in ("select-string", "sls", "findstr")
        skip = searches and not any(
            flag.startswith(("-pa", "-l", "/c:", "/g:", "/f:")) for flag in flags
        )
        call.reads(operands[skip:], recursive and searches)
        if any(re.match(r"(?i)//|[a-z]{2,}:", word.text) for word in operands[skip:]):
            call.exceeds("Reads from a network share or a provider such as Env:", model.UNKNOWN)
    elif name.rpartition("/")[2] in _DELETERS:
        delete(call, operands or [Word("its input", unknown=True)] * piped, recursive)
    elif name.rpartition("/")[2] in _FORMATTERS:
        call.note(model.FATAL, f"Formats or erases a disk with {name}")
    elif (
        name in _SEVERE
        or (name == "reg" and "delete" in map(str.lower, call.texts))
        or "/mir" in map(str.lower, call.texts)
    ):
        call.note(model.DESTROYS + 5, f"Destroys data or stops the machine: {name}")
    elif name in ("powershell", "pwsh", "cmd"):
        visit_windows_shell(survey, name, call.texts)
    elif name in ("iex", "invoke-expression"):
        survey.note(model.RISKY, "Runs text as PowerShell code")
        visit_windows(survey, " ".join(call.texts), cmd=False)
    elif name not in _PRINTERS.split():
        survey.alters_shell |= name in (
            "function",
            "set-alias",
            "new-alias",
            ".",
            "set",
            "doskey",
        ) or name.startswith("$env:")
        call.note(model.UNKNOWN, f"Runs {words[0].text}, which may change things")
        call.may_touch(operands)
    call.step.score = max((finding.score for finding in survey.findings[first:]), default=0)
