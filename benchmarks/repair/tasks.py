"""The tasks, and how a project is judged."""

import contextlib
import tomllib
from pathlib import Path
from typing import NamedTuple

from terax_qt.core.cancel import Cancel
from terax_qt.core.settings import Settings
from terax_qt.hosts import open_host
from terax_qt.shell.execution.launcher import RunOptions
from terax_qt.shell.execution.shells import Shells

CHECK_SECONDS = 60


class Task(NamedTuple):
    name: str
    goal: str
    check: str
    files: dict[str, str]
    fix: list[list[str]]

    @property
    def prompt(self) -> str:
        return f"{self.goal} Fix it, so that `{self.check}` passes. Do not change the check."

    def set_up(self, folder: Path) -> None:
        for name, text in self.files.items():
            (folder / name).write_text(text, encoding="utf-8")

    def passes(self, folder: Path) -> bool:
        """With the original check. A model wrote the rest, so it runs in the sandbox."""
        for name, text in self.files.items():
            if name.startswith("check."):
                (folder / name).unlink(missing_ok=True)
                (folder / name).write_text(text, encoding="utf-8")
        # Bytecode from an earlier try could otherwise pass for a source of the same second.
        env = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONPYCACHEPREFIX": str(folder / ".none")}
        shells = Shells(open_host("local"), str(folder), Settings())
        with contextlib.closing(shells):
            confinement = "none" if shells.sandbox.problem else "workspace"
            outcome = shells.run(
                self.check,
                RunOptions(str(folder), confinement, env),
                None,
                CHECK_SECONDS,
                Cancel(),
                len,
            )
        return outcome.exit_code == 0


def load() -> list[Task]:
    stated = tomllib.loads(Path(__file__).with_name("tasks.toml").read_text(encoding="utf-8"))
    return [Task(name, **fields) for name, fields in stated.items()]
