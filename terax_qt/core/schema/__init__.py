"""The settings schema: one module per section, each a list of `Setting` constants.

Validation, the settings page and the reference in the docs are all made from it. Section
modules load on every start of the CLI, so they import only `typing` and this module.
"""

import importlib
from typing import Any, Generic, TypeVar

from terax_qt.core.errors import TeraxError

T = TypeVar("T")


class SettingsError(TeraxError):
    """A setting's name or value is invalid."""


class Setting(Generic[T]):
    """One setting's key, default and description.

    `shape` is the type that msgspec checks, for lists and tables: `list[str]`, a TypedDict.
    """

    def __init__(
        self,
        key: str,
        default: T,
        doc: str,
        *,
        choices: tuple[str, ...] = (),
        limits: tuple[float, float] | None = None,
        shape: Any = None,
    ) -> None:
        self.key = key
        self.default = default
        self.doc = doc
        self.choices = choices
        self.limits = limits
        self.shape = shape or type(default)

    def validate(self, value: object) -> T:
        checked: Any = value
        if type(value) is not self.shape:
            import msgspec

            try:
                checked = msgspec.convert(value, self.shape)
            except msgspec.ValidationError as error:
                raise SettingsError(f"{self.key}: {error}") from None
        if self.choices:
            spelled = {choice.lower(): choice for choice in self.choices}
            if checked.lower() not in spelled:
                choices = ", ".join(self.choices)
                raise SettingsError(f"{self.key}: {value!r} is not one of {choices}")
            checked = spelled[checked.lower()]
        if self.limits and not self.limits[0] <= checked <= self.limits[1]:
            low, high = self.limits
            raise SettingsError(f"{self.key}: {value!r} is not between {low} and {high}")
        result: T = checked
        return result


def section(name: str) -> list[Setting[Any]]:
    module_name = f"{__name__}.{name}"
    try:
        module = importlib.import_module(module_name) if name.isidentifier() else None
    except ModuleNotFoundError:
        module = None
    members = vars(module).values() if module else ()
    return [member for member in members if isinstance(member, Setting)]


def all_settings() -> list[Setting[Any]]:
    import pkgutil

    return [setting for found in pkgutil.iter_modules(__path__) for setting in section(found.name)]


def find(key: str) -> Setting[Any]:
    wanted = key.lower()
    for setting in section(wanted.partition(".")[0]):
        if setting.key == wanted:
            return setting
    hint = f"; did you mean {close}?" if (close := closest(key)) else ""
    raise SettingsError(f"{key}: there is no such setting{hint}")


def closest(key: str) -> str | None:
    import difflib

    keys = [setting.key for setting in all_settings()]
    return next(iter(difflib.get_close_matches(key.lower(), keys, 1)), None)
