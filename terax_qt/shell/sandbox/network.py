"""The network of one sandbox on Linux: a loopback that all its commands share, and no way out.

An idle process holds the namespace, and each command joins it with `nsenter`.
"""

import contextlib
from collections.abc import Sequence

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host, Process
from terax_qt.hosts.local_process import tethered
from terax_qt.hosts.remote.forward import DIAL_SCRIPT
from terax_qt.hosts.run import run
from terax_qt.services.servers import networks

_SECONDS = 20


class SharedNetwork:
    """Keeps a sandbox's network namespace alive, and starts programs in it."""

    def __init__(self, host: Host, bubblewrap: str) -> None:
        """Raises `TeraxError` where the system does not let a process join a namespace."""
        self._host = host
        if not (nsenter := host.which("nsenter")):
            raise TeraxError("nsenter is not installed")
        # It ends with its input. Without a namespace for processes, `$$` is its ID on the host.
        words = [bubblewrap, "--unshare-user", "--unshare-net", "--dev-bind", "/", "/"]
        self._holder = tethered(host.spawn([*words, "/bin/sh", "-c", "echo $$; read _"], "/"))
        pid = self._holder.stdout.readline().decode(errors="replace").strip()
        self._entry = [nsenter, "--preserve-credentials", "-U", "-n", "-t", pid, "--"]
        trial = [bubblewrap, "--unshare-all", "--share-net", "--ro-bind", "/", "/", "true"]
        if not pid.isdecimal() or run(host, self.enter(trial), "/", timeout=_SECONDS).exit_code:
            self._holder.close()
            raise TeraxError("the system does not let commands share a network")
        self._unregister = networks.register(networks.Network(host, int(pid), self._dial))

    @property
    def alive(self) -> bool:
        return self._holder.wait(0) is None

    def enter(self, argv: Sequence[str]) -> list[str]:
        return [*self._entry, *argv]

    def close(self) -> None:
        self._unregister()
        with contextlib.suppress(OSError):
            self._holder.close()

    def _dial(self, port: int) -> Process:
        return self._host.spawn(self.enter(["sh", "-c", DIAL_SCRIPT, "sh", str(port)]), "/")
