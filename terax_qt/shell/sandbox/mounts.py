"""Decides what a sandboxed program may read and write. Safe on any thread."""

import posixpath
import threading
from collections.abc import Sequence

from terax_qt.hosts.base import Host, is_inside
from terax_qt.shell.safety.secret_paths import SECRET_HOME_PATHS, SECRET_SYSTEM_PATHS
from terax_qt.shell.sandbox.git_view import IndexOverlay
from terax_qt.shell.sandbox.profiles import Mount
from terax_qt.shell.sandbox.survey import Survey, Surveyor, app_folders, existing


class MountPlanner:
    """Chooses the paths that a sandbox shows, hides and makes read-only."""

    def __init__(self, host: Host, root: str, origin: str) -> None:
        self._host, self._root = host, root
        self._origin = origin  # readable too, when `root` is a copy that links to it
        self._surveyor = Surveyor(host)
        self._git_view = IndexOverlay(host, root)
        self._lock = threading.Lock()

    def survey(self, folder: str | None = None) -> Survey:
        return self._surveyor.survey(folder or self._root)

    def for_command(self, writable: bool, own_folder: str, search_path: str) -> list[Mount]:
        """Plan a command's mounts.

        `search_path` is the command's PATH, whose folders it must see.
        """
        host, found, temp = self._host, self.survey(), f"{own_folder}/tmp"
        mounts = [Mount(self._root, "writable" if writable else "read_only")]
        if host.system == "linux":
            shared = [host.resolve(path) for path in existing(host, ["/tmp", "/var/tmp"])]
            mounts += [Mount(path, "scratch", temp) for path in dict.fromkeys(shared)]
        else:
            mounts += [Mount(temp, "writable"), Mount("/private/tmp", "scratch")]
        if self._origin:
            mounts.append(Mount(self._origin, "read_only"))
        mounts += self._tool_folders(search_path, mounts)
        mounts += self._hide(self._secrets(found, ["/run", *self._sockets()]), mounts)
        mounts += self._guard(found, mounts)
        if host.system != "linux":
            return mounts
        with self._lock:
            for_git = self._git_view.mounts(found.secret, own_folder)
        replaced = {mount.path for mount in for_git}
        return [*(mount for mount in mounts if mount.path not in replaced), *for_git]

    def for_agent(
        self, may_write: bool, state_folders: Sequence[str] | None, needed: Sequence[str]
    ) -> list[Mount]:
        """Plan an outside agent's mounts. Both lists are relative to the home folder.

        `may_write` is about the workspace. Elsewhere it may write only to `state_folders`, or with
        None anywhere. Secrets are hidden, but for the folders that are `needed`.
        """
        host, found = self._host, self.survey()
        kept = {host.resolve(f"{host.home}/{name}") for name in needed}
        mounts = [Mount(self._root, "writable" if may_write else "read_only")]
        if state_folders is None:
            mounts.append(Mount("/", "writable"))
        else:
            folders = ["/tmp", "/var/folders", *(f"{host.home}/{name}" for name in state_folders)]
            mounts += [Mount(host.resolve(path), "writable") for path in existing(host, folders)]
        mounts += self._hide([path for path in self._secrets(found) if path not in kept], mounts)
        return mounts + (self._guard(found, mounts) if state_folders is not None else [])

    def _tool_folders(self, search_path: str, mounts: list[Mount]) -> list[Mount]:
        """The folders of PATH that the sandbox would cover, as NixOS and fnm have them in /run."""
        folders = [path for path in search_path.split(":") if path.startswith("/")]
        covered = [
            path for path in folders if path.startswith("/run/") or not is_shown(path, mounts)
        ]
        found = []
        for path in existing(self._host, covered):
            parent = posixpath.dirname(path)  # a virtualenv's `bin` needs the `lib` beside it
            is_prefix = posixpath.basename(path) == "bin" and parent.count("/") > 1
            found.append(parent if is_prefix and parent != self._host.home else path)
        wanted = (path for path in found if not is_inside(posixpath, self._root, path))
        return [Mount(path, "read_only") for path in dict.fromkeys(wanted)]

    def _secrets(self, found: Survey, others: Sequence[str] = ()) -> list[str]:
        host = self._host
        private = [host.paths.join(host.home, name) for name in SECRET_HOME_PATHS]
        private += [*SECRET_SYSTEM_PATHS, *app_folders(host), *others, *found.secret]
        return [
            *map(host.resolve, existing(host, private)),
            *(self.survey(self._origin).secret if self._origin else ()),
            *self._surveyor.secrets_around(self._origin or self._root),
        ]

    def _guard(self, found: Survey, mounts: list[Mount]) -> list[Mount]:
        guarded = map(self._host.resolve, existing(self._host, found.guarded))
        return [Mount(path, "read_only") for path in guarded if is_shown(path, mounts)]

    def _hide(self, targets: list[str], earlier: list[Mount]) -> list[Mount]:
        folders: list[Mount] = []
        files: list[Mount] = []
        for path, is_folder in sorted(existing(self._host, targets).items()):
            if is_shown(path, earlier + folders):
                kept = folders if is_folder else files
                kept.append(Mount(path, "hidden_folder" if is_folder else "hidden_file"))
        return folders + files

    def _sockets(self) -> list[str]:
        """List the sockets to hide.

        A read-only mount does not stop a connection, so every named socket is covered.
        """
        try:
            table = self._host.read_bytes("/proc/net/unix").decode(errors="surrogateescape")
        except OSError:
            return []
        names = {row.split(None, 7)[-1] for row in table.splitlines()}
        return [name for name in names if name[0] == "/" and not name.startswith("/dev/")]


def is_shown(path: str, mounts: list[Mount]) -> bool:
    covering = [mount for mount in mounts if is_inside(posixpath, path, mount.path)]
    innermost = max(covering, key=lambda mount: len(mount.path), default=None)
    return innermost is None or innermost.access in ("writable", "read_only")
