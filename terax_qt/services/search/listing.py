"""One folder's entries as the explorer shows them: sorted, and marked where git ignores them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from terax_qt.core.cancel import Cancel
from terax_qt.hosts.base import Host
from terax_qt.services.git.errors import GitError
from terax_qt.services.git.names import encode, fields
from terax_qt.services.git.runner import GitRunner
from terax_qt.services.search.ignore import IgnoreRules

_DIGITS = re.compile(r"[0-9]+")


class TreeEntry(NamedTuple):
    """One file or folder in the explorer."""

    path: str
    name: str
    is_folder: bool
    is_link: bool = False
    ignored: bool = False


def natural_key(name: str) -> str:
    """A sort key that puts `a2` before `a10`, whatever the case. One string sorts fastest."""
    padded = _DIGITS.sub(lambda digits: digits[0].zfill(24), name.casefold())
    return padded.replace(".", "\1") + "\0" + name


def list_entries(
    host: Host, root: str, folder: TreeEntry, cancel: Cancel, known: Sequence[TreeEntry] = ()
) -> list[TreeEntry]:
    """Folders first. While `known` still has the right names it is returned, and git is spared."""
    found = {
        (info.name, info.kind == "folder", info.is_link) for info in host.list_folder(folder.path)
    }
    if known and found == {entry[1:4] for entry in known}:
        return list(known)
    prefix = host.paths.join(folder.path, "")
    entries = [TreeEntry(prefix + kind[0], *kind, folder.ignored) for kind in found]
    entries.sort(key=lambda entry: "10"[entry.is_folder] + natural_key(entry.name))
    if folder.ignored:
        return entries
    ignored = _ignored(host, root, folder.path, entries, cancel) | {".git"}
    return [entry._replace(ignored=True) if entry.name in ignored else entry for entry in entries]


def _ignored(
    host: Host, root: str, folder: str, entries: list[TreeEntry], cancel: Cancel
) -> set[str]:
    if not entries:
        return set()
    # "./" keeps a name such as ":x" from being read as a pathspec.
    names = b"".join(encode(f"./{entry.name}\0") for entry in entries)
    try:
        git = GitRunner(host, folder)
        listed = git.read("check-ignore", "-z", "--stdin", stdin=names, ok=(0, 1), cancel=cancel)
        return {name[2:] for name in fields(listed)}
    except GitError:
        rules = IgnoreRules(host, root)
        return {entry.name for entry in entries if rules.is_ignored(entry.path, entry.is_folder)}
