"""Git's failures, each with its cause and the way out."""

import re

from terax_qt.core.errors import TeraxError


class GitError(TeraxError):
    """A git command failed."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output


class GitMissing(GitError):
    """Git is not installed on the host."""


class NotARepository(GitError):
    """The folder is in no repository."""


class DubiousOwnership(GitError):
    """Git refuses the repository because another user owns it."""


class Locked(GitError):
    """Another git process holds the repository's lock."""


class Outdated(GitError):
    """The status that a request was based on is no longer true."""


class Untrusted(GitError):
    """The command would run the repository's own programs, and it is not trusted."""


class Diverged(GitError):
    """The branch and the remote's each have commits that the other lacks."""


_EXPLANATIONS = {
    "(stale info)": "The remote branch has changed since you looked, so nothing was pushed.",
    "Please tell me who you are": (
        "Git does not know who you are. Set user.name and user.email with git config --global."
    ),
    "would be overwritten by": "Your changes would be overwritten. Commit or stash them first.",
}


def failure(command: str, exit_code: int, output: str) -> GitError:
    """The error for a command that printed `output`, in English, and failed."""
    if found := re.search(
        r"(?:dubious ownership in repository at|unsafe repository \()\s?'(.*)'", output
    ):
        return DubiousOwnership(
            f"Git reports dubious ownership: {found[1]} belongs to another user. "
            "If you trust it, add it to safe.directory with git config --global --add.",
            output,
        )
    if found := re.search(r"Unable to create '(.*\.lock)': File exists", output):
        return Locked(
            f"The repository is locked by {found[1]}. "
            "If no other git command is running, the lock is stale: delete that file.",
            output,
        )
    if re.search(r"^fatal: (not a git repository|this operation must be run in a work)", output):
        return NotARepository("This folder is not in a git repository.", output)
    if re.search(r"Not possible to fast-forward|\(fetch first\)|\(non-fast-forward\)", output):
        return Diverged("The remote has commits that are not in this branch.", output)
    for sign, explanation in _EXPLANATIONS.items():
        if sign in output:
            return GitError(explanation, output)
    causes = re.findall(r"^(?:fatal: |error: |(?=CONFLICT ))(.+)", output, re.MULTILINE)
    lines = output.strip().splitlines() or [f"exit code {exit_code}"]
    return GitError(f"git {command} failed: {(causes[0] if causes else lines[-1])[:300]}", output)
