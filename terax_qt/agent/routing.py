"""Which model an agent talks to, and which it turns to when that one is down."""

from collections.abc import Callable
from typing import Protocol

from terax_qt.core.schema import routing
from terax_qt.core.settings import Settings
from terax_qt.services.models.admission import Priority
from terax_qt.services.models.types import Model, ModelError

_OUTAGES = ("unreachable", "outage", "rate", "refused")


class Models(Protocol):
    """Looks up a model by its name."""

    def model(self, name: str = "", *, priority: Priority = Priority.CHAT) -> Model:
        """Return the named model, or the default one for an empty name."""


class Route:
    """Chooses the model for one agent during one turn.

    For one agent and one turn. `wanted` names its model, which a change of mode may change.
    """

    def __init__(
        self,
        models: Models,
        settings: Settings,
        wanted: Callable[[], str],
        priority: Priority = Priority.CHAT,
    ) -> None:
        self._models = models
        self._settings = settings
        self._wanted = wanted
        self._priority = priority
        self._down: set[str] = set()

    @property
    def model(self) -> Model:
        return self._first_up(self._wanted()) or self._named(self._wanted())

    @property
    def summariser(self) -> Model:
        name = self._settings[routing.SUMMARY]
        return (
            self._named(name) if name and self._named(name).name not in self._down else self.model
        )

    def gives_way(self, failed: Model, error: ModelError) -> bool:
        """Whether there is another model to go on with. The failed one is not tried again."""
        if error.kind not in _OUTAGES or failed.name in self._down:
            return False
        self._down.add(failed.name)
        return self._first_up(self._wanted()) is not None

    def _first_up(self, wanted: str) -> Model | None:
        candidates = map(self._named, [wanted, *self._settings[routing.FALLBACK]])
        return next((model for model in candidates if model.name not in self._down), None)

    def _named(self, name: str) -> Model:
        return self._models.model(name, priority=self._priority)
