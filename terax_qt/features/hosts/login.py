"""The questions of ssh, as dialogs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from terax_qt.hosts.askpass import is_confirmation
from terax_qt.hosts.remote.host import RemoteHost
from terax_qt.ui import dialogs
from terax_qt.ui.workbench import Workbench

MAX_QUESTION_LENGTH = 2000


def show(
    workbench: Workbench, host: RemoteHost, question: str, answer: Callable[[str | None], None]
) -> None:
    """Show ssh's question. The answer is None if the user gives up."""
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
