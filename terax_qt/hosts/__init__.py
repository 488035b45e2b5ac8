"""Every process and every project file is reached through a `Host`. OS branches live here."""

from typing import TYPE_CHECKING

from terax_qt.hosts.base import Host

if TYPE_CHECKING:
    from terax_qt.hosts.remote.link import Link


def open_host(name: str, connect: bool = True) -> Host:
    """Return the host with that name.

    Without `connect` it returns at once, and a remote host connects on its first use.
    """
    from terax_qt.hosts.local import LocalHost

    if name.strip().lower() == "local":
        return LocalHost()
    from terax_qt.hosts.remote.names import remote_host

    host = remote_host(LocalHost(), name)
    if connect:
        host.link.connect()
    return host


def link_of(host: Host) -> "Link | None":
    """Return a host's link, or None for this machine."""
    return getattr(host, "link", None)
