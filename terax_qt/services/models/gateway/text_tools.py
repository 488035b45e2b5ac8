"""Gives tools to a model that takes none, as text. `agent/text_calls.py` reads its calls."""

import json

from terax_qt.services.models.types import Message, ToolSpec

_HOW = """# Tools
To use a tool, answer with only this, on a line of its own, and wait for its result:
<tool_call>{"name": "NAME", "arguments": {"ARGUMENT": "VALUE"}}</tool_call>
These are the tools:"""


def in_text(messages: list[Message], tools: list[ToolSpec]) -> list[Message]:
    plain: list[Message] = []
    for message in messages:
        role, text, images = message.role, message.text, message.images
        for call in message.tool_calls:
            text += (
                f'\n<tool_call>{{"name": "{call.name}", "arguments": {call.arguments}}}</tool_call>'
            )
        if role == "tool":
            role, text = "user", f"<tool_result>\n{text}\n</tool_result>"
        if plain and plain[-1].role == role == "user":
            before = plain.pop()
            text, images = f"{before.text}\n\n{text}", before.images + images
        plain.append(Message(role, text.strip(), images))
    if tools:
        lines = [f"- {it.name}: {it.description} {json.dumps(it.parameters)}" for it in tools]
        system = plain.pop(0).text if plain[0].role == "system" else ""
        plain.insert(0, Message("system", "\n".join([system, "", _HOW, *lines]).strip()))
    return plain
