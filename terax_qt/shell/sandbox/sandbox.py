"""One workspace's sandbox: its folder, its network and the words that start a program in it.

Safe on any thread.
"""

import contextlib
import posixpath
import threading
import time
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from terax_qt.core.errors import TeraxError, describe
from terax_qt.core.schema import agent as options
from terax_qt.core.settings import Settings
from terax_qt.hosts.base import EnvChanges, Host, is_inside
from terax_qt.hosts.run import run
from terax_qt.services.files.bin import new_place_in_bin
from terax_qt.shell.sandbox.mounts import MountPlanner, is_shown
from terax_qt.shell.sandbox.network import SharedNetwork
from terax_qt.shell.sandbox.profiles import Mount, bubblewrap, seatbelt
from terax_qt.shell.sandbox.survey import GUARDED_NAMES, Survey

if TYPE_CHECKING:
    from terax_qt.shell.sandbox.proxy import DomainProxy

# The port is free for certain: it is in the sandbox's own network namespace.
PROXY_PORT = 3128
_PROXY_VARIABLES = ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY")
_PROBE_SECONDS = 20
# What any command does: read the workspace, use a here-document, and write a temporary file.
_PROBE = """set -e; ls >/dev/null; cat >"$1/probe.$$" <<END
written
END
grep -q written "$1/probe.$$"; rm "$1/probe.$$"
"""
# Tools keep programs and models in these folders of the user's cache, and cannot fetch them again.
_INSTALLED_IN_CACHE = "ms-playwright puppeteer Cypress node pnpm deno huggingface torch"
_MAKE_FOLDER = f"""
folder=$(mktemp -d /tmp/terax-sandbox.XXXXXXXX) && mkdir -p "$folder/tmp/.cache" || exit
for name in {_INSTALLED_IN_CACHE}; do
    found=${{XDG_CACHE_HOME:-$HOME/.cache}}/$name
    [ -d "$found" ] && ln -s "$found" "$folder/tmp/.cache/$name"
done
echo "$folder"
"""


class Sandbox:
    """Confines an agent's commands to a workspace."""

    def __init__(self, host: Host, root: str, settings: Settings, origin: str = "") -> None:
        self.host = host
        self._root = root
        self._settings = settings
        self.planner = MountPlanner(host, root, origin)
        self._lock = threading.RLock()
        self._folder: str | None = None  # ours alone, but for the `tmp` in it
        self._network: SharedNetwork | None = None
        self._can_share_network = True
        self._proxy: DomainProxy | None = None
        self._proxied_ports: set[int] = set()

    @property
    def problem(self) -> str | None:
        """Why there is no sandbox, or None when there is one."""
        return self._probe if self._settings[options.SANDBOX] else "agent.sandbox is off"

    def survey(self, folder: str | None = None) -> Survey:
        return self.planner.survey(folder)

    def mounts(self, writable: bool, search_path: str = "") -> list[Mount]:
        return self.planner.for_command(writable, self._own_folder(), search_path)

    def shows(self, path: str) -> bool:
        return is_shown(path, self.mounts(writable=False))

    def temporary_path(self, path: str) -> str | None:
        """Where a file in the sandbox's own /tmp really is. None for any other path."""
        for shared in ("/tmp", "/var/tmp") if self.host.system == "linux" else ():
            if is_inside(posixpath, path, shared) and not is_inside(posixpath, path, self._root):
                return f"{self._own_folder()}/tmp{path.removeprefix(shared)}"
        return None

    def find_temporary(self, path: str) -> str | None:
        """What a sandboxed command left at that path in its /tmp, unless it is a link."""
        real = self.temporary_path(path) if self._folder else None
        return real if real and self.host.stat(real) and self.host.resolve(real) == real else None

    def wrap_agent(
        self, argv: Sequence[str], cwd: str, mounts: list[Mount], env: EnvChanges
    ) -> tuple[list[str], EnvChanges]:
        """As `wrap`, but with the host's own network, which leads to the agent's provider."""
        if self.host.system == "darwin":
            words = seatbelt(self._program, mounts, files_only=True)
        else:
            words = bubblewrap(self._program, mounts, cwd, shares_network=True)
        outer, exports = _set_later(env)
        return [*words, "/bin/sh", "-c", "; ".join([*exports, 'exec "$@"']), "sh", *argv], outer

    def wrap(
        self, argv: Sequence[str], cwd: str, mounts: list[Mount], env: EnvChanges
    ) -> tuple[list[str], EnvChanges]:
        """The words and the variables to start. `env` takes effect only inside the sandbox.

        A command may have written to a folder of the user's PATH or LD_LIBRARY_PATH, so those must
        not choose what the sandbox program loads.
        """
        if self.host.system == "darwin":
            temp, proxy = f"{self._own_folder()}/tmp", self._running_proxy()
            port = proxy.listen_on_loopback() if proxy else 0
            words = seatbelt(self._program, mounts)
        else:
            temp, network = "/tmp", self._shared_network()
            port = PROXY_PORT if network and self._offer_proxy(network) else 0
            words = bubblewrap(self._program, mounts, cwd, shares_network=bool(network))
            words = network.enter(words) if network else words
        caches = {"XDG_CACHE_HOME": f"{temp}/.cache", "npm_config_cache": f"{temp}/.cache/npm"}
        inner = {**env, "TMPDIR": temp, **caches, "XDG_RUNTIME_DIR": temp}
        inner |= dict.fromkeys(_PROXY_VARIABLES, f"http://127.0.0.1:{port}" if port else None)
        inner |= dict.fromkeys(("no_proxy", "NO_PROXY"), "localhost,127.0.0.1,::1")
        inner |= dict.fromkeys(("all_proxy", "ALL_PROXY"))
        outer, exports = _set_later(inner)
        script = "; ".join([*self._limits(), *exports, 'exec "$@"'])
        return [*words, "/bin/sh", "-c", script, "sh", *argv], outer

    def absent_guarded(self) -> list[str]:
        """List the guarded paths that do not exist yet.

        A mount can protect only what exists. Give these to `disarm` after the command.
        """
        candidates = (self.host.paths.join(self._root, name) for name in GUARDED_NAMES)
        return [path for path in candidates if not self.host.stat(path)]

    def disarm(self, absent: list[str], in_place: bool = False) -> list[str]:
        """Move away the guarded files that a sandboxed command made. Returns a line about each.

        With `in_place` they are only renamed: during a long command, the user may have made them.
        """
        notes = []
        for path in filter(self.host.stat, absent):
            beside = f"{path}.unapproved-{time.time_ns() // 1_000_000}"
            self.host.rename(path, target := beside if in_place else new_place_in_bin(self.host))
            notes.append(
                f"The sandbox does not let a command create {path}, so it was moved to {target}. "
                "To ask the user, run the command again with outside_sandbox=true."
            )
        return notes

    def close(self) -> None:
        with self._lock:
            if self._proxy:
                self._proxy.close()
            if self._network:
                self._network.close()
            if self._folder:
                with contextlib.suppress(OSError):
                    self.host.remove(self._folder)
            self._proxy = self._network = self._folder = None

    @cached_property
    def _program(self) -> str:
        return self.host.which("sandbox-exec" if self.host.system == "darwin" else "bwrap") or ""

    @cached_property
    def _probe(self) -> str | None:
        if self.host.system == "windows":
            return "there is no sandbox on Windows"
        on_mac, program = self.host.system == "darwin", self._program
        if not program:
            return f"{'sandbox-exec' if on_mac else 'bubblewrap'} is not installed"
        try:
            mounts = self.mounts(writable=False)
        except (TeraxError, OSError) as error:
            return describe(error)
        words = seatbelt(program, mounts) if on_mac else bubblewrap(program, mounts, self._root)
        script = ["/bin/sh", "-c", _PROBE, "sh", f"{self._own_folder()}/tmp" if on_mac else "/tmp"]
        result = run(self.host, [*words, *script], self._root, timeout=_PROBE_SECONDS)
        if result.exit_code:
            return result.stderr.decode(errors="replace").strip() or f"{program} does not start"
        return None

    def _limits(self) -> list[str]:
        # -d, not -v: V8, Go and the JVM reserve far more address space than they use.
        limits = {
            "-t": self._settings[options.SANDBOX_CPU_SECONDS],
            "-d": self._settings[options.SANDBOX_MEMORY_MB] * 1024,
            "-f": self._settings[options.SANDBOX_FILE_MB] * 2048,
        }
        # Setting one fails only where a lower limit is in force already.
        return [f"ulimit {flag} {value} 2>/dev/null" for flag, value in limits.items()]

    def _own_folder(self) -> str:
        with self._lock:
            if not self._folder or not self.host.stat(f"{self._folder}/tmp"):
                made = run(self.host, ["sh", "-c", _MAKE_FOLDER], "/", timeout=_PROBE_SECONDS)
                if made.exit_code:
                    raise TeraxError(made.stderr.decode(errors="replace").strip())
                self._folder = self.host.resolve(made.stdout.decode().strip())
            return self._folder

    def _shared_network(self) -> SharedNetwork | None:
        """Return the sandbox's network.

        None where commands cannot share one. Each then has a loopback of its own.
        """
        with self._lock:
            if self._network and not self._network.alive:
                self._network.close()
                self._network = None
            if self._can_share_network and not self._network:
                try:
                    self._network = SharedNetwork(self.host, self._program)
                except TeraxError:
                    self._can_share_network = False
                self._proxied_ports = set()
            return self._network

    def _running_proxy(self) -> "DomainProxy | None":
        is_local = self.host.local_path(self._root) == self._root
        if not (self._settings[options.SANDBOX_DOMAINS] and is_local):
            return None
        from terax_qt.shell.sandbox.proxy import DomainProxy

        with self._lock:
            if not self._proxy:
                self._proxy = DomainProxy(lambda: self._settings[options.SANDBOX_DOMAINS])
            return self._proxy

    def _offer_proxy(self, network: SharedNetwork) -> bool:
        """Open the proxy's port in the network, and those of this machine that it may reach."""
        if not (proxy := self._running_proxy()):
            return False
        with self._lock:
            if ports := {PROXY_PORT, *proxy.local_ports()} - self._proxied_ports:
                address = proxy.receive_listeners(self._own_folder(), PROXY_PORT)
                script = self.host.bundled("sandbox", "listen.py")
                argv = network.enter(["python3", "-I", script, address, *map(str, ports)])
                if not run(self.host, argv, "/", timeout=_PROBE_SECONDS).exit_code:
                    self._proxied_ports |= ports
            return PROXY_PORT in self._proxied_ports


def _set_later(env: Mapping[str, str | None]) -> tuple[EnvChanges, list[str]]:
    """Variables under other names, and the `sh` commands that give them their own."""
    outer: dict[str, str | None] = {}
    exports = []
    for name, value in env.items():
        if value is None or not (name.isascii() and name.isidentifier()):
            outer[name] = value
        else:
            outer[carrier := f"TERAX_QT_SET_{name}"] = value
            exports.append(f'command export {name}="${carrier}" 2>/dev/null; unset {carrier}')
    return outer, exports
