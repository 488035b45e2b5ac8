"""Photographs the real program under Xvfb, in a made-up project and with a scripted model.

`.venv/bin/python -m scripts.screenshots` renews the pictures in the docs. With `--all FOLDER`
it takes every screen in a dark and a light theme, at 1× and 2× and at 900×600.
"""

import argparse
import os
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from scripts.tours import TOURS, make_project
from tests.support.app import App
from tests.support.model_server import ModelServer

IN_THE_DOCS = ("approval", "review", "preview", "history", "mcp", "team", "themes", "settings")
IN_THE_DOCS += ("welcome", "providers", "agents", "task")
# The whole display, because menus and dialogs are windows of their own.
GRAB = (
    "import sys; from PySide6.QtGui import QGuiApplication as App;"
    "app = App([]); app.primaryScreen().grabWindow(0).save(sys.argv[1])"
)


def photograph(folder, names, suffix="", **looks):
    for tour in TOURS:
        walk(tour, folder, names, suffix, **looks)


def walk(tour, folder, names, suffix="", mode="dark", scale=1, size=(1280, 720)):
    with tempfile.TemporaryDirectory() as home, closing(ModelServer()) as model:
        os.environ.update(
            HOME=home,
            TERAX_QT_HOME=f"{home}/.terax",
            TERAX_QT_NO_DISCOVERY="1",
            SHELL="/bin/bash",
            XDG_CONFIG_HOME=f"{home}/.config",
            PATH=f"{Path(sys.executable).parent}:{os.environ['PATH']}",
            PYTEST_DISABLE_PLUGIN_AUTOLOAD="1",
            QT_SCALE_FACTOR=str(scale),
        )
        project, (width, height) = make_project(Path(home)), (side * scale for side in size)
        arguments = [*model.overrides, "-o", f"theme.mode={mode}", project]
        with closing(App(arguments, project, size=f"{width}x{height}")) as app:
            app.wait_until_up().xdotool("windowsize", app.window_id(), width, height)
            for name in tour(app, model, project):
                time.sleep(1)
                if not names or name in names:
                    app.display.run(sys.executable, "-c", GRAB, folder / f"{name}{suffix}.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", type=Path, metavar="FOLDER")
    everything = parser.parse_args().all
    folder = (everything or Path(__file__).parents[1] / "docs" / "images").resolve()
    folder.mkdir(parents=True, exist_ok=True)
    if not everything:
        photograph(folder, IN_THE_DOCS)
        return
    for mode in ("dark", "light"):
        photograph(folder, (), f"-{mode}", mode=mode)
        photograph(folder, (), f"-{mode}-2x", mode=mode, scale=2)
        photograph(folder, (), f"-{mode}-small", mode=mode, size=(900, 600))


if __name__ == "__main__":
    main()
