"""The definitions in a source file, read with tree-sitter."""

import importlib
import marshal
import sys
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
    ".rs": ("rust", "language"),
    ".java": ("java", "language"),
    **dict.fromkeys((".c", ".h"), ("c", "language")),
    **dict.fromkeys((".sh", ".bash"), ("bash", "language")),
}
_CLASSES = {"class_definition", "class_declaration", "abstract_class_declaration"}
_CLASSES |= {"impl_item", "trait_item", "mod_item", "record_declaration"}
_ONLY_WITH_BODY = {"struct_specifier", "enum_specifier", "union_specifier", "mod_item"}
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
    *("function_item", "function_signature_item", "struct_item", "enum_item", "type_item"),
    *("macro_definition", "constructor_declaration", "type_definition", *_ONLY_WITH_BODY),
}
_WRAPPERS = {"decorated_definition", "export_statement", "lexical_declaration", "type_declaration"}
_WRAPPERS |= {"preproc_if", "preproc_ifdef", "preproc_else"}
_CHUNK = 4096
_FUNCTION_VALUES = {"arrow_function", "function_expression"}
_MAX_SIGNATURE = 140


class Symbol(NamedTuple):
    """A function, class or other definition in a source file."""

    name: str
    line: int
    signature: str
    parent: "Symbol | None"
    last_line: int = 0


def definitions(source: bytes, extension: str) -> list[Symbol]:
    """List a file's top-level definitions, and the members of its classes."""
    # In pieces, between which other threads get the interpreter.
    tree = Parser(_language(*GRAMMARS[extension])).parse(lambda at, _: source[at : at + _CHUNK])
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
        if not (is_definition and (name := _name_of(node))):
            continue
        body = (value or node).child_by_field_name("body")
        if not body and node.type in _ONLY_WITH_BODY:
            continue
        head = source[node.start_byte : body.start_byte if body else node.end_byte]
        words = (head if body else head.partition(b"\n")[0]).decode(errors="replace").split()
        signature = " ".join(words).partition(" #")[0].rstrip(":{ ")[:_MAX_SIGNATURE]
        text = source[name.start_byte : name.end_byte].decode(errors="replace")
        yield (
            symbol := Symbol(text, node.start_point[0] + 1, signature, owner, node.end_point[0] + 1)
        )
        if node.type in _CLASSES and body and not owner:
            yield from _within(body, source, symbol)


def _name_of(node: Node) -> Node | None:
    """C nests a name in declarators, and Rust's `impl` goes by its type."""
    if node.type == "impl_item":
        return node.child_by_field_name("type")
    name = node.child_by_field_name("name")
    while not name and (inner := node.child_by_field_name("declarator")):
        name, node = inner if inner.type.endswith("identifier") else None, inner
    return name


def names_in(sources: list[tuple[bytes, str]]) -> list[list[tuple[str, int, str]]]:
    """For each source and extension, its definitions' names, lines and owners."""
    return [
        [(it.name, it.line, it.parent.name if it.parent else "") for it in definitions(*source)]
        for source in sources
    ]


if __name__ == "__main__":
    sys.stdout.buffer.write(marshal.dumps(names_in(marshal.loads(sys.stdin.buffer.read()))))
