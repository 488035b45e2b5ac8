"""The list of models: favourites first, then whatever each connected provider offers."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from terax_qt.agent.acp import agents as outside_agents
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError, describe
from terax_qt.core.schema import Setting, models
from terax_qt.services.models import providers
from terax_qt.services.models.providers import Provider
from terax_qt.ui.picker import Item, Picker, matching
from terax_qt.ui.workbench import Window

T = TypeVar("T")


class ModelPicker(Picker):
    """Lets the user choose a model."""

    def __init__(self, window: Window) -> None:
        super().__init__(
            window, "Choose a model, or type provider/name", _call, on_query=self._list
        )
        self._window, self._gateway = window, window.workbench.gateway
        self._settings = window.workbench.settings
        self._offered: dict[str, list[str]] = {}
        self._problems: list[Item] = []
        self._list()
        window.workbench.tasks.run(self._connected, self._ask_each, owner=self)
        host = window.host
        window.workbench.tasks.run(
            lambda _: outside_agents.installed(host, self._settings),
            partial(self._offer, "acp"),
            owner=self,
        )

    def _connected(self, cancel: Cancel) -> list[Provider]:
        keyed = self._gateway.key_status(cancel).sources
        own = {name.lower() for name in self._settings[models.URLS]}
        local = providers.local_servers(self._settings)
        listed = providers.listed(self._settings)
        return [
            one
            for one in listed
            if one.id in keyed or one in local or (one.id in own and not one.needs_key)
        ]

    def _ask_each(self, connected: list[Provider]) -> None:
        for provider in connected:
            self._window.workbench.tasks.run(
                partial(self._gateway.list_models, provider),
                partial(self._answered, provider),
                partial(self._failed, provider),
                owner=self,
            )

    def _answered(self, provider: Provider, names: list[str]) -> None:
        self._offer(provider.id, [f"{provider.id}/{name}" for name in names])

    def _offer(self, source: str, names: list[str]) -> None:
        self._offered[source] = names
        self._list_in_place()

    def _failed(self, provider: Provider, error: Exception) -> None:
        if not provider.is_local_server:
            setup = partial(self._window.run, "chat.providers")
            self._problems.append(Item(provider.title, setup, describe(error), icon="warning"))
            self._list_in_place()

    def _list_in_place(self) -> None:
        """Add a provider's models to the list.

        A list that arrives late must not move the highlight from under Enter.
        """
        row = self.list.currentRow()
        label = self.shown[row].label if row > 0 else ""
        self._list()
        labels = [item.label for item in self.shown]
        self.list.setCurrentRow(labels.index(label) if label in labels else 0)

    def _list(self, _query: str = "") -> None:
        current, favourites = self._settings[models.DEFAULT], self._settings[models.FAVOURITES]
        offered = (name for _, names in sorted(self._offered.items()) for name in names)
        names = dict.fromkeys(filter(None, [current, *favourites, *offered]))
        items = [
            Item(
                name,
                partial(self._save, models.DEFAULT, name),
                hint="in use" if name == current else "",
                icon="star-fill" if name in favourites else "sparkle",
            )
            for name in names
        ]
        leading = len({current, *favourites} - {""})
        items[leading:leading] = [*self._commands(current, favourites), *self._problems]
        query = self.field.text().strip()
        items = matching(items, query) if query else items
        provider, _, model = query.partition("/")
        if model and query not in names and providers.find(self._settings, provider):
            items.append(
                Item(f"Use {query}", partial(self._save, models.DEFAULT, query), icon="plus")
            )
        self.set_items(items)

    def _commands(self, current: str, favourites: list[str]) -> list[Item]:
        setup = Item("Providers and keys…", partial(self._window.run, "chat.providers"), icon="key")
        if not current:
            return [setup]
        others = [name for name in favourites if name != current]
        label, changed = (
            ("Remove the model in use from favourites", others)
            if current in favourites
            else ("Add the model in use to favourites", [*others, current])
        )
        return [Item(label, partial(self._save, models.FAVOURITES, changed), icon="star"), setup]

    def _save(self, setting: Setting[T], value: T) -> None:
        try:
            self._settings.set(setting, value)
        except (TeraxError, OSError) as error:
            self._window.workbench.report(error)


def _call(chosen: Callable[[], object]) -> None:
    chosen()
