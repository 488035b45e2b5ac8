"""Lends a checkout's ignored dependencies to a new worktree, without copying the packages.

Each dependency folder is a real folder, so that ignore rules still match it and a new install goes
into it. Whatever led to the checkout's own source leads to the worktree's.
"""

import os
import re

from terax_qt.core.cancel import Cancel
from terax_qt.hosts.base import FileInfo, is_inside
from terax_qt.services.git.names import fields
from terax_qt.services.git.repository import Repository
from terax_qt.shell.worktrees.placing import PlacedFile, locate, place

MAX_COPIED_FILE, MAX_COPIED = 1 << 20, 200 << 20
_PACKAGES = ("node_modules", "vendor", "bower_components", "Pods", "deps", ".bundle", ".yarn")
_CACHES = (".cache", ".vite", ".vite-temp", ".tmp", "__pycache__")
_BUILT = (".pyc", ".o", ".obj", ".class", ".log", ".tsbuildinfo", ".DS_Store", ".coverage")


class Lender:
    """Works out the links and files for one worktree."""

    def __init__(self, origin: Repository, root: str) -> None:
        self._repository, self._host, self._root = origin, origin.host, root
        self._origin = origin.host.resolve(origin.root)
        self._entries: dict[str, str | PlacedFile] = {}
        self._copied = 0
        self.sources: list[str] = []  # of the editable installs, in the worktree

    def lend(self, cancel: Cancel) -> None:
        host, options = self._host, ("-z", "--others", "--ignored", "--exclude-standard")
        listed = fields(self._repository.git.read("ls-files", *options, "--directory"))
        inside = "\0"  # git also lists what is in a folder that only holds ignored files
        for name in sorted(each.removesuffix("/") + "/" for each in listed):
            cancel.check()
            info = None if name.startswith(inside) else host.stat(self._there(name[:-1]))
            if not info or host.stat(locate(host, self._root, name[:-1])):
                continue
            if info.kind == "file" and not name[:-1].endswith(_BUILT):
                self._copy(name[:-1], info)
            elif info.kind == "folder" and host.stat(self._there(f"{name}pyvenv.cfg")):
                self._layer_environment((inside := name)[:-1])
            elif info.kind == "folder" and name.split("/")[-2] in _PACKAGES:
                self._link_packages((inside := name)[:-1])
        place(host, self._root, self._entries, cancel)

    def _link_packages(self, folder: str) -> None:
        host = self._host
        for info in host.list_folder(self._there(folder)):
            target = self._there(name := f"{folder}/{info.name}")
            if info.name in _CACHES or info.kind == "other":
                continue
            if info.is_link:
                self._entries[name] = self._own_package(host.resolve(target)) or target
            elif info.kind == "file":
                self._copy(name, info)
            elif info.name.startswith("@"):
                self._link_packages(name)
            else:
                self._entries[name] = target

    def _own_package(self, path: str) -> str | None:
        """A package of the project's own workspace, as the worktree has it."""
        paths = self._host.paths
        if not is_inside(paths, path, self._origin):
            return None
        within = paths.relpath(path, self._origin)
        is_own = {*within.split(paths.sep)}.isdisjoint(_PACKAGES)
        return twin if is_own and self._host.stat(twin := paths.join(self._root, within)) else None

    def _layer_environment(self, folder: str) -> None:
        """Make a virtualenv of its own, which sees the packages of the other."""
        for name in ("pyvenv.cfg", ".gitignore"):
            if info := self._host.stat(self._there(f"{folder}/{name}")):
                self._copy(f"{folder}/{name}", info, redirected=True)
        for scripts in (f"{folder}/bin", f"{folder}/Scripts"):
            for info in self._listing(scripts):
                if info.kind == "file":
                    self._copy(f"{scripts}/{info.name}", info, redirected=True)
        versions = [f"lib/{info.name}" for info in self._listing(f"{folder}/lib")]
        for site in (f"{folder}/{library}/site-packages" for library in ("Lib", *versions)):
            for info in (listing := self._listing(site)):
                if info.name.endswith(".pth") or re.match(r"_+editable.*\.py$", info.name):
                    self._copy(f"{site}/{info.name}", info, redirected=True)
            if listing:
                # `site` reads these in order, and this one must be in time for the others' imports.
                self._entries[f"{site}/00-main-checkout.pth"] = PlacedFile(
                    os.fsencode(self._there(site))
                )

    def _copy(self, name: str, info: FileInfo, redirected: bool = False) -> None:
        """`redirected` makes the paths in a script name the worktree."""
        if info.is_link or info.size > MAX_COPIED_FILE or self._copied > MAX_COPIED:
            self._entries[name] = self._there(name)
            return
        data = self._host.read_bytes(self._there(name))
        self._copied += len(data)
        if redirected and b"\0" not in data:
            own = re.escape(os.fsencode(self._origin)) + rb"(?![\w.-])"
            data = re.sub(own, lambda _: os.fsencode(self._root), data)
        if redirected and name.endswith(".pth"):
            lines = os.fsdecode(data).splitlines()
            self.sources += [line for line in lines if line.startswith(self._root)]
        self._entries[name] = PlacedFile(data, info.mode & 0o777)

    def _listing(self, name: str) -> list[FileInfo]:
        info = self._host.stat(self._there(name))
        return self._host.list_folder(self._there(name)) if info and info.kind == "folder" else []

    def _there(self, name: str) -> str:
        return locate(self._host, self._origin, name)
