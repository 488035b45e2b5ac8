"""Opens the unsaved buffers that an ended process left, where the restored layout has not."""

from terax_qt.core.errors import TeraxError
from terax_qt.services.files.backups import Backups, Header
from terax_qt.ui.workbench import Workbench


def recover(workbench: Workbench) -> None:
    def reopen(headers: list[Header]) -> None:
        if not workbench.windows:
            return
        editors = (pane for pane in workbench.panes() if pane.kind == "editor")
        shown = {(pane.host.name, _name(pane.save_state() or {})) for pane in editors}
        window = workbench.window
        front, keyboard = window.pane, window.pane_has_keyboard()
        for header in headers:
            if (header.host, header.name) not in shown:
                _open(workbench, header)
        window.focus_pane(front, keyboard or not front)

    workbench.tasks.run(lambda _: Backups().waiting(), reopen)


def _name(state: dict[str, str]) -> str | None:
    return state.get("path") or state.get("untitled")


def _open(workbench: Workbench, header: Header) -> None:
    try:
        host = workbench.host_named(header.host)
    except (TeraxError, OSError) as error:
        workbench.toast(
            f"Unsaved changes to {header.name} are kept until its host can be reached. {error}",
            "error",
        )
        return
    state = {"path" if host.paths.isabs(header.name) else "untitled": header.name}
    workbench.window.add_pane(workbench.create_pane("editor", state, host), focus=False)
