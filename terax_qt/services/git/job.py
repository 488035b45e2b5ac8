"""A git command that may take long or ask for a password: progress, questions and Cancel."""

from collections.abc import Callable
from typing import NamedTuple

from terax_qt.core.cancel import Cancel
from terax_qt.hosts.askpass import asking
from terax_qt.services.git.repository import Repository


class Job(NamedTuple):
    """The progress and question callbacks of a long git command.

    Both callbacks come on other threads. `ask` returns None to give up, and may block.
    """

    repository: Repository
    cancel: Cancel
    progress: Callable[[str], object] = lambda _: None
    ask: Callable[[str], str | None] = lambda _: None

    def run(self, *arguments: str, stdin: bytes = b"", **variables: str) -> bytes:
        git = self.repository.git
        git.check_trust()
        with asking(self.repository.host, self.repository.root, self._answer) as asking_env:
            env = {**asking_env, **variables}
            return git.write(
                *arguments, stdin=stdin, cancel=self.cancel, on_output=self.progress, env=env
            )

    def _answer(self, question: str) -> str | None:
        answer = self.ask(question)
        if answer is None:
            self.cancel.cancel()
        return answer
