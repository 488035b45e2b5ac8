"""Parses bash with tree-sitter, and makes up for the places where its grammar and bash differ."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec

from tree_sitter import Language, Node, Parser

_QUOTED = ("string", "heredoc_body")


@cache
def _language() -> Language:
    """Load the grammar from its binding: its package takes longer to import than a check to run."""
    package = find_spec("tree_sitter_bash")
    folders = package.submodule_search_locations if package else None
    binding = PathFinder.find_spec("tree_sitter_bash._binding", folders)
    assert binding and binding.loader
    module = module_from_spec(binding)
    binding.loader.exec_module(module)
    return Language(module.language())


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def parse(script: str) -> tuple[Node, bool]:
    """The tree, and whether bash is sure to read the script in the same way."""
    source = script.encode(errors="replace")
    root = Parser(_language()).parse(source).root_node
    for _ in range(3):
        if not (root.has_error or b"\\" in source) or (mended := _mend(root, source)) == source:
            break
        source = mended
        root = Parser(_language()).parse(source).root_node
    faithful = not root.has_error and all(
        not gap.strip(b" \t\n") and not _spans_lines(token) for gap, token in _tokens(root, source)
    )
    return root, faithful


def hidden_scripts(text: str) -> list[str]:
    """Substitutions in text that the grammar took as plain, but which bash would run."""
    if "`" not in text and "(" not in text:
        return []
    text = re.sub(r"\\.", "  ", text.replace("\\\n", ""), flags=re.DOTALL)
    scripts = text.split("`")[1::2]
    return scripts + [part.rpartition(")")[0] or part for part in text.split("$(")[1:]]


def _tokens(root: Node, source: bytes) -> Iterator[tuple[bytes, Node | None]]:
    """Each token with the text that the grammar skipped before it."""
    position = 0
    pending = [root]
    while pending:
        node = pending.pop()
        if node.child_count and node.type not in _QUOTED:
            pending += reversed(node.children)
        else:
            yield source[position : node.start_byte], node
            position = node.end_byte
    yield source[position:], None


def _spans_lines(token: Node | None) -> bool:
    return token is not None and token.type == "word" and b"\n" in (token.text or b"")


def _mend(root: Node, source: bytes) -> bytes:
    """Work around line continuations.

    The grammar parts words at backslash-newline, and joins lines at newline-backslash.

    It also takes the brace of `{ls,-l}` for the start of a group.
    """
    pieces = []
    for gap, token in _tokens(root, source):
        text = (token.text or b"") if token else b""
        if _spans_lines(token):
            text = text.replace(b"\\\n", b"").replace(b"\n\\", b"\n''\\")
        elif token and token.type == "{" and source[token.end_byte : token.end_byte + 1].isalpha():
            text = b"''{"
        pieces += [gap.replace(b"\\\n", b"").replace(b"\\ ", b"' '"), text]
    return b"".join(pieces)
