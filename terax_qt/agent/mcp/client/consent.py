"""A repository's files start nothing until the user has agreed to these very servers."""

import hashlib
import json
from collections.abc import Callable, Sequence

import msgspec

from terax_qt.agent.approval import Answer, Request
from terax_qt.agent.mcp.client.config import ConfiguredServer
from terax_qt.agent.workspace import Workspace
from terax_qt.core.cancel import Cancel
from terax_qt.services.store.database import Database
from terax_qt.shell.safety import visible


class Consent:
    """Remembers which of a repository's servers the user has agreed to start."""

    def __init__(
        self, workspace: Workspace, database: Database, ask: Callable[[Request, Cancel], Answer]
    ) -> None:
        self._project = (workspace.host.name, workspace.root)
        self._database = database
        self._ask = ask
        self._declined: set[str] = set()  # for the length of the chat

    def given(self, servers: Sequence[ConfiguredServer], cancel: Cancel) -> bool:
        # Of what would run, so that another layout or line ending is no new question.
        entries = msgspec.to_builtins({server.name: server.entry for server in servers})
        digest = hashlib.sha256(json.dumps(entries, sort_keys=True).encode()).hexdigest()
        sql = "SELECT digest FROM trusted_mcp_files WHERE host = ? AND root = ?"
        earlier = [row[0] for row in self._database.query(sql, self._project)]
        if digest in earlier or digest in self._declined:
            return digest in earlier
        reason = "has changed since you trusted it" if earlier else "came with this folder"
        request = Request(
            "",
            "tool",
            f"Trust the MCP servers in {files_of(servers)}?",
            visible(json.dumps(entries, indent=2, ensure_ascii=False)),
            visible(self._project[1]),
            reasons=(f"The file {reason}", "Its servers run as you, outside the sandbox"),
        )
        if not self._ask(request, cancel).approved:
            self._declined.add(digest)
            return False
        with self._database.transaction() as db:
            row = (*self._project, digest)
            db.execute("INSERT OR REPLACE INTO trusted_mcp_files VALUES (?, ?, ?)", row)
        return True


def files_of(servers: Sequence[ConfiguredServer]) -> str:
    return " and ".join(dict.fromkeys(server.file for server in servers))
