"""Vim's registers."""

from typing import Literal, NamedTuple

from terax_qt.services.vim.buffer import VimError, VimWindow

Shape = Literal["char", "line", "block"]
CLIPBOARD = ("+", "*")
READ_ONLY = (".", ":", "/")


class Register(NamedTuple):
    """The text in one register.

    Whole lines end in a line break; the rows of a block are separated by one.
    """

    text: str
    shape: Shape = "char"
    width: int = 0


def is_register(name: str) -> bool:
    return len(name) == 1 and name.isascii() and (name.isalnum() or name in '"-_+*.:/')


class Registers:
    """Holds yanked, deleted and recorded text."""

    def __init__(self) -> None:
        self.contents: dict[str, Register] = {}
        self.unnamed_is_clipboard = False
        self._unnamed = "0"

    def get(self, name: str, window: VimWindow) -> Register:
        if name == "_":
            return Register("")
        key = self._unnamed if name in ("", '"') else name.lower()
        if name in CLIPBOARD or (not name and self.unnamed_is_clipboard):
            text, ours = window.clipboard(), self.contents.get(self._unnamed)
            if ours and ours.text == text:
                return ours
            if text:
                return Register(text, "line" if text.endswith("\n") else "char")
        elif key in self.contents:
            return self.contents[key]
        raise VimError(f"Nothing in register {name or chr(34)}")

    def yanked(self, name: str, value: Register, window: VimWindow) -> None:
        if name != "_":
            self._store(name if name not in ("", '"') else "0", value)
            self._share(name, window)

    def deleted(self, name: str, value: Register, window: VimWindow, is_big: bool) -> None:
        if name == "_":
            return
        if name:
            self._store(name if name != '"' else "0", value)
        if is_big:
            for number in range(8, 0, -1):
                if moved := self.contents.pop(str(number), None):
                    self.contents[str(number + 1)] = moved
            self.contents["1"] = value
            if not name.isupper():
                self._unnamed = "1"
        if not name and value.shape != "line" and "\n" not in value.text:
            self._store("-", value)
        self._share(name, window)

    def record(self, name: str, keys: str) -> None:
        unnamed = self._unnamed
        self._store(name, Register(keys))
        self._unnamed = unnamed

    def _store(self, name: str, value: Register) -> None:
        if name in READ_ONLY:
            raise VimError(f"Register {name} is read-only")
        if name.isupper() and (old := self.contents.get(name.lower())):
            value = _joined(old, value)
        self._unnamed = name.lower()
        self.contents[self._unnamed] = value

    def _share(self, name: str, window: VimWindow) -> None:
        if name in CLIPBOARD or (not name and self.unnamed_is_clipboard):
            window.set_clipboard(self.contents[self._unnamed].text)


def _joined(old: Register, new: Register) -> Register:
    if "line" in (old.shape, new.shape):
        parts = (part.text + "\n" * (part.shape != "line") for part in (old, new))
        return Register("".join(parts), "line")
    return old._replace(text=old.text + "\n" * (old.shape == "block") + new.text)
