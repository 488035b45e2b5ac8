"""The table of modes, row by row."""

import pytest

from terax_qt.agent.approval import Review
from terax_qt.agent.needs import Command
from terax_qt.core.schema import agent, safety
from terax_qt.shell.execution.user_shell import UserCall
from tests.support.agents import ALWAYS, YES
from tests.support.git import Repo

MODES = ("plan", "ask", "edits", "auto")


def outcome(rig, tool, **arguments):
    result = rig.call(tool, **arguments)
    if rig.user.asked or rig.user.reviewed:
        return "asks" if rig.user.asked else "review"
    return "runs" if result.status == "ok" else "refused"


ROWS = [
    ("read_file", {"path": "a.txt"}, "runs runs runs runs"),
    ("write_file", {"path": "new.txt", "content": "x"}, "refused review runs runs"),
    ("read_file", {"path": "../outside.txt"}, "asks asks asks asks"),
    ("create_directory", {"path": "../outside"}, "refused asks asks asks"),
    ("create_directory", {"path": ".git/hooks"}, "refused asks asks asks"),
    ("run_command", {"command": "cat a.txt"}, "runs asks runs runs"),
    ("run_command", {"command": "touch made"}, "refused asks asks runs"),
    ("run_command", {"command": "cat .env"}, "refused refused refused refused"),
    ("write_file", {"path": ".env", "content": "x"}, "refused refused refused refused"),
]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("tool", "arguments", "expected"), ROWS)
def test_the_table(local_rig, mode, tool, arguments, expected):
    local_rig.write({"a.txt": "a", ".env": "A=1", "../outside.txt": "b"})
    local_rig.chat.mode = mode
    assert outcome(local_rig, tool, **arguments) == expected.split()[MODES.index(mode)]


@pytest.mark.parametrize("path", [".envrc", ".mcp.json", ".git/config", "../outside.txt"])
def test_a_guarded_file_is_never_written_unasked(rig, path):
    rig.chat.mode = "auto"
    rig.user.reviewer = lambda changes: Review({})
    assert outcome(rig, "write_file", path=path, content="x") in ("asks", "review")
    assert not (rig.folder / path).exists()


def test_home_as_the_root_forces_asking(rig):
    rig.open(root=rig.host.home).mode = "auto"
    assert outcome(rig, "write_file", path="new.txt", content="x") == "review"


def test_auto_asks_without_a_sandbox_unless_told_otherwise(local_rig):
    local_rig.settings.override(agent.SANDBOX, False)
    local_rig.open().mode = "auto"
    assert outcome(local_rig, "run_command", command="touch made") == "asks"
    local_rig.settings.override(agent.UNSANDBOXED_AUTO, True)
    assert local_rig.call("run_command", command="touch made").status == "ok"
    assert len(local_rig.user.asked) == 1 and "made" in local_rig.files()


def test_always_allow_covers_ten_edits_and_five_runs(local_rig):
    rig = local_rig
    rig.write({"sub/a.txt": ""})
    accept = rig.user.reviewer
    rig.user.reviewer = lambda changes: accept(changes)._replace(always=True)
    rig.user.default = ALWAYS
    for number in range(10):
        assert rig.call("write_file", path=f"{number}.txt", content="x").status == "ok"
    for _ in range(5):
        assert rig.call("run_command", command="cd sub && pytest").status != "denied"
    assert len(rig.user.asked) + len(rig.user.reviewed) == 2
    assert not any(b"cd sub" in data for data in rig.files().values())


@pytest.mark.parametrize(
    "command", ["echo a && touch m", "echo $(touch m)", "echo a > m", "echo a\ntouch m"]
)
def test_allowing_echo_allows_nothing_else(local_rig, command):
    local_rig.user.answers.append(ALWAYS)
    local_rig.call("run_command", command="echo a")
    assert local_rig.call("run_command", command="echo a").status == "ok"
    assert local_rig.call("run_command", command=command).status == "denied"
    assert [request.detail for request in local_rig.user.asked] == ["echo a", command]
    assert not local_rig.files()


def test_a_link_to_a_secret_is_refused(rig):
    rig.write({".env": "TOKEN=hush", ".env.example": "TOKEN=", "etc/hosts": "TOKEN"})
    (rig.folder / "notes.txt").symlink_to(".env")
    rig.user.default = YES
    for tool, arguments in [
        ("read_file", {"path": "notes.txt"}),
        ("fs_grep", {"pattern": "TOKEN", "path": "notes.txt"}),
        ("run_command", {"command": "grep TOKEN notes.txt"}),
    ]:
        result = rig.call(tool, **arguments)
        assert result.status != "ok" and "hush" not in result.output
    found = rig.call("fs_grep", pattern="TOKEN").output
    assert "hush" not in found and ".env.example" in found
    assert rig.call("read_file", path=".env.example").status == "ok"
    assert rig.call("read_file", path="etc/hosts").status == "ok"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({}, "path"), ({"path": 3}, "path"), ("[1", "JSON"), ({"path": "gone"}, "gone")],
)
def test_bad_arguments_name_their_cause(rig, arguments, cause):
    (result,) = rig.step(("read_file", arguments))
    assert result.status == "error" and cause in result.output


def test_git_asks_where_an_untrusted_config_names_a_program(local_rig):
    rig = local_rig
    repo = Repo.create(rig.folder / "sub")
    rig.open().mode = "edits"
    assert outcome(rig, "run_command", command="git -C sub status") == "runs"
    repo.git("config", "core.fsmonitor", "echo")
    assert outcome(rig, "run_command", command="git -C sub status") == "asks"
    assert any("core.fsmonitor" in reason for reason in rig.user.asked[0].reasons)


def test_a_glob_that_takes_in_a_secret_is_refused(local_rig):
    local_rig.write({".env": "TOKEN=hush", "a.txt": "plain"})
    local_rig.open().mode = "auto"
    assert outcome(local_rig, "run_command", command="cat .e*") == "refused"
    assert "plain" in local_rig.call("run_command", command="cat *").output


@pytest.mark.parametrize("name", ["ls", "pytest"])
def test_a_users_alias_is_never_safe_or_allowed(local_rig, name):
    local_rig.settings.override(safety.ALLOW, ["pytest"])
    runtime = local_rig.runtime
    command = Command(name, local_rig.root)
    own = command._replace(user_call=UserCall("bash", (name,), (), name, {}))
    assert runtime.decide(command, "edits").action == "run"
    decision = runtime.decide(own, "edits")
    assert (decision.action, decision.verdict, decision.always) == ("ask", "ask", ())
    assert f"Calls your own alias or function: {name}" in decision.reasons
    assert runtime.decide(own, "plan").action == "refuse"
