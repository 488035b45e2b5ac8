"""Chooses a file's formatter and runs it over the text. It never touches the file itself."""

import shlex
from collections.abc import Callable
from typing import NamedTuple

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import EnvChanges, Host
from terax_qt.hosts.run import run
from terax_qt.hosts.shell_environment import ShellEnvironment
from terax_qt.services.files.lines import ENDING, keep_line_endings
from terax_qt.services.files.project import nearest_with, project_folders, project_program
from terax_qt.services.project_environment import project_environment

TIMEOUT_SECONDS = 20
_SCRIPTS = "javascript jsx typescript tsx json css"


class _Preset(NamedTuple):
    arguments: str
    languages: str
    runs_project_code: bool  # through plugins, configuration in JavaScript or a toolchain file


# The first that is installed is used.
PRESETS = {
    "ruff": _Preset("format --stdin-filename {file} -", "python", False),
    "prettier": _Preset(
        "--stdin-filepath {file}", f"{_SCRIPTS} scss less html markdown yaml", True
    ),
    "biome": _Preset("format --stdin-file-path {file}", _SCRIPTS, True),
    "rustfmt": _Preset("--edition 2021", "rust", True),
    "gofmt": _Preset("", "go", False),
    "clang-format": _Preset("--assume-filename={file}", "c cpp objc java csharp protobuf", False),
    "shfmt": _Preset("--filename {file}", "shell", False),
}


class Formatter(NamedTuple):
    """The command that formats a file."""

    name: str
    argv: list[str]
    folder: str
    needs_trust_in: str | None
    env: EnvChanges


def find_formatter(
    host: Host,
    path: str,
    language: str,
    choice: str = "",
    trusts: Callable[[str], bool] = lambda _: False,
) -> Formatter | None:
    """Choose a file's formatter.

    `choice` is a preset's name or a command. None: no preset for the language is installed.

    In a project that `trusts` accepts, the formatter is found and run in the project's environment.
    """
    folders = project_folders(host, path)
    user = project_environment(host, folders[-1]) if trusts(folders[-1]) else None
    if choice:
        if formatter := _locate(host, path, folders, choice, user):
            return formatter
        raise TeraxError(f"The formatter {choice!r} is not installed")
    names = [name for name, preset in PRESETS.items() if language in preset.languages.split()]
    if "biome" in names and nearest_with(host, folders, ("biome.json", "biome.jsonc")):
        names = ["biome"]
    return next(filter(None, (_locate(host, path, folders, name, user) for name in names)), None)


def format_text(host: Host, formatter: Formatter, text: str, cancel: Cancel | None = None) -> str:
    source = ENDING.sub("\n", text).encode()
    done = run(
        host,
        formatter.argv,
        formatter.folder,
        env=formatter.env,
        stdin=source,
        timeout=TIMEOUT_SECONDS,
        cancel=cancel,
    )
    if done.exit_code:
        reason = (done.stderr or done.stdout).decode(errors="replace").strip()
        raise TeraxError(f"{formatter.name} failed: {reason or f'exit code {done.exit_code}'}")
    if text.strip() and not done.stdout.strip():
        raise TeraxError(f"{formatter.name} printed nothing. It must write to standard output")
    try:
        return keep_line_endings(text, done.stdout.decode())
    except UnicodeDecodeError:
        raise TeraxError(f"{formatter.name} printed text that is not UTF-8") from None


def _locate(
    host: Host, path: str, folders: list[str], choice: str, user: ShellEnvironment | None
) -> Formatter | None:
    preset = PRESETS.get(choice.strip().lower())
    command = f"{choice.lower()} {preset.arguments}" if preset else choice
    try:
        name, *arguments = shlex.split(command, posix=host.system != "windows")
    except ValueError as error:
        raise TeraxError(f"editor.formatters: {choice!r} is not a command: {error}") from None
    if name != host.paths.basename(name):
        program = own = host.paths.join(folders[-1], name)
    else:
        own = project_program(host, folders, name) or ""
        program = own or (user.which(host, name) if user else host.which(name)) or ""
    if not program:
        return None
    argv = [program, *(argument.replace("{file}", path) for argument in arguments)]
    harmless = preset and not preset.runs_project_code and not own
    env = user.changes(host) if user else {}
    return Formatter(name, argv, folders[0], None if harmless else folders[-1], env)
