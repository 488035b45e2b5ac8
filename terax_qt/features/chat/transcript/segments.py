"""Cuts streamed Markdown into prose and code. Finished segments are never parsed again. No Qt."""

from __future__ import annotations

import functools
import html
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from terax_qt.features.chat.transcript import file_links

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_core import StateCore
    from markdown_it.token import Token

# While it streams, prose is closed off at about this size, so an update costs the same throughout.
PROSE_CHARACTERS = 1200
# The most that is parsed and laid out at once. A longer table, list or paragraph is cut in pieces.
WINDOW = 4000
# Past either limit the rest of an answer is plain text, which is laid out only where it is seen.
MAX_SEGMENTS = 150
MAX_FORMATTED = 100_000


class Segment(NamedTuple):
    """A stretch of prose, or one code block."""

    text: str  # HTML for prose
    language: str | None = None  # None for prose


class Splitter:
    """Splits a growing text into segments."""

    def __init__(self) -> None:
        self._closed: list[Segment] = []
        self._source = ""  # of the closed segments
        self._table_head = ""  # of a table that was cut, for its next piece
        self.behind = False  # the last call stopped before the end of the text

    def split(self, text: str, windows: int | None = None) -> list[Segment]:
        """The segments of `text`, parsing at most that many `windows` of what is new in it."""
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if not text.startswith(self._source):
            self._closed, self._source, self._table_head = [], "", ""
        still_open = None
        for _ in itertools.islice(itertools.count(), windows):
            if (still_open := self._advance(text[len(self._source) :])) is not None:
                break
        self.behind = still_open is None
        return [*self._closed, *(still_open or ())]

    def _advance(self, rest: str) -> list[Segment] | None:
        """Closes what it can of one window. At the end of the text, returns what stays open."""
        if len(self._closed) >= MAX_SEGMENTS or len(self._source) >= MAX_FORMATTED:
            return [Segment(rest, "")] if rest.strip() else []
        source = self._table_head + rest[:WINDOW]
        lines = source.split("\n")
        blocks = _parse(source)
        found = _segments(blocks, lines)
        # The last line may yet turn into something that belongs to the block before it.
        starts = [line for line, _ in found if line < len(lines) - 1]
        done = starts.index(starts[-1]) if starts else 0  # a list may be several segments
        if done:
            self._close(_joined(lines[: starts[done]]), [segment for _, segment in found[:done]])
        if len(rest) <= WINDOW:
            return [segment for _, segment in found[done:]]
        if done:
            return None
        if blocks and blocks[0][0].type == "fence" and not self._table_head:
            return self._long_fence(rest, blocks[0][0], lines)
        piece, head = _first_piece(blocks, lines)
        if len(piece) <= len(self._table_head):
            piece, head = source, ""
        self._close(piece, [one for _, one in _segments(_parse(piece), piece.split("\n"))])
        self._table_head = head
        return None

    def _close(self, source: str, segments: list[Segment]) -> None:
        self._closed += segments
        self._source += source[len(self._table_head) :]
        self._table_head = ""

    def _long_fence(self, rest: str, fence: Token, lines: list[str]) -> list[Segment] | None:
        """Code stays in one piece, so that it can be copied. Only its end is looked for."""
        line = _start(fence)
        start = len(_joined(lines[: line + 1]))
        closing = rf"\n {{0,3}}{fence.markup}{fence.markup[0]}*[ \t]*(\n|\Z)"
        end = re.compile(closing).search(rest, start - 1)
        code = rest[start : end.start()] if end else rest[start:].removesuffix("\n")
        if indent := lines[line].index(fence.markup):
            code = re.sub(rf"(?m)^ {{1,{indent}}}", "", code)
        segment = Segment(code, _language(fence))
        if not (end and end[1]):
            return [segment]
        self._close(rest[: end.end()], [segment])
        return None


def _first_piece(blocks: list[list[Token]], lines: list[str]) -> tuple[str, str]:
    """Where to cut a full window: the text before the cut, and a table's head to repeat after."""
    last = len(lines) - 1  # it is not whole
    starts = [start for block in blocks if (start := _start(block[0])) < last]
    if starts and starts[-1]:
        return _joined(lines[: starts[-1]]), ""
    first = blocks[0] if starts else []
    if first and first[0].type == "table_open" and first[0].map and first[0].map[1] >= last > 3:
        return _joined(lines[: last - 1]), _joined(lines[:2])
    items = [_start(one) for one in first if one.type == "list_item_open" and one.level == 1]
    if cut := max(items, default=0) or last:
        return _joined(lines[:cut]), ""
    return lines[0][: lines[0].rfind(" ") + 1], ""


def _segments(blocks: list[list[Token]], lines: list[str]) -> list[tuple[int, Segment]]:
    """Each with the line that it starts on."""
    parser = load_parser()
    found: list[tuple[int, Segment]] = []
    room = 0
    for block in blocks:
        first = block[0]
        start, end = first.map or (0, 0)
        size = sum(map(len, lines[start:end]))
        if first.type in ("fence", "code_block"):
            found.append((start, Segment(first.content.removesuffix("\n"), _language(first))))
            room = 0
        elif first.type == "table_open":
            found.append((start, Segment(parser.renderer.render(block, parser.options, {}))))
            room = 0
        elif any(token.type == "fence" for token in block):
            found += [(start, segment) for segment in _around_code(block)]
            room = 0
        else:
            rendered = parser.renderer.render(block, parser.options, {})
            if room > 0:
                found[-1] = (found[-1][0], Segment(found[-1][1].text + rendered))
                room -= size
            else:
                found.append((start, Segment(rendered)))
                room = PROSE_CHARACTERS - size
    return found


def _around_code(block: list[Token]) -> Iterator[Segment]:
    """Cut a list or a quotation at each fence, and take its numbers and indents up again after."""
    parser = load_parser()
    ancestors: list[Token] = []
    left_open = 0  # how many of them were opened before the last cut, and have no tag in `pieces`
    pieces: list[str] = []
    closers: list[str] = []

    def cut() -> Iterator[Segment]:
        if re.search(r"<li|>[^<]", "".join(pieces).replace("\n", "")):
            yield Segment("".join(pieces) + "".join(reversed(closers)))
        pieces.clear()
        closers.clear()

    for index, token in enumerate(block):
        if token.type == "fence":
            yield from cut()
            yield Segment(token.content.removesuffix("\n"), _language(token))
            left_open = len(ancestors)
        elif token.nesting < 0:
            ancestors.pop()
            left_open = min(left_open, len(ancestors))
            pieces.append(closers.pop() if closers else "")
        else:
            depth = sum(each.tag in ("ol", "ul", "blockquote") for each in ancestors)
            is_first = bool(left_open) and len(ancestors) == left_open
            if token.tag == "li" and is_first:
                tag, left_open = ancestors[-1].tag, left_open - 1
                pieces.append(f'<{tag} start="{token.info or 1}" style="-qt-list-indent:{depth}">')
                closers.append(f"</{tag}>")
            if token.type == "paragraph_open" and is_first:
                pieces.append(f'<p style="-qt-block-indent:{depth}">')
                closers.append("</p>")
            else:
                pieces.append(parser.renderer.render(block[index : index + 1], parser.options, {}))
                closers += [f"</{token.tag}>" * (not token.hidden)] * token.nesting
            ancestors += [token] * token.nesting
    yield from cut()


def _joined(lines: list[str]) -> str:
    return "".join(line + "\n" for line in lines)


def _start(token: Token) -> int:
    return token.map[0] if token.map else 0


def _language(code: Token) -> str:
    return next(iter(code.info.split()), "")


def _parse(source: str) -> list[list[Token]]:
    """The tokens of each top-level block."""
    blocks: list[list[Token]] = []
    for token in load_parser().parse(source):
        if token.level == 0 and token.nesting >= 0:
            blocks.append([])
        blocks[-1].append(token)
    return blocks


@functools.cache
def load_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.core.ruler.push("file_links", _link_files)
    parser.add_render_rule("image", _image_as_link)
    parser.core.ruler.after("inline", "task_boxes", _mark_tasks)
    parser.add_render_rule("table_open", lambda *_: '<table cellspacing="0">')
    return parser


def _mark_tasks(state: StateCore) -> None:
    for item, text in zip(state.tokens, state.tokens[2:], strict=False):
        first = text.children[0] if item.type == "list_item_open" and text.children else None
        if first and first.type == "text" and (box := re.match(r"\[([ xX])\] ", first.content)):
            item.attrSet("class", "unchecked" if box[1] == " " else "checked")
            first.content = first.content[box.end() :]


def _link_files(state: StateCore) -> None:
    """Makes a link of each `path:line` that is not in one already."""
    for block in state.tokens:
        in_link = False
        for token in block.children or ():
            if token.type in ("link_open", "link_close"):
                in_link = token.type == "link_open"
                if in_link:
                    address = str(token.attrGet("href"))
                    token.attrSet("href", file_links.normalised_address(address))
            elif token.type in ("text", "code_inline") and not in_link and ":" in token.content:
                is_code = token.type == "code_inline"
                linked = file_links.with_links(token.content, is_code)
                token.type = "html_inline"
                token.content = f"<code>{linked}</code>" if is_code else linked


def _image_as_link(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """Show an image as a link: loading it would let a prompt injection send data out."""
    token = tokens[index]
    address = html.escape(str(token.attrGet("src")))
    return f'<a href="{address}">[image: {html.escape(token.content) or address}]</a>'
