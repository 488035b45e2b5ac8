"""What the keeper costs: the main instance with it, beside the same without."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median

import psutil

from benchmarks.terminal import footprint, frames, latency, throughput
from benchmarks.terminal.painter import KINDS as PAINTINGS
from benchmarks.terminal.peers import COLS, ROWS, Bench, bench, print_table
from benchmarks.terminal.screen import Screen
from benchmarks.terminal.workloads import KINDS, workload
from terax_qt.hosts import control_socket
from terax_qt.hosts.keeper import unix
from terax_qt.hosts.processes import is_running
from tests.support.app import end_kept_sessions
from tests.support.waiting import wait_for

PANES = 20
Figures = dict[str, float]


def keepers() -> list[psutil.Process]:
    """The keeper of the benchmark's own data folder, if it runs."""
    address = unix.address(control_socket.instance_name())
    return [it for it in psutil.process_iter(["cmdline"]) if address in (it.info["cmdline"] or ())]


class Trial:
    """Launches the main instance, with the keeper or without."""

    def __init__(self, here: Bench, screen: Screen, keeps: bool) -> None:
        self.here, self.screen = here, screen
        self.app = [
            sys.executable,
            "-m",
            "terax_qt",
            "-o",
            f"shell.keep_running={json.dumps(keeps)}",
        ]

    @contextmanager
    def running(self, *argv: object, grid: str = f"{COLS}x{ROWS}") -> Iterator[psutil.Process]:
        shell = ["-o", f"shell.command={json.dumps(list(map(str, argv)))}"] * bool(argv)
        for file in (self.here.folder / "terax" / "data").glob("terax-qt.db*"):
            file.unlink()  # so that nothing is restored
        with self.here.running([*self.app, *shell, "--grid", grid]) as process:
            yield psutil.Process(process.pid)
        self.end_keeper()

    def end_keeper(self) -> None:
        """So that each launch pays for starting one."""
        end_kept_sessions()
        for keeper in keepers():
            keeper.terminate()
            wait_for(lambda keeper=keeper: not is_running(keeper.pid))
        time.sleep(0.1)

    def throughput(self) -> Figures:
        result, files = self.here.folder / "result", [self.here.folder / kind for kind in KINDS]
        result.unlink(missing_ok=True)
        with self.running(sys.executable, "-I", throughput.WRITER, result, *files):
            wait_for(lambda: result.exists() and result.stat().st_size, timeout=300)
        measured = zip(files, json.loads(result.read_text())["rounds"], strict=True)
        return {
            f"MB/s, {file.name}": throughput.figures(file.stat().st_size, rounds, [])[0]
            for file, rounds in measured
        }

    def frames(self) -> Figures:
        found = {}
        for kind in PAINTINGS:
            with self.running(sys.executable, "-I", frames.PAINTER, kind, grid="200x55") as app:
                found[f"Frames, {kind}"] = frames.measure(self.screen, app)[0]
        return found

    def latency(self) -> Figures:
        (script := self.here.folder / "echo.py").write_text(latency.ECHO)
        with self.running(sys.executable, "-I", script):
            latency.focus(self.here, self.screen)
            return {"Key to pixels, ms": median(latency.measure(self.screen))}

    def launch(self) -> Figures:
        started = time.perf_counter()
        with self.running():
            self.screen.wait_for(footprint.PROMPT_AREA, footprint.COLOR)
            return {"Launch, ms": (time.perf_counter() - started) * 1000}

    def restore(self) -> Figures:
        """From the launch until every pane has its shell, and the one in front its prompt."""

        def ctl(verb: str, **arguments: object) -> object:
            return control_socket.request(control_socket.default_address(), verb, **arguments)

        def ready() -> bool:
            if not control_socket.is_listening(control_socket.default_address()):
                return False
            return all(tab["pid"] for tab in ctl("ls")["tabs"]) and ctl("get-text").endswith(
                "ready"
            )

        with self.running() as first:
            for number in range(PANES):
                if number:
                    ctl("run", action="tab.new")
                wait_for(ready)
                ctl("send-text", text="seq -f 'line %g of the output of some build' 2000\r")
                wait_for(lambda: "line 2000" in ctl("get-text"))
            first.terminate()
            wait_for(lambda: first.status() == psutil.STATUS_ZOMBIE)
            found = {}
            for keeper in keepers():
                time.sleep(0.5)
                before = footprint.cpu_seconds(keeper)
                time.sleep(3)
                found["Keeper's idle CPU, %"] = (footprint.cpu_seconds(keeper) - before) / 0.03
                found[f"Keeper's MB, with {PANES} panes"] = keeper.memory_info().rss / 1e6
            started = time.perf_counter()
            with self.here.running(self.app):
                while not ready():
                    time.sleep(0.01)
                return found | {f"{PANES} panes back, ms": (time.perf_counter() - started) * 1000}


def main() -> None:
    launches: dict[Callable[[Trial], Figures], int] = {
        Trial.throughput: 5,
        Trial.frames: 2,
        Trial.latency: 2,
        Trial.launch: 21,
        Trial.restore: 3,
    }
    wanted, sys.argv[1:] = sys.argv[1:], []
    figures: dict[str, tuple[list[float], list[float]]] = {}
    with bench() as here:
        os.environ.update(here.environment)
        (here.folder / ".bashrc").write_text(footprint.PROMPT)
        for kind in KINDS:
            (here.folder / kind).write_bytes(workload(kind))
        screen = Screen(here.display.name)
        for measure, count in launches.items():
            for keeps in (False, True) * count * (measure.__name__ in wanted or not wanted):
                for name, value in measure(Trial(here, screen, keeps)).items():
                    figures.setdefault(name, ([], []))[keeps].append(value)
    rows = []
    for name, (without, kept) in figures.items():
        beside = (
            [f"{median(without):.1f}", f"{median(kept) / median(without):.2f}×"]
            if without
            else ["", ""]
        )
        rows.append([name, f"{median(kept):.1f}", *beside])
    print_table(["", "With the keeper", "Without", "Ratio"], rows)


if __name__ == "__main__":
    main()
