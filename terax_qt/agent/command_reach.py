"""The places that a command names, and what the sandbox and the checkpoints make of them."""

import contextlib
import fnmatch
import posixpath
from collections.abc import Iterator

from terax_qt.agent.workspace import Place, Workspace
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import is_inside
from terax_qt.services.git.names import encode, fields
from terax_qt.services.git.runner import GitRunner
from terax_qt.shell.safety import Judgement, NamedPath, Part
from terax_qt.shell.sandbox.sandbox import Sandbox

_DEVICES = ("/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/zero", "/dev/urandom")
# Where systems keep programs, libraries and headers. None of it is the user's own.
_SYSTEM_FOLDERS = (
    "/usr /bin /sbin /lib /lib32 /lib64 /opt /etc /nix /snap /proc /sys "
    "/System /Library /Applications /private/etc"
)
_TOOLCHAINS = ".cargo .rustup .nvm .pyenv .rbenv .asdf .sdkman .volta .m2 go/pkg .local/share/mise"
MAX_DELETED = 200  # paths that one command may delete unasked


class Reach:
    """Works out which paths a command would touch."""

    def __init__(self, judgement: Judgement, workspace: Workspace, sandbox: Sandbox) -> None:
        self._judgement, self._workspace, self._sandbox = judgement, workspace, sandbox
        self._host = workspace.host

    def places(self, sandboxed: bool, search_path: str = "") -> Iterator[Place]:
        """List the places that a command names, without those that the sandbox makes safe."""
        workspace = self._workspace
        for named in self._judgement.paths:
            if named.path in _DEVICES:
                continue
            try:
                place = workspace.locate(named.path)
                # A word such as the pattern in `grep /api/` only looks like a path.
                is_real = named.writes or named.glob or self._host.stat(place.path)
            except (OSError, TeraxError):
                continue
            if place.zone == "outside" and sandboxed and self._served(named, place, search_path):
                continue
            if place.zone == "borrowed" and named.writes:
                yield place._replace(zone="outside")
            elif is_real or place.zone == "secret":
                yield place
        if globs := [named.path for named in self._judgement.paths if named.glob]:
            for path in self._sandbox.survey().secret:
                if any(_expands_to(glob, path) for glob in globs):
                    yield workspace.locate(path)

    def secret_on_its_way(self) -> str | None:
        """Find a secret file in a folder that the command reads whole."""
        folders = [named.path for named in self._judgement.paths if named.recursive]
        for path in self._sandbox.survey().secret if folders else ():
            if any(is_inside(self._host.paths, path, folder) for folder in folders):
                return path
        return None

    def ignored_deletions(self, removals: list[Part]) -> list[str] | None:
        """What these `rm` commands would delete, if git ignores all of it. Otherwise None."""
        targets: set[str] = set()
        for word in (word for part in removals for word in part.argv[1:] if word[:1] != "-"):
            name = posixpath.normpath(word)
            named = [
                each
                for each in self._judgement.paths
                if each.writes and f"/{each.path}".endswith(f"/{name}")
            ]
            if not named or ".." in name.split("/") or set(posixpath.dirname(name)) & set("*?["):
                return None
            targets.update(path for each in named for path in self._existing(each))
        with contextlib.suppress(TeraxError, OSError):
            if len(targets) <= MAX_DELETED and self._are_ignored(sorted(targets)):
                return sorted(targets)
        return None

    def _served(self, named: NamedPath, place: Place, search_path: str) -> bool:
        """Whether it is the sandbox's own /tmp, or a program or its files that are only read."""
        host = self._host
        info = host.stat(place.path)
        if private := self._sandbox.temporary_path(place.path):
            if not info or host.stat(private) or (named.writes and info.kind == "file"):
                return True
            if place.path in ("/tmp", "/var/tmp"):
                return True
        folders = [*_SYSTEM_FOLDERS.split(), *(f"{host.home}/{it}" for it in _TOOLCHAINS.split())]
        on_path = [path for path in search_path.split(":") if path.startswith("/")]
        prefixes = [path.removesuffix("/bin") or path for path in on_path]
        folders += [
            path for path in prefixes if not is_inside(posixpath, f"{host.home}/.local", path)
        ]
        is_tool = any(is_inside(posixpath, place.path, folder) for folder in folders)
        is_program = any(part.argv[:1] == (named.path,) for part in self._judgement.parts)
        return not named.writes and (is_tool or (is_program and self._sandbox.shows(place.path)))

    def _existing(self, named: NamedPath) -> list[str]:
        if not named.glob:
            return [named.path] if self._host.stat(named.path) else []
        folder = posixpath.dirname(named.path)
        try:
            paths = (f"{folder}/{info.name}" for info in self._host.list_folder(folder))
            return [path for path in paths if _expands_to(named.path, path)]
        except OSError:
            return []

    def _are_ignored(self, paths: list[str]) -> bool:
        host, workspace = self._host, self._workspace
        places = [workspace.locate(path) for path in paths]
        if [place.path for place in places] != paths or any(p.zone != "inside" for p in places):
            return False
        if not paths:
            return True
        git, asked = GitRunner(host, workspace.root), b"".join(encode(p) + b"\0" for p in paths)
        ignored = fields(git.read("check-ignore", "-z", "--stdin", stdin=asked, ok=(0, 1)))
        return ignored == paths and not git.read("ls-files", "--", *paths)


def _expands_to(glob: str, path: str) -> bool:
    patterns, parts = glob.split("/"), path.split("/")
    return len(patterns) == len(parts) and all(
        fnmatch.fnmatchcase(part, pattern) and part.startswith(".") == pattern.startswith(".")
        for pattern, part in zip(patterns, parts, strict=True)
    )
