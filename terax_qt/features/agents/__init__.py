"""One place to see every agent in every space, and to answer those that wait."""

from typing import TYPE_CHECKING

from terax_qt.core.lazy import lazy_modules
from terax_qt.ui.pane import PaneKind
from terax_qt.ui.workbench import Window, Workbench

if TYPE_CHECKING:
    from terax_qt.features.agents import overview
else:
    [overview] = lazy_modules(__package__, "overview")


def install(workbench: Workbench) -> None:
    register, last_shown = workbench.actions.register, 0  # the `id` of an agent
    workbench.add_kind(PaneKind("agents", lambda *_: overview.OverviewPane(workbench)))
    register("agents.overview", "Show all agents", "Mod+Alt+W", remote=True)(
        lambda _: workbench.open_single("agents")
    )

    @register("agents.next_waiting", "Go to the next waiting agent", "Mod+Alt+.", remote=True)
    def next_waiting(window: Window) -> None:
        nonlocal last_shown
        if not (waiting := [it for it in workbench.agents() if it.state == "waiting"]):
            workbench.toast("No agent is waiting for you.")
            return
        ids = [id(report.owner) for report in waiting]
        report = waiting[(ids.index(last_shown) + 1) % len(ids) if last_shown in ids else 0]
        last_shown = id(report.owner)
        if window.pane and window.pane.kind == "agents":
            window.pane.go_to(waiting.index(report) + 1, 0)
        else:
            report.reveal()
