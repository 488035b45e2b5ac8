"""Connects one provider: its address and key are tested, and then kept."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QComboBox, QLineEdit

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError, describe
from terax_qt.core.schema import models
from terax_qt.core.wording import count
from terax_qt.features.chat.setup.model_row import ModelRow
from terax_qt.services.models import providers
from terax_qt.services.models.client import checked
from terax_qt.services.models.providers import Provider
from terax_qt.services.models.types import ModelError
from terax_qt.services.models.wire import KeyStatus
from terax_qt.ui.text import TextBlock
from terax_qt.ui.theme import Tone
from terax_qt.ui.widgets import STRETCH, Button, Surface, column, restyle, row
from terax_qt.ui.workbench import Workbench

NEW_ENDPOINT = "Another OpenAI-compatible endpoint…"


class ProviderForm(Surface):
    """The form for one provider's address and key."""

    def __init__(self, workbench: Workbench, on_use: Callable[[Provider, str], object]) -> None:
        super().__init__("card")
        self._workbench, self._gateway = workbench, workbench.gateway
        self._status: KeyStatus | None = None
        self._testing = Cancel()
        self.provider = QComboBox(maxVisibleItems=20)
        self.provider.setAccessibleName("Provider")
        self.provider.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.name = self._field("Name, such as work")
        self.url = self._field("Base URL, such as http://localhost:8080/v1")
        self.key = self._field("API key")
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.where = TextBlock()
        restyle(self.where, tone="muted", text_size="small")
        self.test = Button("Test connection and save", self._test)
        self.forget = Button("Forget", self._forget, look="flat", tip="Delete its key and URL")
        self.result = TextBlock()
        self.choice = ModelRow(lambda model: on_use(self._entered(), model))
        fields = (self.provider, self.name, self.url, self.key, self.where)
        buttons = row(self.test, self.forget, STRETCH)
        self.setLayout(column(*fields, buttons, self.result, self.choice, margins=10, spacing=8))
        self._list_providers(workbench.settings[models.DEFAULT].partition("/")[0] or "anthropic")
        self.provider.activated.connect(self._show_provider)
        self._show_provider()

    def reload(self) -> None:
        self._workbench.tasks.run(self._gateway.key_status, self._show_status, owner=self)

    def select(self, id: str) -> None:
        """Show a provider's form. An empty id is a new endpoint."""
        self._list_providers(id)
        self._show_provider()

    def _field(self, placeholder: str) -> QLineEdit:
        field = QLineEdit(placeholderText=placeholder)
        field.setAccessibleName(placeholder)
        field.returnPressed.connect(self._test)
        return field

    def _list_providers(self, current: str) -> None:
        self.provider.clear()
        for provider in providers.listed(self._workbench.settings):
            self.provider.addItem(provider.title, provider.id)
        self.provider.addItem(NEW_ENDPOINT, "")
        self.provider.setCurrentIndex(max(self.provider.findData(current), 0))

    def _chosen(self) -> Provider | None:
        return providers.find(self._workbench.settings, self.provider.currentData())

    def _entered(self) -> Provider:
        if provider := self._chosen():
            return checked(provider._replace(url=self.url.text()))
        name = self.name.text().strip().lower().replace(" ", "-")
        if not re.fullmatch(r"\w[\w-]*", name):
            raise TeraxError("Give the endpoint a name of letters and digits.")
        if providers.find(self._workbench.settings, name) and name != providers.COMPATIBLE:
            raise TeraxError(f"There is already a provider called {name}.")
        if not self.url.text().strip():
            raise TeraxError("Enter the endpoint's URL.")
        return checked(providers.compatible(name, self.url.text()))

    def _show_provider(self) -> None:
        self._testing.cancel()
        provider = self._chosen()
        self.name.setVisible(provider is None)
        self.url.setText(provider.url if provider else "")
        self.url.setCursorPosition(0)
        self.key.clear()
        self.key.setVisible(not (provider and provider.is_local_server))
        self.result.hide()
        self.choice.hide()
        self._show_status(self._status)

    def _show_status(self, status: KeyStatus | None) -> None:
        self._status, provider = status, self._chosen()
        source = status.sources.get(provider.id) if status and provider else None
        needed = provider and provider.needs_key
        self.key.setPlaceholderText(
            "Replace the key" if source else "API key" if needed else "API key, if needed"
        )
        variable = provider.key_variables[0] if provider and provider.key_variables else ""
        self.where.set_text(_where(status, source, variable) if status else "")
        self.where.setVisible(bool(status) and not self.key.isHidden())
        has_url = provider and provider.id in self._workbench.settings[models.URLS]
        self.forget.setVisible(source in ("keychain", "memory") or bool(has_url))

    def _test(self) -> None:
        try:
            provider = self._entered()
        except TeraxError as error:
            self._failed(error)
            return
        key, gateway = self.key.text().strip(), self._gateway

        def connect(cancel: Cancel) -> tuple[list[str], bool]:
            try:
                names = gateway.list_models(provider, cancel, key)
            except ModelError as error:
                # Some endpoints answer chats and have no list of models.
                if error.kind != "setup" or provider.id in providers.BUILT_IN:
                    raise
                names = []
            return names, not key or gateway.store_key(provider, key)

        self._say(f"Connecting to {provider.title}…", "muted")
        self._testing.cancel()
        self._testing = self._workbench.tasks.run(
            connect, partial(self._connected, provider), self._failed, owner=self
        )

    def _connected(self, provider: Provider, outcome: tuple[list[str], bool]) -> None:
        names, kept = outcome
        built_in = providers.BUILT_IN.get(provider.id)
        usual = built_in and built_in.url == provider.url and not provider.is_local_server
        if not self._save_url(provider.id, None if usual else provider.url):
            return
        self.select(provider.id)
        found = f"Connected: {count(len(names), 'model')}."
        if not names:
            found = (
                "The server answered, but lists no models. Check the URL, or type a model's name."
            )
        lasting = "" if kept else " The key is kept until you quit."
        self._say(found + lasting, "success" if names else "warning")
        self.choice.offer(names)
        self.choice.show()
        self.choice.models.setFocus()
        self.reload()

    def _forget(self) -> None:
        def forgotten(id: str, _: object) -> None:
            self._save_url(id, None)
            self.select(id)
            self.reload()

        if provider := self._chosen():
            self._workbench.tasks.run(
                lambda _: self._gateway.store_key(provider, ""),
                partial(forgotten, provider.id),
                self._failed,
                owner=self,
            )

    def _save_url(self, id: str, url: str | None) -> bool:
        settings = self._workbench.settings
        urls = {name: one for name, one in settings[models.URLS].items() if name.lower() != id}
        urls |= {id: url} if url else {}
        try:
            if urls != settings[models.URLS]:
                settings.set(models.URLS, urls)
        except (TeraxError, OSError) as error:
            self._failed(error)
            return False
        return True

    def _failed(self, error: Exception) -> None:
        self._say(describe(error), "error")

    def _say(self, text: str, tone: Tone) -> None:
        self.result.set_text(text)
        restyle(self.result, tone=tone)
        self.result.show()


def _where(status: KeyStatus, source: str | None, variable: str) -> str:
    if source == "keychain":
        return f"Its key is in {status.keychain}."
    if source == "environment":
        return "Its key comes from the environment."
    if status.keychain:
        return f"The key is stored in {status.keychain}, never in a file."
    lasting = f" To keep it, set {variable}." if variable else ""
    return f"This system has no keychain, so a key is kept in memory until you quit.{lasting}"
