"""Tools that change files. Every change goes through the checkpoints, so it can be undone."""

import errno
import os
from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from terax_qt.agent.events import FilesChanged
from terax_qt.agent.needs import Rearrange, Write
from terax_qt.agent.tools.base import Call, Tool
from terax_qt.agent.workplace import Workplace
from terax_qt.core.errors import TeraxError
from terax_qt.services.files import keep_line_endings, replace_text

Path = Annotated[str, Meta(min_length=1)]


class Edit(Tool):
    """Staged instead of run, so that the edits of a step reach the user as one review."""

    changes_things = True
    replaces_all: ClassVar[bool] = False
    path: Path

    def need(self, workplace: Workplace) -> Write:
        return Write(workplace.workspace.locate(self.path))

    def apply(self, text: str | None) -> str:
        raise NotImplementedError

    def _existing(self, text: str | None) -> str:
        if text is None:
            raise TeraxError(f"There is no file {self.path}; write_file creates one")
        return text


class WriteFile(Edit):
    """Create a file, or replace all of its text. To change part of a file, use edit_file."""

    name = "write_file"
    replaces_all = True
    content: str

    def apply(self, text: str | None) -> str:
        return keep_line_endings(text, self.content) if text else self.content


class EditFile(Edit):
    """Replace `old` with `new` in a file. `old` must match exactly, without line numbers, and only
    once unless `replace_all` is true."""

    name = "edit_file"
    old: str
    new: str
    replace_all: bool = False

    def apply(self, text: str | None) -> str:
        return replace_text(self._existing(text), self.old, self.new, self.replace_all).text


class Replacement(Struct, forbid_unknown_fields=True):
    old: str
    new: str
    replace_all: bool = False


class MultiEdit(Edit):
    """Several replacements in one file, each as edit_file makes it, in order. If one fails, none
    is made."""

    name = "multi_edit"
    edits: Annotated[list[Replacement], Meta(min_length=1, max_length=1000)]

    def apply(self, text: str | None) -> str:
        text = self._existing(text)
        for number, edit in enumerate(self.edits, 1):
            try:
                text = replace_text(text, edit.old, edit.new, edit.replace_all).text
            except TeraxError as error:
                count = len(self.edits)
                raise TeraxError(f"Edit {number} of {count}: {error}. None was made") from None
        return text


class CreateDirectory(Tool):
    """Create a folder, with any missing parents."""

    name = "create_directory"
    changes_things = True
    path: Path

    def need(self, workplace: Workplace) -> Rearrange | None:
        place = workplace.workspace.locate(self.path)
        if place.zone == "inside" and (info := workplace.host.stat(place.path)):
            if info.kind != "folder":
                raise TeraxError(f"{self.path} is a file")
            return None
        return Rearrange("Create this folder", (place,))

    def run(self, call: Call, need: Rearrange | None) -> str:
        if need is None:
            return f"{self.path} exists already."
        call.context.workplace.checkpoints.make_folder(need.places[0].path)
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

    def need(self, workplace: Workplace) -> Rearrange:
        paths = (self.path, self.new_path)
        return Rearrange("Rename", tuple(workplace.workspace.locate(p, False) for p in paths))

    def run(self, call: Call, need: Rearrange) -> str:
        source, target = (place.path for place in need.places)
        _require_movable(call.context.workplace, source)
        call.context.workplace.checkpoints.rename(source, target)
        _announce(call, source, target)
        return f"Renamed {self.path} to {self.new_path}."


class Delete(Tool):
    """Delete a file, or a folder with all that it holds. The user can undo it."""

    name = "delete"
    changes_things = True
    path: Path

    def need(self, workplace: Workplace) -> Rearrange:
        return Rearrange("Delete", (workplace.workspace.locate(self.path, follow=False),))

    def run(self, call: Call, need: Rearrange) -> str:
        path = need.places[0].path
        _require_movable(call.context.workplace, path)
        call.context.workplace.checkpoints.delete(path)
        call.context.workplace.seen.pop(path, None)
        _announce(call, path)
        return f"Deleted {self.path}."


def _announce(call: Call, *paths: str) -> None:
    call.context.emit(FilesChanged(paths, call.context.workplace.checkpoints.id))


def _require_movable(workplace: Workplace, path: str) -> None:
    if not workplace.host.stat(path):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
    workplace.require_saved(path)
