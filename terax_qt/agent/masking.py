"""Masks the secrets in what a workspace's tools and terminals give to a model. It blocks."""

from collections.abc import Sequence

from terax_qt.agent.window import TerminalState
from terax_qt.agent.workspace import Workspace
from terax_qt.core.records import CommandRecord
from terax_qt.services.secrets.redact import MARK
from terax_qt.shell.secrets.output import names_secret, redact_block, redact_output
from terax_qt.shell.secrets.scan import learn_folder, learn_secrets

# How many of a terminal's last commands are checked for output that is still on its screen.
SCREEN_COMMANDS = 20


def learn_workspace(workspace: Workspace, search: bool = True) -> None:
    """Bring the learned values up to date. A team's copy has no secret files: its origin does."""
    learn_secrets(workspace.host, workspace.origin or workspace.root, search)


def mask_result(workspace: Workspace, text: str, may_have_written: bool = False) -> str:
    """A tool's result without secrets. A command that writes may have made new secret files."""
    learn_workspace(workspace, may_have_written)
    return redact_output(text)


def mask_blocks(
    workspace: Workspace, blocks: Sequence[CommandRecord], shell: str, limit: int
) -> list[CommandRecord]:
    """The user's commands without secrets, each cut to `limit` characters of output."""
    masked = []
    for block in blocks:
        command, output = redact_block(
            workspace.host, block.command, block.cwd, block.output, shell, limit
        )
        masked.append(block._replace(command=command, output=output))
    return masked


def mask_screen(workspace: Workspace, state: TerminalState) -> str:
    """The screen without secrets, and without the lines of commands whose output is withheld."""
    learn_folder(workspace.host, state.cwd)
    withheld = "\n".join(
        block.output
        for block in state.blocks
        if names_secret(workspace.host, block.command, block.cwd, state.shell)
    )
    rows = state.screen.split("\n")
    shown = (MARK if row.strip() and row.strip() in withheld else row for row in rows)
    return redact_output("\n".join(shown))
