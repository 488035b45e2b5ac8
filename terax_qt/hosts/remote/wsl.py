"""A distribution of the Windows Subsystem for Linux, through `wsl.exe`."""

import re
from collections.abc import Sequence
from typing import ClassVar

from terax_qt.hosts.base import EnvChanges, Forward, Host
from terax_qt.hosts.remote.host import RemoteHost
from terax_qt.hosts.remote.transport import Offline, Transport
from terax_qt.hosts.run import run

_SHARE = re.compile(r"[\\/]{2}wsl(?:\$|\.localhost)[\\/]([^\\/]+)(.*)", re.IGNORECASE | re.DOTALL)
_DRIVE = re.compile(r"([A-Za-z]):(?:[\\/](.*))?", re.DOTALL)


class WslTransport(Transport):
    """Starts programs in a WSL distribution."""

    env: ClassVar[EnvChanges] = {"WSL_UTF8": None}  # so that its own words are always UTF-16

    def command(self, argv: Sequence[str], terminal: bool) -> list[str]:
        return ["wsl.exe", "--distribution", self.target, "--cd", "~", "--exec", *argv]

    def explain(self, stdout: bytes, stderr: bytes) -> Offline:
        said = stdout + stderr
        own = said.decode("utf-16", "replace").encode() if b"\0" in said else said
        return super().explain(b"", own)


class WslHost(RemoteHost):
    """A WSL distribution, whose paths translate to and from Windows'."""

    def __init__(self, local: Host, distribution: str) -> None:
        super().__init__(f"wsl:{distribution}", WslTransport(local, distribution))
        self.distribution = distribution
        self._on_windows = local.system == "windows"

    @property
    def drives(self) -> str:
        """The folder under which Windows' drives are mounted."""
        return (self.link.latest and self.link.latest.drives) or "/mnt/"

    def to_windows(self, path: str) -> str:
        if drive := re.fullmatch(rf"{re.escape(self.drives)}([a-z])(/.*)?", path, re.DOTALL):
            return f"{drive[1].upper()}:" + (drive[2] or "/").replace("/", "\\")
        return rf"\\wsl.localhost\{self.distribution}" + path.replace("/", "\\")

    def from_windows(self, path: str) -> str:
        """Turn a Windows path into the distribution's own. Any other path stays as it is."""
        if drive := _DRIVE.fullmatch(path):
            return f"{self.drives}{drive[1].lower()}/" + (drive[2] or "").replace("\\", "/")
        if (share := _SHARE.fullmatch(path)) and share[1].lower() == self.distribution.lower():
            return share[2].replace("\\", "/") or "/"
        return path

    def local_path(self, path: str) -> str | None:
        return self.to_windows(path) if self._on_windows and path.startswith("/") else None

    def forward(self, port: int) -> Forward:
        """Windows passes its `localhost` on by itself."""
        return Forward(port, lambda: None)


def distributions(local: Host) -> list[str]:
    """List the distributions, the default first, without Docker Desktop's own."""
    argv = ["wsl.exe", "--list", "--verbose"]
    listed = run(local, argv, local.home, env=WslTransport.env, timeout=10)
    rows = listed.stdout.decode("utf-16", "replace").splitlines()[1:] * (not listed.exit_code)
    rows.sort(key=lambda row: not row.startswith("*"))
    names = [words[0] for row in rows if (words := row.removeprefix("*").split())]
    return [name for name in names if not name.startswith("docker-desktop")]
