"""Everything the user can do, once: the palette, menus, shortcuts and `ctl run` all read this."""

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from PySide6.QtGui import QKeySequence

from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import keys as key_settings
from terax_qt.core.settings import Settings
from terax_qt.ui.pane import Pane

Function = TypeVar("Function", bound=Callable[[Any], object])
ANY_PANE = "*"
# macOS takes Cmd+Option with D, H and M for the Dock, hiding and minimising.
MACOS_KEYS: dict[str, tuple[str, ...]] = {
    "pane.split_down": ("Mod+Shift+D",),
    "space.open_folder": ("Mod+Shift+O", "Mod+Alt+O"),
    "search.project": ("Mod+Shift+F", "Mod+Alt+F"),
    "search.replace": ("Mod+Shift+H",),
    "terminal.start_agents": ("Mod+Shift+M",),
    **{f"pane.resize_{side}": (f"Mod+Control+{side}",) for side in ("left", "right", "up", "down")},
}

# Off macOS, these have an editor's key too, wherever that takes nothing from a terminal.
EDITOR_KEYS = {
    "search.quick_open": "Ctrl+P",
    "search.project": "Ctrl+Shift+F",
    "search.symbols": "Ctrl+T",
    "space.open_folder": "Ctrl+O",
    "pane.close": "Ctrl+W",
}


class Action(NamedTuple):
    """One command of the app, with its id, title and default keys."""

    id: str
    title: str
    function: Callable[[Any], object]
    keys: tuple[str, ...]
    pane: tuple[str, ...]  # the kinds it needs in front; none when it acts on the window
    remote: bool

    @property
    def area(self) -> str:
        return self.id.partition(".")[0]

    def applies(self, front: Pane | None) -> bool:
        if not self.pane:
            return True
        return front is not None and (front.kind in self.pane or ANY_PANE in self.pane)

    def run(self, window: object, front: Pane | None) -> object:
        if not self.applies(front):
            needed = "an open" if ANY_PANE in self.pane else f"a {' or '.join(self.pane)}"
            raise TeraxError(f"{self.id} needs {needed} pane to be active")
        return self.function(front if self.pane else window)


class Actions:
    """The registry of actions and their key bindings."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._by_id: dict[str, Action] = {}

    def __iter__(self) -> Iterator[Action]:
        return iter(self._by_id.values())

    def __contains__(self, action_id: str) -> bool:
        return action_id in self._by_id

    def __getitem__(self, action_id: str) -> Action:
        try:
            return self._by_id[action_id]
        except KeyError:
            raise TeraxError(f"There is no action {action_id!r}") from None

    def register(
        self,
        action_id: str,
        title: str,
        *keys: str,
        pane: str | Sequence[str] = (),
        remote: bool = False,
    ) -> Callable[[Function], Function]:
        """Decorates a function of the window or, given `pane` kinds, of the pane in front.

        `remote` opens it to `ctl run`. Never set it on an action that answers an approval,
        accepts a change or alters permissions.
        """

        def add(function: Function) -> Function:
            assert action_id not in self._by_id, f"{action_id} is registered twice"
            kinds = (pane,) if isinstance(pane, str) else tuple(pane)
            self._by_id[action_id] = Action(action_id, title, function, keys, kinds, remote)
            return function

        return add

    def keys(self, action: Action) -> list[QKeySequence]:
        texts = self._settings[key_settings.BINDINGS].get(action.id, default_keys(action))
        found = [keys for keys in map(parse_keys, texts) if keys.toString()]
        for text, action_id in self._settings[key_settings.EXTRA].items():
            if (owner := self._by_id.get(action_id)) and (keys := parse_keys(text)).toString():
                if not (owner.pane and action.pane) or {*owner.pane} & {*action.pane, ANY_PANE}:
                    is_lost = not owner.pane or bool(action.pane)  # else the pane's comes first
                    found = [it for it in found if not (is_lost and it == keys)]
                found += [keys] * (owner is action)
        return found

    def binding_problem(self) -> str | None:
        for text, action_id in self._settings[key_settings.EXTRA].items():
            if action_id not in self or not parse_keys(text).toString():
                return (
                    f"{key_settings.EXTRA.key}: {text!r} is not a key, or {action_id!r} is not "
                    "an action"
                )
        for action_id, texts in self._settings[key_settings.BINDINGS].items():
            if action_id not in self:
                return f"{key_settings.BINDINGS.key}: there is no action {action_id!r}"
            for text in texts:
                if not parse_keys(text).toString():
                    return (
                        f"{key_settings.BINDINGS.key}: {text!r}, for {action_id}, is not a "
                        "valid shortcut"
                    )
        return None

    def hint(self, action_id: str) -> str:
        """Its first shortcut as the platform writes it, or nothing."""
        keys = self.keys(self[action_id]) if action_id in self else []
        return keys[0].toString(QKeySequence.SequenceFormat.NativeText) if keys else ""

    def with_hint(self, text: str, action_id: str) -> str:
        hint = self.hint(action_id)
        return f"{text} ({hint})" if hint else text


def default_keys(action: Action) -> tuple[str, ...]:
    return MACOS_KEYS.get(action.id, action.keys) if sys.platform == "darwin" else action.keys


def parse_keys(text: str) -> QKeySequence:
    """Parse a key binding.

    `Mod` is Cmd on macOS and Ctrl+Shift elsewhere. `Control` is that key everywhere.

    `Ctrl` is Qt's: Cmd on macOS.
    """
    mac = sys.platform == "darwin"
    names = {"mod": "Ctrl" if mac else "Ctrl+Shift", "control": "Meta" if mac else "Ctrl"}
    names |= {"cmd": "Ctrl" if mac else "Meta", "option": "Alt", "enter": "Return"}
    return QKeySequence(
        "+".join(names.get(part.strip().lower(), part.strip()) for part in text.split("+"))
    )
