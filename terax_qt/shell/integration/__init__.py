"""Starts a shell so that it sends marks, without touching the user's startup files.

The scripts are in `resources/shell/`; `vt.blocks` reads what they send.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from terax_qt.hosts.base import Host
from terax_qt.hosts.shell_environment import shell_name
from terax_qt.hosts.shell_report import report_script
from terax_qt.vt.blocks.marks import Secrets

SCRIPTS = {
    "bash": "terax.bash",
    "zsh": "terax.zsh",
    "fish": "terax.fish",
    "pwsh": "terax.ps1",
    "nu": "terax.nu",
}
_LOGIN_FLAGS = ("-l", "--login")


class ShellLaunch(NamedTuple):
    """The arguments and variables that start a shell with integration."""

    argv: list[str]
    env: dict[str, str]


def prepare(
    host: Host, argv: Sequence[str], env: Mapping[str, str], secrets: Secrets, reports: bool = True
) -> ShellLaunch | None:
    """Add shell integration to a command line.

    None unless `argv` starts a known shell interactively. Blocks on a remote host.

    With `reports`, the shell also reports its environment.
    """
    inject = _INJECTORS.get(shell_name(argv[0]))
    launch = inject(host, argv[0], list(argv[1:]), env) if inject else None
    if not launch:
        return None
    added = {**launch.env, "TERAX_QT_SECRET": secrets.own}
    if reports and (script := report_script(host, argv[0])):
        added["TERAX_QT_REPORT"] = script
    return ShellLaunch(launch.argv, {**env, **added})


def _bash(host: Host, program: str, flags: list[str], _: Mapping[str, str]) -> ShellLaunch | None:
    rc, login, profile = "", False, True
    while flags:
        flag = flags.pop(0)
        if flag in ("--rcfile", "--init-file") and flags:
            rc = flags.pop(0)
        elif flag == "--norc":
            rc = "/dev/null"
        elif flag == "--noprofile":
            profile = False
        elif flag in (*_LOGIN_FLAGS, "-il", "-li"):
            login = True
        elif flag != "-i":
            return None
    env = {"TERAX_QT_BASH_RC": "/dev/null" if login else rc}
    if login and profile:
        env["TERAX_QT_BASH_LOGIN"] = "1"
    # Git Bash takes a Windows path, but the script finds its neighbours by its slashes.
    rcfile = host.bundled("shell", "bashrc").replace(host.paths.sep, "/")
    return ShellLaunch([program, "--rcfile", rcfile, "-i"], env)


def _zsh(host: Host, program: str, flags: list[str], env: Mapping[str, str]) -> ShellLaunch | None:
    if not {*flags} <= {*_LOGIN_FLAGS, "-i", "-il", "-li", "-d", "--no-globalrcs"}:
        return None
    added = {"ZDOTDIR": host.bundled("shell", "zsh")}
    if (own := env.get("ZDOTDIR", host.environment().get("ZDOTDIR"))) is not None:
        added["TERAX_QT_ZDOTDIR"] = own
    return ShellLaunch([program, *flags], added)


def _fish(host: Host, program: str, flags: list[str], _: Mapping[str, str]) -> ShellLaunch | None:
    known = {*_LOGIN_FLAGS, "-i", "--interactive", "-N", "--no-config", "-P", "--private"}
    if not {*flags} <= known:
        return None
    script = host.bundled("shell", SCRIPTS["fish"]).replace("\\", "\\\\").replace("'", "\\'")
    return ShellLaunch([program, *flags, "--init-command", f"source '{script}'"], {})


def _pwsh(host: Host, program: str, flags: list[str], _: Mapping[str, str]) -> ShellLaunch | None:
    if not {flag.lower() for flag in flags} <= {"-l", "-login", "-nologo", "-noprofile"}:
        return None
    script = host.bundled("shell", SCRIPTS["pwsh"]).replace("'", "''")
    # Run as text, because Windows' default execution policy refuses script files.
    load = f". ([scriptblock]::Create([IO.File]::ReadAllText('{script}')))"
    return ShellLaunch([program, *flags, "-NoExit", "-Command", load], {})


def _nu(host: Host, program: str, flags: list[str], _: Mapping[str, str]) -> ShellLaunch | None:
    if not {*flags} <= {*_LOGIN_FLAGS, "-i", "--interactive", "-n", "--no-config-file"}:
        return None
    script = host.bundled("shell", SCRIPTS["nu"])
    return ShellLaunch([program, *flags, "--execute", f"source r#'{script}'#"], {})


_INJECTORS: dict[str, Callable[[Host, str, list[str], Mapping[str, str]], ShellLaunch | None]] = {
    "bash": _bash,
    "zsh": _zsh,
    "fish": _fish,
    "pwsh": _pwsh,
    "nu": _nu,
}
