"""A server's prompts, as the slash commands `/SERVER:PROMPT`."""

import re
from collections.abc import Iterable

import mcp_types

from terax_qt.agent.mcp.client.connection import McpConnection
from terax_qt.agent.mcp.client.tools import as_text
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError


def commands(
    connections: Iterable[McpConnection],
) -> dict[str, tuple[McpConnection, mcp_types.Prompt]]:
    return {
        re.sub(r"[^\w:.-]+", "-", f"{each.server.name}:{prompt.name}").lower(): (each, prompt)
        for each in connections
        for prompt in each.prompts
    }


def expand(connection: McpConnection, prompt: mcp_types.Prompt, words: str, cancel: Cancel) -> str:
    """Each word is an argument, in order, and the last argument takes the rest."""
    wanted = prompt.arguments or []
    values = words.split(None, max(len(wanted) - 1, 0))
    if missing := [each.name for each in wanted[len(values) :] if each.required]:
        raise TeraxError(f"The prompt {prompt.name} also needs: {', '.join(missing)}")
    given = {each.name: value for each, value in zip(wanted, values, strict=False)}
    result = connection.ask(lambda client: client.get_prompt(prompt.name, given), cancel)
    texts = [*(as_text(message.content) for message in result.messages), "" if wanted else words]
    return connection.credentials.hide("\n\n".join(filter(None, texts)))
