"""What a snapshot for undo costs in a tree of 50,000 files, against `git status`."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.terminal.peers import print_table
from terax_qt.agent.checkpoints import Checkpoints
from terax_qt.hosts.local import LocalHost
from terax_qt.services.store.database import Database

FILES, ROUNDS = 50_000, 15


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def measure(root: Path) -> None:
    def git(*words: str) -> None:
        identity = ("-c", "user.name=Bench", "-c", "user.email=bench@example.invalid")
        subprocess.run(
            ["git", *identity, "-c", "gc.auto=0", *words], cwd=root, check=True, capture_output=True
        )

    paths = [root / f"package{n // 1000}/module{n // 20}/file{n}.py" for n in range(FILES)]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"# {path.name}\n" + "value = compute(value)\n" * 80)
    time.sleep(1)  # git reads again whatever changed in the second of its index
    git("init")
    git("add", "-A")
    git("commit", "-m", "start")
    checkpoints = Checkpoints(Database(), LocalHost(), "bench")
    checkpoints.cover_commands(str(root), print_notice, lambda: 0)

    def command(changed: int) -> tuple[float, float]:
        watching = checkpoints.watching()
        before = timed(watching.__enter__)
        for path in paths[:changed]:
            path.write_text(f"# {time.time()}\n")
        return before, timed(lambda: watching.__exit__(None, None, None))

    first = command(0)[0]
    rounds = [(timed(lambda: git("status")), *command(10)) for _ in range(ROUNDS)]
    status, before, after = map(statistics.median, zip(*rounds, strict=True))
    figures = {
        "`git status`": status,
        "Before a command": before,
        "After one that changed 10 files": after,
        "The first in a workspace": first,
    }
    rows = [[name, f"{ms:,.0f} ms", f"{ms / status:.2f}×"] for name, ms in figures.items()]
    print_table(["", "Median", "Ratio"], rows)


def print_notice(event: object) -> None:
    if text := getattr(event, "text", ""):
        print(text)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TERAX_QT_HOME"] = f"{folder}/app"
        measure(Path(folder, "tree"))
