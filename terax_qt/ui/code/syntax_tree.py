"""Highlighting from a tree-sitter parse, for the lines on screen only.

Nodes are judged by their kind and their place in the parent. The grammars' own queries take
hundreds of milliseconds to compile, on the thread that paints.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from tree_sitter import Language, Node, Parser, Tree, TreeCursor

CHUNK_LINES = 24
_KINDS = {
    "comment": "comment hash_bang_line",
    "string": "string template_string regex interpreted_string_literal raw_string_literal "
    "rune_literal template_literal_type",
    "number": "number integer float int_literal float_literal imaginary_literal",
    "constant": "true false null undefined none nil iota escape_sequence ellipsis",
    "keyword": "this super",
    "type": "type_identifier predefined_type",
    "property": "property_identifier private_property_identifier field_identifier",
    "attribute": "",
    "function": "",
    "operator": "",
    "tag": "",
    "plain": "template_substitution interpolation",
}
# Brackets keep style 0, as do lines not yet styled: Scintilla pairs only brackets of one style.
_STYLE = {role: 0 if role == "plain" else number for number, role in enumerate(_KINDS, 1)}
ROLES = {role: [number] for role, number in _STYLE.items() if number}
_BY_KIND = {kind: role for role, kinds in _KINDS.items() for kind in kinds.split()}
_NAMES = {"identifier", "property_identifier", "private_property_identifier", "field_identifier"}
_MEMBERS = {
    "member_expression": "property",
    "selector_expression": "field",
    "attribute": "attribute",
}
_TAGS = {"jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element"}
_FUNCTION_VALUES = {"arrow_function", "function_expression"}
_OPERATOR_CHARACTERS = "+-*/%=<>!&|^~?:"
Place = tuple[Node, str | None]  # a node, and the field of its parent that it fills


@cache
def _grammar(name: str) -> Language:
    if name == "go":
        from tree_sitter_go import language
    elif name == "python":
        from tree_sitter_python import language
    elif name == "javascript":
        from tree_sitter_javascript import language
    elif name == "tsx":
        from tree_sitter_typescript import language_tsx as language
    else:
        from tree_sitter_typescript import language_typescript as language
    return Language(language())


class SyntaxTree:
    """A parse tree that follows edits, and gives the styles of a range of the text."""

    def __init__(self, grammar: str) -> None:
        self._parser = Parser(_grammar(grammar))
        self._tree: Tree | None = None
        self._source: bytes | None = None  # None while the tree is behind the text
        self._styled: set[int] = set()

    def forget(self) -> None:
        self._tree = self._source = None

    def note_edit(
        self, start: int, point: tuple[int, int], removed: bytes, inserted: bytes
    ) -> None:
        """Tell the tree of an edit. `point` is the row and the byte column of `start`."""
        self._source = None
        if self._tree:
            ends = (start + len(removed), start + len(inserted))
            self._tree.edit(start, *ends, point, _after(point, removed), _after(point, inserted))

    def new_styles(
        self, lines: Iterable[int], read: Callable[[], bytes], line_start: Callable[[int], int]
    ) -> Iterator[tuple[int, bytes]]:
        """Yield a position and the styles from there, for lines that have none since an edit."""
        if self._source is None or self._tree is None:
            source = self._source = read()
            self._tree = (
                self._parser.parse(source, self._tree) if self._tree else self._parser.parse(source)
            )
            self._styled.clear()
        for chunk in {line // CHUNK_LINES for line in lines} - self._styled:
            self._styled.add(chunk)
            start, end = line_start(chunk * CHUNK_LINES), line_start((chunk + 1) * CHUNK_LINES)
            styles = bytearray(end - start)
            for node, role in _roles(self._tree, self._source, start, end):
                first, last = max(node.start_byte, start) - start, min(node.end_byte, end) - start
                styles[first:last] = bytes((_STYLE[role],)) * (last - first)
            yield start, bytes(styles)


def _after(point: tuple[int, int], text: bytes) -> tuple[int, int]:
    rows = text.count(b"\n")
    return point[0] + rows, len(text) - text.rfind(b"\n") - 1 if rows else point[1] + len(text)


def _roles(tree: Tree, source: bytes, start: int, end: int) -> Iterator[tuple[Node, str]]:
    """List the ranges of each syntax role.

    Outer nodes come first, so inner ones paint over them.
    """
    cursor = tree.walk()
    above: list[Place] = []
    while (node := cursor.node) and node.start_byte < end:
        place = (node, cursor.field_name)
        if above and node.end_byte > start and (role := _role(place, above, source)):
            yield node, role
        if node.child_count and node.type != "regex" and _descend(cursor, node, start):
            above.append(place)
            continue
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return
            above.pop()


def _descend(cursor: TreeCursor, node: Node, start: int) -> bool:
    if node.start_byte < start and cursor.goto_first_child_for_byte(start) is not None:
        return True
    return node.end_byte > start and cursor.goto_first_child()


def _role(place: Place, above: list[Place], source: bytes) -> str | None:
    node, parent = place[0], above[-1][0].type
    kind = node.type
    if not node.is_named:
        if parent in _TAGS:
            return "tag"
        if parent == "predefined_type":
            return None
        if kind[:1].isalpha():
            return "keyword"
        is_operator = kind != ":" and not kind.strip(_OPERATOR_CHARACTERS)
        return "operator" if is_operator and not parent.startswith("type_") else None
    if kind in _NAMES:
        return _name_role(place, above, source[node.start_byte : node.end_byte])
    return _BY_KIND.get(kind)


def _name_role(place: Place, above: list[Place], name: bytes) -> str | None:
    node, field = place
    owner = above[-1][0]
    is_member = field is not None and _MEMBERS.get(owner.type) == field
    if is_member and len(above) > 1:
        field, owner = above[-1][1], above[-2][0]
    kind = owner.type
    if kind in _TAGS:
        return "type" if name[:1].isupper() else "tag"
    if kind in ("jsx_attribute", "decorator"):
        return "attribute"
    if field == "function" or (field == "name" and ("function" in kind or "method" in kind)):
        return "function"
    if kind in ("variable_declarator", "pair") and field != "value":
        value = owner.child_by_field_name("value")
        if value and value.type in _FUNCTION_VALUES:
            return "function"
    if name in (b"self", b"cls"):
        return "keyword"
    if is_member or node.type != "identifier":
        return "property"
    if name[:1].isupper():
        return "constant" if name.isupper() and len(name) > 1 else "type"
    return "type" if kind in ("type", "generic_type") else None
