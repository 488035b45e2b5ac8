"""Slash commands, `#snippets` and `@paths` in a message. No Qt; what reads files blocks."""

import contextlib
import re
from collections.abc import Collection
from typing import TYPE_CHECKING, Literal, NamedTuple

from terax_qt.core import paths
from terax_qt.core.errors import TeraxError
from terax_qt.core.lazy import lazy_modules
from terax_qt.core.records import Attachment
from terax_qt.hosts import open_host
from terax_qt.hosts.base import Host, is_inside
from terax_qt.services.files import read_text
from terax_qt.services.files.front_matter import parse_header, split_header

if TYPE_CHECKING:
    from terax_qt.shell.safety import secret_paths
else:
    [secret_paths] = lazy_modules("terax_qt.shell.safety", "secret_paths")

Kind = Literal["commands", "snippets"]
NAME = r"\w[\w-]*"
MAX_BYTES = 1_000_000
MAX_MENTIONS = 100
BUILT_IN = {
    "plan": "Switch to plan mode, and plan the task that you type",
    "team": "Give the goal that you type to a planner, coders and a reviewer",
    "compact": "Replace the chat so far with a summary",
    "undo": "Undo the agent's last changes to files",
    "redo": "Redo the changes that were last undone",
    "new": "Start a new chat",
}
_STARTERS: dict[Kind, str] = {
    "commands": "---\ndescription: What this command does\n---\nExplain $ARGUMENTS\n",
    "snippets": "",
}


class Template(NamedTuple):
    """The text that a slash command or snippet stands for."""

    description: str
    body: str
    problem: str = ""  # why its file could not be read


class Expanded(NamedTuple):
    """A message with its templates filled in and its files attached."""

    text: str
    attachments: list[Attachment]


def split_command(text: str) -> tuple[str, str]:
    """The command's name and the rest. A path such as `/etc/hosts` is no command."""
    found = re.fullmatch(rf"/({NAME})(?:\s+(.*))?", text.strip(), re.DOTALL)
    return (found[1].lower(), found[2] or "") if found else ("", text)


def load(kind: Kind, host: Host, root: str) -> dict[str, Template]:
    """Read the templates.

    A project's own cannot replace a bundled one, and the user's replace both.
    """
    local = open_host("local")
    found = _read_folder(host, host.paths.join(root, ".terax", kind), within=root)
    found |= _read_folder(local, str(paths.bundled("resources", "chat", kind)))
    return found | _read_folder(local, str(paths.config_dir() / kind))


def create(kind: Kind, name: str) -> str:
    path = paths.config_dir() / kind / f"{name}.md"
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.write_text(_STARTERS[kind], encoding="utf-8")
    return str(path)


def expand(text: str, host: Host, root: str, passed_on: Collection[str] = ()) -> Expanded:
    """Fill in a message's templates and mentions.

    Only the user's own words can mention something: a template's text is not searched. Commands
    that are `passed_on` are an outside agent's.
    """
    attachments = [*_files(text, host, root), *_snippets(text, host, root)]
    name, rest = split_command(text)
    if name:
        commands = load("commands", host, root)
        if name in commands:
            body = body_of(commands[name])
            text = body.replace("$ARGUMENTS", rest) if "$ARGUMENTS" in body else f"{body}\n\n{rest}"
        elif name not in passed_on and not host.stat(text.split()[0]):
            known = ", ".join(f"/{each}" for each in sorted({*BUILT_IN, *commands, *passed_on}))
            raise TeraxError(f"There is no command /{name}. There are: {known}")
    return Expanded(text.strip(), attachments)


def body_of(template: Template) -> str:
    if template.problem:
        raise TeraxError(template.problem)
    return template.body


def _files(text: str, host: Host, root: str) -> list[Attachment]:
    found = []
    for quoted, bare in re.findall(r'(?<!\S)@(?:"([^"\n]+)"|(\S+))', text)[:MAX_MENTIONS]:
        name = quoted or bare.rstrip(".,;:!?)")
        path = host.home + name[1:] if name.startswith("~/") else host.paths.join(root, name)
        if 0 < len(name) < 250 and "\0" not in name and host.stat(path):
            found.append(Attachment("file", host.paths.normpath(path)))
    return list(dict.fromkeys(found))


def _snippets(text: str, host: Host, root: str) -> list[Attachment]:
    names = dict.fromkeys(name.lower() for name in re.findall(rf"(?<!\S)#({NAME})", text))
    snippets = load("snippets", host, root) if names else {}
    return [Attachment("snippet", n, body_of(snippets[n])) for n in names if n in snippets]


def _read_folder(host: Host, folder: str, within: str | None = None) -> dict[str, Template]:
    try:
        entries = host.list_folder(folder)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    found = {}
    for entry in entries:
        stem, suffix = host.paths.splitext(entry.name)
        name = stem.lower().replace(" ", "-")
        if suffix.lower() != ".md" or entry.kind != "file" or not re.fullmatch(NAME, name):
            continue
        path = host.resolve(host.paths.join(folder, entry.name))
        # A repository could link its "command" to a file that it wants sent to a model.
        if within and (
            secret_paths.secret_reason(path)
            or not is_inside(host.paths, path, host.resolve(within))
        ):
            continue
        try:
            found[name] = _parse(read_text(host, path, limit=MAX_BYTES).text)
        except (TeraxError, OSError) as error:
            found[name] = Template("Cannot be read", "", f"{entry.name}: {error}")
    return found


def _parse(text: str) -> Template:
    header, body = split_header(text)
    description = body.partition("\n")[0].lstrip("# ")
    # The header only describes the command, so one that is not YAML does not stop it.
    with contextlib.suppress(TeraxError):
        description = parse_header(header).get("description", description)
    return Template(description[:120], body)
