"""A user's shell as of one prompt: its variables, aliases and functions. Held in memory only."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from terax_qt.hosts.base import Host

# These describe one terminal or one run of a shell, and would mislead any other process.
_NOT_CARRIED = re.compile(
    r"_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|TMUX\w*|STY|TERAX_QT_\w+|LC_TERAX_QT|TERM|COLORTERM"
    r"|TERM_PROGRAM\w*|PS\d|PROMPT_COMMAND|BASH_FUNC_.*|SSH_TTY|GPG_TTY|SHELLOPTS|BASHOPTS"
)
# What a variable says of the environment, for the line that names it.
_MANAGERS = {
    "VIRTUAL_ENV": "virtualenv {}",
    "CONDA_DEFAULT_ENV": "conda {}",
    "NVM_BIN": "nvm",
    "DIRENV_DIR": "direnv",
    "MISE_SHELL": "mise",
    "IN_NIX_SHELL": "nix",
}


class Definition(NamedTuple):
    """One alias or function of a shell."""

    is_alias: bool
    source: str  # defines it in its own shell; empty when that shell loads it from a file


class ShellEnvironment(NamedTuple):
    """The variables, aliases and functions of a user's shell."""

    origin: str  # for the user and the model, such as "your terminal"
    program: str  # the shell
    variables: Mapping[str, str]
    definitions: Mapping[str, Definition] = {}
    setup: str = ""  # must run before the definitions

    def __repr__(self) -> str:
        """Without the variables, so that no log holds them."""
        return f"<ShellEnvironment {self.describe()}>"

    @property
    def shell(self) -> str:
        return shell_name(self.program)

    def changes(self, host: Host) -> dict[str, str | None]:
        """What turns the host's environment into this one."""
        own = host.environment()
        if host.system == "windows":
            own = {name.upper(): value for name, value in own.items()}
        return {
            name: self.variables.get(name)
            for name in own.keys() | self.variables.keys()
            if own.get(name) != self.variables.get(name) and not _NOT_CARRIED.fullmatch(name)
        }

    def which(self, host: Host, program: str) -> str | None:
        return host.which(program, self.variables.get("PATH"))

    def describe(self) -> str:
        """Name it in a few words, such as "your terminal (zsh, virtualenv .venv)"."""
        details = [self.shell]
        for name, wording in _MANAGERS.items():
            if value := self.variables.get(name):
                details.append(wording.format(re.split(r"[/\\]", value.rstrip("/\\"))[-1][:40]))
        return f"{self.origin} ({', '.join(details)})"


def shell_name(program: str) -> str:
    """`bash` for `/usr/bin/bash`; `pwsh` for both PowerShells."""
    name = program.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
    return "pwsh" if name == "powershell" else name
