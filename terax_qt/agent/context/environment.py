"""A few lines on the machine and the project. Nothing that the project configures is run."""

import contextlib
import datetime
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from terax_qt.agent.workspace import Workspace
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.hosts.run import run
from terax_qt.hosts.shell_environment import ShellEnvironment

_SYSTEMS = {"linux": "Linux", "darwin": "macOS", "windows": "Windows"}
# A file at the root, what it says of the project, and the program whose version then matters.
_MARKERS = {
    "pyproject.toml": ("Python", "python3"),
    "setup.py": ("Python", "python3"),
    "requirements.txt": ("Python", "python3"),
    "uv.lock": ("uv", ""),
    "poetry.lock": ("Poetry", ""),
    "package.json": ("Node.js", "node"),
    "tsconfig.json": ("TypeScript", ""),
    "pnpm-lock.yaml": ("pnpm", ""),
    "yarn.lock": ("Yarn", ""),
    "bun.lock": ("Bun", ""),
    "Cargo.toml": ("Rust", "cargo"),
    "go.mod": ("Go", "go"),
    "pom.xml": ("Maven", "java"),
    "build.gradle": ("Gradle", "java"),
    "build.gradle.kts": ("Gradle", "java"),
    "Gemfile": ("Ruby", "ruby"),
    "composer.json": ("PHP", "php"),
    "CMakeLists.txt": ("CMake", "cmake"),
    "Makefile": ("Make", ""),
    "Dockerfile": ("Docker", ""),
    ".git": ("git", ""),
    ".venv": ("a virtual environment in .venv", ""),
    "venv": ("a virtual environment in venv", ""),
}
_PROGRAMS = "python3 python uv pytest node npm pnpm cargo go java ruby php cmake make gcc docker rg"
_VERSION_SECONDS = 3


def describe_environment(workspace: Workspace, shell: str, user: ShellEnvironment) -> str:
    """Describe the environment to the model: only its name and which programs it finds."""
    host = workspace.host
    present = {info.name for info in host.list_folder(workspace.root)}
    found = [marker for name, marker in _MARKERS.items() if name in present]
    installed = {name: path for name in _PROGRAMS.split() if (path := user.which(host, name))}
    used = {program for _, program in found}
    relevant = {
        name: path
        for name, path in installed.items()
        if name in used and host.paths.isabs(path) and not workspace.holds(path)
    }
    with ThreadPoolExecutor(thread_name_prefix="agent-versions") as pool:
        asked = pool.map(partial(_version, host), relevant, relevant.values())
        versions = dict(zip(relevant, asked, strict=True))
    facts = {
        "Date": datetime.date.today().isoformat(),
        "System": _system(host) + ("" if host.name == "local" else f", on {host.name}"),
        "Workspace": workspace.root,
        "Your shell": shell,
        "The user's shell": user.shell,
        "Your commands' variables and PATH": user.describe().replace(
            "your ", "from the user's ", 1
        ),
        "Project": ", ".join(dict.fromkeys(kind for kind, _ in found)),
        "Installed": ", ".join(f"{name} {versions.get(name, '')}".strip() for name in installed),
    }
    return "\n".join(f"{name}: {value}" for name, value in facts.items() if value)


def _system(host: Host) -> str:
    with contextlib.suppress(OSError):
        release = host.read_bytes("/etc/os-release", 4096).decode(errors="replace")
        if found := re.search(r'^PRETTY_NAME="?([^"\n]+)', release, re.MULTILINE):
            return f"{_SYSTEMS[host.system]} ({found[1]})"
    return _SYSTEMS[host.system]


def _version(host: Host, name: str, program: str) -> str:
    # Asked in the home folder: in the project, a toolchain file could choose what is started.
    argv = [program, "version" if name == "go" else "--version"]
    with contextlib.suppress(OSError, TeraxError):
        said = run(host, argv, host.home, timeout=_VERSION_SECONDS).stdout
        if found := re.search(rb"\d+(?:\.\d+)+", said):
            return found[0].decode()
    return ""
