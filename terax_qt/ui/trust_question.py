"""Asks before anything that a folder configures is run."""

from collections.abc import Callable

from terax_qt.hosts.base import Host, shorten
from terax_qt.ui import dialogs
from terax_qt.ui.workbench import Workbench


def ask_trust(
    workbench: Workbench,
    host: Host,
    folder: str,
    reason: str,
    on_trusted: Callable[[], object] = lambda: None,
    on_refused: Callable[[], object] | None = None,
) -> None:
    """Calls `on_trusted` without a question if the folder is trusted already."""

    def granted(_: None) -> None:
        workbench.trust_changed.emit()
        on_trusted()

    def grant() -> None:
        workbench.tasks.run(lambda _: workbench.trust.grant(host, folder), granted)

    def decide(trusted: bool) -> None:
        if trusted:
            on_trusted()
        elif workbench.windows:
            text = (
                f"{reason}\n\nIf you trust this folder, its configuration can start programs: "
                "git filters, formatters and language servers. This also applies to every "
                "folder inside it."
            )
            title = f"Trust {shorten(host, folder)}?"
            trust = dialogs.Choice("Trust folder", grant)
            dialogs.ask(workbench.window, title, text, trust, on_cancel=on_refused)

    workbench.tasks.run(lambda _: workbench.trust.covers(host, folder), decide)
