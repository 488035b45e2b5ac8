"""Real servers in real panes of the real process."""

import contextlib
import json
import re
import socket
import sys

import psutil

from tests.support.ports import free_port
from tests.support.waiting import PATIENCE, wait_for

SILENT = (
    "import socket, time; s = socket.create_server(('127.0.0.1', 0));"
    "open('port', 'w').write(str(s.getsockname()[1])); time.sleep(999)"
)
PAGE = '<p id="out"></p><script type="module" src="/main.js"></script>'
SCRIPT = """
window.runs = (window.runs ?? 0) + 1
out.textContent = `%s, run ${window.runs}`
import.meta.hot.accept()
"""


def servers(app):
    return app.ctl("ls")["servers"]


def renderers(app):
    """They are forked from the engine's zygote, and keep its name."""
    children = psutil.Process(app.process.pid).children(recursive=True)
    engine = {}
    for child in children:
        with contextlib.suppress(psutil.NoSuchProcess):
            if "WebEngine" in child.name():
                engine[child.pid] = child.ppid()
    return [child for child in children if engine.get(child.pid) in engine]


def test_a_silent_server_is_listed_until_it_stops(launch, tmp_path):
    app = launch(str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)):  # not a pane's, and not named
        app.command("echo http://localhost:1/")
        app.send(f'{sys.executable} -c "{SILENT}"\r')
        listed = wait_for(lambda: servers(app))
        port = wait_for(lambda: (tmp_path / "port").exists() and (tmp_path / "port").read_text())
        assert listed == [f"http://localhost:{port}/"]
        app.send("\x03")
        wait_for(lambda: not servers(app))


def test_another_processes_server_is_listed_once_a_pane_names_it(launch):
    app = launch()
    with socket.create_server(("127.0.0.1", 0)) as container:
        port = container.getsockname()[1]
        app.command(f"echo http://0.0.0.0:{port}/app")
        assert wait_for(lambda: servers(app)) == [f"http://localhost:{port}/app"]
    wait_for(lambda: not servers(app))


def test_vite_with_hot_reload_a_crash_and_a_close(launch, tmp_path):
    (tmp_path / "index.html").write_text(PAGE)
    (tmp_path / "main.js").write_text(SCRIPT % "first")
    port = free_port()
    app = launch(str(tmp_path))
    app.send(f"vite --host 127.0.0.1 --port {port} --strictPort\r")
    wait_for(lambda: servers(app) == [f"http://127.0.0.1:{port}/"], explain=app.text)
    assert not renderers(app)
    app.open(servers(app)[0])
    app.wait_text("first, run 1")

    def edited():  # until the page's socket to Vite is open, an edit goes unheard
        (tmp_path / "next").write_text(SCRIPT % "second")
        (tmp_path / "next").replace(tmp_path / "main.js")  # or Vite may cache an empty file
        return re.search(r"second, run (?!1$)", app.text().strip())

    wait_for(edited)
    assert renderers(app)
    for renderer in renderers(app):
        renderer.kill()
    app.wait_text("The page crashed")
    app.run("preview.reload")
    app.wait_text("second")
    app.run("pane.close")
    wait_for(lambda: not renderers(app))
    assert "preview" not in json.dumps(app.tabs()) and servers(app)


def test_a_crash_in_the_middle_of_loading_is_named(launch, tmp_path):
    app = launch(str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as mute:
        mute.settimeout(PATIENCE)
        picture = f"http://127.0.0.1:{mute.getsockname()[1]}/"
        (tmp_path / "index.html").write_text(f'<img src="{picture}">')
        app.send(f"{sys.executable} -m http.server --bind 127.0.0.1 0\r")
        app.open(wait_for(lambda: servers(app))[0])
        with mute.accept()[0] as asked:
            assert asked.recv(3) == b"GET"
            for renderer in renderers(app):
                renderer.kill()
            wait_for(app.text)
            assert app.text().startswith("The page crashed")
