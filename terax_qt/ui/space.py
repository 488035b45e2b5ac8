"""A named project: its host, its root and its tabs. Hidden spaces keep running."""

from terax_qt.hosts.base import Host
from terax_qt.ui.frame.tab import Tab

# Indices into the theme's terminal palette, so that a space's colour suits every theme.
COLOURS = {"blue": 4, "green": 2, "yellow": 3, "red": 1, "purple": 5, "cyan": 6}


class Space:
    """A set of tabs with a host and a root folder."""

    def __init__(
        self, host: Host, root: str | None = None, name: str = "", colour: str = "blue"
    ) -> None:
        self.host = host
        self.root = root  # pinned; without one the window follows the terminal
        self.keeps_host = False  # else, with no root, it follows the terminal's host too
        self.name = name
        self.colour = colour
        self.tabs: list[Tab] = []
        self.recent: list[Tab] = []  # the same tabs, the one in front first
        self.dock_is_open = False
        self.dock_share = 0.35  # of the room that it has together with the other tabs
        self.kept: dict[str, str] = {}  # what its panels want back after a restart

    @classmethod
    def after(cls, others: list["Space"], host: Host, root: str | None = None) -> "Space":
        """Make a new space, in the colour that follows those of `others`."""
        return cls(host, root, colour=list(COLOURS)[len(others) % len(COLOURS)])

    @property
    def tab(self) -> Tab | None:
        return next((tab for tab in self.recent if self.dock_is_open or not tab.docked), None)

    def row(self, docked: bool) -> list[Tab]:
        """The tabs of the dock, or those of the header."""
        return [tab for tab in self.tabs if tab.docked == docked]

    def front(self, docked: bool) -> Tab | None:
        return next((tab for tab in self.recent if tab.docked == docked), None)

    def raise_tab(self, tab: Tab) -> None:
        self.recent.remove(tab)
        self.recent.insert(0, tab)
        self.dock_is_open |= tab.docked

    def title(self) -> str:
        return self.name or (self.root and self.host.paths.basename(self.root)) or "Default"
