"""What was found in another program's configuration, in our own terms."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import Setting
from terax_qt.services.importing.keys import shortcut

ANSI_NAMES = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
PIXELS_A_POINT = 1 if sys.platform == "darwin" else 4 / 3

# By `background`, `foreground`, `cursor`, `selection`, `0` to `15`, or a theme's `SECTION.NAME`.
Colours = dict[str, str]


@dataclass
class Setup:
    """Colours, settings and shortcuts, and a line for each thing that has no counterpart."""

    name: str = ""  # of the colour scheme
    schemes: list[Colours] = field(default_factory=list)  # one, or a dark and a light one
    settings: dict[Setting[Any], object] = field(default_factory=dict)
    keys: dict[str, str] = field(default_factory=dict)  # the action for each shortcut
    skipped: list[str] = field(default_factory=list)

    def skip(self, what: str, why: str = "") -> None:
        if (line := f"{what} ({why})" if why else what) not in self.skipped:
            self.skipped.append(line)

    def take(self, name: str, setting: Setting[Any], read: Callable[[], object]) -> None:
        """Set a setting from their option `name`. A value that does not fit is skipped."""
        try:
            value = read()
            if isinstance(value, float):
                value = round(value) if setting.shape is int else round(value, 2)
            self.settings[setting] = setting.validate(value)
        except (TeraxError, ValueError, TypeError, LookupError, AttributeError, OverflowError):
            self.skip(name, "Terax Qt has no equivalent for its value")

    def take_all(self, options: Mapping[str, Any], table: "Table") -> None:
        """Take the options that are in `table`, and list the others."""
        for name, value in options.items():
            for setting, convert in table.get(name, ()):
                self.take(name, setting, lambda: convert(value))  # noqa: B023
            if name not in table:
                self.skip(name)

    def colour(self, colours: Colours, role: str, name: str, value: object) -> None:
        """A translucent colour is blended with the background, if that is known by now."""
        from coloraide import Color

        text = re.sub(r"^(?:0x|#)?(?=[0-9a-f]{3,8}$)", "#", str(value).strip().lower())
        if parts := re.fullmatch(r"rgb:(\w{2})\w*/(\w{2})\w*/(\w{2})\w*", text):
            text = "#" + "".join(parts.groups())
        try:
            found = Color(text if "(" in text else text.replace(" ", "")).convert("srgb").fit()
        except ValueError:
            self.skip(name, f"{str(value)[:40]} is not a fixed colour")
            return
        layers = [found, Color(colours.get("background", "black"))]
        colours[role] = Color.layer(layers, space="srgb").to_string(hex=True)

    def bind(
        self, theirs: str, parts: Iterable[str], action: str | None, in_shell: bool = True
    ) -> None:
        """Give `action` the shortcut made of `parts`. `theirs` names the binding in messages."""
        keys = shortcut(parts)
        if not action or not keys:
            self.skip(theirs, "these keys cannot be bound" * bool(action))
        elif in_shell and re.fullmatch(r"Control\+[A-Z\[\]\\]", keys):
            self.skip(theirs, "the shell needs these keys")
        else:
            self.keys[keys] = action


Table = Mapping[str, Iterable[tuple[Setting[Any], Callable[[Any], object]]]]


def points(value: str | float) -> float:
    return float(value) * PIXELS_A_POINT


def flag(value: object) -> bool:
    words = {"true": True, "yes": True, "y": True, "false": False, "no": False, "n": False}
    return words[str(value).lower() or "true"]


def flattened(tree: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested tables as one, with dotted names."""
    flat: dict[str, Any] = {}
    for name, value in tree.items():
        nested = isinstance(value, dict)
        flat |= flattened(value, f"{prefix}{name}.") if nested else {f"{prefix}{name}": value}
    return flat
