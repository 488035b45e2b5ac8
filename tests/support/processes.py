"""Questions about processes, any of which may end between two looks."""

import contextlib

import psutil

from terax_qt.hosts.run import run


def alive(processes):
    """The command lines of those that still run."""
    found = []
    for each in processes:
        with contextlib.suppress(psutil.NoSuchProcess):  # a zombie too
            found += [each.cmdline()] * (each.is_running() and each.status() != "zombie")
    return found


def descendants(process, holding=""):
    """Those that run, and have `holding` in their command line."""
    children = psutil.Process(process.pid).children(recursive=True)
    return [each for each in children if any(holding in " ".join(it) for it in alive([each]))]


def started_as(process, *words):
    """The descendants whose command line begins with these words."""
    return [
        each
        for each in descendants(process)
        if any(tuple(line[: len(words)]) == words for line in alive([each]))
    ]


def runs_on(host, pid):
    """Another host numbers its processes itself, so this machine's table says nothing of them."""
    found = run(host, ["cat", f"/proc/{pid}/stat"], "/").stdout
    return bool(found) and b") Z " not in found
