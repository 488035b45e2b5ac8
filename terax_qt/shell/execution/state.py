"""What a persistent shell remembers, in a form that can be given to a new shell.

A shell is replaced after `exit` or a timeout, and whenever it moves into or out of the sandbox.
Its report is therefore untrusted: only lines that are pure data are ever replayed, and functions
go through bash's own import, which defines them without running anything.
"""

import re
import shlex
import string
from typing import NamedTuple

# Given no names, the bash of macOS prints assignments without their attributes.
_EVERY_NAME = " ".join(f"${{!{letter}@}}" for letter in string.ascii_letters + "_")
_DECLARATIONS = (
    r"case $BASH_VERSION in 3.*) "
    rf"(IFS=' '; \builtin declare -p {_EVERY_NAME}) ;; *) \builtin declare -p ;; esac"
)
REPORT = (
    rf"\builtin pwd -P; \builtin printf '\0'; {_DECLARATIONS}; \builtin printf '\0'; "
    r"\builtin alias -p; \builtin printf '\0'; \builtin declare -f"
)
_STRING = r"""(?:"(?:[^"\\$`]|\\.)*+"|\$'(?:[^'\\]|\\.)*+')"""
_ARRAY = rf"\((?:\[\d+\]={_STRING} ?)*+\)"
_VARIABLE = re.compile(
    rf"^declare -(?:[-x] ([A-Za-z_]\w*)={_STRING}|ax? ([A-Za-z_]\w*)={_ARRAY})$",
    re.MULTILINE | re.DOTALL | re.ASCII,
)
# bash 3.2 quotes a whole array.
_OLD_ARRAY = re.compile(r"^(declare -ax? \w+=)('\((?:[^']|'\\'')*+')$", re.MULTILINE)
_ALIAS = re.compile(r"^alias (\w[\w.:+-]*|\.+)=(?:'[^']*+'|\\')++$", re.MULTILINE | re.ASCII)
_FUNCTION = re.compile(r"^([\w.:+-]+) \(\) \n", re.MULTILINE | re.ASCII)
_FUNCTION_FLAGS = re.compile(r"^declare -f\w+ \S+\n", re.MULTILINE)
# Bash keeps these itself, and evaluates what is assigned to several of them.
_BASH_OWN = re.compile(
    r"_|BASH\w*|EPOCH\w+|S?RANDOM|SECONDS|LINENO|OPTIND|HISTCMD|MAILCHECK|PIPESTATUS|FUNCNAME"
    r"|DIRSTACK|GROUPS|PWD|OLDPWD|SHLVL|PS4|SHELLOPTS|E?UID|PPID|COLUMNS|LINES"
)
_STEERS_PROGRAMS = re.compile(
    r"PATH|HOME|IFS|ENV|CDPATH|EXECIGNORE|GLOBIGNORE|\w*PAGER|LESS\w*|XDG_CONFIG_\w+|NODE_OPTIONS"
    r"|(?:LD|DYLD|GIT|RIPGREP|GREP)_\w+|(?:PYTHON|PERL|RUBY)\w+|PATHEXT|PSMODULEPATH|COMSPEC"
)


class State(NamedTuple):
    """A shell's folder, variables, aliases and functions."""

    cwd: str
    variables: dict[str, str]  # the line that sets, or unsets, each
    aliases: dict[str, str]
    functions: dict[str, str]

    def since(self, fresh: "State") -> "State":
        """Return only what differs from a new shell."""
        variables = _changed(self.variables, fresh.variables)
        for name in fresh.variables.keys() - self.variables.keys():
            variables[name] = f"unset {name}"
        return State(self.cwd, variables, self.aliases, self.functions)

    def meaning_changes(self) -> list[str]:
        """What may make a command do something other than it seems to."""
        return [
            *(name for name in self.variables if _STEERS_PROGRAMS.fullmatch(name)),
            *(f"alias {name}" for name in self.aliases),
            *(f"function {name}" for name in self.functions),
        ]

    def function_imports(self) -> list[str]:
        return [f"BASH_FUNC_{name}%%=() {body}" for name, body in self.functions.items()]

    def restoring_script(self) -> str:
        lines = [f"cd -- {shlex.quote(self.cwd)}", *self.variables.values(), *self.aliases.values()]
        lines += [f"export -fn -- {name}" for name in self.functions]
        # One compound command is parsed whole, before a restored locale or alias takes effect.
        return "{\n" + "".join(f"\\builtin {line}\n" for line in lines) + "}"


def parse_report(report: str) -> State | None:
    parts = report.split("\0")
    if len(parts) != 4:
        return None
    cwd, variables, aliases, functions = parts
    variables = _OLD_ARRAY.sub(_unquoted_array, variables)
    declared = {found[1] or found[2]: found[0] for found in _VARIABLE.finditer(variables)}
    pieces = _FUNCTION.split(_FUNCTION_FLAGS.sub("", functions))[1:]
    bodies = dict(zip(pieces[::2], map(str.rstrip, pieces[1::2]), strict=True))
    bodies.pop("builtin", None)
    return State(
        cwd.removesuffix("\n"),
        {name: line for name, line in declared.items() if not _BASH_OWN.fullmatch(name)},
        {found[1]: found[0] for found in _ALIAS.finditer(aliases)},
        bodies,
    )


def _unquoted_array(found: re.Match[str]) -> str:
    return found[1] + found[2][1:-1].replace("'\\''", "'")


def _changed(now: dict[str, str], before: dict[str, str]) -> dict[str, str]:
    return {name: line for name, line in now.items() if before.get(name) != line}
