"""What reporting the environment adds to a prompt at which nothing has changed."""

import os
import statistics
import tempfile
import threading
import time
from pathlib import Path

from benchmarks.terminal.peers import print_table
from terax_qt.hosts.local import LocalHost
from terax_qt.shell.integration import prepare
from terax_qt.vt.blocks.marks import Secrets
from terax_qt.vt.blocks.tracker import BlockTracker
from terax_qt.vt.session import PtySession
from tests.support.shells import QUIET, write_rc
from tests.support.terminals import program

PROMPTS, FUNCTIONS, VARIABLES = 300, 300, 60
FORMS = {"fish": "function tool{0}; echo {0}; end", "pwsh": "function tool{0} {{ {0} }}"}


class Shell:
    def __init__(self, name: str, home: Path, reports: bool) -> None:
        secrets, self._prompted = Secrets.new(), threading.Semaphore(0)
        self.session = PtySession("ghostty", 1000, 80, 24)
        self._tracker = BlockTracker(self.session, secrets)
        self._tracker.prompted.connect(self._prompted.release)
        env = QUIET | {f"SETTING_{number}": "x" * 40 for number in range(VARIABLES)}
        launch = prepare(LocalHost(), [name], env, secrets, reports)
        assert launch
        self.session.start(program(*launch.argv, cwd=home, env=launch.env))
        if not self._prompted.acquire(timeout=30):
            raise SystemExit(f"{name} did not start. `scripts/test.py` installs it in .tools/bin.")

    def time_prompt(self) -> float:
        """From Enter on an empty command to the next prompt's mark, in milliseconds."""
        while not self._tracker.reading:
            time.sleep(0.001)
        self.session.write(b"#")
        time.sleep(0.02)
        started = time.perf_counter()
        self.session.write(b"\r")
        self._prompted.acquire()
        return (time.perf_counter() - started) * 1000


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as home:
        os.environ["HOME"] = home
        os.environ["PATH"] += f"{os.pathsep}{Path(__file__).parents[1] / '.tools' / 'bin'}"
        for name in ("bash", "zsh", "fish", "pwsh"):
            form = FORMS.get(name, "tool{0}() {{ echo {0}; }}")
            comments = "setopt interactive_comments\n" * (name == "zsh")
            write_rc(Path(home), name, comments + "\n".join(map(form.format, range(FUNCTIONS))))
            shells = [Shell(name, Path(home), reports) for reports in (False, True)]
            times = [[shell.time_prompt() for shell in shells] for _ in range(PROMPTS)]
            without, with_report = map(statistics.median, zip(*times, strict=True))
            figures = (without, with_report, with_report - without)
            rows.append(
                [name, *(f"{ms:.2f} ms" for ms in figures), f"{with_report / without:.2f}×"]
            )
            for shell in shells:
                shell.session.close(wait=True)
    print_table(["Shell", "Without", "With", "Added", "Ratio"], rows)


if __name__ == "__main__":
    main()
