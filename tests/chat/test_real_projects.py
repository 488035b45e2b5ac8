"""The main job in the real process, in a project with an environment of its own."""

import subprocess

import pytest

from tests.support.machines import HOME
from tests.support.model_server import call, say
from tests.support.waiting import wait_for

PYTHON = {
    "calc.py": "def add(a, b):\n    return a - b\n",
    "tests/check.py": "import os, only_here\nfrom calc import add\n"
    "assert add(2, 3) == 5\nprint('passed in', os.environ['APP_MODE'])\n",
    ".gitignore": ".venv\n__pycache__\n",
}
NODE = {
    "calc.js": "exports.add = (a, b) => { return a - b }\n",
    "tests/check.js": "require('assert').equal(require('../calc').add(2, 3), 5)\n"
    "console.log('passed in', process.env.APP_MODE + process.env.NODE_MARK)\n",
}


def python_project(folder):
    subprocess.run(
        ["/usr/bin/python3", "-m", "venv", "--without-pip", folder / ".venv"], check=True
    )
    (next(folder.glob(".venv/lib/*/site-packages")) / "only_here.py").touch()
    activate = "export VIRTUAL_ENV=$PWD/.venv PATH=$PWD/.venv/bin:$PATH PYTHONPATH=$PWD"
    return PYTHON, activate, "python -B check.py", "passed in dev"


def node_project(folder):
    node = folder.parent / ".nvm/versions/node/v20/bin/node"
    node.parent.mkdir(parents=True)
    real = subprocess.check_output(["node", "-p", "process.execPath"], text=True).strip()
    node.write_text(f'#!/bin/sh\nNODE_MARK=-nvm exec {real} "$@"\n')
    node.chmod(0o755)
    return NODE, "PATH=~/.nvm/versions/node/v20/bin:$PATH", "node check.js", "passed in dev-nvm"


@pytest.mark.parametrize(
    ("project", "host", "mode"),
    [
        (python_project, "local", "ask"),
        (python_project, "ssh:box", "auto"),
        (node_project, "local", "auto"),
        (node_project, "ssh:box", "ask"),
    ],
)
def test_the_rerun_gives_the_panes_result(launch, model_server, machine, home, project, host, mode):
    folder = (home if host == "local" else machine.near(HOME)) / "project"
    (folder / "tests").mkdir(parents=True)
    files, activate, check, passed = project(folder)
    for name, text in files.items():
        (folder / name).write_text(text)
    subprocess.run(["git", "init", "-q", folder], check=True)
    model_server.script(
        call("edit_file", path=next(iter(files)), old="a - b", new="a + b"),
        call("run_command", command=check),
        say("It passes."),
    )
    place = [folder] if host == "local" else ["--host", host, f"{HOME}/project"]
    app = launch(*model_server.overrides, "-o", f"agent.mode={mode}", *place)
    app.command(f"{activate}; export APP_MODE=dev; cd tests")
    assert app.command(check)["exit_code"] == 1

    app.key("ctrl+shift+i")
    app.type("fix this\n")
    if mode == "ask":
        wait_for(lambda: "ai-diff" in [tab["kind"] for tab in app.tabs()], timeout=60)
        app.wait_text("a + b")
        app.key("ctrl+y")
        wait_for(lambda: app.key("ctrl+shift+y") or len(model_server.requests) == 3)
    wait_for(lambda: len(model_server.requests) == 3, timeout=60)
    told = model_server.requests[2].body["messages"][-1]["content"]
    assert told.startswith(f"{passed}\n[Exit code 0]")
    assert app.command(check)["output"].strip() == passed
