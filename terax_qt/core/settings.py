"""The values in force: defaults, then `settings.toml`, then `-o` overrides.

Any thread may read. Changes are made, and listeners called, on the thread that owns the object
(the GUI thread in the window).
"""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from terax_qt.core import schema
from terax_qt.core.schema import Setting, SettingsError
from terax_qt.core.settings_file import parse_value, read_values

T = TypeVar("T")
MAX_PROBLEMS = 5
Listener = Callable[[set[str]], object]


class Settings:
    """Reads and changes settings, and tells subscribers of changes."""

    def __init__(
        self, path: Path | None = None, overrides: Iterable[str] = (), *, keep_copy: bool = True
    ) -> None:
        """`overrides` are KEY=VALUE words. A bad one raises; a bad file only sets `problem`.

        With `keep_copy`, the values in force are stored, for a later run that finds a mistake.
        """
        self.path, self._keeps_copy = path, keep_copy
        self.problem: str | None = None
        self._stored: dict[str, Any] = {}
        self._overrides = dict(map(_parse_override, overrides))
        self._listeners: list[Listener] = []
        self.reload()

    def __getitem__(self, setting: Setting[T]) -> T:
        value: T = self._overrides.get(setting.key, self._stored.get(setting.key, setting.default))
        return value

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """`listener` gets the keys that changed. Returns the function that unsubscribes."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def reload(self) -> None:
        """Read the file again. A key with a mistake keeps its last good value; if the file will
        not parse, every key does."""
        if not self.path:
            return
        try:
            stored, problems = read_values(self.path)
        except SettingsError as error:
            stored, self.problem = self._last_good(), str(error)
        else:
            self.problem = "\n".join([*problems.values()][:MAX_PROBLEMS]) or None
            known = self._last_good() if problems else {}
            stored = {key: known[key] for key in problems.keys() & known} | stored
            self._keep_copy(stored)
        old, self._stored = self._stored, stored
        self._announce({key for key in old | stored if old.get(key) != stored.get(key)})

    def set(self, setting: Setting[T], value: T) -> None:
        """Validate, save with the file's comments kept, and apply."""
        self.set_all({setting: value})

    def set_all(self, values: Mapping[Setting[Any], object]) -> None:
        """As `set`. Listeners hear of them together."""
        values = {setting: setting.validate(value) for setting, value in values.items()}
        for setting, value in values.items():
            if self.path:
                from terax_qt.core.settings_writer import write_value

                write_value(self.path, setting, value)
            self._overrides.pop(setting.key, None)
            self._stored = {**self._stored, setting.key: value}
        self._keep_copy(self._stored)
        self._announce(setting.key for setting in values)

    def override(self, setting: Setting[T], value: T | None) -> None:
        """Apply without saving, as a live preview does. None takes the override back."""
        if value is None:
            self._overrides.pop(setting.key, None)
        else:
            self._overrides[setting.key] = setting.validate(value)
        self._announce({setting.key})

    def _last_good(self) -> dict[str, Any]:
        from terax_qt.core import last_good_settings

        return self._stored or last_good_settings.load()

    def _keep_copy(self, values: dict[str, Any]) -> None:
        if self.path and self._keeps_copy:
            from terax_qt.core import last_good_settings

            last_good_settings.save(values)

    def _announce(self, keys: Iterable[str]) -> None:
        if changed := {*keys}:
            for listener in list(self._listeners):
                listener(changed)


def _parse_override(word: str) -> tuple[str, Any]:
    key, equals, text = word.partition("=")
    if not equals:
        raise SettingsError(f"-o {word}: expected KEY=VALUE")
    setting = schema.find(key.strip())
    return setting.key, parse_value(setting, text)
