"""A running container, through `docker exec`."""

from collections.abc import Sequence
from typing import ClassVar

from terax_qt.hosts.base import EnvChanges, Host, Process
from terax_qt.hosts.remote.forward import DIAL_SCRIPT
from terax_qt.hosts.remote.transport import Transport
from terax_qt.hosts.run import run

# By default docker holds back every Ctrl+P, in case Ctrl+Q follows.
_DETACH_KEYS = "--detach-keys=ctrl-^,ctrl-^,ctrl-@,ctrl-_"


class DockerTransport(Transport):
    """Starts programs in a Docker container."""

    env: ClassVar[EnvChanges] = {"DOCKER_CLI_HINTS": "false"}
    logs_in = False  # /etc/profile would replace the PATH that the image sets
    hangs_up = False

    def command(self, argv: Sequence[str], terminal: bool) -> list[str]:
        flags = ["-i", "-t", _DETACH_KEYS] if terminal else ["-i"]
        return ["docker", "exec", *flags, self.target, *argv]

    def dial(self, port: int) -> Process:
        return self.spawn(["sh", "-c", DIAL_SCRIPT, "sh", str(port)])


def containers(local: Host) -> list[str]:
    listed = run(local, ["docker", "ps", "--format", "{{.Names}}"], local.home, timeout=10)
    return [] if listed.exit_code else listed.stdout.decode(errors="replace").split()
