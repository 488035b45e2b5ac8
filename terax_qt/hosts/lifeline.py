"""Ends a process group when this process dies without the chance to do so, as by `kill -9`."""

import contextlib
import subprocess
import sys
import threading
from collections.abc import Callable

# It reads the list of groups after each change. Its input ends when we do.
_WATCHER = """
while read -r line; do groups=$line; done
[ -n "$groups" ] || exit
for signal in TERM KILL; do
    for group in $groups; do kill -s $signal -- -$group; done
    [ $signal = KILL ] || sleep 2
done
"""
_lock = threading.Lock()
_groups: set[int] = set()
_watcher: "subprocess.Popen[bytes] | None" = None


def attach(pid: int) -> Callable[[], object]:
    """Have a process group ended if the app dies.

    `pid` leads its group. Returns what lets go of it, once it has been ended.
    """
    if sys.platform == "win32":
        from terax_qt.hosts.windows_job import Job

        return Job(pid).close
    _update(_groups.add, pid)
    return lambda: _update(_groups.discard, pid)


def _update(change: Callable[[int], object], pid: int) -> None:
    global _watcher
    with _lock, contextlib.suppress(OSError):
        change(pid)
        if _watcher is None or _watcher.poll() is not None:
            nowhere = subprocess.DEVNULL
            _watcher = subprocess.Popen(
                ["/bin/sh", "-c", _WATCHER, "terax-qt-lifeline"],
                bufsize=0,
                cwd="/",
                env={"PATH": "/usr/bin:/bin"},
                stdin=subprocess.PIPE,
                stdout=nowhere,
                stderr=nowhere,
                start_new_session=True,
            )
        assert _watcher.stdin
        _watcher.stdin.write(f"{' '.join(map(str, _groups))}\n".encode())
