"""Names a module's functions and classes without importing it until one of them is called.

Import the modules for the type checker, and stand in for them at run time:

    if TYPE_CHECKING:
        from terax_qt.features.editor import choices, lines
    else:
        choices, lines = lazy_modules(__package__, "choices lines")

`lines.cut` can then go into a table of actions. Only calls work: a constant needs a real import.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any


class LazyModule:
    """Stands in for a module. Each attribute is a function that imports it when called."""

    def __init__(self, name: str) -> None:
        self.__name = name

    def __getattr__(self, attribute: str) -> Callable[..., Any]:
        def call(*arguments: Any, **options: Any) -> Any:
            return getattr(import_module(self.__name), attribute)(*arguments, **options)

        return call


def lazy_modules(package: str, names: str) -> list[LazyModule]:
    """Return a stand-in for each of the package's modules in `names`, which blanks separate."""
    return [LazyModule(f"{package}.{name}") for name in names.split()]
