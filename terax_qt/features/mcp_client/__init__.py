"""Actions for setting up the MCP servers whose tools the agent uses."""

from terax_qt.core.cancel import Cancel
from terax_qt.ui import dialogs
from terax_qt.ui.workbench import Window, Workbench

_EMPTY_FILE = '{\n  "version": 1,\n  "mcpServers": {},\n  "projects": {}\n}\n'


def install(workbench: Workbench) -> None:
    @workbench.actions.register("mcp.edit_servers", "Edit the agent's MCP servers")
    def edit_servers(_: Window) -> None:
        workbench.tasks.run(
            _ensure_file, lambda path: workbench.open_path(path, host=workbench.local)
        )

    @workbench.actions.register("mcp.store_credential", "Store a credential for an MCP server…")
    def store_credential(window: Window) -> None:
        def ask_for_secret(name: str) -> None:
            title = f"The secret for {name}"
            dialogs.prompt(
                window, title, lambda text: store(name, text), accept="Store", secret=True
            )

        def store(name: str, secret: str) -> None:
            workbench.tasks.run(
                lambda _: _store(name, secret),
                lambda _: workbench.toast(f"Stored. Write ${{keychain:{name}}} in mcp.json."),
                must_finish=True,
            )

        text = "It goes into the system's keychain, and mcp.json refers to it by this name."
        dialogs.prompt(window, "Name the credential", ask_for_secret, text=text, accept="Next")


def _ensure_file(_: Cancel) -> str:
    from terax_qt.agent.mcp.client.config import user_file

    if not (path := user_file()).exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_EMPTY_FILE, encoding="utf-8")
    return str(path)


def _store(name: str, secret: str) -> None:
    from terax_qt.agent.mcp.client.credentials import account
    from terax_qt.services.secrets import keychain

    keychain.write(account(name), secret.strip())
