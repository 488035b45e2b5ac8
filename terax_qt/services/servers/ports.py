"""Which TCP ports listen on a host, and who started each. Reads the system's tables only."""

import re
from collections.abc import Iterable, Mapping

from terax_qt.hosts.base import Host
from terax_qt.services.servers.networks import listening_sockets, networks_on

Lineages = dict[int, set[int]]  # by port: the listening processes and their ancestors

_SECONDS = 10
_LINUX_OWNERS = "grep -s ^PPid: /proc/[0-9]*/status; ls -l /proc/[0-9]*/fd/ 2>/dev/null"
_MAC_OWNERS = "lsof -nP -iTCP -sTCP:LISTEN -Fpn; ps -axo pid=,ppid="


class Ports:
    """Lists a host's listening ports."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._sockets: dict[bytes, int] = {}
        self._lineages: Lineages = {}

    def listening(self) -> Lineages:
        if self._host.system == "linux":
            return self._on_linux()
        return _on_windows() if self._host.system == "windows" else self._on_mac()

    def _on_linux(self) -> Lineages:
        sockets = listening_sockets(self._host)
        for network in networks_on(self._host):
            sockets |= listening_sockets(self._host, network)
        # Finding owners means listing every descriptor, so only after a change.
        if sockets != self._sockets:
            text = self._run(_LINUX_OWNERS)
            owners: list[tuple[int, int]] = []
            pid = 0
            for folder, inode in re.findall(rb"(?m)^/proc/(\d+)/fd/:$|socket:\[(\d+)\]$", text):
                pid = int(folder or pid)
                if inode in sockets:
                    owners.append((sockets[inode], pid))
            found = _lineages(owners, _pairs(rb"/proc/(\d+)/status:PPid:\s+(\d+)", text))
            self._sockets = sockets
            self._lineages = {port: found.get(port, set()) for port in sockets.values()}
        return self._lineages

    def _on_mac(self) -> Lineages:
        text, owners, pid = self._run(_MAC_OWNERS), [], 0
        for process, port in re.findall(rb"(?m)^p(\d+)$|^n.*:(\d+)$", text):
            pid = int(process or pid)
            if port:
                owners.append((int(port), pid))
        return _lineages(owners, _pairs(rb"(?m)^ *(\d+) +(\d+)$", text))

    def _run(self, script: str) -> bytes:
        process = self._host.spawn(["sh", "-c", script], "/")
        try:
            return process.communicate(b"", _SECONDS)[0]
        finally:
            process.close()


def _on_windows() -> Lineages:
    import psutil

    sockets = (each for each in psutil.net_connections("tcp") if each.status == "LISTEN")
    owners = [(each.laddr.port, each.pid or 0) for each in sockets if each.laddr]
    return _lineages(owners, {p.pid: p.info["ppid"] for p in psutil.process_iter(["ppid"])})


def _pairs(pattern: bytes, text: bytes) -> dict[int, int]:
    return {int(pid): int(parent) for pid, parent in re.findall(pattern, text)}


def _lineages(owners: Iterable[tuple[int, int]], parents: Mapping[int, int]) -> Lineages:
    found: Lineages = {}
    for port, pid in owners:
        lineage = found.setdefault(port, set())
        while pid and pid not in lineage:
            lineage.add(pid)
            pid = parents.get(pid, 0)
    return found
