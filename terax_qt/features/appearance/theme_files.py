"""Themes into and out of the user's folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import theme as theme_settings
from terax_qt.services.importing import sources
from terax_qt.ui import dialogs
from terax_qt.ui.theme import catalogue, library, terax_import
from terax_qt.ui.theme.file_format import ThemeFile, validate
from terax_qt.ui.theme.from_colours import theme_from
from terax_qt.ui.workbench import Window, Workbench


def read_any(path: Path) -> ThemeFile:
    """Read a theme of ours, which states its version, of Terax's, or of another program's."""
    if path.suffix.lower() != ".terax-theme" and (source := sources.source_of_theme(path)):
        if not (setup := sources.read(source, path)).schemes:
            raise TeraxError(f"{path} has no colours.")
        return theme_from(setup.schemes, setup.name or path.stem, path)
    document = catalogue.read_json(path)
    if path.suffix.lower() == ".terax-theme" or (
        isinstance(document, dict) and "version" not in document
    ):
        return terax_import.convert(document, path)
    return validate(document, path)


def import_theme(workbench: Workbench, path: Path) -> None:
    workbench.tasks.run(lambda _: read_any(path), partial(keep_and_use, workbench))


def keep_and_use(
    workbench: Workbench,
    theme: ThemeFile,
    then: Callable[[], object] = lambda: None,
    replace: bool = False,
) -> None:
    target = catalogue.user_folder() / f"{theme.id}.json"

    def use(_: None) -> None:
        workbench.settings.set(theme_settings.NAME, theme.id)
        workbench.toast(f"Saved the theme {theme.name}.", "success")
        then()

    def write() -> None:
        workbench.tasks.run(lambda _: library.write(theme, target), use, must_finish=True)

    if target.exists() and not replace:
        title, choice = (
            f"Replace your theme {theme.id}?",
            dialogs.Choice("Replace", write, "danger"),
        )
        dialogs.ask(workbench.window, title, str(target), choice)
    else:
        write()


def ask_import(window: Window) -> None:
    dialog = _file_dialog(window, "Import a theme", "All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: import_theme(window.workbench, Path(name)))
    dialog.open()


def ask_export(window: Window, theme: ThemeFile) -> None:
    workbench = window.workbench

    def export(name: str) -> None:
        done = partial(workbench.toast, f"Exported {name}", "success")
        workbench.tasks.run(lambda _: library.write(theme, Path(name)), lambda _: done())

    dialog = _file_dialog(window, "Export the theme", "Themes (*.json)")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(f"{theme.id}.json")
    dialog.fileSelected.connect(export)
    dialog.open()


def _file_dialog(window: Window, title: str, kinds: str) -> QFileDialog:
    dialog = QFileDialog(window, title, str(Path.home()), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return dialog
