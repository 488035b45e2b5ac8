"""`python -m benchmarks.soak [MINUTES]`: seeded work in 20 panes of the real program.

Floods, edits, git changes, new tabs and agent turns take turns. It prints memory, threads and
descriptors over time, and the longest gaps between the ticks of a 5 ms timer on the GUI thread.
"""

import json
import os
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path

import psutil

from benchmarks.terminal.peers import print_table
from benchmarks.terminal.workloads import KINDS, workload
from terax_qt.core import paths
from tests.support.app import App
from tests.support.git import Repo
from tests.support.model_server import ModelServer, call, say
from tests.support.waiting import wait_for

TABS, PANES_A_TAB, FILES, SAMPLES, SHOWN = 5, 4, 200, 10, 20
STALLS = Path(__file__).with_name("stalls.py")
SOURCE = "".join(f"def function_{n}(value):\n    return value + {n}\n\n\n" for n in range(300))
ANSWER = "The value is **raised by one**.\n\n```python\nprint(value + 1)\n```\n\n" * 5


class Watched(App):
    """The main instance, so that it also saves its layout."""

    def __init__(self, folder, project):
        self._stalls = folder / "stalls"
        command = [sys.executable, "-P", str(STALLS), str(self._stalls)]
        super().__init__([project], project, listen=False, command=command)
        self.wait_until_up()

    def gaps(self, since=0):
        """Milliseconds, and where the GUI thread was; the longest first."""
        noted = map(json.loads, self._stalls.read_text().splitlines())
        return sorted(((gap, place) for at, gap, place in noted if at >= since), reverse=True)


@contextmanager
def stage(*settings):
    """A private home, a repository and a scripted model."""
    with tempfile.TemporaryDirectory(prefix="tq") as name, closing(ModelServer()) as model:
        folder = Path(name)
        own = {"HOME": name, "XDG_RUNTIME_DIR": name, "TERAX_QT_HOME": f"{name}/terax"}
        os.environ.update(own, SHELL="/bin/bash", TERAX_QT_NO_DISCOVERY="1", LANG="C.UTF-8")
        (folder / ".gitconfig").write_text("[user]\nname = Soak\nemail = soak@example.invalid\n")
        paths.settings_file().parent.mkdir(parents=True)
        lines = [f'models.default = "{model.model}"', model.overrides[-1], 'agent.mode = "auto"']
        paths.settings_file().write_text("\n".join([*lines, *settings]))
        yield folder, Repo.create(folder / "project"), model


class Work:
    def __init__(self, app, folder, repo, model):
        self.app, self.folder, self.repo, self.model = app, folder, repo, model
        self.rng, self.turns = random.Random(1), 0

    def flood(self):
        self.app.run(f"tab.go_{self.rng.randint(1, TABS)}")
        self.app.run("pane.next")
        self.app.send(f"cat ~/flood{self.rng.randrange(len(KINDS))}; printf '\\e[m'\r")

    def edit(self):
        self.app.open(self.repo.path / f"module{self.rng.randrange(FILES)}.py")
        self.app.wait_text("function_")
        self.app.type(f"# Note {self.rng.random()}\n")
        self.app.key("ctrl+s")
        wait_for(lambda: not any(tab["modified"] for tab in self.app.tabs()))
        self.app.run("tab.close")

    def git(self):
        for number in self.rng.sample(range(FILES), 20):
            self.repo.write(f"data/{number}.txt", str(self.rng.random()))
        self.app.run("git.changes")
        self.app.run("git.stage_all")
        self.repo.git("commit", "-qm", "Change the data", check=False)
        self.app.run("git.history")
        time.sleep(0.5)
        self.app.run("tab.close")
        self.app.run("explorer.focus")

    def tab(self):
        self.app.run("tab.new")
        self.app.command("ls -l; seq 3000")
        self.app.run("tab.close")

    def agents(self):
        """Three chats stream at once, and are closed again."""
        asked, go_on = len(self.model.requests), threading.Event()
        self.model.script(*[say(ANSWER, hold=go_on)] * 3)
        for number in range(1, 4):
            self.app.run("chat.new")
            self.app.type(f"Look at part {number}\n")
            wait_for(lambda number=number: len(self.model.requests) == asked + number, timeout=120)
        self.app.run("agents.overview")
        go_on.set()
        wait_for(lambda: "Working" not in self.app.text())
        self.app.run("tab.close")
        for _ in range(2):
            self.app.run("chat.close")
        self.app.run("explorer.focus")

    def reflow(self):
        self.app.run(f"tab.go_{self.rng.randint(1, TABS)}")
        self.app.run("view.toggle_sidebar")
        self.app.run("explorer.focus")

    def agent(self):
        self.turns += 1
        asked = len(self.model.requests)
        self.model.script(
            call("read_file", path="module0.py", limit=20),
            call("write_file", path="notes.txt", content=f"Turn {self.turns}\n"),
            call("run_command", command=f"echo {self.turns}"),
            say(ANSWER),
        )
        self.app.run("tab.go_1")
        self.app.run("chat.new" if self.turns % 10 == 1 else "chat.toggle")
        self.app.type(f"Explain part {self.turns}\n")
        wait_for(lambda: len(self.model.requests) == asked + 4, timeout=120)
        time.sleep(0.5)


def main():
    minutes = float(sys.argv[1]) if sys.argv[1:] else 20
    with stage() as (folder, repo, model):
        repo.commit("First", {f"module{number}.py": SOURCE for number in range(FILES)})
        for number, kind in enumerate(KINDS):
            (folder / f"flood{number}").write_bytes(workload(kind)[:4_000_000])
        app = Watched(folder, repo.path)
        try:
            soak(app, Work(app, folder, repo, model), minutes)
        finally:
            print(*app.close(), sep="\n")


def soak(app, work, minutes):
    app.run("pane.next")
    app.run("pane.close")  # the welcome
    for tab in range(TABS):
        for action in ["tab.new"] * bool(tab) + ["pane.split_right", "pane.split_down"]:
            app.run(action)
        app.run("pane.focus_left")
        app.run("pane.split_down")
    assert sum(len(tab["panes"]) for tab in app.tabs()) == TABS * PANES_A_TAB
    jobs = [work.flood, work.edit, work.git, work.tab, work.agent, work.agents, work.reflow]
    for job in jobs:
        job()
    first_uses, started = app.gaps(), time.monotonic()
    process, done, rows = psutil.Process(app.process.pid), Counter(), []
    psutil.cpu_times_percent()
    for sample in range(1, SAMPLES + 1):
        while time.monotonic() < started + minutes * 60 * sample / SAMPLES:
            [job] = work.rng.choices(jobs, [6, 2, 1, 1, 1, 0.3, 0.5])
            job()
            done[job.__name__] += 1
            time.sleep(work.rng.uniform(0.2, 1))
        figures = process.memory_info().rss // 10**6, process.num_threads(), process.num_fds()
        rows.append([f"{minutes * sample / SAMPLES:g}", *map(str, figures)])
    print_table(["Minute", "Resident MB", "Threads", "Descriptors"], rows)
    print(f"\nDone: {dict(done)}")
    print(f"A hypervisor took {psutil.cpu_times_percent().steal}% of the cores' time")
    soaked, ended = app.gaps(started), time.monotonic()
    for action in ("view.zoom_in", "view.zoom_reset", "theme.toggle_mode", "theme.toggle_mode"):
        time.sleep(1)
        app.run(action)
    time.sleep(1)
    groups = {
        "Setting up, and first uses": first_uses,
        "Soak": soaked,
        "Soak, with no time stolen": [gap for gap in soaked if ", 0 stolen" in gap[1]],
        "Zooming, and switching between dark and light": app.gaps(ended),
    }
    for title, gaps in groups.items():
        over = sum(gap >= 100 for gap, _ in gaps)
        print(f"\n{title}: {len(gaps)} gaps of 40 ms or more, {over} of 100 ms or more")
        for gap, place in gaps[:SHOWN]:
            print(f"{gap:6.0f} ms  {place}")


if __name__ == "__main__":
    main()
