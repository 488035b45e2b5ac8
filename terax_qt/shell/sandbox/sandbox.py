"""One workspace's sandbox: what a command may touch, and the words that start it there.

Safe on any thread.
"""

import contextlib
import posixpath
import threading
import time
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import agent as options
from terax_qt.core.settings import Settings
from terax_qt.hosts.base import EnvChanges, Host, is_inside
from terax_qt.hosts.run import run
from terax_qt.services.files.bin import new_place_in_bin
from terax_qt.shell.safety.secret_paths import SECRET_HOME_PATHS, SECRET_SYSTEM_PATHS
from terax_qt.shell.sandbox.git_view import GitView
from terax_qt.shell.sandbox.network import SharedNetwork
from terax_qt.shell.sandbox.profiles import Mount, bubblewrap, seatbelt
from terax_qt.shell.sandbox.survey import GUARDED_NAMES, Survey, Surveyor, app_folders, existing

if TYPE_CHECKING:
    from terax_qt.shell.sandbox.proxy import DomainProxy

# The port is free for certain: it is in the sandbox's own network namespace.
PROXY_PORT = 3128
_PROXY_VARIABLES = ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY")
_PROBE_SECONDS = 20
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
    def __init__(self, host: Host, root: str, settings: Settings, origin: str = "") -> None:
        self.host = host
        self._root = root
        self._origin = origin  # readable too, when `root` is a copy that links to it
        self._settings = settings
        self._surveyor = Surveyor(host)
        self._git_view = GitView(host, root)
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
        return self._surveyor.survey(folder or self._root)

    def shows(self, path: str) -> bool:
        return _shown(path, self.mounts(writable=False))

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

    def mounts(self, writable: bool, search_path: str = "") -> list[Mount]:
        """`search_path` is the command's PATH, whose folders it must see."""
        host, found, temp = self.host, self.survey(), f"{self._own_folder()}/tmp"
        mounts = [Mount(self._root, "writable" if writable else "read_only")]
        if host.system == "linux":
            shared = [host.resolve(path) for path in existing(host, ["/tmp", "/var/tmp"])]
            mounts += [Mount(path, "scratch", temp) for path in dict.fromkeys(shared)]
        else:
            mounts += [Mount(temp, "writable"), Mount("/private/tmp", "scratch")]
        if self._origin:
            mounts.append(Mount(self._origin, "read_only"))
        mounts += self._tool_folders(search_path, mounts)
        mounts += self._hide(self._secrets(found, ["/run", *self._sockets()]), mounts)
        mounts += self._guard(found, mounts)
        if host.system != "linux":
            return mounts
        with self._lock:
            for_git = self._git_view.mounts(found.secret, self._own_folder())
        replaced = {mount.path for mount in for_git}
        return [*(mount for mount in mounts if mount.path not in replaced), *for_git]

    def agent_mounts(
        self, may_write: bool, state_folders: Sequence[str] | None, needed: Sequence[str]
    ) -> list[Mount]:
        """For an outside agent. Both lists are relative to the home folder.

        `may_write` is about the workspace. Elsewhere it may write only to `state_folders`, or with
        None anywhere. Secrets are hidden, but for the folders that are `needed`.
        """
        host, found = self.host, self.survey()
        kept = {host.resolve(f"{host.home}/{name}") for name in needed}
        mounts = [Mount(self._root, "writable" if may_write else "read_only")]
        if state_folders is None:
            mounts.append(Mount("/", "writable"))
        else:
            folders = ["/tmp", "/var/folders", *(f"{host.home}/{name}" for name in state_folders)]
            mounts += [Mount(host.resolve(path), "writable") for path in existing(host, folders)]
        mounts += self._hide([path for path in self._secrets(found) if path not in kept], mounts)
        return mounts + (self._guard(found, mounts) if state_folders is not None else [])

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
        """A mount can protect only what exists. Give these to `disarm` after the command."""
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
        words = seatbelt(program, []) if on_mac else bubblewrap(program, [], "/")
        result = run(self.host, [*words, "true"], self._root, timeout=_PROBE_SECONDS)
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
        """None where commands cannot share one. Each then has a loopback of its own."""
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

    def _tool_folders(self, search_path: str, mounts: list[Mount]) -> list[Mount]:
        """The folders of PATH that the sandbox would cover, as NixOS and fnm have them in /run."""
        folders = [path for path in search_path.split(":") if path.startswith("/")]
        covered = [path for path in folders if path.startswith("/run/") or not _shown(path, mounts)]
        found = []
        for path in existing(self.host, covered):
            parent = posixpath.dirname(path)  # a virtualenv's `bin` needs the `lib` beside it
            is_prefix = posixpath.basename(path) == "bin" and parent.count("/") > 1
            found.append(parent if is_prefix and parent != self.host.home else path)
        wanted = (path for path in found if not is_inside(posixpath, self._root, path))
        return [Mount(path, "read_only") for path in dict.fromkeys(wanted)]

    def _secrets(self, found: Survey, others: Sequence[str] = ()) -> list[str]:
        host = self.host
        private = [host.paths.join(host.home, name) for name in SECRET_HOME_PATHS]
        private += [*SECRET_SYSTEM_PATHS, *app_folders(host), *others, *found.secret]
        return [
            *map(host.resolve, existing(host, private)),
            *(self.survey(self._origin).secret if self._origin else ()),
            *self._surveyor.secrets_around(self._origin or self._root),
        ]

    def _guard(self, found: Survey, mounts: list[Mount]) -> list[Mount]:
        guarded = map(self.host.resolve, existing(self.host, found.guarded))
        return [Mount(path, "read_only") for path in guarded if _shown(path, mounts)]

    def _hide(self, targets: list[str], earlier: list[Mount]) -> list[Mount]:
        folders: list[Mount] = []
        files: list[Mount] = []
        for path, is_folder in sorted(existing(self.host, targets).items()):
            if _shown(path, earlier + folders):
                kept = folders if is_folder else files
                kept.append(Mount(path, "hidden_folder" if is_folder else "hidden_file"))
        return folders + files

    def _sockets(self) -> list[str]:
        """A read-only mount does not stop a connection, so every named socket is covered."""
        try:
            table = self.host.read_bytes("/proc/net/unix").decode(errors="surrogateescape")
        except OSError:
            return []
        names = {row.split(None, 7)[-1] for row in table.splitlines()}
        return [name for name in names if name[0] == "/" and not name.startswith("/dev/")]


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


def _shown(path: str, mounts: list[Mount]) -> bool:
    covering = [mount for mount in mounts if is_inside(posixpath, path, mount.path)]
    innermost = max(covering, key=lambda mount: len(mount.path), default=None)
    return innermost is None or innermost.access in ("writable", "read_only")
