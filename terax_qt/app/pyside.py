"""Loads PySide without what would slow the launch: its signature modules and its import hook."""

import builtins
import sys
import threading
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import Any

_PACKAGE = "shibokensupport.signature"
# These word the errors of wrong calls and write `.pyi` files. PySide compiles them on every start.
# Not `mapping`, whose dictionary its C code reads directly.
_DEFERRED = (
    *(f"{_PACKAGE}.{name}" for name in ("errorhandler", "layout", "parser")),
    *(f"{_PACKAGE}.lib.{name}" for name in ("enum_sig", "pyi_generator", "tool")),
)
_loading = threading.RLock()


def load() -> None:
    usual = builtins.__import__

    def import_deferring(name: str, *arguments: Any, **options: Any) -> ModuleType:
        # No sooner: PySide starts by removing its own modules from `sys.modules`.
        if name == _PACKAGE:
            builtins.__import__ = usual
            sys.modules.update({each: _run_on_first_use(each) for each in _DEFERRED})
        return usual(name, *arguments, **options)

    builtins.__import__ = import_deferring
    try:
        import PySide6.QtCore  # noqa: F401
    finally:
        # This also drops its hook, which reads the source of every import for `__feature__`.
        builtins.__import__ = usual


def _run_on_first_use(name: str) -> ModuleType:
    """Unlike with importlib's `LazyLoader`, PySide may rename the module without running it."""
    spec = find_spec(name)
    assert spec and spec.loader
    module, execute = module_from_spec(spec), spec.loader.exec_module

    def look_up(attribute: str) -> Any:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        with _loading:
            if "__builtins__" not in vars(module):
                spec.name = name
                execute(module)
                del vars(module)["__getattr__"]
        if attribute not in vars(module):
            raise AttributeError(attribute)
        return vars(module)[attribute]

    vars(module)["__getattr__"] = look_up
    return module
