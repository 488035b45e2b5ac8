"""Graphics and sandboxes that do not work, and the self-test that would show it."""

import os
import subprocess
import sys
from contextlib import closing

import pytest

from terax_qt.core import paths
from terax_qt.core.settings import Settings
from terax_qt.hosts.local import LocalHost
from terax_qt.shell.sandbox.sandbox import Sandbox
from tests.conftest import ROOT
from tests.support.display import Display
from tests.support.model_server import call, say
from tests.support.waiting import wait_for


@pytest.mark.timeout(400)
def test_the_self_test_passes_on_the_gpu_renderer_whatever_qt_quick_was_told(tmp_path, home):
    (home / ".bashrc").write_text("PS1='$ '")
    words = [
        "doctor",
        "--self-test",
        "--report",
        tmp_path / "report",
        "-o",
        "terminal.renderer=gpu",
    ]
    secret = "hunter2-correct-horse-battery"
    words += ["-o", f'shell.profiles={{a = {{command = ["{secret}"]}}}}']
    with closing(Display("1400x900")) as display:
        env = {"DISPLAY": display.name, "QSG_RHI_BACKEND": "null", "MY_API_KEY": secret}
        command = [sys.executable, "-m", "terax_qt", *words]
        done = subprocess.run(command, env=os.environ | env, capture_output=True, text=True)
    report = (tmp_path / "report").read_text()
    assert (done.returncode, done.stdout) == (0, report), done.stdout + done.stderr
    steps = [line.split()[:2] for line in report.partition("Self-test\n")[2].splitlines()]
    topics = "Shell", "Pixels", "Editor", "Git", "Agent", "Preview", "Reattach", "Sandbox"
    assert steps == [["ok", topic] for topic in topics], report
    assert "the gpu renderer" in report and "profile a" in report and secret not in report


def test_after_a_crash_as_the_gpu_starts_the_next_launch_does_without(launch):
    def has_opengl(app):
        app.wait_text("ready")
        with open(f"/proc/{app.process.pid}/maps") as maps:
            return "QtOpenGLWidgets" in maps.read()

    words = "-o", "terminal.renderer=gpu", "-e", "sh", "-c", "echo ready; cat"
    crash = "from terax_qt.features.terminal.view import renderers as r; import os;"
    crash += "r.surface_format = lambda: os.kill(os.getpid(), 9); r._probe()"
    assert subprocess.run([sys.executable, "-c", crash]).returncode == -9
    assert not has_opengl(launch(*words))
    assert has_opengl(launch(*words))
    wait_for(lambda: not list(paths.cache_dir().glob("gpu-starting-*")))


def test_the_probe_needs_a_real_command_to_work_under_the_real_mounts(tmp_path, monkeypatch):
    (stand_in := tmp_path / "bwrap").write_text(
        '#!/bin/sh\ncase "$*" in *"--chdir $PWD"*cat*) echo "no write" >&2; exit 1; esac'
    )
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    with closing(Sandbox(LocalHost(), str(tmp_path), Settings())) as sandbox:
        assert sandbox.problem == "no write"


def test_plugins_load_from_a_folder_that_the_user_names(tmp_path, model_server):
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    install = [sys.executable, "-m", "pip", "install", "-q", *offline, "--target", tmp_path / "own"]
    subprocess.run([*install, ROOT / "examples" / "tool_plugin"], check=True)
    (tmp_path / "app.toml").write_text("port = 4711")
    model_server.script(call("config_value", path="app.toml", keys=["port"]), say("."))
    folders = f'agent.plugin_folders=["{tmp_path}/own", "own"]'
    words = ["agent", "Port?", "--mode", "edits", "-o", folders, *model_server.overrides]
    done = subprocess.run(
        [sys.executable, "-m", "terax_qt", *words], cwd=tmp_path, capture_output=True
    )
    assert model_server.requests[1].body["messages"][-1]["content"] == "4711"
    assert b"own is not a folder's full path" in done.stderr
