"""GitPython's command wrapper, made to start its processes on a `Host`."""

from collections.abc import Sequence
from typing import Any

from terax_qt.hosts.base import EnvChanges, Host, Process
from terax_qt.hosts.environment import set_for_app
from terax_qt.services.git.errors import GitError, GitMissing

# Importing GitPython fails without a git on this machine, which a remote host does not need.
set_for_app("GIT_PYTHON_REFRESH", "quiet")

from git.cmd import Git  # noqa: E402


class HostGit(Git):
    """Runs GitPython's commands on a `Host`."""

    def __init__(self, host: Host, folder: str) -> None:
        super().__init__()
        self._host = host
        self._folder = folder

    def start(self, command: str, arguments: Sequence[str], env: EnvChanges) -> Process:
        process: Process = self.__getattr__(command)(*arguments, env=env)
        return process

    def execute(self, command: Any, *_: Any, **options: Any) -> Any:
        try:
            return self._host.spawn(
                ["git", "--no-pager", *command[1:]], self._folder, options["env"]
            )
        except (FileNotFoundError, NotADirectoryError):
            if not self._host.which("git"):
                raise GitMissing(
                    "Git is not installed, or not on the PATH. Install it, then refresh."
                ) from None
            raise GitError(f"The folder {self._folder} does not exist.") from None
