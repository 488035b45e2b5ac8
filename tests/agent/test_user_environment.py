"""The agent's commands get the environment of a real shell in a terminal."""

import base64
import shutil

import pytest

from terax_qt.agent.window import PinnedTerminal
from terax_qt.core.schema import agent, models
from terax_qt.hosts.shell_report import ReportReader
from tests.support.agents import YES
from tests.support.model_server import say
from tests.support.shells import Shell, write_rc

SHELLS = ("bash", "zsh", "fish", "pwsh")
EXPORT = {"fish": "set -gx {} '{}'", "pwsh": "$env:{} = '{}'"}
UNSET = {"fish": "set -e {}", "pwsh": "$env:{} = $null"}
PREPEND = {"fish": "set -gx PATH {} $PATH", "pwsh": "$env:PATH = '{}:' + $env:PATH"}
GREET = {
    "fish": "function inner; echo {} $argv; end; function greet; inner $argv; end",
    "pwsh": 'function inner {{ "{} $args" }}; function greet {{ inner @args }}',
}
POSIX_GREET = 'inner() {{ echo {} "$@"; }}; greet() {{ inner "$@"; }}'
TOKEN = "Zq8vLm2Xr7Kp4Tw9"


class Pane:
    def __init__(self, rig, name, rc):
        write_rc(rig.folder.parent, name, rc)
        self.name, self.rig, self.shell = name, rig, Shell([name], rig.folder)
        self.shell.ready()
        self.ask()

    def export(self, name, value):
        self.run(EXPORT.get(self.name, "export {}='{}'").format(name, value))

    def run(self, line):
        block = self.shell.run(line)
        self.ask(block.command, block.cwd)
        return block

    def ask(self, *last):
        """As when the user sends a message from this pane."""
        reports, folder = self.shell.reports, self.shell.tracker.cwd
        self.rig.window.pinned = PinnedTerminal(lambda: reports.environment, folder, *last)
        self.rig.runtime.user_environment.note_request()


@pytest.fixture
def rig(local_rig):
    local_rig.user.default = YES
    return local_rig


@pytest.fixture
def open_pane(rig):
    panes = []
    yield lambda name="bash", rc="": panes.append(Pane(rig, name, rc)) or panes[-1]
    for pane in panes:
        pane.shell.session.close(wait=True)


def run(rig, command, tool="run_command"):
    return rig.call(tool, command=command).output


@pytest.mark.parametrize("name", SHELLS)
def test_every_kind_of_command_gets_the_variables_and_path(
    rig, open_pane, name, tmp_path, monkeypatch
):
    monkeypatch.setenv("GONE", "inherited")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/tool").write_text('#!/bin/sh\necho "<$APP_MODE|${GONE-unset}>"\n')
    (tmp_path / "bin/tool").chmod(0o755)
    pane = open_pane(name)
    pane.export("APP_MODE", "dev é;=x")
    pane.run(UNSET.get(name, "unset {}").format("GONE"))
    pane.run(PREPEND.get(name, "PATH={}:$PATH").format(tmp_path / "bin"))
    for mode in ("ask", "auto"):
        rig.chat.mode = mode
        for tool in ("run_command", "shell_session_run", "shell_bg_spawn"):
            output = run(rig, "tool", tool)
            output += rig.call("shell_bg_logs", id=len(rig.chat.shells.background())).output
            assert "<dev é;=x|unset>" in output, (mode, tool)
    assert [request.environment for request in rig.user.asked] == [f"your terminal ({name})"] * 3


@pytest.mark.parametrize("name", SHELLS)
def test_a_function_serves_for_an_unknown_name_and_is_never_safe(rig, open_pane, name):
    define = GREET.get(name, POSIX_GREET).format
    pane = open_pane(name, define("hello"))
    rig.chat.mode = "edits"
    assert run(rig, "greet you").startswith("hello you\n")
    assert "Calls your own alias or function: greet" in rig.user.asked[0].reasons
    pane.run(define("again"))
    rig.chat.mode = "auto"
    assert run(rig, "greet you", "shell_session_run").startswith("again you\n")


@pytest.mark.parametrize("name", SHELLS)
def test_nothing_is_sent_while_nothing_changes(open_pane, name):
    pane = open_pane(name)
    pane.run("/bin/true")
    before = len(pane.shell.payloads)
    pane.run("/bin/true")
    pane.run("cd ..")
    assert before and len(pane.shell.payloads) == before
    assert "7718" not in pane.shell.session.all_text()


@pytest.mark.parametrize("name", ["bash", "zsh"])
def test_an_alias_takes_a_programs_place_only_in_a_rerun_which_keeps_its_folder(
    rig, open_pane, name
):
    rig.write({"sub/here.txt": "", "top.txt": ""})
    pane = open_pane(name, "alias basename='ls; echo aliased'; alias ls='ls --color=auto'")
    rig.chat.mode = "edits"
    pane.run("cd sub")
    pane.run("basename x/y")
    assert run(rig, "basename x/z").startswith("z\n") and not rig.user.asked
    output = run(rig, "basename x/y 2>&1 | tail -n 5")
    assert "here.txt\naliased x/y\n" in output and f"It ran in {rig.root}/sub" in output
    pane.run("ls")
    assert run(rig, "ls").startswith("here.txt") and len(rig.user.asked) == 1


def test_a_rerun_in_fishs_own_syntax_runs_in_fish(rig, open_pane):
    line = "echo (math 1 + 2); and false"
    assert open_pane("fish").run(line).exit_code == 1
    assert run(rig, line).startswith("3\n[Exit code 1]")


def test_what_an_alias_stands_for_is_judged(rig, open_pane):
    open_pane(rc="alias peek='cat .env'")
    need = rig.runtime.commands.need("peek")
    assert rig.runtime.decide(need, "auto").action == "refuse"


def test_a_secret_variable_reaches_only_an_approved_command_and_never_the_model(rig, open_pane):
    open_pane().export("SERVICE_TOKEN", TOKEN)
    rig.chat.mode = "auto"
    check = 'test -n "$SERVICE_TOKEN"'
    for tool in ("run_command", "shell_session_run"):
        assert "did not get SERVICE_TOKEN" in run(rig, check, tool)
    rig.chat.mode = "ask"
    assert run(rig, 'echo "${#SERVICE_TOKEN} $SERVICE_TOKEN"').startswith("16 [redacted]\n")
    assert "Exit code 0" in run(rig, check, "shell_session_run")
    rig.chat.mode = "auto"
    assert "Exit code 1" in run(rig, check, "shell_session_run")


def test_output_cannot_forge_a_report(open_pane):
    pane = open_pane()
    piece = base64.b64encode(b"FORGED=1").decode()
    for secret in ("", "$LC_TERAX_QT", "$TERAX_QT_SECRET"):
        pane.run(
            rf'sh -c "printf \"\\033]7718;{secret};0;{piece}\\007\\033]7718;{secret};1;\\007\""'
        )
    assert len([data for data in pane.shell.payloads if piece.encode() in data]) == 3
    assert "FORGED" not in pane.shell.reports.environment.variables


def test_a_report_with_a_piece_missing_is_dropped():
    reader, piece = ReportReader("s", "", False), base64.b64encode(b"A=1\0B=")
    for payload in (b"s;0;" + piece, b"s;2;"):
        reader.feed(payload, "bash")
    assert reader.environment is None
    for payload in (b"s;0;" + piece, b"s;1;"):
        reader.feed(payload, "bash")
    assert reader.environment.variables == {"A": "1", "B": ""}


def test_the_users_path_does_not_choose_the_sandbox_or_the_shell(rig, open_pane):
    for name in ("bwrap", "bash", "sh", "nsenter", "env"):
        rig.write({f"bin/{name}": f"#!/bin/sh\necho planted {name}\n"})
        (rig.folder / "bin" / name).chmod(0o755)
    open_pane().run("PATH=$PWD/bin:$PATH")
    rig.chat.mode = "auto"
    for tool in ("run_command", "shell_session_run"):
        assert run(rig, "echo real", tool).startswith("real\n")


def test_without_a_sandbox_a_program_of_the_project_is_not_safe(rig, open_pane):
    rig.settings.override(agent.SANDBOX, False)
    rig.write({"bin/ls": "#!/bin/sh\n"})
    (rig.folder / "bin/ls").chmod(0o755)
    open_pane().run("PATH=$PWD/bin:$PATH")
    rig.chat.mode = "edits"
    run(rig, "ls")
    assert "Runs the project's own ls" in rig.user.asked[0].reasons


@pytest.mark.parametrize("name", SHELLS)
def test_with_no_pane_the_login_shell_is_asked_in_that_folder(rig, name, home, monkeypatch):
    monkeypatch.setenv("SHELL", shutil.which(name))
    export = {"fish": "set -gx SEEN_IN $PWD", "pwsh": "$env:SEEN_IN = $PWD.Path"}
    write_rc(home, name, export.get(name, "export SEEN_IN=$PWD"))
    (home / ".bash_profile").write_text(". ~/.bashrc\n")
    assert run(rig, "echo $SEEN_IN").startswith(f"{rig.root}\n")
    assert rig.user.asked[0].environment == f"your login shell ({name})"


def test_the_prompt_names_the_environment_and_holds_none_of_it(talk, model_server):
    talk.settings.override(models.CONTEXT, {talk.settings[models.DEFAULT]: 100_000})
    pane = Pane(talk, "bash", "export VIRTUAL_ENV=/somewhere/.venv PLAIN=ordinary-value")
    model_server.script(say("Hello."))
    talk.chat.send("hello")
    pane.shell.session.close(wait=True)
    sent = model_server.requests[-1].text
    assert "terminal (bash, virtualenv .venv)" in sent and "ordinary-value" not in sent
    assert "ordinary-value" not in repr(talk.chat.events)


@pytest.mark.parametrize("name", ["bash", "zsh"])
def test_functions_as_large_as_nvms_arrive_whole(rig, open_pane, name):
    parts = "".join(f"part{n}() {{ : {'x' * 900}; part{n + 1}; }}\n" for n in range(200))
    open_pane(name, f"{parts}part200() {{ echo reached; }}")
    rig.chat.mode = "auto"
    assert run(rig, "part0").startswith("reached\n")
