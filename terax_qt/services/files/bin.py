"""The app's own bin on each host, which keeps what an agent deleted for a month."""

import contextlib
import os
import time

from terax_qt.core import paths
from terax_qt.hosts.base import Host

KEPT_SECONDS = 30 * 24 * 3600


def data_folder(host: Host) -> str:
    """Where the app keeps its data on that host."""
    if host.local_path(host.home) == host.home:
        return str(paths.data_dir())
    return host.paths.join(host.home, ".local", "share", paths.APP_NAME)


def new_place_in_bin(host: Host) -> str:
    """A path at which nothing is yet."""
    host.make_folder(_bin(host))
    return host.paths.join(_bin(host), f"{int(time.time())}-{os.urandom(6).hex()}")


def empty_old(host: Host) -> None:
    with contextlib.suppress(OSError):
        for info in host.list_folder(_bin(host)):
            deleted_at = info.name.partition("-")[0]
            if deleted_at.isdecimal() and int(deleted_at) < time.time() - KEPT_SECONDS:
                host.remove(host.paths.join(_bin(host), info.name))


def _bin(host: Host) -> str:
    return host.paths.join(data_folder(host), "deleted")
