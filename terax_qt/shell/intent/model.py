"""Asks a model for what the rules do not cover, and trusts nothing in its answer."""

import json
import re
from typing import Annotated

import msgspec

from terax_qt.core import paths
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import models
from terax_qt.services.models.client import Gateway
from terax_qt.shell.intent.context import Context
from terax_qt.shell.intent.suggestion import Suggestion, judged
from terax_qt.shell.safety import Rules, visible

MAX_TOKENS = 1024
TRIES = 2


class _Answer(msgspec.Struct):
    command: Annotated[str, msgspec.Meta(max_length=8000, pattern=r"\A[^\r\n]*\s*\Z")] | None
    explanation: Annotated[str, msgspec.Meta(max_length=2000)]


def by_model(
    text: str, context: Context, rules: Rules, gateway: Gateway, cancel: Cancel
) -> Suggestion:
    name = gateway.model(gateway.settings[models.QUICK]).name
    instructions = paths.bundled("resources", "prompts", "suggest.md").read_text(encoding="utf-8")
    recent = context.recent()
    facts = {"system": context.system, "shell": context.shell, "folder": context.folder}
    request = {"request": text, **facts, "last_command": recent.command, "files": recent.files}
    prompt, problem = json.dumps(request, ensure_ascii=False), ""
    for _ in range(TRIES):
        hint = problem and f"\n\nYour last answer was not valid: {problem}. Send the JSON alone."
        reply = gateway.ask(prompt + hint, instructions, max_tokens=MAX_TOKENS, cancel=cancel)
        try:
            answer = msgspec.json.decode(_unwrapped(reply), type=_Answer)
        except msgspec.DecodeError as error:
            problem = str(error)
            continue
        if command := (answer.command or "").strip():
            return judged(command, answer.explanation, "model", name, context, rules)
        return Suggestion(None, visible(answer.explanation), "model", origin=name)
    raise TeraxError(f"{name} did not answer with a valid command: {problem}")


def _unwrapped(reply: str) -> str:
    """Extract the JSON from an answer. Small models fence it, and some think aloud before it."""
    reply = reply.rpartition("</think>")[2].strip()
    fenced = re.fullmatch(r"```\w*(.*)```", reply, re.DOTALL)
    return fenced[1] if fenced else reply
