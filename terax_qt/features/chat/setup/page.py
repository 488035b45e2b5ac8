"""First use, and later the providers page: servers that run here, and a form for a key."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from terax_qt.agent.acp import agents as outside_agents
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import models
from terax_qt.features.chat.setup.model_row import ModelRow
from terax_qt.features.chat.setup.provider_form import ProviderForm
from terax_qt.features.chat.trays import LineList
from terax_qt.services.models import providers
from terax_qt.services.models.providers import Provider
from terax_qt.ui.widgets import STRETCH, Button, Glyph, IconButton, Label, Surface, column, row
from terax_qt.ui.workbench import Workbench

DISCOVERY_SECONDS = 3


class SetupPage(QScrollArea):
    """The page on which the user connects a provider."""

    done = Signal()

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._workbench, self._gateway = workbench, workbench.gateway
        self.found: dict[str, ModelRow] = {}
        self._searching = False
        self._servers = LineList()
        self._agents = LineList()
        self.search_note = Label("", "muted", wrap=True)
        self.form = ProviderForm(workbench, self._use)
        self._back = Button("Back to the chat", self.done.emit, icon="arrow-left", look="flat")
        again = IconButton("arrows-clockwise", "Look again", self.reload)
        page = QWidget()
        page.setObjectName("page")
        page.setLayout(
            column(
                self._back,
                Label("Choose a model", size="title"),
                Label("Use a local model, or enter an API key.", "muted", wrap=True),
                row(Label("On this machine", size="heading"), STRETCH, again, margins=(0, 8, 0, 0)),
                self.search_note,
                self._servers,
                self._agents,
                row(Label("From a provider", size="heading"), margins=(0, 8, 0, 0)),
                self.form,
                STRETCH,
                margins=(14, 4, 14, 12),
                spacing=6,
            )
        )
        self.setWidget(page)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.reload()

    def reload(self) -> None:
        self._back.setVisible(bool(self._workbench.settings[models.DEFAULT]))
        if self._searching:
            return
        self._searching = True
        self.search_note.setText("Looking for Ollama and LM Studio…")
        self.search_note.show()
        self._workbench.tasks.run(self._discover, self._show_servers, owner=self)
        host, settings = self._workbench.host, self._workbench.settings
        self._workbench.tasks.run(
            lambda _: outside_agents.installed(host, settings), self._show_agents, owner=self
        )
        self.form.reload()

    def _discover(self, cancel: Cancel) -> list[tuple[Provider, list[str]]]:
        running = []
        for provider in providers.local_servers(self._workbench.settings):
            with suppress(TeraxError):
                names = self._gateway.list_models(provider, cancel, timeout=DISCOVERY_SECONDS)
                running.append((provider, names))
        return running

    def _show_servers(self, running: list[tuple[Provider, list[str]]]) -> None:
        self._searching = False
        self.found = {}
        self._servers.set_lines([self._server_card(*server) for server in running])
        self.search_note.setText("Neither Ollama nor LM Studio is running.")
        self.search_note.setVisible(not running)

    def _server_card(self, provider: Provider, names: list[str]) -> QWidget:
        head = row(Glyph("check-circle", "success"), Label(f"{provider.title} is running"), STRETCH)
        body: QWidget = Label(
            "It has no model yet. Download one, then look again.", "muted", wrap=True
        )
        if names:
            body = self.found[provider.id] = ModelRow(partial(self._use, provider))
            body.offer(names)
        return Surface("card", column(head, body, margins=10, spacing=8))

    def _show_agents(self, installed: list[str]) -> None:
        cards: list[QWidget] = []
        for model in installed:
            name = model.removeprefix(outside_agents.PREFIX)
            note = Label(f"{name} is installed, and has its own sign-in.", wrap=True)
            use = Button(f"Use {name}", partial(self._choose, model))
            cards.append(Surface("card", row(note, use, margins=10, spacing=8)))
        self._agents.set_lines(cards)

    def _use(self, provider: Provider, model: str) -> None:
        self._choose(f"{provider.id}/{model}")

    def _choose(self, model: str) -> None:
        try:
            self._workbench.settings.set(models.DEFAULT, model)
        except (TeraxError, OSError) as error:
            self._workbench.report(error)
        else:
            self.done.emit()
