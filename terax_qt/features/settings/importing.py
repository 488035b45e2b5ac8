"""Imports another program's setup from the window, after showing what would change."""

from functools import partial
from pathlib import Path

from terax_qt.hosts.base import shorten
from terax_qt.services.importing import sources
from terax_qt.ui import dialogs
from terax_qt.ui.picker import Item, Picker
from terax_qt.ui.setup_import import ImportPlan, apply_import, plan_import, undo_import
from terax_qt.ui.workbench import Window, Workbench


def choose_source(window: Window) -> None:
    def show(found: dict[str, Path]) -> None:
        items = [Item(sources.PROGRAMS[it].title, it, str(path)) for it, path in found.items()]
        empty = "None was found. For a file elsewhere, run terax-qt import."
        Picker(window, "Import settings from", partial(preview, window), items, empty=empty)

    window.workbench.tasks.run(lambda _: sources.installed(), show, owner=window)


def preview(window: Window, source: str) -> None:
    workbench, title = window.workbench, sources.PROGRAMS[source].title

    def apply(plan: ImportPlan) -> None:
        apply_import(plan, workbench.settings)
        workbench.toast(f"Imported from {title}.", "success", ("Undo", partial(undo, workbench)))

    def ask(plan: ImportPlan) -> None:
        text, choice = (
            f"{shorten(workbench.local, str(plan.path))} stays as it is.",
            dialogs.Choice("Import", partial(apply, plan)),
        )
        dialogs.ask(window, f"Import from {title}?", text, choice, detail=plan.describe())

    workbench.tasks.run(lambda _: plan_import(source, None, workbench.settings), ask, owner=window)


def undo(workbench: Workbench) -> None:
    kept = ", ".join(undo_import(workbench.settings))
    workbench.toast(
        "The import is undone." + f" Kept, because you have changed them since: {kept}" * bool(kept)
    )
