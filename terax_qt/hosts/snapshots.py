"""Finding changes by comparing two listings, where the system cannot report them."""

import contextlib
import os
import time
from collections.abc import Mapping

MAX_ENTRIES = 200_000
# A long scan works and rests in turns this long, or it would keep the window from the processor.
TURN_SECONDS = 0.002
Snapshot = dict[str, tuple[int, ...]]


def take_snapshot(folder: str, recursive: bool) -> Snapshot:
    """List a tree's entries.

    Breadth first, so that a tree past the limit loses only its deepest entries.
    """
    snapshot: Snapshot = {}
    folders = [folder]
    rest_at = time.monotonic() + TURN_SECONDS
    for current in folders:
        if time.monotonic() > rest_at:
            time.sleep(TURN_SECONDS)
            rest_at = time.monotonic() + TURN_SECONDS
        with contextlib.suppress(OSError), os.scandir(current) as entries:
            snapshot[folder] = ()
            for entry in entries:
                if len(snapshot) >= MAX_ENTRIES:
                    return snapshot
                with contextlib.suppress(OSError):
                    status = entry.stat(follow_symlinks=False)
                    if entry.is_dir(follow_symlinks=False):
                        snapshot[entry.path] = (status.st_ino,)
                        if recursive:
                            folders.append(entry.path)
                    else:
                        snapshot[entry.path] = (status.st_ino, status.st_size, status.st_mtime_ns)
    return snapshot


def differences(old: Mapping[str, object], new: Mapping[str, object]) -> set[str]:
    changed = {path for path, state in new.items() if old.get(path) != state}
    return changed | {path for path in old if path not in new}
