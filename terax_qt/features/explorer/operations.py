"""What the explorer does to files."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import shiboken6
from PySide6.QtGui import QGuiApplication

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError, describe
from terax_qt.features.explorer import file_changes, transfer
from terax_qt.features.explorer.name_editor import NameEditor
from terax_qt.features.explorer.tree import Tree
from terax_qt.hosts.base import Host
from terax_qt.services.search.listing import TreeEntry
from terax_qt.ui import dialogs
from terax_qt.ui.lists.row_painter import shown
from terax_qt.ui.workbench import Workbench

T = TypeVar("T")
Moves = list[tuple[str, str]]


class Operations:
    """Creates, renames, copies, moves and trashes the chosen files."""

    def __init__(self, workbench: Workbench, tree: Tree) -> None:
        self._workbench = workbench
        self._tree = tree
        self._folders = tree.folders

    def chosen(self) -> list[str]:
        """The selected paths, without those inside another of them."""
        paths: list[str] = []
        for entry in self._tree.selected():
            if not (paths and entry.path.startswith(paths[-1] + self._folders.host.paths.sep)):
                paths.append(entry.path)
        return paths

    def target_folder(self) -> str:
        return self._tree.folder_of(self._tree.current if self._tree.selected() else None)

    def create(self, folder: bool) -> None:
        host, parent = self._folders.host, self.target_folder()

        def commit(name: str) -> None:
            is_folder = folder or name.endswith("/")

            def make(path: str) -> None:
                file_changes.create(host, path, is_folder)

            opens = None if is_folder else partial(self._workbench.open_path, host=host)
            self._use_name(editor, host, parent, name, make, opens)

        self._folders.expand_to(parent)
        editor = self._tree.edit_name(TreeEntry(host.paths.join(parent, ""), "", folder), commit)

    def rename(self) -> None:
        if not (entry := self._tree.current):
            return
        host = self._folders.host

        def commit(name: str) -> None:
            if name == entry.name:
                editor.finish()
                return
            move = partial(file_changes.move, host, entry.path)
            moved = partial(self._moved, host, entry.path)
            self._use_name(editor, host, host.paths.dirname(entry.path), name, move, moved)

        editor = self._tree.edit_name(entry, commit)

    def trash(self) -> None:
        host, paths = self._folders.host, self.chosen()

        def work(_: Cancel) -> dict[str, str]:
            refused = {}
            for path in paths:
                try:
                    host.trash(path)
                except (OSError, TeraxError) as error:
                    refused[path] = describe(error)
            return refused

        def done(refused: dict[str, str]) -> None:
            self._folders.refresh(ignore_rules=False)
            if trashed := [path for path in paths if path not in refused]:
                self._workbench.toast(f"Moved {_named(host, trashed)} to the trash")
            if refused:
                self._offer_removal(host, refused)

        if paths:
            self._run(work, done)

    def put_on_clipboard(self, cut: bool) -> None:
        if paths := self.chosen():
            QGuiApplication.clipboard().setMimeData(transfer.pack(self._folders.host, paths, cut))

    def paste(self) -> None:
        clipboard = QGuiApplication.clipboard()
        if parcel := transfer.unpack(clipboard.mimeData(), self._workbench.local):
            self.receive(parcel, self.target_folder())
            if parcel.moves:
                clipboard.clear()

    def duplicate(self) -> None:
        host = self._folders.host
        self._copy(host, [(path, host.paths.dirname(path)) for path in self.chosen()])

    def receive(self, parcel: transfer.Parcel, folder: str) -> None:
        host = self._folders.host
        if parcel.moves and parcel.host_name == host.name:
            pairs = [
                (old, host.paths.join(folder, host.paths.basename(old))) for old in parcel.paths
            ]
            self._move(host, [(old, new) for old, new in pairs if old != new], undoable=True)
        else:
            origin = (
                host
                if parcel.host_name == host.name
                else self._workbench.host_named(parcel.host_name)
            )
            self._copy(origin, [(path, folder) for path in parcel.paths])

    def _copy(self, origin: Host, pairs: Moves) -> None:
        host = self._folders.host

        def work(cancel: Cancel) -> list[str]:
            return [file_changes.copy_into(origin, path, host, to, cancel) for path, to in pairs]

        if pairs:
            self._run(work, lambda copies: self._show(copies[-1]))

    def _move(self, host: Host, moves: Moves, undoable: bool) -> None:
        def work(_: Cancel) -> tuple[Moves, Exception | None]:
            done, failure = [], None
            for old, new in moves:
                try:
                    file_changes.move(host, old, new)
                    done.append((old, new))
                except (OSError, TeraxError) as error:
                    failure = error
            return done, failure

        def finish(outcome: tuple[Moves, Exception | None]) -> None:
            done, failure = outcome
            for old, new in done:
                self._moved(host, old, new)
            if failure:
                self._workbench.report(failure)
            if done:
                self._show(done[-1][1])
            if done and undoable:
                back = [(new, old) for old, new in done]
                place = _named(host, [host.paths.dirname(done[0][1])])
                text = f"Moved {_named(host, [old for old, _ in done])} to {place}"
                undo = partial(self._move, host, back, undoable=False)
                self._workbench.toast(text, action=("Undo", undo))

        self._run(work, finish)

    def _moved(self, host: Host, old: str, new: str) -> None:
        self._folders.follow_move(old, new)
        self._workbench.requests.path_moved.emit(host, old, new)

    def _offer_removal(self, host: Host, refused: dict[str, str]) -> None:
        def remove() -> None:
            self._run(lambda _: list(map(host.remove, refused)), lambda _: self._folders.refresh())

        dialogs.ask(
            self._tree,
            f"Delete {_named(host, list(refused))} for good?",
            f"It could not be moved to the trash. {shown(next(iter(refused.values())))}",
            dialogs.Choice("Delete", remove, "danger"),
        )

    def _use_name(
        self,
        editor: NameEditor,
        host: Host,
        folder: str,
        name: str,
        change: Callable[[str], object],
        then: Callable[[str], object] | None,
    ) -> None:
        def work(_: Cancel) -> str:
            change(path := file_changes.path_for(host, folder, name))
            return path

        def done(path: str) -> None:
            if shiboken6.isValid(editor):
                editor.finish()
            if then:
                then(path)
            self._show(path)

        def failed(error: Exception) -> None:
            if shiboken6.isValid(editor):
                editor.refuse(shown(describe(error)))
            else:
                self._workbench.report(error)

        self._run(work, done, failed)

    def _show(self, path: str) -> None:
        self._folders.refresh(ignore_rules=False)
        self._tree.seek(path)

    def _run(
        self,
        work: Callable[[Cancel], T],
        done: Callable[[T], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        self._workbench.tasks.run(work, done, failed, owner=self._tree, must_finish=True)


def _named(host: Host, paths: list[str]) -> str:
    return (
        shown(host.paths.basename(paths[0]) or paths[0])
        if len(paths) == 1
        else f"{len(paths)} items"
    )
