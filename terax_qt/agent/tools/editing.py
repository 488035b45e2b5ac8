"""Tools that change files. Every change goes through the checkpoints, so it can be undone."""

import errno
import os
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from terax_qt.agent.edit_checks import require_whole
from terax_qt.agent.events import FilesChanged
from terax_qt.agent.needs import Rearrange, Write
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.tools.base import Call, Tool
from terax_qt.agent.tools.missing import no_such_file
from terax_qt.core.errors import TeraxError
from terax_qt.services.files import keep_line_endings
from terax_qt.services.files.near_match import replace_loosely
from terax_qt.services.files.notebook import Notebook, is_notebook

Path = Annotated[str, Meta(min_length=1)]


class Edit(Tool):
    """A tool that changes a file's text.

    Staged instead of run, so that the edits of a step reach the user as one review.
    """

    changes_things = True
    replaces_all: ClassVar[bool] = False
    path: Path

    def need(self, runtime: AgentRuntime) -> Write:
        place = runtime.workspace.locate(self.path)
        if place.zone == "outside" and not runtime.host.stat(place.path):
            folder = runtime.host.paths.dirname(place.path)
            if not (self.replaces_all and runtime.host.stat(folder)):
                raise no_such_file(runtime.workspace, self.path)
        return Write(place)

    def apply(self, text: str | None) -> str:
        """The file's new text. `text` is None if there is no such file."""
        new = self._edit(text)
        require_whole(text or "", new)
        return new

    def _edit(self, text: str | None) -> str:
        raise NotImplementedError

    def _existing(self, text: str | None) -> str:
        if text is None:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), self.path)
        return text

    def _replace(self, text: str, old: str, new: str, replace_all: bool) -> str:
        if is_notebook(self.path) and (edited := _replace_in_cells(text, old, new, replace_all)):
            return edited
        return replace_loosely(text, old, new, replace_all)


class WriteFile(Edit):
    """Create a file, or replace all of its text. To change part of a file, use edit_file."""

    name = "write_file"
    replaces_all = True
    content: str

    def _edit(self, text: str | None) -> str:
        return keep_line_endings(text, self.content) if text else self.content


class EditFile(Edit):
    """Replace `old` with `new` in a file. Quote `old` exactly, without line numbers. It must match
    only once unless `replace_all` is true."""

    name = "edit_file"
    old: str
    new: str
    replace_all: bool = False

    def _edit(self, text: str | None) -> str:
        return self._replace(self._existing(text), self.old, self.new, self.replace_all)


class Replacement(Struct, forbid_unknown_fields=True):
    """One exact replacement."""

    old: str
    new: str
    replace_all: bool = False


class MultiEdit(Edit):
    """Several replacements in one file, each as edit_file makes it, in order. If one fails, none
    is made."""

    name = "multi_edit"
    edits: Annotated[list[Replacement], Meta(min_length=1, max_length=1000)]

    def _edit(self, text: str | None) -> str:
        text = self._existing(text)
        for number, edit in enumerate(self.edits, 1):
            try:
                text = self._replace(text, edit.old, edit.new, edit.replace_all)
            except TeraxError as error:
                count = len(self.edits)
                raise TeraxError(f"None was made. Edit {number} of {count}: {error}") from None
        return text


class EditNotebook(Edit):
    """Replace, insert or delete a whole cell of a Jupyter notebook. Cells count from 1, and an
    inserted one gets the number `cell`. To change part of a cell, use edit_file."""

    name = "edit_notebook"
    cell: int
    source: str = ""
    action: Literal["replace", "insert", "delete"] = "replace"
    cell_type: Literal["code", "markdown"] = "code"

    def _edit(self, text: str | None) -> str:
        notebook = Notebook(self._existing(text))
        if self.action == "replace":
            notebook.replace(self.cell, self.source)
        elif self.action == "insert":
            notebook.insert(self.cell, self.source, self.cell_type)
        else:
            notebook.delete(self.cell)
        return notebook.text()


def _replace_in_cells(text: str, old: str, new: str, replace_all: bool) -> str | None:
    """Replace text in a notebook's cells.

    None if `old` is meant for the notebook's JSON: that is broken, or only it holds `old`.
    """
    try:
        notebook = Notebook(text)
    except TeraxError:
        return None
    if old in text and not any(old in source for source in notebook.sources):
        return None
    # As one text, so that a match must be unique in the whole notebook.
    border = f"\n[next cell {os.urandom(4).hex()}]\n"
    sources = replace_loosely(border.join(notebook.sources), old, new, replace_all).split(border)
    if len(sources) != len(notebook.sources):
        raise TeraxError("An edit cannot join cells. Use edit_notebook")
    for number, (before, after) in enumerate(zip(notebook.sources, sources, strict=True), 1):
        if before != after:
            notebook.replace(number, after)
    return notebook.text()


class CreateDirectory(Tool):
    """Create a folder, with any missing parents."""

    name = "create_directory"
    changes_things = True
    path: Path

    def need(self, runtime: AgentRuntime) -> Rearrange | None:
        place = runtime.workspace.locate(self.path)
        if place.zone == "inside" and (info := runtime.host.stat(place.path)):
            if info.kind != "folder":
                raise TeraxError(f"{self.path} is a file")
            return None
        return Rearrange("Create this folder", (place,))

    def run(self, call: Call, need: Rearrange | None) -> str:
        if need is None:
            return f"{self.path} exists already."
        call.context.runtime.checkpoints.make_folder(need.places[0].path)
        _announce(call, need.places[0].path)
        return f"Created {self.path}."


class Rename(Tool):
    """Rename or move a file or folder. Nothing is overwritten."""

    name = "rename"
    changes_things = True
    path: Path
    new_path: Path

    def summary(self) -> str:
        return f"{self.path} → {self.new_path}"

    def need(self, runtime: AgentRuntime) -> Rearrange:
        paths = (self.path, self.new_path)
        return Rearrange("Rename", tuple(runtime.workspace.locate(p, False) for p in paths))

    def run(self, call: Call, need: Rearrange) -> str:
        source, target = (place.path for place in need.places)
        _require_movable(call.context.runtime, source)
        call.context.runtime.checkpoints.rename(source, target)
        _announce(call, source, target)
        return f"Renamed {self.path} to {self.new_path}."


class Delete(Tool):
    """Delete a file, or a folder with all that it holds. The user can undo it."""

    name = "delete"
    changes_things = True
    path: Path

    def need(self, runtime: AgentRuntime) -> Rearrange:
        return Rearrange("Delete", (runtime.workspace.locate(self.path, follow=False),))

    def run(self, call: Call, need: Rearrange) -> str:
        path = need.places[0].path
        _require_movable(call.context.runtime, path)
        call.context.runtime.checkpoints.delete(path)
        call.context.runtime.seen.pop(path, None)
        _announce(call, path)
        return f"Deleted {self.path}."


def _announce(call: Call, *paths: str) -> None:
    call.context.emit(FilesChanged(paths, call.context.runtime.checkpoints.id))


def _require_movable(runtime: AgentRuntime, path: str) -> None:
    if not runtime.host.stat(path):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
    runtime.require_saved(path)
