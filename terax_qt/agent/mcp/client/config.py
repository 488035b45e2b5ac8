"""Which servers a workspace gets: from the user's `mcp.json`, and from its own `.mcp.json`."""

import json
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from terax_qt.core import paths
from terax_qt.core.errors import TeraxError, describe
from terax_qt.hosts.base import Host, absolute, is_inside

FORMAT_VERSION = 1
REPOSITORY_FILE = ".mcp.json"
MAX_BYTES = 1_000_000
MAX_SERVERS = 32


class ServerConfig(Struct, frozen=True, rename="camel", omit_defaults=True):
    """One of `mcpServers`. Other programs' fields are ignored, so that an entry can be pasted."""

    type: str = ""
    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}
    cwd: str = ""
    url: str = ""
    headers: dict[str, str] = {}
    disabled: bool = False
    auto_approve: tuple[str, ...] = ()


class _Section(Struct, rename="camel"):
    mcp_servers: dict[str, Any] = {}


class _File(_Section):
    version: int = FORMAT_VERSION
    projects: dict[str, _Section] = {}


class ConfiguredServer(NamedTuple):
    """One MCP server's entry, and the file that it came from."""

    name: str
    scope: Literal["global", "repository", "project"]
    entry: ServerConfig
    folder: str  # on the workspace's host; empty for a global server


class Found(NamedTuple):
    """The configured servers, and the mistakes in their files."""

    servers: list[ConfiguredServer]  # a later one's tools override those of an earlier scope
    problems: list[str]


def user_file() -> Path:
    return paths.config_dir() / "mcp.json"


def find_servers(local: Host, host: Host, root: str) -> Found:
    """Read the configured servers. `root` has its links resolved. Nothing is started."""
    found = Found([], [])
    own_path, repository_path = str(user_file()), host.paths.join(root, REPOSITORY_FILE)
    own = _read(local, own_path, found)
    _add(own, own_path, "global", "", found)
    _add(_read(host, repository_path, found), repository_path, "repository", root, found)
    covering = {
        folder: section
        for key, section in own.projects.items()
        if (folder := _project_folder(key, host)) and is_inside(host.paths, root, folder)
    }
    if deepest := max(covering, key=len, default=None):
        _add(covering[deepest], own_path, "project", deepest, found)
    return found


def _project_folder(key: str, host: Host) -> str | None:
    """Return the folder that a key names. On another host, the key is `HOST:FOLDER`."""
    folder = key.removeprefix(f"{host.name}:")
    is_here = folder != key or host.name == "local"
    if not (is_here and (host.paths.isabs(folder) or folder.startswith("~"))):
        return None
    return host.resolve(absolute(host, folder, host.home))


def _read(host: Host, path: str, found: Found) -> _File:
    try:
        if len(data := host.read_bytes(path, MAX_BYTES + 1)) > MAX_BYTES:
            raise TeraxError(f"it is over {MAX_BYTES:,} bytes")
        file = msgspec.convert(json.loads(data) if data.strip() else {}, _File)
        if file.version > FORMAT_VERSION:
            raise TeraxError("it is from a newer release of Terax Qt")
        return file
    except FileNotFoundError:
        pass
    except (TeraxError, OSError) as error:
        found.problems.append(f"{path} was left out: {describe(error)}")
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        found.problems.append(f"{path} was left out: {error}")
    return _File()


def _add(section: _Section, path: str, scope: Any, folder: str, found: Found) -> None:
    if len(section.mcp_servers) > MAX_SERVERS:
        found.problems.append(f"{path} was left out: it lists over {MAX_SERVERS} servers")
        return
    for name, fields in section.mcp_servers.items():
        try:
            entry = _checked(msgspec.convert(fields, ServerConfig))
        except (TeraxError, msgspec.ValidationError) as error:
            found.problems.append(f"The MCP server {name} in {path} was left out: {error}")
            continue
        if scope == "repository":  # which cannot grant a permission
            entry = msgspec.structs.replace(entry, auto_approve=())
        if not entry.disabled:
            found.servers.append(ConfiguredServer(name, scope, entry, folder))


def _checked(entry: ServerConfig) -> ServerConfig:
    if bool(entry.command) == bool(entry.url):
        raise TeraxError("it needs either `command` or `url`")
    return entry
