"""Scores a model on the repair tasks. Other options, such as --base-url, go to `terax-qt agent`."""

import argparse
import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.repair.tasks import Task, load
from terax_qt.agent.replay import Totals, load_runs
from terax_qt.services.store.chats import Chats
from terax_qt.services.store.database import Database

# Lessons would make a score depend on what ran before.
AGENT = [sys.executable, "-m", "terax_qt", "agent", "--mode", "auto", "-o", "team.lessons=false"]


class Result(NamedTuple):
    passed: bool
    ending: str
    totals: Totals


def attempt(task: Task, options: list[str], seconds: float) -> Result:
    with tempfile.TemporaryDirectory(prefix="terax-repair.") as parent:
        folder = Path(parent, task.name).resolve()
        folder.mkdir()
        task.set_up(folder)
        argv = [*AGENT, task.prompt, "--cwd", str(folder), *options]
        quiet, pipe = subprocess.DEVNULL, subprocess.PIPE
        with subprocess.Popen(argv, stdin=quiet, stdout=quiet, stderr=pipe) as agent:
            try:
                said, ending = agent.communicate(timeout=seconds)[1], f"exit {agent.returncode}"
            except subprocess.TimeoutExpired:
                agent.terminate()
                said, ending = agent.communicate()[1], "out of time"
        totals = stored_totals(folder)
        if not (totals and (totals.output_tokens or ending == "out of time")):
            sys.exit(f"The model never answered, so there is no score.\n{said.decode().strip()}")
        return Result(task.passes(folder), ending, totals)


def attempt_with_opencode(task: Task, model: str, seconds: float) -> Result:
    """With OpenCode's own settings, which must name the model. Only its time is counted."""
    # One path for every task, so that a local server can reuse its long prompt.
    (folder := Path(tempfile.gettempdir(), f"terax-repair.{os.getpid()}").resolve()).mkdir()
    with contextlib.ExitStack() as stack:
        stack.callback(shutil.rmtree, folder)
        task.set_up(folder)
        argv = ["opencode", "run", "--dir", folder, "--model", model, "--title", "x", task.prompt]
        started, quiet = time.monotonic(), subprocess.DEVNULL
        try:
            done = subprocess.run(argv, stdin=quiet, capture_output=True, timeout=seconds)
            ending = f"exit {done.returncode}"
        except subprocess.TimeoutExpired:
            ending = "out of time"
        totals = Totals(None, time.monotonic() - started, 0, 0, 0, None, 0, 0, 0, 0)
        return Result(task.passes(folder), ending, totals)


def stored_totals(folder: Path) -> Totals | None:
    with contextlib.closing(Database()) as database:
        chats = (chat for chat in Chats(database).list() if chat.root == str(folder))
        return next((run.totals for chat in chats for run in load_runs(database, chat.id)), None)


def main() -> None:
    tasks = {task.name: task for task in load()}
    parser = argparse.ArgumentParser("python -m benchmarks.repair", description=__doc__)
    parser.add_argument("--model", required=True, metavar="PROVIDER/NAME")
    parser.add_argument("--team", action="store_true")
    parser.add_argument("--opencode", action="store_true", help="score OpenCode instead")
    parser.add_argument("--only", action="append", choices=tasks, metavar="TASK")
    parser.add_argument("--seconds", type=float, default=600, help="for each task")
    arguments, others = parser.parse_known_args()
    options = ["--model", arguments.model, *["--team"] * arguments.team, *others]
    print("| Task | Passed | Ending | Seconds | Tokens | Tool calls | Retries | Timeouts |")
    print("|---" * 8 + "|")
    results = []
    for name in arguments.only or tasks:
        passed, ending, totals = (
            attempt_with_opencode(tasks[name], arguments.model, arguments.seconds)
            if arguments.opencode
            else attempt(tasks[name], options, arguments.seconds)
        )
        results.append(passed)
        cells = [name, "yes" if passed else "no", ending, round(totals.seconds)]
        cells += [totals.input_tokens + totals.output_tokens, totals.tool_calls]
        print("|", " | ".join(map(str, [*cells, totals.retries, totals.timeouts])), "|", flush=True)
    how = "in OpenCode" if arguments.opencode else "as a team" if arguments.team else "alone"
    print(f"\n{arguments.model}, {how}: {sum(results)} of {len(results)}")


if __name__ == "__main__":
    main()
