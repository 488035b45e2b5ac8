"""A day's work in `auto`: it runs in the sandbox, with no question."""

import re
import subprocess
import sys
import urllib.request

import pytest

from terax_qt.core.schema import agent
from terax_qt.services.servers.networks import forward_port
from terax_qt.services.servers.ports import Ports
from tests.support.git import Repo
from tests.support.waiting import wait_for

SERVE = "python3 -u -m http.server 0 --bind 127.0.0.1"


@pytest.fixture
def auto(local_rig, repo):
    local_rig.repo = Repo.create(local_rig.folder)
    local_rig.open().mode = "auto"
    yield local_rig
    assert not local_rig.user.asked


def run(rig, command):
    return rig.call("run_command", command=command)


def start_server(rig):
    output = rig.call("shell_bg_spawn", command=SERVE).output
    found = wait_for(
        lambda: re.search(r"port (\d+)", output + rig.call("shell_bg_logs", id=1).output)
    )
    return int(found[1])


def test_a_virtualenv_system_files_and_tmp_need_no_question(auto):
    subprocess.run(
        [sys.executable, "-m", "venv", "--without-pip", auto.folder / ".venv"], check=True
    )
    auto.write({".gitignore": ".venv\n"})
    assert run(auto, ".venv/bin/python -c 'print(6 * 7)' > /tmp/out.log").status == "ok"
    assert run(auto, "/usr/bin/wc -c /tmp/out.log; ls /usr/include").output.startswith("3 ")
    assert "42" in auto.call("read_file", path="/tmp/out.log").output
    assert "Read-only file system" in run(auto, "python3 -c \"open('/usr/x', 'w')\"").output


@pytest.mark.parametrize(
    "command", ["cat ../notes.txt", "touch ../made", "touch /usr/made", "ls ~/.local"]
)
def test_the_users_other_files_still_do(rig, command):
    rig.write({"../notes.txt": "mine", "../.local/x": ""})
    need = rig.runtime.commands.need(command)
    assert rig.runtime.decide(need, "auto").action in ("ask", "confirm")


def test_make_and_node_build_and_test(auto):
    package = '{"name": "a", "version": "1.0.0", "scripts": {"test": "node --test"}}'
    auto.write({"package.json": package, "a.test.js": "require('node:test')('a', () => {})"})
    auto.write({"Makefile": "out: a.test.js\n\tcp $< $@\n", "../.npmrc": "fund=false\n"})
    assert run(auto, "make && npm test").status == "ok" and "out" in auto.files()


def test_git_is_truthful_about_tracked_secret_files_and_shows_none_of_them(auto):
    files = {".npmrc": "//r/:_authToken=Jd83kLs0Qm2x\n", ".env.test": "MODE=first\n", "a.py": "1\n"}
    auto.repo.commit("start", files)
    auto.write({"a.py": "2\n"})
    assert run(auto, "git status --short").output == " M a.py\n[Exit code 0]"
    auto.write({".env.test": "MODE=second\n"})
    assert run(auto, "git status --short").output == " M .env.test\n M a.py\n[Exit code 0]"
    diff = run(auto, "git diff")
    assert diff.status == "ok" and "-1\n+2" in diff.output and "a/.env.test" in diff.output
    assert not re.search("first|second|npmrc", diff.output)
    assert auto.repo.git("ls-files", "-v") == "H .env.test\nH .npmrc\nH a.py"


@pytest.mark.parametrize("domains", [[], ["a.example"]])
def test_commands_share_a_loopback(auto, domains):
    auto.settings.override(agent.SANDBOX_DOMAINS, domains)
    auto.write({"page.txt": "served"})
    port = start_server(auto)
    fetch = (
        f"import urllib.request as r; print(r.urlopen('http://localhost:{port}/page.txt').read())"
    )
    assert "served" in run(auto, f'python3 -c "{fetch}"').output


def test_a_sandboxed_server_is_found_and_can_be_reached(auto):
    auto.write({"page.txt": "served"})
    port = start_server(auto)
    assert auto.chat.shells.background()[0].pid in Ports(auto.host).listening()[port]
    forward = forward_port(auto.host, port)
    with urllib.request.urlopen(f"http://127.0.0.1:{forward.port}/page.txt") as page:
        assert page.read() == b"served"
    forward.close()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("python3 reads.py", "hides .env"),
        ("python3 needs.py", "hides .env"),
        ("git stash", "keeps .git read-only"),
    ],
)
def test_a_failure_names_the_sandbox_and_the_way_on(auto, command, cause):
    scripts = {"reads.py": "open('.env').read()", "needs.py": "import os; os.environ['DB_HOST']"}
    auto.repo.commit("start", {**scripts, "a": "1", ".gitignore": ".env"})
    auto.write({"a": "2", ".env": "DB_HOST=db\n"})
    output = run(auto, command).output
    assert f"sandbox, which {cause}" in output and "outside_sandbox=true" in output
    assert "sandbox" not in run(auto, "python3 -c 'assert 1 == 2'").output


def test_git_init_leaves_nothing_behind(local_rig):
    local_rig.chat.mode = "auto"
    result = run(local_rig, "git init")
    assert result.status == "error" and "outside_sandbox=true" in result.output
    assert not list(local_rig.folder.iterdir())


def test_deleting_what_git_ignores_runs_and_can_be_undone(auto):
    auto.repo.commit("start", {".gitignore": "build\n__pycache__\n*.egg-info\n"})
    ignored = {"build/a/b.o": "object", "__pycache__/c.pyc": "", "x.egg-info/d": "d"}
    auto.write(ignored)
    before = auto.files()
    assert run(auto, "rm -rf build __pycache__ *.egg-info dist").status == "ok"
    assert not ignored.keys() & auto.files().keys()
    auto.chat.undo()
    assert auto.files() == before


@pytest.mark.parametrize(
    "command",
    [
        "rm -rf src",
        "rm -rf build src",
        "rm -rf .",
        "rm -rf $X",
        "rm -rf *",
        "rm -rf link/",
        "rm -rf kept",
    ],
)
def test_other_deletions_still_need_the_typed_word(auto, command):
    auto.repo.commit("start", {"src/a": "", "kept/tracked": ""})
    auto.write({"build/a": "", ".gitignore": "build\nlink\nkept\n"})
    (auto.folder / "link").symlink_to("src")
    need = auto.runtime.commands.need(command)
    assert auto.runtime.decide(need, "auto").action == "confirm"


def test_secret_files_outside_the_workspace_are_hidden(rig):
    rig.write({"../other/.env": "A=short", "../other/plain": "open", "../deep/er/id_rsa": "key"})
    rig.write({"peek.sh": "cat ../other/plain ../other/.env ../deep/er/id_rsa"})
    rig.open().mode = "auto"
    output = run(rig, "sh peek.sh").output
    assert output.startswith("open") and output.count("Permission denied") == 2
