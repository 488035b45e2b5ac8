"""In a trusted folder, hooks, formatters and language servers get the project's environment."""

import pytest

from terax_qt.core.schema import lsp
from terax_qt.core.settings import Settings
from terax_qt.hosts.local import LocalHost
from terax_qt.hosts.shell_environment import ShellEnvironment
from terax_qt.services import project_environment
from terax_qt.services.files.formatters import find_formatter, format_text
from terax_qt.services.files.languages import language_for
from terax_qt.services.git.runner import GitRunner
from terax_qt.services.lsp.pool import LanguageServers
from terax_qt.services.store.database import Database
from terax_qt.services.store.trust import Trust
from tests.support.waiting import wait_for


@pytest.fixture
def host(repo):
    """With a terminal in a subfolder, whose PATH has a program that tells what it was given."""
    host = LocalHost()
    repo.script("../tools/gofmt", f'echo "$APP_MODE" | tee {repo}/seen')
    variables = host.environment() | {"APP_MODE": "dev"}
    variables["PATH"] = f"{repo.path.parent}/tools:{variables['PATH']}"
    project_environment.note_prompt(
        "pane", host, f"{repo}/sub", ShellEnvironment("", "", variables)
    )
    yield host
    project_environment.forget_terminal("pane")


def test_a_git_hook(host, repo):
    repo.script(".git/hooks/pre-commit", "gofmt")
    GitRunner(host, str(repo), trusted=True).write("commit", "--allow-empty", "-m", "a")
    assert repo.read("seen") == b"dev\n"


def test_a_formatter_and_only_where_it_is_trusted(host, repo):
    formatter = find_formatter(host, f"{repo}/a.go", "go", trusts=lambda _: True)
    assert format_text(host, formatter, "x\n") == "dev\n"
    untrusted = find_formatter(host, f"{repo}/a.go", "go")
    assert not untrusted or (untrusted.argv != formatter.argv and not untrusted.env)


def test_a_language_server(host, repo):
    settings, database = Settings(), Database()
    settings.override(lsp.ENABLED, True)
    settings.override(lsp.SERVERS, {"mine": {"command": ["gofmt"], "languages": ["lua"]}})
    Trust(database).grant(host, str(repo))
    servers = LanguageServers(settings, Trust(database))
    servers.open(servers.plan(host, f"{repo}/a.lua", language_for("a.lua")), "")
    wait_for(lambda: (repo.path / "seen").exists() and repo.read("seen") == b"dev\n")
    servers.close()
    database.close()
