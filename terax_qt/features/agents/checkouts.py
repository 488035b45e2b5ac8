"""The branch of an agent's folder, and how much has changed there. It blocks."""

from typing import NamedTuple

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.services.git import landing
from terax_qt.services.git.names import printable
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.task_record import task_at
from terax_qt.services.store.trust import Trust


class CheckoutFacts(NamedTuple):
    """What the overview shows of a folder. All is empty outside a repository."""

    branch: str = ""
    lines: str = ""
    task_root: str = ""


def read_checkout(host: Host, folder: str, trust: Trust) -> CheckoutFacts:
    """A task's lines are counted from its base, and any other folder's from its last commit."""
    try:
        repository = Repository(host, folder, lambda root: trust.covers(host, root))
        task = task_at(host, folder)
        work = landing.read_work(repository, task.base if task else "HEAD")
        added, removed = landing.count_lines(repository, work)
        branch = printable(repository.line("branch", "--show-current"))
    except (TeraxError, OSError):
        return CheckoutFacts()
    return CheckoutFacts(branch, f"+{added:,} −{removed:,}", task.root if task else "")
