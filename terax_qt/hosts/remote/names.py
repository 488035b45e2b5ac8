"""Remote hosts by name, and the names that this machine knows of."""

import atexit
import contextlib
import os
import re
import threading
from weakref import WeakValueDictionary

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.hosts.remote import docker, ssh, wsl
from terax_qt.hosts.remote.host import RemoteHost

# Nothing that ssh could take for an option, or that a ProxyCommand's shell would act on.
_TARGET = re.compile(r"(?!-)[\w.@%:/+\[\]-]{1,255}")
_lock = threading.Lock()
# So that the command line and the window that it opens log in once.
_open: WeakValueDictionary[str, RemoteHost] = WeakValueDictionary()


def remote_host(local: Host, name: str) -> RemoteHost:
    """Create a remote host.

    Not connected yet. Only a bare `wsl` blocks, to find the default distribution.
    """
    kind, _, target = (part.strip() for part in name.partition(":"))
    kind = kind.lower()
    if kind == "wsl" and not target:
        found = wsl.distributions(local) if local.which("wsl.exe") else []
        if not found:
            raise TeraxError("This machine has no WSL distribution")
        target = found[0]
    if kind not in ("ssh", "wsl", "docker") or not _TARGET.fullmatch(target):
        raise TeraxError(
            f"Unknown host {name!r}. Use local, ssh:ALIAS, wsl:DISTRO or docker:CONTAINER"
        )
    name = f"{kind}:{target}"
    with _lock:
        if not (host := _open.get(name)):
            if kind == "wsl":
                host = wsl.WslHost(local, target)
            else:
                transport = ssh.SshTransport if kind == "ssh" else docker.DockerTransport
                host = RemoteHost(name, transport(local, target))
            _open[name] = host
        return host


def typed_name(text: str) -> str:
    """What someone means by `me@box`, `ssh me@box` or `me@box:2222`."""
    text = re.sub(r"(?i)^ssh +", "", text.strip())
    if text.lower().startswith("ssh://"):
        return f"ssh:{text}"
    if text.partition(":")[0].strip().lower() in ("local", "ssh", "wsl", "docker"):
        return text
    return f"ssh:ssh://{text}" if re.fullmatch(r"[^:]+:\d+", text) else f"ssh:{text}"


def known_hosts(local: Host) -> list[str]:
    names = [f"ssh:{alias}" for alias in ssh.aliases(local)]
    if os.environ.get("TERAX_QT_NO_DISCOVERY"):
        return names
    for kind, program, lister in (
        ("wsl", "wsl.exe", wsl.distributions),
        ("docker", "docker", docker.containers),
    ):
        with contextlib.suppress(TeraxError, OSError):
            names += [f"{kind}:{each}" for each in (lister(local) if local.which(program) else ())]
    return names


@atexit.register
def close_all() -> None:
    for host in list(_open.values()):
        host.close()
    _open.clear()
