"""The open buffers: one for each file, however many panes show it."""

from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING

from terax_qt.features.editor.buffer import Buffer
from terax_qt.features.editor.jumps import Jumps
from terax_qt.features.editor.open_file import OpenFile
from terax_qt.hosts.base import Host, is_inside
from terax_qt.services.files.backups import Backups
from terax_qt.ui.pane import State
from terax_qt.ui.workbench import Workbench

if TYPE_CHECKING:
    from terax_qt.services.vim.state import Shared


class Buffers:
    """Opens each file once, and closes it when its last pane goes."""

    def __init__(self, workbench: Workbench) -> None:
        self.workbench = workbench
        self.open: list[OpenFile] = []
        self.jumps = Jumps(workbench)
        self._backups = Backups()
        workbench.requests.path_moved.connect(self._follow_move)
        workbench.host_connected.connect(self._resume)

    @cached_property
    def vim_memory(self) -> Shared:
        from terax_qt.services.vim.state import Shared

        return Shared()

    def acquire(self, host: Host, state: State) -> OpenFile:
        """Open the file that `state` names for one more pane."""
        path = state.get("path")
        name = path or state.get("untitled") or f"untitled-{os.urandom(6).hex()}"
        same = (it for it in self.open if (it.buffer.host, it.buffer.name) == (host, name))
        if not (file := next(same, None)):
            buffer = Buffer(self.workbench, self._backups, host, path, name)
            self.open.append(file := OpenFile(buffer, self.workbench))
        file.views += 1
        return file

    def editable(self, host: Host) -> dict[str, OpenFile]:
        """The host's files that can be changed in their buffers, by each of their paths."""
        here = (it for it in self.open if it.buffer.host is host)
        ready = (it for it in here if not it.buffer.document.readOnly())
        return {path: it for it in ready for path in (it.buffer.real_path, it.buffer.path) if path}

    def release(self, file: OpenFile) -> None:
        file.views -= 1
        if not file.views:
            self.open.remove(file)
            file.close()

    def _resume(self, host: Host) -> None:
        for file in (each for each in self.open if each.buffer.host is host):
            if isinstance(file.buffer.failure, ConnectionError):
                file.buffer.load()
            file.saver.resume()

    def _follow_move(self, host: Host, old: str, new: str) -> None:
        def moved(path: str) -> str:
            return new + path[len(old) :] if is_inside(host.paths, path, old) else path

        for buffer in (file.buffer for file in self.open):
            if buffer.host is host and buffer.path and moved(buffer.path) != buffer.path:
                buffer.move_to(moved(buffer.path), moved(buffer.real_path or buffer.path))
