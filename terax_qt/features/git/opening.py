"""Opens git's tabs, or brings forward the one that already shows the same."""

from typing import Any

from terax_qt.core.errors import TeraxError
from terax_qt.features.git.sources import Sources, WindowSource
from terax_qt.features.git.tracker import Tracker
from terax_qt.hosts.base import Host
from terax_qt.services.git.blame import Blame
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.status import GROUPS, Change, read_status
from terax_qt.ui.editors import TextPane
from terax_qt.ui.pane import Pane, State
from terax_qt.ui.workbench import Workbench


def open_change(tracker: Tracker, change: Change, keep: bool = True) -> Pane:
    return _open_change(tracker.workbench, tracker.repository, change, keep)


def open_history(workbench: Workbench, host: Host, root: str, file: str = "") -> Pane:
    return _open(workbench, host, "git-history", {"root": root, "file": file}, keep=True)


def open_tab(tracker: Tracker, kind: str, **state: object) -> Pane:
    repository = tracker.repository
    return _open(tracker.workbench, repository.host, kind, {"root": repository.root, **state}, True)


def show_commit(tracker: Tracker, commit_id: str) -> None:
    pane: Any = open_history(tracker.workbench, tracker.repository.host, tracker.repository.root)
    pane.show_commit(commit_id)


def show_blame_before(tracker: Tracker, blame: Blame) -> None:
    if not blame.earlier:
        tracker.workbench.toast("The file was added in that commit.")
        return
    pane = open_tab(tracker, "git-blame", commit=blame.earlier[0], file=blame.earlier[1])
    pane.go_to(blame.line + 1, 0)


def show_front_blame(source: WindowSource) -> None:
    pane, path = _front_file(source)
    line = pane.view.caret()[0] + 1 if isinstance(pane, TextPane) else 0

    def show(found: tuple[Repository, str]) -> None:
        state = {"root": found[0].root, "commit": "", "file": found[1]}
        _open(source.workbench, pane.host, "git-blame", state, keep=True).go_to(line, 0)

    source.workbench.tasks.run(lambda _: _locate(source.sources, pane.host, path), show)


def show_history(source: WindowSource) -> None:
    workbench, host = source.workbench, source.window.host

    def show(tracker: Tracker) -> None:
        root = tracker.repository.root
        workbench.preload("git-history", lambda: open_history(workbench, host, root))

    source.with_tracker(show)


def show_file_history(sources: Sources, path: str, host: Host | None = None) -> None:
    host = host or sources.workbench.host

    def show(found: tuple[Repository, str]) -> None:
        open_history(sources.workbench, found[0].host, found[0].root, found[1])

    sources.workbench.tasks.run(lambda _: _locate(sources, host, path), show)


def show_front_history(source: WindowSource) -> None:
    pane, path = _front_file(source)
    show_file_history(source.sources, path, pane.host)


def show_front_changes(source: WindowSource) -> None:
    show_file_changes(source.sources, *_front_file(source))


def show_file_changes(sources: Sources, pane: Pane, path: str, line: int = 0) -> None:
    """`line` counts from 1."""

    def find(_: object) -> tuple[Repository, Change]:
        repository, name = _locate(sources, pane.host, path)
        status = read_status(repository)
        for group in sorted(GROUPS, key=lambda group: group == "staged"):
            if change := status.find(group, name):
                return repository, change
        raise TeraxError(f"{name} has no saved changes.")

    def show(found: tuple[Repository, Change]) -> None:
        _open_change(sources.workbench, *found, keep=True).go_to(line, 0)

    sources.workbench.tasks.run(find, show)


def _front_file(source: WindowSource) -> tuple[Pane, str]:
    pane = source.window.pane
    if pane and (path := pane.path()):
        return pane, path
    raise TeraxError("Open a file first.")


def _locate(sources: Sources, host: Host, path: str) -> tuple[Repository, str]:
    info = host.stat(path := host.resolve(path))
    repository = sources.locate(
        host, path if info and info.kind == "folder" else host.paths.dirname(path)
    )
    name = repository.name(path)
    return repository, "" if name in (None, ".") else str(name)


def _open_change(workbench: Workbench, repository: Repository, change: Change, keep: bool) -> Pane:
    state = {"root": repository.root, "file": change.name, "staged": change.group == "staged"}
    return _open(workbench, repository.host, "git-diff", state, keep)


def _open(workbench: Workbench, host: Host, kind: str, state: State, keep: bool) -> Pane:
    window = workbench.window
    for pane in window.panes(window.space):
        if (pane.kind, pane.host) == (kind, host) and pane.save_state() == state:
            pane.transient &= not keep
            window.focus_pane(pane, keyboard=keep)
            return pane
    pane = workbench.create_pane(kind, state, host)
    pane.transient = not keep
    window.add_pane(pane, focus=keep)
    return pane
