"""The self-test's window: `LAUNCH RESULTS URL`. The first launch ends as a crash does."""

import gc
import os
import sys

from terax_qt.app import pyside
from terax_qt.core import paths
from terax_qt.core.settings import Settings
from terax_qt.core.target import Target
from terax_qt.hosts.keeper.client import Keeper


def main(launch: str, results: str, url: str) -> int:
    gc.disable()
    (keeper := Keeper()).prepare(start=True)
    pyside.load()
    from terax_qt.app.launch import Launch
    from terax_qt.app.main import run_window
    from terax_qt.app.self_test.steps import SelfTest
    from terax_qt.ui.workbench import Workbench

    def begin(workbench: Workbench) -> None:
        SelfTest(workbench, results, url).start(is_first=launch == "first")

    project = Target("folder", os.getcwd())
    return run_window(Launch([project]), Settings(paths.settings_file()), keeper, begin)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
