"""A task's worktree runs the project's own tests on its own source, and leaves the main one be."""

import json
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import agent
from terax_qt.hosts import open_host
from terax_qt.services.git import landing
from terax_qt.services.git.job import Job
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.task_record import task_at
from terax_qt.services.store.database import Database
from terax_qt.services.store.trust import Trust
from terax_qt.shell.worktrees.creating import Worktrees
from tests.support.app import COMMAND
from tests.support.git import Repo
from tests.support.model_server import call, say
from tests.support.waiting import wait_for
from tests.tasks.test_three_tasks import start_task

WHERE = "import app, helper; print(app.__file__, helper.VALUE)"


@pytest.fixture
def create(repo, settings):
    database = Database()

    def create(name="fix"):
        worktrees = Worktrees(open_host("local"), str(repo), settings, Trust(database))
        return worktrees.create(name, "Fix it", Cancel())

    yield create
    database.close()


@pytest.fixture
def python_project(repo):
    files = {"pyproject.toml": "", "src/app.py": "", ".gitignore": ".venv/\n.env\n__pycache__/\n"}
    repo.commit("start", files)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", repo.path / ".venv"], check=True)
    [site] = repo.path.glob(".venv/lib/*/site-packages")
    (site / "__editable__.app.pth").write_text(f"{repo.path}/src\n")
    (site / "helper.py").write_text("VALUE = 7\n")
    repo.script(".venv/bin/where", "")
    (repo.path / ".venv/bin/where").write_text(f"#!{repo.path}/.venv/bin/python\n{WHERE}\n")
    repo.write(".env", "PORT=3000\n")
    return repo


def test_its_virtualenv_has_the_packages_and_its_own_source(python_project, create):
    root = Path(create().root)
    printed = subprocess.check_output([root / ".venv/bin/where"], text=True)
    assert printed == f"{root}/src/app.py 7\n"
    assert (root / ".env").read_text() == "PORT=3000\n" and not (root / ".env").is_symlink()
    assert Repo(root).git("status", "--porcelain") == python_project.git("status", "-s") == ""


def test_a_workspace_package_leads_to_its_own_source(repo, create):
    repo.commit("start", {"packages/a/index.js": "", ".gitignore": "node_modules/\ndist/\n"})
    for name in ("node_modules/left/index.js", "node_modules/.vite/x", "dist/out.js"):
        repo.write(name, "")
    (repo.path / "node_modules/@own").mkdir()
    (repo.path / "node_modules/@own/a").symlink_to("../../packages/a")
    root = Path(create().root)
    code = "console.log(require.resolve('@own/a'), require.resolve('left'))"
    found = subprocess.check_output(["node", "-e", code], cwd=root, text=True).split()
    assert found == [f"{root}/packages/a/index.js", f"{repo.path}/node_modules/left/index.js"]
    assert not (root / "dist").exists() and not (root / "node_modules/.vite").exists()
    assert Repo(root).git("status", "--porcelain") == ""


def test_a_setup_command_takes_the_place_of_the_links(python_project, create, settings):
    settings.override(agent.WORKTREE_SETUP, {str(python_project): "echo no such tool; exit 4"})
    with pytest.raises(TeraxError, match=r"exit code 4\.\nno such tool"):
        create()
    settings.override(agent.WORKTREE_SETUP, {str(python_project): "touch ready"})
    root = Path(create().root)
    assert (root / "ready").exists() and not (root / ".venv").exists()
    with pytest.raises(TeraxError, match="already"):
        create()


def test_a_record_that_names_another_project_is_ignored(python_project, create, tmp_path):
    task, other = create(), Repo.create(tmp_path / "other")
    record = python_project.path / ".git/worktrees/repo-fix/terax-task.json"
    assert task_at(open_host("local"), f"{task.root}/src") == task
    record.write_text(json.dumps(json.loads(record.read_text()) | {"origin": str(other)}))
    assert task_at(open_host("local"), task.root) is None


def test_the_command_line_works_there_even_with_the_main_virtualenv(python_project, model_server):
    def run(*words):
        path = f"{python_project}/.venv/bin:{os.environ['PATH']}"
        command = [*COMMAND, *model_server.overrides, "agent", "--mode=auto", "--worktree=fix"]
        env, cwd = (
            os.environ | {"PATH": path, "VIRTUAL_ENV": f"{python_project}/.venv"},
            python_project.path,
        )
        done = subprocess.run(
            [*command, *words], cwd=cwd, env=env, capture_output=True, check=False
        )
        assert done.returncode == 0, done.stderr

    edit = call("write_file", path="src/new.py", content="")
    model_server.script(edit, call("run_command", command="where; command -v python"), say("Done."))
    run("Fix it")
    assert f"{python_project}-fix/src/app.py 7" in model_server.requests[-1].text
    assert f"{python_project}-fix/.venv/bin/python" in model_server.requests[-1].text
    assert python_project.git("status", "--porcelain") == ""
    assert (new := Path(f"{python_project}-fix/src/new.py")).exists()
    run("--undo")
    assert not new.exists()


def test_the_virtualenv_of_the_users_pane_is_active_in_the_task(
    python_project, launch, model_server
):
    app = launch(*model_server.overrides, "-o", "agent.mode=auto", str(python_project))
    app.command(". .venv/bin/activate")
    app.command("true")
    model_server.script(call("run_command", command="where; command -v python"), say("Done."))
    start_task(app, "Look", "fix")
    wait_for(lambda: len(model_server.requests) == 2, timeout=90)
    root, told = f"{python_project}-fix", model_server.requests[-1].body["messages"][-1]["content"]
    assert f"{root}/src/app.py 7\n{root}/.venv/bin/python" in told
    assert app.command("echo $VIRTUAL_ENV")["output"].strip() == f"{root}/.venv"


def test_a_task_on_another_host_from_start_to_landing(repo, far_host, settings):
    project = Repo.create(far_host.backing / "home/app")
    project.commit("start", {".gitignore": "node_modules/\n"})
    project.write("node_modules/left/index.js", "")
    with closing(Database()) as database:
        folder = f"{far_host.home}/app"
        task = Worktrees(far_host, folder, settings, Trust(database)).create("fix", "", Cancel())
    assert task_at(far_host, task.root) == task and task.root == f"{folder}-fix"
    assert far_host.stat(f"{task.root}/node_modules/left").is_link
    far_host.write_bytes(f"{task.root}/new.txt", b"new\n")
    there, here = (Job(Repository(far_host, it, bool), Cancel()) for it in (task.root, folder))
    assert landing.is_unmerged(there.repository, task)
    landing.commit_work(there, task, "Add it")
    landing.land(here, task)
    assert not landing.is_unmerged(there.repository, task)
    landing.remove_task(here, task)
    assert project.read("new.txt") == b"new\n" and project.read("node_modules/left/index.js") == b""
