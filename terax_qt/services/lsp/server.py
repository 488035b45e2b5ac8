"""One language server for one root. A thread of its own starts it, and restarts it after a crash.

Only `request`, `can` and `await_diagnostics` block. Any thread may call any method.
"""

import contextlib
import itertools
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from lsprotocol.types import Diagnostic, PublishDiagnosticsParams

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled, describe
from terax_qt.hosts.base import Host
from terax_qt.hosts.local_process import tethered
from terax_qt.services.files.project import project_folders
from terax_qt.services.lsp import protocol
from terax_qt.services.lsp.presets import ServerSpec
from terax_qt.services.lsp.protocol import ServerError
from terax_qt.services.lsp.rpc import RpcConnection
from terax_qt.services.lsp.workspace import Workspace
from terax_qt.services.project_environment import project_environment

START_SECONDS = 60
REQUEST_SECONDS = 30
RESTART_DELAYS = (1.0, 2.0, 4.0, 8.0)  # one crash more, and it stays down
STABLE_SECONDS = 120  # having run this long, its earlier crashes are forgiven
State = Literal["starting", "running", "restarting", "failed", "stopped"]


@dataclass
class Document:
    """A file that is open in a server, with its diagnostics."""

    language: str
    text: str
    version: int
    users: int = 0
    diagnostics: list[Diagnostic] = field(default_factory=list)
    checked: bool = False  # whether `diagnostics` are of this text


class LanguageServer:
    """Runs one language server and keeps its documents in step."""

    def __init__(
        self, host: Host, spec: ServerSpec, root: str, on_change: Callable[[str | None], object]
    ) -> None:
        """`on_change` gets the path whose diagnostics changed, or None for the state."""
        self.host, self.spec, self.root = host, spec, root
        self.state: State = "starting"
        self.problem = ""
        self.capabilities: dict[str, Any] = {}
        self.documents: dict[str, Document] = {}
        self._on_change = on_change
        # Never reused, or a late word on a closed file would pass for one on its next opening.
        self._versions = itertools.count(1)
        self._states_versions = False
        self._asked_edits: list[object] | None = None
        self._changed = threading.Condition()
        self._connection: RpcConnection | None = None  # only while it runs
        self._workspace = Workspace(host, spec, root, self._notify)
        self._stop = Cancel()
        self._thread = threading.Thread(target=self._supervise, name="lsp", daemon=True)
        self._thread.start()

    def identify(self, path: str) -> dict[str, Any]:
        return {"uri": protocol.to_uri(self.host, path)}

    def open(self, path: str, language: str, text: str) -> None:
        with self._changed:
            if path not in self.documents:
                self.documents[path] = Document(language, text, next(self._versions))
                self._announce(path)
            self.documents[path].users += 1
            self.change(path, text)

    def change(self, path: str, text: str) -> None:
        with self._changed:
            document = self.documents[path]
            if text != document.text:
                document.text, document.checked = text, False
                document.version = next(self._versions)
                named = self.identify(path) | {"version": document.version}
                change = {"textDocument": named, "contentChanges": [{"text": text}]}
                self._notify("textDocument/didChange", change)
            self._changed.notify_all()

    def saved(self, path: str) -> None:
        self._notify("textDocument/didSave", {"textDocument": self.identify(path)})

    def close(self, path: str) -> None:
        with self._changed:
            self.documents[path].users -= 1
            if not self.documents[path].users:
                del self.documents[path]
                self._notify("textDocument/didClose", {"textDocument": self.identify(path)})

    def can(self, provider: str, cancel: Cancel, timeout: float = START_SECONDS) -> bool:
        """Waits while it starts."""
        with cancel.interrupting(self._wake), self._changed:
            self._changed.wait_for(lambda: self.state != "starting" or cancel.cancelled, timeout)
        cancel.check()
        return self.state == "running" and self.capabilities.get(provider) not in (None, False)

    def request(
        self, method: str, params: object, cancel: Cancel, timeout: float = REQUEST_SECONDS
    ) -> Any:
        if not (connection := self._connection):
            raise ServerError(f"{self.spec.name} is not running. {self.problem}")
        return connection.request(method, params, cancel, timeout)

    def edits_of_command(self, command: dict[str, Any], cancel: Cancel) -> list[object]:
        """Run a command, and return the edits that the server asks for meanwhile."""
        self._asked_edits = edits = list[object]()
        try:
            params = {"command": command["command"], "arguments": command.get("arguments", [])}
            self.request("workspace/executeCommand", params, cancel)
        finally:
            self._asked_edits = None
        return edits

    def await_diagnostics(self, path: str, timeout: float) -> list[Diagnostic]:
        """Wait for the diagnostics of the text as it is now. Return none if they come too late."""
        with self._changed:
            document = self.documents[path]
            self._changed.wait_for(
                lambda: document.checked or self.state not in ("starting", "running"), timeout
            )
            return document.diagnostics if document.checked else []

    def stop(self) -> None:
        self._stop.cancel()

    def join(self) -> None:
        self._thread.join(5)

    def _supervise(self) -> None:
        crashes = 0
        with contextlib.suppress(Cancelled):
            while True:
                started = time.monotonic()
                self.problem = self._run_once()
                self._stop.check()
                crashes = 1 if time.monotonic() - started > STABLE_SECONDS else crashes + 1
                if crashes > len(RESTART_DELAYS):
                    self._enter("failed")
                    return
                self._enter("restarting")
                self._stop.sleep(RESTART_DELAYS[crashes - 1])
                self._enter("starting")
        self._enter("stopped")

    def _run_once(self) -> str:
        """Returns why it ended."""
        try:
            project = project_folders(self.host, self.host.paths.join(self.root, "file"))[-1]
            env = project_environment(self.host, project).changes(self.host)
            process = tethered(self.host.spawn(self.spec.command, self.root, env))
        except OSError as error:
            return describe(error)
        connection = RpcConnection(self.spec.name, process, self._handle)
        reason = ""
        try:
            self._initialize(connection)
            with self._stop.interrupting(lambda: self._ask_to_exit(connection)):
                connection.ended.wait()
        except ServerError as error:
            reason = f"{error}."
        finally:
            with self._changed:
                self._connection = None
                for document in self.documents.values():
                    document.diagnostics, document.checked = [], False
            code = process.wait(0.5)
            complaints = connection.close()
            self._workspace.close()
        return f"{reason if code is None else f'It exited with code {code}.'} {complaints}".strip()

    def _ask_to_exit(self, connection: RpcConnection) -> None:
        def shut_down() -> None:
            with contextlib.suppress(ServerError):
                connection.request("shutdown", None, Cancel(), 0.5)
            connection.notify("exit")
            connection.ended.set()

        threading.Thread(target=shut_down, name="lsp", daemon=True).start()

    def _initialize(self, connection: RpcConnection) -> None:
        introduction = self._workspace.introduction()
        answer = connection.request("initialize", introduction, self._stop, START_SECONDS)
        found = protocol.parse(answer, dict[str, Any]).get("capabilities")
        self.capabilities = protocol.parse(found, dict[str, Any])
        connection.notify("initialized", {})
        # pyright reads its settings, and starts work, only after this.
        connection.notify("workspace/didChangeConfiguration", {"settings": None})
        with self._changed:
            self._connection = connection
            for path in self.documents:
                self._announce(path)
        self.problem = ""
        self._enter("running")
        if self.spec.only_answers:
            threading.Thread(target=self._pull, args=(connection,), name="lsp", daemon=True).start()

    def _pull(self, connection: RpcConnection) -> None:
        """After any change, ask for every open file's diagnostics, which it may affect."""
        asked: dict[str, int] = {}

        def versions() -> dict[str, int]:
            return {path: document.version for path, document in self.documents.items()}

        def is_due() -> bool:
            return self._connection is not connection or versions() != asked

        while True:
            with self._changed:
                self._changed.wait_for(is_due)
                asked = versions()
            if self._connection is not connection:
                return
            for path, version in asked.items():
                with contextlib.suppress(ServerError, Cancelled):
                    named = self.identify(path)
                    answer = self.request(
                        "textDocument/diagnostic", {"textDocument": named}, self._stop
                    )
                    items = protocol.parse(answer, dict[str, Any]).get("items") or []
                    self._take(named | {"version": version, "diagnostics": items})

    def _announce(self, path: str) -> None:
        document = self.documents[path]
        item = {"languageId": document.language, "version": document.version, "text": document.text}
        self._notify("textDocument/didOpen", {"textDocument": self.identify(path) | item})

    def _notify(self, method: str, params: object) -> None:
        if connection := self._connection:
            connection.notify(method, params)

    def _handle(self, method: str, params: Any) -> object:
        if method == "workspace/applyEdit":  # only for a command that the user chose
            if (edits := self._asked_edits) is not None:
                edits.append(params["edit"])
            return {"applied": edits is not None}
        if method != "textDocument/publishDiagnostics":
            return self._workspace.answer(method, params)
        if not self.spec.only_answers:
            self._take(params)
        return None

    def _take(self, params: Any) -> None:
        published = protocol.parse(params, PublishDiagnosticsParams)
        path = protocol.to_path(self.host, published.uri) or ""
        with self._changed:
            document = self.documents.get(path)
            self._states_versions |= published.version is not None
            if not document or (self._states_versions and published.version != document.version):
                return
            document.diagnostics, document.checked = list(published.diagnostics), True
            self._changed.notify_all()
        self._on_change(path)

    def _enter(self, state: State) -> None:
        self.state = state
        self._wake()
        self._on_change(None)

    def _wake(self) -> None:
        with self._changed:
            self._changed.notify_all()
