"""GitHub-flavoured Markdown as the HTML that Qt's text documents understand."""

import html
import re
from functools import partial

from markdown_it import MarkdownIt
from markdown_it.token import Token

from terax_qt.ui.theme import highlight
from terax_qt.ui.theme.model import Theme

_BOXES = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}
_FRONT_MATTER = re.compile(r"\A---\n(\w.*?\n)---\n", re.DOTALL)
_INLINE_TAG = re.compile(
    r"\s*<(a|b|big|code|em|font|i|img|kbd|picture|s|small|span|strong|sub|sup|u)[\s/>]", re.I
)


def render(source: str, theme: Theme) -> str:
    parser = MarkdownIt("gfm-like", {"highlight": partial(_coloured, theme)})
    tokens = parser.parse(_FRONT_MATTER.sub(r"```yaml\n\1```\n", source.replace("\r\n", "\n")))
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            _name_heading(tokens[index + 1])
        elif token.type == "html_block" and _INLINE_TAG.match(token.content):
            token.content = f"<p>{token.content}</p>"  # or Qt adds it to the block before
        elif token.type == "list_item_open" and tokens[index + 1].type == "paragraph_open":
            first = (tokens[index + 2].children or [token])[0]
            if first.type == "text" and first.content[:4] in _BOXES:
                first.content = _BOXES[first.content[:4]] + first.content[4:]
                token.attrSet("style", "list-style-type: none")
    page: str = parser.renderer.render(tokens, parser.options, {})
    # Qt pads table cells and not blocks.
    box = f'<table class="code" width="100%" bgcolor="{theme.surface}"><tr><td class="code">'
    page = page.replace("<pre><code", f"{box}<pre><code")
    return re.sub(r"\n?</code></pre>", "</code></pre></td></tr></table>", page)


def style_sheet(theme: Theme, monospace: str, font_px: int) -> str:
    # A line height in percent would leave a gap below a picture, in proportion to its height.
    return f"""
        a {{ color: {theme.accent}; text-decoration: none }}
        p, li {{ line-height: {font_px * 0.35:.0f}px; -qt-line-height-type: line-distance }}
        h1, h2, h3 {{ margin-top: 18px; font-weight: 600 }}
        code, pre {{ font-family: "{monospace}" }}
        pre {{ white-space: pre-wrap }}
        blockquote {{ color: {theme.muted}; margin-left: 16px }}
        table {{ border-collapse: collapse; margin-top: 8px }}
        th, td {{ border: 1px solid {theme.border}; padding: 5px 10px }}
        td.code {{ padding: 10px }}
    """


def _name_heading(inline: Token) -> None:
    slug = re.sub(r"[^\w -]", "", inline.content.lower()).replace(" ", "-")
    anchor = Token("html_inline", "", 0, content=f'<a name="{slug}"></a>')
    inline.children = [anchor, *(inline.children or ())]


def _coloured(theme: Theme, code: str, language: str, _attributes: str) -> str:
    units, at = code.encode("utf-16-le", "replace"), 0
    pieces: list[str] = []

    def text(start: int, end: int) -> str:
        return html.escape(units[start * 2 : end * 2].decode("utf-16-le", "replace"))

    for start, end, token in highlight.spans(code, language):
        colour = theme.syntax[token]
        pieces += text(at, start), f'<span style="color: {colour}">{text(start, end)}</span>'
        at = end
    return "".join(pieces) + text(at, len(units))
