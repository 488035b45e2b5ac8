"""The questions of ssh, as dialogs."""

import contextlib
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from terax_qt.core.errors import Cancelled
from terax_qt.hosts.askpass import is_confirmation
from terax_qt.hosts.remote.host import RemoteHost
from terax_qt.ui import dialogs
from terax_qt.ui.workbench import Workbench

MAX_QUESTION_LENGTH = 2000


def ask_in_window(workbench: Workbench, host: RemoteHost, question: str) -> str | None:
    """Show ssh's question and wait, on its thread. Return None if the user gives up."""
    answer: str | None = None
    with contextlib.suppress(Cancelled):
        answer = workbench.tasks.wait_for_answer(partial(_show, workbench, host, question))
    return answer


def _show(
    workbench: Workbench, host: RemoteHost, question: str, answer: Callable[[str | None], None]
) -> None:
    give_up = partial(answer, None)
    if not workbench.windows:
        give_up()
        return
    window, question = workbench.window, question[:MAX_QUESTION_LENGTH]
    if is_confirmation(question):
        facts = "\n".join(line for line in question.splitlines() if not is_confirmation(line))
        # As a dangerous choice it is not the default, so an Enter meant for a shell trusts nothing.
        trust = dialogs.Choice("Trust and connect", partial(answer, "yes"), "danger")
        title = f"Trust this key for {host.name}?"
        dialog = dialogs.ask(window, title, facts, trust, on_cancel=give_up)
    else:
        title = f"Log in to {host.name}"
        dialog = dialogs.prompt(
            window, title, answer, text=question, accept="Log in", secret=True, on_cancel=give_up
        )

    def withdraw(_: object) -> None:
        """Close the question: the server stopped waiting, or the attempt was cancelled."""
        if host.link.state not in ("connecting", "up"):
            dialog.reject()

    def gone() -> None:
        QObject.disconnect(connection)
        give_up()  # if it went with its window

    connection = workbench.link_changed.connect(withdraw)
    dialog.destroyed.connect(gone)
