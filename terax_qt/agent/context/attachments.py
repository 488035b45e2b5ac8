"""Data that goes with a user's message, kept apart from their own words."""

import base64
import binascii
import html
import re
from collections.abc import Sequence

from terax_qt.agent.events import Event, Notice, UserMessage
from terax_qt.agent.masking import learn_workspace, mask_blocks, mask_screen
from terax_qt.agent.window import AgentWindow
from terax_qt.agent.workspace import Workspace
from terax_qt.core.errors import TeraxError, describe
from terax_qt.core.records import Attachment, CommandRecord
from terax_qt.services.files import read_text
from terax_qt.services.models.types import Image, Message
from terax_qt.services.secrets.known import mask_known
from terax_qt.services.secrets.redact import redact
from terax_qt.shell.secrets.output import WITHHELD, names_secret, redact_output

MAX_CHARACTERS = 200_000
TERMINAL_CHARACTERS = 8000
_DATA_URL = re.compile(r"data:(image/[\w.+-]+);base64,(.*)", re.DOTALL)
# A terminal's block, as its menu and the chat's composer attach it.
_BLOCK_FORMS = (
    re.compile(
        r"Command: (?P<command>(?s:.*?))\nFolder: (?P<cwd>.*)\n.*\nOutput:\n(?P<output>(?s:.*))"
    ),
    re.compile(r"(?s)\$ (?P<command>[^\n]*)\n(?P<output>.*)\n\[[^\n,]*, in (?P<cwd>[^\n]*)\]"),
)
_CLOSING_TAG = re.compile(r"<(?=\s{0,9}/\s{0,9}data\b)", re.IGNORECASE)


def delimited(kind: str, label: str, content: str) -> str:
    """Wrap `content` in a tagged block that nothing in it can end early."""
    body = _CLOSING_TAG.sub("&lt;", content)
    return f'<data kind="{kind}" label="{html.escape(label)}">\n{body}\n</data>'


def user_message(event: UserMessage) -> Message:
    attached = (*event.context, *event.attachments)
    texts = [delimited(a.kind, a.label, a.content) for a in attached if a.kind != "image"]
    images = tuple(_image(item) for item in attached if item.kind == "image")
    return Message("user", "\n\n".join([*texts, event.text]), images)


def message_events(
    text: str,
    attachments: Sequence[Attachment],
    earlier: Sequence[UserMessage],
    workspace: Workspace,
    window: AgentWindow | None,
) -> list[Event]:
    """The user's message, then a notice about each attachment that could not go with it."""
    learn_workspace(workspace)
    terminal = terminal_context(workspace, window)
    prepared, problems = [], []
    for item in attachments:
        try:
            prepared.append(prepare(item, workspace, window))
        except TeraxError as error:
            problems.append(Notice(str(error)))
    sent_last = next((old.context[0] for old in reversed(earlier) if old.context), None)
    context = (terminal,) if terminal and terminal != sent_last else ()
    text = mask_known(text).encode(errors="replace").decode()
    return [UserMessage(len(earlier) + 1, text, tuple(prepared), context), *problems]


def prepare(item: Attachment, workspace: Workspace, window: AgentWindow | None) -> Attachment:
    """Read an attachment. It may lie anywhere, since the user chose it, but may not be secret."""
    item = _mask_block(item, workspace) if item.kind == "terminal" else item
    content = item.content
    if item.kind == "image":
        _image(item)
        return item
    if item.kind in ("file", "selection", "editor"):
        # An editor selection is labelled with its path and lines.
        place = workspace.locate(re.sub(r":[\d:–-]+$", "", item.label))
        if place.zone == "secret":
            raise TeraxError(f"{place.reason}, so it was not attached")
        if item.kind == "file" and not content:
            content = _contents(place.path, workspace, window)
    return Attachment(item.kind, redact(item.label), _for_model(content, MAX_CHARACTERS))


def terminal_context(workspace: Workspace, window: AgentWindow | None) -> Attachment | None:
    """The last command in the user's terminal, which is what "fix this" means."""
    state = window.terminal() if window else None
    if state is None:
        return None
    if state.blocks:
        [block] = mask_blocks(workspace, state.blocks[-1:], state.shell, TERMINAL_CHARACTERS)
        latest = describe_block(block)
    else:
        latest = _for_model(mask_screen(workspace, state).strip(), TERMINAL_CHARACTERS)
    return Attachment("terminal", f"the user's {state.shell}, now in {state.cwd}", latest)


def describe_block(block: CommandRecord) -> str:
    """Describe a command and its output, as `mask_blocks` gave them, for the model."""
    ending = "still running" if block.exit_code is None else f"exit code {block.exit_code}"
    text = f"$ {block.command}\n{block.output.rstrip()}\n[{ending}, in {block.cwd}]"
    return text.encode(errors="backslashreplace").decode()


def _mask_block(item: Attachment, workspace: Workspace) -> Attachment:
    """Withhold an attached block's output if its command names a secret file."""
    found = next(filter(None, (form.fullmatch(item.content) for form in _BLOCK_FORMS)), None)
    if not found:
        return item
    command, content = found["command"], item.content
    # In the second form, nothing tells the later lines of a command from its output.
    if content.startswith(f"$ {item.label}\n"):
        command = item.label
    if names_secret(workspace.host, command, found["cwd"]):
        content = content[: found.start("output")] + WITHHELD + content[found.end("output") :]
    # The label may be the command, cut in the middle of a secret.
    label = item.label if redact(command) == command else redact(command)[: len(item.label)]
    return Attachment(item.kind, label, content)


def _for_model(text: str, limit: int) -> str:
    return redact_output(text, limit).encode(errors="backslashreplace").decode()


def _contents(path: str, workspace: Workspace, window: AgentWindow | None) -> str:
    host = workspace.host
    try:
        if (info := host.stat(path)) and info.kind == "folder":
            entries = sorted(host.list_folder(path))
            return "\n".join(entry.name + "/" * (entry.kind == "folder") for entry in entries)
        unsaved = window.unsaved_text(path) if window else None
        return read_text(host, path).text if unsaved is None else unsaved
    except OSError as error:
        raise TeraxError(f"Not attached. {describe(error)}") from None


def _image(item: Attachment) -> Image:
    try:
        if found := _DATA_URL.fullmatch(item.content):
            return Image(found[1], base64.b64decode(found[2], validate=True))
    except binascii.Error:
        pass
    raise TeraxError(f"{item.label} is not an image, so it was not attached")
