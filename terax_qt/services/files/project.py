"""The project that a file belongs to, and the programs that the project brings along."""

from collections.abc import Iterable, Iterator

from terax_qt.hosts.base import Host, is_inside

_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod", "CMakeLists.txt")
_TOOL_FOLDERS = (("node_modules", ".bin"), (".venv", "bin"), ("venv", "bin"), (".venv", "Scripts"))


def folders_above(host: Host, path: str) -> Iterator[str]:
    """List the folders above a path, nearest first."""
    while (parent := host.paths.dirname(path)) != path:
        yield (path := parent)


def nearest_with(host: Host, folders: Iterable[str], names: Iterable[str]) -> str | None:
    names = list(names)
    for folder in folders:
        if any(host.stat(host.paths.join(folder, name)) for name in names):
            return folder
    return None


def project_folders(host: Host, path: str) -> list[str]:
    """From the file's folder up to its project's root: the repository, else a manifest's folder.

    The home folder and those above it are never a root, since trust would then cover everything.
    """
    above = list(folders_above(host, path))
    narrow = [folder for folder in above if not is_inside(host.paths, host.home, folder)]
    root = nearest_with(host, narrow, [".git"]) or nearest_with(host, narrow, _MANIFESTS)
    return above[: above.index(root) + 1] if root else above[:1]


def project_program(host: Host, folders: Iterable[str], name: str) -> str | None:
    """The project's own copy, which may run only if the project is trusted."""
    suffixes = (".cmd", ".exe") if host.system == "windows" else ("",)
    for folder in folders:
        for tools in _TOOL_FOLDERS:
            for suffix in suffixes:
                candidate = host.paths.join(folder, *tools, name + suffix)
                if (info := host.stat(candidate)) and info.kind == "file":
                    return candidate
    return None
