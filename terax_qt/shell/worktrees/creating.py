"""Starts a task: a branch, its worktree, and what the project needs to run there. It blocks."""

import re
from dataclasses import replace

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import agent as options
from terax_qt.core.settings import Settings
from terax_qt.hosts.base import Host, is_inside
from terax_qt.hosts.run import run
from terax_qt.services.git import branches, landing
from terax_qt.services.git.job import Job
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.task_record import TaskRecord, task_at, write_task
from terax_qt.services.project_environment import recent_login_environment
from terax_qt.services.store.trust import Trust
from terax_qt.shell.worktrees.dependencies import Lender
from terax_qt.shell.worktrees.placing import python_sources

_SHOWN_LINES = 12


def setup_key(host: Host, origin: str) -> str:
    return origin if host.name == "local" else f"{host.name}:{origin}"


class Worktrees:
    """The tasks of the project that holds a folder."""

    def __init__(self, host: Host, folder: str, settings: Settings, trust: Trust) -> None:
        self._host, self._trust = host, trust
        current = task_at(host, folder)
        folder = current.origin if current else folder
        self._repository = Repository(host, folder, lambda root: trust.covers(host, root))
        self.origin = host.resolve(self._repository.root)
        self._checkout = current.root if current else self.origin
        self.setup = settings[options.WORKTREE_SETUP].get(setup_key(host, self.origin), "")

    def find(self, branch: str) -> TaskRecord | None:
        branch, trees = "-".join(branch.split()), branches.list_worktrees(self._repository)
        return next((task_at(self._host, it.path) for it in trees if it.branch == branch), None)

    def free_name(self, words: str, numbered: bool = False) -> str:
        """A name for a new branch, from the first few words."""
        stem = "-".join(re.findall(r"[^\W_]+", words.lower())[:5])[:40].rstrip("-") or "task"
        name, number = f"{stem}-1" if numbered else stem, 1
        while self._is_taken(name):
            name = f"{stem}-{(number := number + 1)}"
        return name

    def create(self, name: str, title: str, cancel: Cancel, virtualenv: str = "") -> TaskRecord:
        """`virtualenv` is the one that is active in the user's shell."""
        host, origin = self._host, self._repository
        origin.git.trusted = self._trust.covers(host, self.origin)
        if not (commit := origin.line("rev-parse", "--quiet", "--verify", "HEAD", ok=(0, 1))):
            raise TeraxError("A worktree needs a commit, and this repository has none yet.")
        if self._is_taken(branch := branches.valid_name(origin, name)):
            raise TeraxError(f"There is a branch or a folder for {branch} already.")
        base = origin.line("branch", "--show-current") or commit
        root = host.resolve(branches.add_worktree(Job(origin, cancel), branch))
        task = TaskRecord(root, self.origin, branch, base, " ".join(title.split())[:200])
        try:
            sources = (*self._furnish(root, cancel), *python_sources(host, root))
        except (TeraxError, OSError):  # nobody has worked there yet
            landing.remove_task(Job(origin, Cancel()), task)
            raise
        task = replace(
            task, sources=(*dict.fromkeys(sources),), virtualenv=self._counterpart(virtualenv, root)
        )
        write_task(host, task)
        if origin.git.trusted:
            self._trust.grant(host, root)
        return task

    def _counterpart(self, virtualenv: str, root: str) -> str:
        """One inside the checkout has a twin in the worktree. One from elsewhere is shared."""
        host, paths = self._host, self._host.paths
        if not virtualenv or not is_inside(paths, real := host.resolve(virtualenv), self._checkout):
            return virtualenv
        twin = paths.join(root, paths.relpath(real, self._checkout))
        return twin if host.stat(paths.join(twin, "pyvenv.cfg")) else ""

    def _is_taken(self, name: str) -> bool:
        known = branches.list_branches(self._repository)
        names = {it.name.partition("/")[2] if it.remote else it.name for it in known}
        return name in names or bool(
            self._host.stat(branches.worktree_path(self._repository, name))
        )

    def _furnish(self, root: str, cancel: Cancel) -> list[str]:
        host = self._host
        if not self.setup.strip():
            (lender := Lender(self._repository, root)).lend(cancel)
            return lender.sources
        shell = ["powershell", "-Command"] if host.system == "windows" else ["sh", "-c"]
        variables = recent_login_environment(host, root).changes(host)
        variables |= {"VIRTUAL_ENV": None, "TERAX_QT_MAIN_CHECKOUT": self.origin}
        done = run(host, [*shell, self.setup], root, env=variables, cancel=cancel)
        if done.exit_code:
            output = (done.stdout + done.stderr).decode(errors="replace").splitlines()
            heading = f"The setup command failed with exit code {done.exit_code}."
            raise TeraxError("\n".join([heading, *output[-_SHOWN_LINES:]]))
        return []
