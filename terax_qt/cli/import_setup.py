"""`terax-qt import`: take over the colours, fonts and shortcuts of another program."""

import argparse
from pathlib import Path

from terax_qt.core.errors import TeraxError
from terax_qt.core.settings import Settings
from terax_qt.services.importing.sources import PROGRAMS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", nargs="?", type=str.lower, choices=PROGRAMS, help="the program to import from")
    add("path", nargs="?", type=Path, metavar="PATH", help="default: where it keeps its settings")
    add("--dry-run", action="store_true", help="only print what would change")
    add("--undo", action="store_true", help="undo the last import")


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    from terax_qt.ui.setup_import import apply_import, plan_import, undo_import

    if arguments.undo == bool(arguments.source) or (arguments.undo and arguments.dry_run):
        raise TeraxError(f"Name one of {', '.join(PROGRAMS)}, or pass only --undo")
    if arguments.undo:
        kept = undo_import(settings)
        print(
            "The import is undone."
            + f" Kept, because you have changed them since: {', '.join(kept)}" * bool(kept)
        )
        return 0
    plan = plan_import(arguments.source, arguments.path, settings)
    print(f"From {plan.path}\n{plan.describe()}")
    if not arguments.dry_run:
        apply_import(plan, settings)
        print("Imported. To undo it: terax-qt import --undo")
    return 0
