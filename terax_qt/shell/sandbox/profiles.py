"""Turns what a command may touch into the words for each system's sandbox program."""

from typing import Literal, NamedTuple

Access = Literal["writable", "read_only", "scratch", "hidden_folder", "hidden_file"]


class Mount(NamedTuple):
    """One path as the sandbox shows it.

    `scratch` is a shared folder such as /tmp, whose real contents are hidden.
    """

    path: str
    access: Access
    source: str = ""  # what the command finds there instead; only bubblewrap can do this


def _outer_first(mounts: list[Mount]) -> list[Mount]:
    """Sort mounts with outer paths first, since in both sandboxes the later rule wins."""
    return sorted(mounts, key=lambda mount: mount.path.rstrip("/").count("/"))


def bubblewrap(
    program: str, mounts: list[Mount], cwd: str, shares_network: bool = False
) -> list[str]:
    """Build bubblewrap's arguments.

    With `shares_network` it stays in the network that it is started in.
    """
    # Without --cap-drop, root could mount the rest writable again.
    words = [program, "--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
    words += ["--share-net"] * shares_network
    root = Mount("/", "writable")
    words += [
        "--bind" if root in mounts else "--ro-bind",
        "/",
        "/",
        "--dev",
        "/dev",
        "--proc",
        "/proc",
    ]
    for path, access, source in _outer_first([mount for mount in mounts if mount != root]):
        match access:
            case "writable" | "scratch":
                words += ["--bind", source or path, path]
            case "read_only":
                words += ["--ro-bind-try", source or path, path]
            case "hidden_file":
                words += ["--ro-bind", source or "/dev/null", path]
            case "hidden_folder":
                words += ["--tmpfs", path]
    for path, access, _ in mounts:
        if access == "hidden_folder":
            words += ["--remount-ro", path]
    return [*words, "--chdir", cwd, "--"]


_SEATBELT_BASE = """(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read* ipc-posix-sem ipc-posix-shm)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
; Apple's tools, such as xcrun and mktemp, ask for the user's temporary folder and ignore TMPDIR.
(allow mach-lookup (global-name "com.apple.bsd.dirhelper"))
(allow file-write* (regex #"^/private/var/folders/[^/]+/[^/]+/T/"))
(deny file-write* (regex #"^/private/var/folders/[^/]+/[^/]+/T/terax-"))
(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
"""
# Apple's bash puts here-documents in one of the shared temporary folders.
_SEATBELT_HERE_DOCUMENTS = """
(allow file-read* file-read-data file-write* (regex #"^/private(/var)?/tmp/sh-thd"))"""
_SEATBELT_FILES_ONLY = """(version 1)
(allow default)
(deny file-write*)
(allow file-write* (subpath "/dev"))
"""
# A rule about one operation beats a later one about its whole family, so each names both.
_SEATBELT_RULES: dict[Access, str] = {
    "writable": "(allow file-read* file-read-data file-write* {0})",
    "read_only": "(allow file-read* file-read-data {0}) (deny file-write* {0})",
    "scratch": "(deny file-read-data file-write* {0})",
    "hidden_folder": "(deny file-read-data file-write* {0}) (deny network-outbound {0})",
    "hidden_file": "(deny file-read-data file-write* {0})",
}


def seatbelt(program: str, mounts: list[Mount], files_only: bool = False) -> list[str]:
    """Paths go in as parameters, so that no file name can be read as part of the profile."""
    words, rules = [program], []
    for number, (path, access, _) in enumerate(_outer_first(mounts)):
        words += ["-D", f"P{number}={path}"]
        rules.append(_SEATBELT_RULES[access].format(f'(subpath (param "P{number}"))'))
    base = _SEATBELT_FILES_ONLY if files_only else _SEATBELT_BASE
    return [*words, "-p", base + "\n".join(rules) + _SEATBELT_HERE_DOCUMENTS]
