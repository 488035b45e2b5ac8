"""A Jupyter notebook as cells. What an edit does not touch is written back as it was."""

import json
import os
import re
from typing import Any

from terax_qt.core.errors import TeraxError
from terax_qt.services.files.lines import keep_line_endings, split_lines

_OUTPUT_CHARACTERS = 1500
_COLOURS = re.compile(r"\x1b\[[\d;]*m")


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


class Notebook:
    """A Jupyter notebook. Cells count from 1."""

    def __init__(self, text: str) -> None:
        self._text = text
        try:
            self._data = json.loads(text)
            self._cells: list[dict[str, Any]] = self._data["cells"]
            self.sources = [_joined(cell["source"]) for cell in self._cells]
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise TeraxError(f"It is not a valid notebook: {error}") from None

    def describe(self) -> str:
        """The cells with their outputs, shortened, and pictures only named."""
        parts = []
        for number, (cell, source) in enumerate(zip(self._cells, self.sources, strict=True), 1):
            parts.append(f"[Cell {number}: {cell.get('cell_type')}]\n{source}")
            if output := "\n".join(map(_describe_output, cell.get("outputs") or ())).strip():
                cut = "\n[The rest of the output is left out.]" * (len(output) > _OUTPUT_CHARACTERS)
                parts.append(f"[Output of cell {number}]\n{output[:_OUTPUT_CHARACTERS]}{cut}")
        return "\n".join(parts)

    def replace(self, number: int, source: str) -> None:
        cell = self._cell(number)
        cell["source"] = source if isinstance(cell["source"], str) else split_lines(source)

    def insert(self, number: int, source: str, kind: str) -> None:
        """Insert a cell, which gets that number."""
        if number != len(self._cells) + 1:
            self._cell(number)
        cell: dict[str, Any] = {"cell_type": kind, "metadata": {}, "source": split_lines(source)}
        cell |= {"execution_count": None, "outputs": []} if kind == "code" else {}
        cell |= {"id": os.urandom(4).hex()} if self._data.get("nbformat_minor", 0) >= 5 else {}
        self._cells.insert(number - 1, dict(sorted(cell.items())))

    def delete(self, number: int) -> None:
        self._cell(number)
        del self._cells[number - 1]

    def text(self) -> str:
        old = self._text
        indented = re.match(r"\s*\{\r?\n([ \t]*)", old)
        escapes = old.isascii() and bool(re.search(r"(?<!\\)\\u(?!00[0-7])", old))
        new = json.dumps(self._data, indent=indented[1] if indented else None, ensure_ascii=escapes)
        return keep_line_endings(old, new + old[len(old.rstrip()) :])

    def _cell(self, number: int) -> dict[str, Any]:
        if not 1 <= number <= len(self._cells):
            raise TeraxError(f"There is no cell {number}; the notebook has {len(self._cells)}")
        return self._cells[number - 1]


def _joined(text: str | list[str]) -> str:
    return text if isinstance(text, str) else "".join(text)


def _describe_output(output: dict[str, Any]) -> str:
    data = output.get("data") or {}
    text = _joined(output.get("text") or data.get("text/plain") or "")
    text += "\n".join(output.get("traceback") or ())
    return _COLOURS.sub("", text) + "".join(f" [{kind}]" for kind in data if "image/" in kind)
