"""Lists the files to look at for secrets, on a host that has no `find`."""

from terax_qt.hosts.base import FileInfo, Host

# Installed packages are large, and their certificates and sample keys are nobody's secret.
_NOT_ENTERED = (".git", "node_modules", "site-packages", "__pycache__")
# The same for `find`.
PRUNED = ["(", *" -o ".join(f"-name {name}" for name in _NOT_ENTERED).split(), ")", "-prune"]


def entries(host: Host, folder: str) -> dict[str, FileInfo]:
    try:
        return {host.paths.join(folder, info.name): info for info in host.list_folder(folder)}
    except OSError:
        return {}


def walk(host: Host, folder: str, depth: int) -> list[str]:
    found = []
    for path, info in entries(host, folder).items():
        found.append(path)
        if info.kind == "folder" and depth > 1 and info.name not in _NOT_ENTERED:
            found += walk(host, path, depth - 1)
    return found
