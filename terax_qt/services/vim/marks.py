"""Marks and the jump list, which keep to their lines as the text changes."""

from terax_qt.services.vim.buffer import Edit, Pos, VimError, end_of

MAX_JUMPS = 100


class Marks:
    """Holds a buffer's marks and jumps."""

    def __init__(self) -> None:
        self.places: dict[str, Pos] = {"'": Pos(0, 0)}
        self._jumps: list[Pos] = []
        self._jump_index = 0

    def get(self, name: str) -> Pos:
        place = self.places.get("'" if name == "`" else name)
        if place is None:
            raise VimError("Mark not set")
        return place

    def note_jump(self, origin: Pos) -> None:
        self.places["'"] = origin
        self._jumps = [jump for jump in self._jumps[-MAX_JUMPS:] if jump.line != origin.line]
        self._jumps.append(origin)
        self._jump_index = len(self._jumps)

    def travel(self, steps: int, cursor: Pos) -> Pos:
        if self._jump_index == len(self._jumps) and steps < 0 and self._jumps:
            self.note_jump(cursor)
            self._jump_index -= 1
        if not 0 <= self._jump_index + steps < len(self._jumps):
            raise VimError
        self._jump_index += steps
        return self._jumps[self._jump_index]

    def follow(self, edit: Edit) -> None:
        if "\n" in edit.removed or "\n" in edit.added:
            old_end, new_end = end_of(edit.start, edit.removed), end_of(edit.start, edit.added)
            for name, place in list(self.places.items()):
                moved = _moved(place, edit.start, old_end, new_end)
                if moved is None and name.isalpha():
                    del self.places[name]
                else:
                    self.places[name] = moved or Pos(edit.start.line, place.col)
            self._jumps = [
                _moved(jump, edit.start, old_end, new_end) or edit.start for jump in self._jumps
            ]
        self.places["."] = edit.start


def _moved(place: Pos, start: Pos, old_end: Pos, new_end: Pos) -> Pos | None:
    """Return where an edit moves a mark, or None when its line is gone."""
    whole_lines = start.col == old_end.col == new_end.col == 0
    if place.line > old_end.line or (whole_lines and place.line == old_end.line):
        return Pos(place.line + new_end.line - old_end.line, place.col)
    if place.line < new_end.line + (not whole_lines):
        return place
    if place.line == old_end.line and place.col >= old_end.col:
        return Pos(new_end.line, new_end.col + place.col - old_end.col)
    return None
