"""Questions about a process on this machine. Each has an answer for one that has ended."""

import contextlib


def folder_of(pid: int) -> str | None:
    import psutil

    with contextlib.suppress(psutil.Error, OSError):
        return psutil.Process(pid).cwd()
    return None


def newest_child(pid: int) -> str | None:
    """Name it. Where a terminal has no foreground, that is the nearest thing to its job."""
    import psutil

    with contextlib.suppress(psutil.Error, OSError):
        if children := psutil.Process(pid).children():
            return max(children, key=psutil.Process.create_time).name()
    return None


def is_running(pid: int) -> bool:
    import psutil

    with contextlib.suppress(psutil.Error, OSError):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False
