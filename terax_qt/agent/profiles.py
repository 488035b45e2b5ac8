"""Custom agents: Markdown files with a prompt, and settings that can only take rights away."""

import re
from collections.abc import Callable
from typing import NamedTuple

from terax_qt.agent.events import Mode
from terax_qt.agent.policy import parse_mode
from terax_qt.agent.workspace import Workspace
from terax_qt.core import paths
from terax_qt.core.errors import TeraxError, describe
from terax_qt.hosts import open_host
from terax_qt.hosts.base import Host
from terax_qt.services.files import read_text
from terax_qt.services.files.front_matter import parse_header, split_header

PROJECT_FOLDER = (".terax", "agents")
MAX_BYTES = 100_000
_KEYS = ("name", "description", "model", "mode", "tools")


class Profile(NamedTuple):
    """A custom agent's prompt and restrictions."""

    description: str = ""
    prompt: str = ""
    model: str = ""
    mode: Mode = "auto"  # the most that it may do; the chat's mode still applies
    tools: frozenset[str] | None = None  # None: all that its parent has
    from_project: bool = False


def load_profiles(
    host: Host, root: str, on_problem: Callable[[str], object] = lambda _: None
) -> dict[str, Profile]:
    """Read the custom agents.

    The user's own replace built-in ones of the same name; a project's replace nothing.
    """
    local, workspace = open_host("local"), Workspace(host, root)
    profiles = _load(host, host.paths.join(root, *PROJECT_FOLDER), workspace, on_problem)
    for folder in (paths.bundled("resources", "agents"), paths.config_dir() / "agents"):
        profiles |= _load(local, str(folder), None, on_problem)
    return dict(sorted(profiles.items()))


def parse_profile(text: str) -> Profile:
    header, prompt = split_header(text)
    if not header and prompt.startswith(("---", "+++")):
        raise TeraxError("the header must be between two --- lines")
    fields = parse_header(header)
    for key in re.findall(r"(?im)^[ \t]*(mode|tools) *[=:]", header):
        if key.lower() not in fields:  # YAML took it for more of the line above
            raise TeraxError(f"write `{key}: …`, indented like the other keys")
    # A misspelt `tools` or `mode` must not silently leave the agent with every right.
    if unknown := fields.keys() - _KEYS:
        raise TeraxError(f"{min(unknown)} is not one of {', '.join(_KEYS)}")
    tools = re.findall(r"\w[\w.-]*", fields["tools"].lower()) if "tools" in fields else None
    return Profile(
        fields.get("description", ""),
        prompt,
        fields.get("model", ""),
        parse_mode(fields.get("mode", "auto")),
        None if tools is None else frozenset(tools),
    )


def _load(
    host: Host, folder: str, project: Workspace | None, on_problem: Callable[[str], object]
) -> dict[str, Profile]:
    from terax_qt.agent.tools.catalogue import all_tools

    profiles = {}
    info = host.stat(folder)
    for entry in host.list_folder(folder) if info and info.kind == "folder" else ():
        name, extension = host.paths.splitext(entry.name.lower())
        path = host.paths.join(folder, entry.name)
        if extension != ".md" or (project and project.locate(path).zone != "inside"):
            continue
        try:
            profile = parse_profile(read_text(host, path, limit=MAX_BYTES).text)
            if unknown := set(profile.tools or ()) - {kind.name for kind in all_tools()}:
                raise TeraxError(f"there is no tool {min(unknown)}")
            profiles[name] = profile._replace(from_project=project is not None)
        except (TeraxError, OSError) as error:
            on_problem(f"The agent in {path} was left out: {describe(error)}")
    return profiles
