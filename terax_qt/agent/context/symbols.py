"""The definitions in a source file, read with tree-sitter."""

import importlib
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

GRAMMARS = {
    **dict.fromkeys((".py", ".pyi"), ("python", "language")),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), ("javascript", "language")),
    **dict.fromkeys((".ts", ".mts", ".cts"), ("typescript", "language_typescript")),
    ".tsx": ("typescript", "language_tsx"),
    ".go": ("go", "language"),
    **dict.fromkeys((".sh", ".bash"), ("bash", "language")),
}
_CLASSES = {"class_definition", "class_declaration", "abstract_class_declaration"}
_DEFINITIONS = _CLASSES | {
    "function_definition",
    "function_declaration",
    "generator_function_declaration",
    "method_definition",
    "method_declaration",
    "interface_declaration",
    "type_alias_declaration",
    "enum_declaration",
    "type_spec",
}
_WRAPPERS = {"decorated_definition", "export_statement", "lexical_declaration", "type_declaration"}
_FUNCTION_VALUES = {"arrow_function", "function_expression"}
_MAX_SIGNATURE = 140


class Symbol(NamedTuple):
    """A function, class or other definition in a source file."""

    name: str
    line: int
    signature: str
    parent: "Symbol | None"


def definitions(source: bytes, extension: str) -> list[Symbol]:
    """List a file's top-level definitions, and the members of its classes."""
    tree = Parser(_language(*GRAMMARS[extension])).parse(source)
    return list(_within(tree.root_node, source, None))


@cache
def _language(package: str, function: str) -> Language:
    return Language(getattr(importlib.import_module(f"tree_sitter_{package}"), function)())


def _within(parent: Node, source: bytes, owner: Symbol | None) -> Iterator[Symbol]:
    for node in parent.named_children:
        if node.type in _WRAPPERS:
            yield from _within(node, source, owner)
            continue
        value = node.child_by_field_name("value") if node.type == "variable_declarator" else None
        is_definition = node.type in _DEFINITIONS or (value and value.type in _FUNCTION_VALUES)
        if not (is_definition and (name := node.child_by_field_name("name"))):
            continue
        body = (value or node).child_by_field_name("body")
        head = source[node.start_byte : body.start_byte if body else node.end_byte]
        words = (head if body else head.partition(b"\n")[0]).decode(errors="replace").split()
        signature = " ".join(words).partition(" #")[0].rstrip(":{ ")[:_MAX_SIGNATURE]
        text = source[name.start_byte : name.end_byte].decode(errors="replace")
        yield (symbol := Symbol(text, node.start_point[0] + 1, signature, owner))
        if node.type in _CLASSES and body and not owner:
            yield from _within(body, source, symbol)
