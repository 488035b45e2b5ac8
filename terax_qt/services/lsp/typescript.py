"""From version 7, TypeScript is its own language server, and has no tsserver for another to use."""

import contextlib
import json
from collections.abc import Callable

from terax_qt.hosts.base import Host
from terax_qt.services.lsp.presets import ServerSpec

# From the folder of the program: where a link leads, and beside the scripts that npm writes.
_MANIFESTS = "../package.json", "../typescript/package.json", "node_modules/typescript/package.json"


def for_version(spec: ServerSpec, host: Host, *finders: Callable[[str], str | None]) -> ServerSpec:
    """Choose the server by the first TypeScript that one of `finders` finds. It starts nothing."""
    for find in finders if spec.command[0] == "typescript-language-server" else ():
        if find("tsserver"):
            break
        if (tsc := find("tsc")) and _major_version(host, tsc) >= 7:
            return spec._replace(command=("tsc", "--lsp", "--stdio"), only_answers=True)
    return spec


def _major_version(host: Host, program: str) -> int:
    folder = host.paths.dirname(host.resolve(program))
    for name in _MANIFESTS:
        with contextlib.suppress(OSError, ValueError, LookupError):
            manifest = json.loads(host.read_bytes(host.paths.join(folder, *name.split("/"))))
            if manifest["name"] == "typescript":
                return int(manifest["version"].partition(".")[0])
    return 0
