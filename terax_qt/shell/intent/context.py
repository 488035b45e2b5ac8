"""What a phrase is said about: a shell in a folder, and what it last did."""

from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

Dialect = Literal["gnu", "bsd", "powershell"]


class Recent(NamedTuple):
    """The last command, and the files that it named."""

    command: str = ""
    files: tuple[str, ...] = ()  # relative to the folder, or absolute


class Context(NamedTuple):
    """The shell, system and folder that a command is suggested for."""

    shell: str = "bash"
    system: str = "linux"
    folder: str | None = None
    home: str | None = None
    # Both may be slow, so they are called only for a phrase that needs them.
    names: Callable[[], Collection[str]] = tuple
    recent: Callable[[], Recent] = Recent


def dialect_of(context: Context) -> Dialect | None:
    """Return the shell's dialect, or None if no template is written for it."""
    if context.shell in ("pwsh", "powershell"):
        return "powershell"
    if context.shell in ("cmd", "nu", "xonsh", "elvish", "csh", "tcsh"):
        return None
    return "bsd" if context.system == "darwin" else "gnu"
