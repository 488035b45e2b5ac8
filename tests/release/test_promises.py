"""What a release stored still opens, and what it offered is still there.

`stored-N` was written by the app at format version N, and never changes. `surface.txt` only grows.
"""

import argparse
import hashlib
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from PySide6.QtGui import QImage

from terax_qt import cli
from terax_qt.agent.chat import Chat
from terax_qt.agent.mcp.client.config import find_servers
from terax_qt.agent.mcp.server.tools import TOOLS
from terax_qt.agent.profiles import load_profiles
from terax_qt.core import paths, schema
from terax_qt.core.schema import terminal
from terax_qt.core.settings import Settings
from terax_qt.features.chat.composer import templates
from terax_qt.hosts.local import LocalHost
from terax_qt.services.store.chats import Chats
from terax_qt.services.store.database import Database
from terax_qt.services.store.lessons import Lessons
from terax_qt.services.store.trust import Trust

HERE = Path(__file__).parent


@pytest.fixture
def project(home):
    """The project of a user who last ran the first release, and lost power."""
    stored, project = HERE / "stored-1", home / "project"
    project.mkdir()
    (project / "a.py").write_text("one = 1\n")
    shutil.copytree(stored / "config", paths.config_dir(), dirs_exist_ok=True)
    (paths.data_dir() / "unsaved").mkdir(parents=True)

    def text_of(name):
        return (stored / name).read_text().replace("{HOME}", str(home))

    with closing(sqlite3.connect(paths.data_dir() / "terax-qt.db")) as database:
        database.executescript(text_of("database.sql"))
    key = hashlib.sha256(f"local\0{project}/a.py".encode()).hexdigest()[:24]
    (paths.data_dir() / "unsaved" / f"{key}.1-1.buffer").write_text(text_of("unsaved.buffer"))
    return project


def test_the_window_comes_back(project, launch, tmp_path):
    app = launch(listen=False)
    app.wait_text("# unsaved\none = 1")
    assert [len(tab["panes"]) for tab in app.tabs()] == [2, 1]
    app.screenshot(tmp_path / "shot.png")
    image = QImage(tmp_path / "shot.png")
    assert image.pixelColor(image.rect().center()).name() == "#101418"
    app.run("tab.go_1")
    app.run("pane.next")
    app.wait_text("kept 42")


def test_the_rest_opens(project):
    host, root, settings = LocalHost(), str(project), Settings(paths.settings_file())
    assert settings[terminal.FONT_SIZE] == 15
    assert [server.name for server in find_servers(host, host, root).servers] == ["docs", "db"]
    assert load_profiles(host, root)["docs"].tools == {"read_file", "fs_grep"}
    expanded = templates.expand("/why this #short", host, root)
    assert expanded.text.startswith("Explain this") and len(expanded.attachments) == 1
    with closing(Database()) as database:
        assert Trust(database).covers(host, root)
        assert [lesson.fix for lesson in Lessons(database).list("import")] == ["Install it"]
        [info] = Chats(database).list("second")
        parts = {"models": None, "approver": None, "on_event": print, "chat_id": info.id}
        chat = Chat(host=host, root=root, settings=settings, database=database, **parts)
        with closing(chat):
            assert len(chat.events) == 17 and chat.events[14].text == "I wrote **b.py**."


def test_a_database_of_format_2_opens_and_its_undo_is_redone(home, settings):
    (project := home / "project").mkdir()
    paths.data_dir().mkdir(parents=True, exist_ok=True)
    script = (HERE / "stored-2/database.sql").read_text().replace("{HOME}", str(home))
    with closing(sqlite3.connect(paths.data_dir() / "terax-qt.db")) as stored:
        stored.executescript(script)
    with closing(Database()) as database:
        [info] = Chats(database).list("script")
        parts = {"models": None, "approver": None, "on_event": print, "chat_id": info.id}
        chat = Chat(
            host=LocalHost(), root=str(project), settings=settings, database=database, **parts
        )
        with closing(chat):
            assert "cannot read" not in repr(chat.events)
            chat.redo()
    assert (project / "run.sh").read_text() == "echo hi\n" and os.access(
        project / "run.sh", os.X_OK
    )


def flags(parser):
    yield parser.prog
    for argument in parser._actions:
        yield from (f"{parser.prog} {flag}" for flag in argument.option_strings)
        if isinstance(argument, argparse._SubParsersAction):
            for verb in argument.choices.values():
                yield from flags(verb)


def surface(actions):
    yield from (f"action {action.id}" for action in actions)
    for setting in schema.all_settings():
        yield f"setting {setting.key}"
        yield from (f"setting {setting.key}={choice}" for choice in setting.choices or ())
    for name in ("window", *cli.SUBCOMMANDS):
        yield from flags(cli.build_parser(name))
    for name, tool in TOOLS.items():
        yield f"tool {name}"
        yield from (f"tool {name} takes {field}" for field in tool.__struct_encode_fields__)
        yield from (f"tool {name} gives {field}" for field in tool.output_schema()["properties"])


def test_no_public_name_is_lost_or_unlisted(workbench):
    assert set(surface(workbench.actions)) == set((HERE / "surface.txt").read_text().splitlines())
