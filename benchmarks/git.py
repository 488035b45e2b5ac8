"""The history tab and the changes panel on a large repository, against git's own commands.

Run under a display, or with QT_QPA_PLATFORM=offscreen. Ours is timed in a real window, from the
action until the rows are painted. The peer writes to a pipe.
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.long_history import COMMITS, file_name, make_repository
from terax_qt.app.assembly import assemble
from terax_qt.app.guards import collect_on_this_thread
from terax_qt.core.settings import Settings
from terax_qt.features.git import history_commands as commands
from terax_qt.features.git.opening import open_tab
from terax_qt.services.git.operations import Revision
from terax_qt.ui.space import Space
from terax_qt.ui.workbench import Window

ROUNDS = 5
FRAME_MS = 16
CHANGED_FILES = 100


def until(done: Callable[[], object], every_ms: int = 1) -> None:
    loop = QEventLoop()
    timer = QTimer(interval=every_ms, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: done() and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def git(window: Window, *arguments: str) -> None:
    subprocess.run(["git", *arguments], cwd=window.root, stdout=subprocess.PIPE, check=True)


def open_history(window: Window, everything: bool = False) -> None:
    window.run("git.history")
    until(lambda: window.pane and window.pane.commits.count)
    if everything:
        until(lambda: not window.pane.loader.loading)
        assert window.pane.commits.count > COMMITS
    window.pane.commits.viewport().repaint()


def refresh(window: Window) -> None:
    loop, source = QEventLoop(), window.panel("git").source
    source.refreshed.connect(loop.quit)
    source.tracker.refresh()
    loop.exec()


def rest(window: Window) -> None:
    if window.pane:
        window.discard(window.pane)
    end = time.monotonic() + 0.3
    until(lambda: window.workbench.tasks.idle and time.monotonic() > end, 20)


def compare(window: Window, name: str, ours: Callable[[], object], command: str) -> None:
    mine, peer = [], []
    for _ in range(ROUNDS):
        rest(window)
        peer.append(timed(partial(git, window, *command.split())))
        mine.append(timed(ours))
    times = f"{median(mine) * 1e3:.0f} ms | `git {command}` | {median(peer) * 1e3:.0f} ms"
    print(f"| {name} | {times} | {median(mine) / median(peer):.2f} |", flush=True)


def scrolling(window: Window) -> str:
    """A page a frame, from the first rows until the last commit has arrived."""
    rest(window)
    open_history(window)
    pane, frames = window.pane, []

    def scroll() -> bool:
        bar = pane.commits.verticalScrollBar()
        bar.setValue(bar.value() + bar.pageStep())
        pane.commits.viewport().repaint()
        frames.append(time.perf_counter())
        return not pane.loader.loading and len(frames) > 1

    until(scroll, FRAME_MS)
    gaps = sorted((after - before) * 1e3 for before, after in pairwise(frames))
    return f"median {median(gaps):.0f} ms, longest {gaps[-1]:.0f} ms, of {len(gaps)}"


def operations(window: Window) -> None:
    """The window's longest pause during each, with the graph open and scrolled far down."""
    git(window, "checkout", ".")
    git(window, "config", "user.name", "A")
    git(window, "config", "user.email", "a@example.com")
    rest(window)
    open_history(window, everything=True)
    graph, tracker = window.pane, window.panel("git").source.tracker
    rows = graph.commits
    rows.verticalScrollBar().setValue(50_000)
    top = rows.history.commit(50_000).id
    for branch in ("side", "topic"):
        git(window, "switch", "-c", branch, "HEAD~" if branch == "topic" else "HEAD")
        Path(window.root, branch).write_text(branch)
        git(window, "add", branch)
        git(window, "commit", "-m", branch)
    side, file = Revision("refs/heads/side", "side"), file_name(37)

    def answering(start: Callable[[], object], button: str) -> None:
        start()
        until(lambda: QApplication.activeModalWidget())
        QApplication.activeModalWidget().buttons[button].click()

    undo = partial(answering, partial(window.run, "git.undo"), "Undo")
    steps = [
        ("Merge", partial(commands.merge, tracker, side)),
        ("Undo", undo),
        ("Cherry-pick", partial(commands.cherry_pick, tracker, side)),
        ("Revert", partial(commands.revert, tracker, commands.HEAD)),
        ("Rebase", partial(commands.rebase, tracker, side)),
        ("Reset", partial(answering, partial(commands.reset, tracker, side), "Hard")),
        ("Compare", partial(open_tab, tracker, "git-compare", base="HEAD~5000", target="HEAD")),
        ("Edit history", partial(commands.edit_history, tracker)),
        ("Blame", partial(open_tab, tracker, "git-blame", file=file, commit="")),
    ]
    ticks: list[float] = []
    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    for name, step in steps:
        quiet(window)
        ticks[:] = [time.perf_counter()]
        step()
        quiet(window)
        print(f"{name}: {max(b - a for a, b in pairwise(ticks)) * 1e3:.0f} ms at the longest")
    assert rows.history.commit(rows.verticalScrollBar().value()).id == top
    assert not [text for text in window.toasts.shown if "failed" in text], window.toasts.shown


def quiet(window: Window) -> None:
    for _ in range(2):
        end = time.monotonic() + 0.4
        until(lambda end=end: window.workbench.tasks.idle and time.monotonic() > end, 20)


def measure(root: Path) -> None:
    workbench = assemble(Settings())
    window = workbench.new_window(Space(workbench.local, str(root)))
    workbench.present(window)
    panel = window.show_panel("git")
    until(lambda: panel.list.count and workbench.tasks.idle, 20)
    print("| What | Ours | Peer | Its time | Ratio |\n|---|---|---|---|---|")
    compare(window, "Status refresh", partial(refresh, window), "status")
    for suffix in ("", ", with a commit-graph file"):
        if suffix:
            git(window, "commit-graph", "write", "--reachable")
        compare(
            window, f"First screen{suffix}", partial(open_history, window), "log --graph -n 200"
        )
        whole = partial(open_history, window, everything=True)
        compare(window, f"Whole history{suffix}", whole, "log --graph --oneline")
    print(f"\nFrames while loading and scrolling, {FRAME_MS} ms apart at best: {scrolling(window)}")
    operations(window)
    workbench.close()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "project")
        os.environ.update(TERAX_QT_HOME=f"{folder}/home", GIT_CONFIG_GLOBAL=os.devnull)
        make_repository(root)
        for number in range(1, CHANGED_FILES + 1):
            (root / file_name(number * 37)).write_text("changed")
        time.sleep(1)  # git rereads files that are as new as its index
        subprocess.run(["git", "status"], cwd=root, stdout=subprocess.DEVNULL, check=True)
        application = QApplication([])
        collect_on_this_thread(application)
        measure(root)


if __name__ == "__main__":
    main()
