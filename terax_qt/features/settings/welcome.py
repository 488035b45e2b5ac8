"""The first-run page: a few ways to start, with their keys."""

from functools import partial

from terax_qt.ui.pane import Pane
from terax_qt.ui.widgets import STRETCH, Button, Label, Page, column, restyle, row
from terax_qt.ui.workbench import Workbench

_STARTS = (
    ("folder-open", "Open a folder", "space.open_folder"),
    ("sparkle", "Set up a model and ask the agent", "chat.toggle"),
    ("magic-wand", "Say what you want at the prompt", "suggest.open"),
    ("file-search", "Go to a file", "search.quick_open"),
    ("columns", "Split the terminal", "pane.split_right"),
    ("command", "Find any action", "app.palette"),
    ("palette", "Choose a theme", "theme.pick"),
    ("gear-six", "Settings", "settings.open"),
)


class Welcome(Pane):
    """The tab that is shown on first launch."""

    kind = "welcome"
    tab_title = "Welcome"
    tab_icon = "hand-waving"

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench.local)
        self._workbench = workbench
        self.starts: dict[str, Button] = {}
        lines = []
        for icon, text, action_id in _STARTS:
            if action_id in workbench.actions:
                button = Button(text, partial(self._run, action_id), icon=icon, look="flat")
                restyle(button, tone="foreground")
                self.starts[action_id] = button
                lines.append(
                    row(button, STRETCH, Label(workbench.actions.hint(action_id), "muted"))
                )
        about = (
            "This is your own shell. The agent sees the commands that ran in it, and changes "
            "nothing without your permission. Bring a key or a local model: there is no account "
            "and no telemetry."
        )
        done = Button("Start working", self.close_requested.emit, look="primary")
        self._imports = column(spacing=8)
        workbench.tasks.run(lambda _: _importable(), self._offer_imports, owner=self)
        page = Page(
            Label("Welcome to Terax Qt", size="title"),
            Label(about, "muted", wrap=True),
            column(*lines, self._imports, margins=(0, 8, 0, 12), spacing=8),
            row(done, STRETCH),
            width=36,
        )
        self.setLayout(column(page))
        self.setFocusProxy(done)

    def _offer_imports(self, found: dict[str, str]) -> None:
        for source, title in found.items():
            text, start = f"Import your {title} setup", partial(self._import, source)
            self.starts[source] = Button(text, start, icon="download-simple", look="flat")
            restyle(self.starts[source], tone="accent")
            self._imports.addLayout(row(self.starts[source], STRETCH))

    def _import(self, source: str) -> None:
        from terax_qt.features.settings.importing import preview

        preview(self._workbench.window_of(self), source)

    def _run(self, action_id: str) -> None:
        window = self._workbench.window_of(self)
        if window.shell:
            window.focus_pane(window.shell)
        window.run(action_id)


def _importable() -> dict[str, str]:
    from terax_qt.services.importing import sources

    return {name: sources.PROGRAMS[name].title for name in sources.installed()}
