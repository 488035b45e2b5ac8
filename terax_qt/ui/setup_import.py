"""Turns another program's setup into ours, and takes that back. For the window and the CLI."""

import contextlib
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from terax_qt.core import paths, schema
from terax_qt.core.atomic import write_atomically
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import Setting, keys, theme
from terax_qt.core.settings import Settings
from terax_qt.core.settings_writer import as_toml
from terax_qt.services.importing import sources
from terax_qt.ui.theme import catalogue, library
from terax_qt.ui.theme.file_format import ThemeFile
from terax_qt.ui.theme.from_colours import theme_from


class ImportPlan(NamedTuple):
    """What an import would change, and what it leaves out."""

    path: Path
    theme: ThemeFile | None
    settings: dict[Setting[Any], object]
    shortcuts: dict[str, str]
    skipped: list[str]

    def describe(self) -> str:
        plain = {it.key: value for it, value in self.settings.items() if it.key[:5] != "keys."}
        sections = {
            "Settings": [f"{key} = {as_toml(value)}" for key, value in plain.items()],
            "Shortcuts": [f"{pressed}: {action}" for pressed, action in self.shortcuts.items()],
            "Skipped": self.skipped,
        }
        listed = ("\n  ".join([f"{name}:", *lines]) for name, lines in sections.items() if lines)
        return "".join(c if c.isprintable() or c == "\n" else " " for c in "\n".join(listed))


class _Done(msgspec.Struct):
    settings: dict[str, tuple[Any, Any]]  # before and after
    theme: ThemeFile | None


def plan_import(source: str, path: Path | None, settings: Settings) -> ImportPlan:
    """Blocks."""
    setup = sources.read(source, path := sources.locate(source, path))
    changes, made = dict(setup.settings), None
    if setup.schemes:
        made = theme_from(setup.schemes, setup.name or sources.PROGRAMS[source].title, path)
        dark, light = made.variants.dark, made.variants.light
        mode = "system" if dark and light else "dark" if dark else "light"
        changes = {theme.NAME: made.id, theme.MODE: mode, **changes}
    if setup.keys:
        changes[keys.EXTRA] = settings[keys.EXTRA] | setup.keys
    if not changes:
        raise TeraxError(f"{path} has no colour, font or shortcut that could be imported")
    return ImportPlan(path, made, changes, setup.keys, setup.skipped)


def apply_import(plan: ImportPlan, settings: Settings) -> None:
    changes = {it.key: (settings[it], value) for it, value in plan.settings.items()}
    _remember([*_history(), _Done(changes, plan.theme)])
    if plan.theme:
        library.write(plan.theme, _file_of(plan.theme))
    settings.set_all(plan.settings)


def undo_import(settings: Settings) -> list[str]:
    """Take back the last import. Returns the settings left alone, having been changed since."""
    if not (history := _history()):
        raise TeraxError("There is no import to undo.")
    done = history.pop()
    changes = {schema.find(key): values for key, values in done.settings.items()}
    restored = {it: before for it, (before, after) in changes.items() if settings[it] == after}
    settings.set_all(restored)
    if done.theme and done.theme.id not in (settings[theme.NAME], settings[theme.EDITOR]):
        with contextlib.suppress(TeraxError, OSError):
            if library.find(done.theme.id) == done.theme:  # or the user has edited it
                _file_of(done.theme).unlink()
    _remember(history)
    return [setting.key for setting in changes if setting not in restored]


def _file_of(made: ThemeFile) -> Path:
    return catalogue.user_folder() / f"{made.id}.json"


def _history() -> list[_Done]:
    with contextlib.suppress(OSError, msgspec.MsgspecError):
        return msgspec.json.decode(
            (paths.data_dir() / "imports.json").read_bytes(), type=list[_Done]
        )
    return []


def _remember(history: list[_Done]) -> None:
    paths.data_dir().mkdir(parents=True, exist_ok=True)
    write_atomically(paths.data_dir() / "imports.json", msgspec.json.encode(history))
