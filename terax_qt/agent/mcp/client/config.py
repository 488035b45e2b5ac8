"""Which servers a workspace gets: from the user's `mcp.json`, and from its own files."""

import json
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from terax_qt.core import jsonc, paths
from terax_qt.core.errors import TeraxError, describe
from terax_qt.hosts.base import Host, absolute, is_inside

FORMAT_VERSION = 1
# As Claude Code, Cursor and VS Code keep them.
REPOSITORY_FILES = ".mcp.json", ".cursor/mcp.json", ".vscode/mcp.json"
MAX_BYTES = 1_000_000
MAX_SERVERS = 32


class ServerConfig(Struct, frozen=True, rename="camel", omit_defaults=True):
    """One of `mcpServers`. Other programs' fields are ignored, so that an entry can be pasted."""

    type: str = ""
    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}
    env_file: str = ""
    cwd: str = ""
    url: str = ""
    headers: dict[str, str] = {}
    disabled: bool = False
    auto_approve: tuple[str, ...] = ()


class _Section(Struct, rename="camel"):
    mcp_servers: dict[str, Any] = {}
    servers: dict[str, Any] = {}  # VS Code's name for them


class _File(_Section):
    version: int = FORMAT_VERSION
    projects: dict[str, _Section] = {}


class ConfiguredServer(NamedTuple):
    """One MCP server's entry, and the file that it came from."""

    name: str
    scope: Literal["global", "repository", "project"]
    entry: ServerConfig
    folder: str  # on the workspace's host; empty for a global server
    file: str = ""  # a repository's, by its name there


class Found(NamedTuple):
    """The configured servers, and the mistakes in their files."""

    servers: list[ConfiguredServer]  # a later one's tools override those of an earlier scope
    problems: list[str]


def user_file() -> Path:
    return paths.config_dir() / "mcp.json"


def find_servers(local: Host, host: Host, root: str) -> Found:
    """Read the configured servers. `root` has its links resolved. Nothing is started."""
    found = Found([], [])
    own = _read(local, own_path := str(user_file()), found)
    _add(own, own_path, "global", "", found)
    for name in REPOSITORY_FILES:
        path = host.paths.join(root, *name.split("/"))
        _add(_read(host, path, found), path, "repository", root, found, name)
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
        file = msgspec.convert(jsonc.loads(data), _File)
        if file.version > FORMAT_VERSION:
            raise TeraxError("it is from a newer release of Terax Qt")
        return file
    except (FileNotFoundError, NotADirectoryError):
        pass
    except (TeraxError, OSError) as error:
        found.problems.append(f"{path} was left out: {describe(error)}")
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        found.problems.append(f"{path} was left out: {error}")
    return _File()


def _add(
    section: _Section, path: str, scope: Any, folder: str, found: Found, file: str = ""
) -> None:
    entries = section.servers | section.mcp_servers
    if len(entries) > MAX_SERVERS:
        found.problems.append(f"{path} was left out: it lists over {MAX_SERVERS} servers")
        return
    for name, fields in entries.items():
        try:
            entry = _checked(msgspec.convert(_tidied(fields), ServerConfig))
        except (TeraxError, msgspec.ValidationError) as error:
            found.problems.append(f"The MCP server {name} in {path} was left out: {error}")
            continue
        if scope == "repository":  # which cannot grant a permission
            entry = msgspec.structs.replace(entry, auto_approve=())
        # A repository often lists one server in the file of each editor.
        is_repeated = any((each.name, each.scope) == (name, scope) for each in found.servers)
        if not (entry.disabled or is_repeated):
            found.servers.append(ConfiguredServer(name, scope, entry, folder, file))


def _tidied(fields: Any) -> Any:
    """VS Code lets a variable be a number, or null for none."""
    if not (isinstance(fields, dict) and isinstance(env := fields.get("env"), dict)):
        return fields
    given = {name: value for name, value in env.items() if value is not None}
    return fields | {
        "env": {k: v if isinstance(v, str) else json.dumps(v) for k, v in given.items()}
    }


def _checked(entry: ServerConfig) -> ServerConfig:
    if bool(entry.command) == bool(entry.url):
        raise TeraxError("it needs either `command` or `url`")
    return entry
