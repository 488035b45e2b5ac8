"""Giving trust to the open folder, and taking it back."""

from terax_qt.hosts.base import shorten
from terax_qt.ui.workbench import Window, Workbench


def install(workbench: Workbench) -> None:
    register = workbench.actions.register

    @register("app.trust_folder", "Trust this folder…")
    def trust(window: Window) -> None:
        from terax_qt.ui.trust_question import ask_trust

        host, folder = window.host, window.root
        trusted = f"{shorten(host, folder)} is trusted."
        reason = "Trust a folder only if you trust whoever wrote its files."
        ask_trust(workbench, host, folder, reason, lambda: workbench.toast(trusted))

    @register("app.distrust_folder", "Stop trusting this folder")
    def distrust(window: Window) -> None:
        host, folder = window.host, window.root

        def revoked(folders: list[str]) -> None:
            workbench.trust_changed.emit()
            names = ", ".join(shorten(host, each) for each in folders)
            workbench.toast(f"No longer trusted: {names}" if names else "It was not trusted.")

        workbench.tasks.run(lambda _: workbench.trust.revoke(host, folder), revoked)
