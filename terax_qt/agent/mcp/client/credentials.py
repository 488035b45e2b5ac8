"""Fills in `${…}` in a server's entry: from the keychain, a command or the environment."""

import re
from concurrent.futures import Future
from io import StringIO
from threading import Thread
from time import monotonic

import msgspec
from dotenv import dotenv_values

from terax_qt.agent.mcp.client.config import ServerConfig
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host, absolute
from terax_qt.hosts.run import TimedOut, run
from terax_qt.services.files import read_text
from terax_qt.services.secrets import keychain
from terax_qt.services.secrets.redact import MARK
from terax_qt.services.secrets.variables import is_secret_variable

SECONDS = 3.0
_PLACEHOLDER = re.compile(r"\$\{([^{}]+)\}")
_SHORTEST_SECRET = 6


def account(name: str) -> str:
    """Name the keychain entry, apart from the providers' keys, which no server may ask for."""
    return f"mcp:{name.strip()}"


class Credentials:
    """Resolves the placeholders in a server's entry, and masks their values in text."""

    def __init__(self, host: Host, folder: str) -> None:
        self._host = host
        self._folder = folder
        self._secrets: set[str] = set()

    def fill(self, entry: ServerConfig) -> ServerConfig:
        """Resolve all placeholders at once, within `SECONDS`."""
        texts = [entry.command, entry.url, entry.cwd, entry.env_file, *entry.args]
        texts += [*entry.env.values(), *entry.headers.values()]
        wanted = {name for text in texts for name in _PLACEHOLDER.findall(text)}
        deadline, values = monotonic() + SECONDS, {}
        for name, future in [(name, self._fetch_aside(name)) for name in sorted(wanted)]:
            try:
                values[name] = future.result(max(0, deadline - monotonic()))
            except (TimeoutError, TimedOut):
                raise TeraxError(f"${{{name}}} took over {SECONDS:g} s") from None

        def filled(text: str) -> str:
            return _PLACEHOLDER.sub(lambda found: values[found[1]], text)

        return msgspec.structs.replace(
            entry,
            command=filled(entry.command),
            url=filled(entry.url),
            cwd=filled(entry.cwd),
            args=tuple(map(filled, entry.args)),
            env=self._read_env_file(filled(entry.env_file))
            | {name: filled(value) for name, value in entry.env.items()},
            headers={name: filled(value) for name, value in entry.headers.items()},
        )

    def hide(self, text: str) -> str:
        """Mask the credentials in `text`, since a server may repeat one in an error or a result."""
        for secret in sorted(self._secrets, key=len, reverse=True):
            text = text.replace(secret, MARK)
        return text

    def _read_env_file(self, name: str) -> dict[str, str]:
        text = read_text(self._host, absolute(self._host, name, self._folder)).text if name else ""
        found = {key: value or "" for key, value in dotenv_values(stream=StringIO(text)).items()}
        self._secrets |= {value for key, value in found.items() if is_secret_variable(key, value)}
        return found

    def _fetch_aside(self, name: str) -> Future[str]:
        """On a daemon thread: a keychain that waits to be unlocked cannot be interrupted."""
        future = Future[str]()

        def fetch() -> None:
            try:
                future.set_result(self._fetch(name))
            except Exception as error:
                future.set_exception(error)

        Thread(target=fetch, name="mcp-credential", daemon=True).start()
        return future

    def _fetch(self, name: str) -> str:
        source, _, rest = name.partition(":")
        if source not in ("keychain", "input", "command"):
            return self._variable(name.removeprefix("env:"))
        value = self._output(rest) if source == "command" else keychain.read(account(rest))
        if not value:
            hint = f'. Run "Store a credential for an MCP server", with the name {rest}'
            raise TeraxError(f"${{{name}}} gave nothing" + hint * (source != "command"))
        if len(value) >= _SHORTEST_SECRET:
            self._secrets.add(value)
        return value

    def _variable(self, spelled: str) -> str:
        name, has_default, default = spelled.partition(":-")
        paths = self._host.paths
        known = self._host.environment() | {
            **dict.fromkeys(("workspaceFolder", "cwd", "CLAUDE_PROJECT_DIR"), self._folder),
            **dict.fromkeys(("pathSeparator", "/"), paths.sep),
            "workspaceFolderBasename": paths.basename(self._folder),
            "userHome": self._host.home,
        }
        if name not in known and not has_default:
            raise TeraxError(f"the variable {name} is not set")
        return known.get(name) or default

    def _output(self, command: str) -> str:
        windows = self._host.system == "windows"
        shell = ["powershell", "-NoProfile", "-Command"] if windows else ["sh", "-c"]
        done = run(self._host, [*shell, command], self._folder, timeout=SECONDS)
        if done.exit_code:
            said = done.stderr.decode(errors="replace").strip()[-300:]
            raise TeraxError(f"`{command}` exited with code {done.exit_code}. {said}".strip())
        return done.stdout.decode(errors="replace").strip()
