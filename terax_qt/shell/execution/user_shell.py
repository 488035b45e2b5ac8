"""Runs a command with the user's own aliases and functions, in the user's kind of shell."""

import contextlib
import re
import shlex
from collections.abc import Iterable
from typing import NamedTuple

from terax_qt.hosts.base import Host
from terax_qt.hosts.shell_environment import Definition, ShellEnvironment, shell_name
from terax_qt.shell.safety import check

# Definitions travel in variables, since `ps` shows arguments. Windows takes 32,767 characters each.
_PIECE = 30_000
_WORD = re.compile(r"[\w.:+-]+")
# What every shell reads alike.
_PLAIN = re.compile(r"""(?:[\w \t./:=@,+%'"-]|2>&1|&&|\|)*""")
_COLOUR = re.compile(r"--colou?r(?:=\w+)?|-G")
_BUILTINS = (
    ". : [ alias cd command echo eval exec exit export false printf pwd read set source test "
    "true type ulimit umask unset wait"
)
_PASS_EXIT_CODE = "\nif (-not $?) { exit $(if ($LASTEXITCODE) { $LASTEXITCODE } else { 1 }) }"


class UserCall(NamedTuple):
    """The aliases and functions that a command needs, and the script that defines them."""

    shell: str  # the user's
    names: tuple[str, ...]  # the aliases and functions that the command calls
    expansions: tuple[str, ...]  # what those aliases stand for, with their arguments
    script: str  # for our own shell
    variables: dict[str, str]  # that the script needs


def plan_user_call(
    command: str, host: Host, environment: ShellEnvironment, own_shell: str, is_rerun: bool
) -> UserCall | None:
    """Say how to run `command` if it needs the user's shell, and None if ours will do.

    A definition serves for a name that is no program. In a rerun of the user's own command, it also
    takes a program's place, as it did in their terminal.
    """
    shell, definitions = environment.shell, environment.definitions
    foreign = shell != shell_name(own_shell) and shell in ("bash", "zsh", "fish", "pwsh")
    if not (is_rerun and foreign) and definitions.keys().isdisjoint(_WORD.findall(command)):
        return None

    def exists(name: str) -> bool:
        return name in _BUILTINS.split() or bool(environment.which(host, name))

    def serves(name: str) -> bool:
        return not _only_colours(name, definitions[name]) if is_rerun else not exists(name)

    calls = [part.argv for part in check(command, shell=shell).parts if part.argv]
    names = [*dict.fromkeys(argv[0] for argv in calls if argv[0] in definitions)]
    names = [name for name in names if serves(name)]
    if not names:
        is_plain = _PLAIN.fullmatch(command) and all(exists(argv[0]) for argv in calls)
        if is_plain or not (is_rerun and foreign):
            return None
    expansions = tuple(
        f"{_alias_text(definitions[argv[0]])} {shlex.join(argv[1:])}"
        for argv in calls
        if argv[0] in names and definitions[argv[0]].is_alias
    )
    source = "\n".join([environment.setup, *_sources(names, environment)])
    pieces = [source[start : start + _PIECE] for start in range(0, len(source), _PIECE)] or [" "]
    variables = {f"TERAX_QT_DEFINITIONS_{number}": piece for number, piece in enumerate(pieces)}
    script = _script(command, environment, foreign, variables)
    return UserCall(shell, tuple(names), expansions, script, variables)


def _sources(names: Iterable[str], environment: ShellEnvironment) -> list[str]:
    """The definitions of `names` and of what they call. Functions first, before any alias."""
    definitions, needed = environment.definitions, dict.fromkeys(names)
    waiting = list(needed)
    for name in waiting:
        caller = definitions[name]
        for word in _WORD.findall(caller.source):
            found = definitions.get(word)
            # Except in PowerShell, a function's aliases were expanded when it was defined.
            expanded = found and found.is_alias and not caller.is_alias
            if found and word not in needed and (not expanded or environment.shell == "pwsh"):
                needed[word] = None
                waiting.append(word)
    return [definition.source for definition in sorted(definitions[name] for name in needed)]


def _script(
    command: str, environment: ShellEnvironment, foreign: bool, names: Iterable[str]
) -> str:
    if environment.shell == "pwsh":
        text = " + ".join(f"$env:{name}" for name in names)
        script = f"Invoke-Expression ({text})\n{command}"
        words = ["-NoProfile", "-NonInteractive", "-Command", script + _PASS_EXIT_CODE]
        return shlex.join([environment.program, *words]) if foreign else script
    load = 'eval "{}"'.format("".join(f"${name}" for name in names))
    if environment.shell == "fish":
        words = ["--no-config", "-c", f"{load}; eval $argv[1]", "--", command]
        return shlex.join([environment.program, *words])
    script = f"{load}; eval {shlex.quote(command)}"
    if environment.shell == "zsh":
        return shlex.join([environment.program, "-f", "-c", script])
    script = f"shopt -s expand_aliases; {script}"
    return shlex.join([environment.program, "-c", script]) if foreign else script


def _alias_text(definition: Definition) -> str:
    """Extract an alias's text from `alias NAME='TEXT'` or `Set-Alias NAME 'TEXT'`."""
    with contextlib.suppress(ValueError, IndexError):
        first, *_, last = shlex.split(definition.source)
        return last.partition("=")[2] if first == "alias" else last
    return ""


def _only_colours(name: str, definition: Definition) -> bool:
    """Whether it is like `ls='ls --color=auto'`, which most systems define."""
    words = _alias_text(definition).split() if definition.is_alias else []
    return words[:1] == [name] and all(map(_COLOUR.fullmatch, words[1:]))
