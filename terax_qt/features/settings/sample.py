"""A few lines of terminal and of code, in the theme and the fonts that are in force."""

import html

from terax_qt.core.schema import editor, terminal
from terax_qt.ui import fonts
from terax_qt.ui.text import TextBlock
from terax_qt.ui.widgets import Surface, column, row
from terax_qt.ui.workbench import Workbench


class LookSample(Surface):
    """The preview above the settings for colours and fonts."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__("card")
        self._workbench = workbench
        self.terminal, self.code = TextBlock(), TextBlock()
        self.setLayout(row(column(self.terminal), column(self.code), margins=12, spacing=16))
        self.setAccessibleName("Preview")
        workbench.themes.changed.connect(self._show)
        workbench.settings_changed.connect(self._show)
        self._show()

    def _show(self, _keys: object = None) -> None:
        theme, settings = self._workbench.themes.current, self._workbench.settings
        ansi, syntax = theme.terminal.ansi, theme.syntax
        shell = [(ansi[4], "~/shop"), ("", " $ pytest\n"), (ansi[2], "12 passed"), ("", ", ")]
        shell += [(ansi[1], "1 failed\n"), *((colour, "█") for colour in ansi)]
        code = [(syntax["comment"], "# 0O 1lI\n"), (syntax["keyword"], "def ")]
        code += [
            (syntax["function"], "total"),
            ("", "(items):\n  "),
            (syntax["keyword"], "return "),
        ]
        code += [(syntax["number"], "4.90")]
        sizes = settings[terminal.FONT_SIZE], settings[editor.FONT_SIZE]
        self._fill(self.terminal, shell, settings[terminal.FONT_FAMILY], sizes[0])
        self._fill(self.code, code, settings[editor.FONT_FAMILY], sizes[1])

    def _fill(
        self, block: TextBlock, runs: list[tuple[str, str]], family: str, size: float
    ) -> None:
        themes = self._workbench.themes
        font = fonts.monospace(pixels := themes.px(round(size)), family)
        spans = (
            f'<span style="color:{colour or themes.current.foreground}">{html.escape(text)}</span>'
            for colour, text in runs
        )
        style = html.escape(f'font-family:"{font.family()}"; font-size:{pixels}px')
        block.setHtml(f'<div style="{style}; white-space:pre-wrap">{"".join(spans)}</div>')
