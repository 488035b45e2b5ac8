"""Skills: folders with a `SKILL.md`, which the model knows by description and loads on demand."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from terax_qt.agent.workspace import Workspace
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import is_inside
from terax_qt.services.files import read_text
from terax_qt.services.files.front_matter import header_fields, split_header
from terax_qt.services.secrets.redact import redact
from terax_qt.shell.safety.secret_paths import secret_reason

FOLDERS = ".terax", ".agents", ".claude"
MAX_SKILLS, MAX_DESCRIPTION, MAX_BYTES = 200, 1024, 1 << 20


class Skill(NamedTuple):
    """One skill's folder, description and instructions."""

    folder: str
    description: str
    body: str


def list_skills(workspace: Workspace) -> str:
    lines = [f"- {name}: {skill.description}" for name, skill in _find(workspace).items()]
    heading = "# Skills. When one fits the task, call load_skill first"
    return redact("\n".join([heading, *lines])) if lines else ""


def read_skill(workspace: Workspace, name: str, file: str) -> str:
    host, skills = workspace.host, _find(workspace)
    if not (skill := skills.get(name.strip().lower())):
        raise TeraxError(f"There is no skill {name!r}. There are: {', '.join(skills) or 'none'}")
    if not file:
        return f"[Its files are in {skill.folder}. Run its scripts as commands.]\n{skill.body}"
    path = host.resolve(host.paths.join(skill.folder, file))
    if secret_reason(path) or not is_inside(host.paths, path, skill.folder):
        raise TeraxError(f"{file} is not a file of that skill")
    return read_text(host, path, limit=MAX_BYTES).text


def _find(workspace: Workspace) -> dict[str, Skill]:
    """The user's own come before the project's of the same name."""
    host, skills = workspace.host, dict[str, Skill]()
    for base in dict.fromkeys((host.home, workspace.root)):
        for path in _files(workspace, base):
            # A repository could link its "skill" to any file on the machine.
            if secret_reason(path) or not (base == host.home or workspace.holds(path)):
                continue
            with contextlib.suppress(TeraxError, OSError):
                header, body = split_header(read_text(host, path, limit=MAX_BYTES).text)
                fields, folder = header_fields(header), host.paths.dirname(path)
                name = str(fields.get("name") or host.paths.basename(folder))
                about = " ".join(str(fields.get("description") or body.partition("\n")[0]).split())
                if fields.get("disable-model-invocation") != "true" and len(skills) < MAX_SKILLS:
                    skill = Skill(folder, about[:MAX_DESCRIPTION], body)
                    skills.setdefault("-".join(name.lower().split())[:64], skill)
    return dict(sorted(skills.items()))


def _files(workspace: Workspace, base: str) -> Iterator[str]:
    host, join = workspace.host, workspace.host.paths.join
    for parent in (join(base, name, "skills") for name in FOLDERS):
        with contextlib.suppress(OSError):
            for entry in sorted(host.list_folder(parent))[:MAX_SKILLS]:
                inside = (
                    host.list_folder(join(parent, entry.name)) if entry.kind == "folder" else ()
                )
                for file in (each for each in inside if each.name.lower() == "skill.md"):
                    yield host.resolve(join(parent, entry.name, file.name))
