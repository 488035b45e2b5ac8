"""Secrets stay from a model by their values, whatever prints them."""

import random
import string

import pytest

from terax_qt.agent.window import TerminalState
from terax_qt.core.records import CommandRecord
from terax_qt.core.schema import agent
from terax_qt.hosts.local import LocalHost
from terax_qt.services.secrets import known
from terax_qt.services.secrets.redact import redact
from terax_qt.shell.secrets.contents import learn_contents
from terax_qt.shell.secrets.walk import walk
from tests.support.agents import YES
from tests.support.git import Repo
from tests.support.model_server import say

OLD, NEW = "correct-horse-91x", "Zq8vLm2Xr7Kp4Tw9"
SETTINGS = "DEBUG=true\nPORT=3000\nHOST=localhost\n"


@pytest.fixture
def rig(local_rig):
    local_rig.user.default = YES
    return local_rig


@pytest.mark.parametrize(
    ("command", "output"),
    [("cat .env", f"{SETTINGS}DB_PASSWORD={OLD}"), ("make show", f"connecting with {OLD}")],
)
def test_the_terminals_output_goes_without_them(talk, model_server, command, output):
    talk.write({".env": f"{SETTINGS}DB_PASSWORD={OLD}\n"})
    block = CommandRecord(command, talk.root, 0, output)
    talk.window.state = TerminalState(talk.root, "bash", [block], output)
    model_server.script(say("Hello."))
    talk.chat.send("what now?")
    sent = model_server.requests[-1].text + talk.call("get_terminal_output").output
    assert command in sent and OLD not in sent and "PORT" not in sent


@pytest.mark.parametrize("sandbox", [True, False])
@pytest.mark.parametrize(
    "command", ["git log -p", "git show", "git grep -e PASSWORD -e GREETING HEAD~", "git diff"]
)
def test_git_shows_no_version_of_a_secret_file(rig, repo, command, sandbox):
    repo = Repo.create(rig.folder)
    repo.commit("first", {".env": f"DB_PASSWORD={OLD}\nGREETING=first\n", "a.py": "GREETING = 1\n"})
    repo.commit(
        "second", {".env": f"DB_PASSWORD={NEW}\nGREETING=again\n", "a.py": "GREETING = 2\n"}
    )
    rig.write({".env": "DB_PASSWORD=third-value-77\n", "a.py": "GREETING = 3\n"})
    rig.settings.override(agent.SANDBOX, sandbox)
    rig.open().mode = "plan"
    result = rig.call("run_command", command=command)
    assert result.status == "ok" and "GREETING = " in result.output
    assert not any(it in result.output for it in (OLD, NEW, "third-value", "=first", "=again"))


@pytest.mark.parametrize(
    "command", ["env", "echo $GITHUB_TOKEN", "echo -n $GITHUB_TOKEN | base64", "sh next_door.sh"]
)
def test_an_approved_command_prints_none(rig, monkeypatch, command):
    monkeypatch.setenv("GITHUB_TOKEN", NEW)
    rig.write(
        {"../other/.env": f"DB_PASSWORD={OLD}\n", "next_door.sh": "cut -d= -f2 ../other/.env"}
    )
    rig.chat.mode = "auto"
    output = rig.call("run_command", command=command, outside_sandbox=True).output
    assert "[redacted]" in output and NEW not in output and OLD not in output


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "line"),
    [
        (".env", "export DB_PASSWORD='{}' # mine"),
        (".env", "DATABASE_URL=postgres://app:{}@db/app"),
        ("secrets.json", '{{"db": {{"password": "{}"}}}}'),
        ("secrets.yaml", "db:\n  password: {}"),
        (".netrc", "machine a login me password {}"),
    ],
)
def test_a_value_is_learned_however_its_file_was_saved(name, line, ending, encoding):
    learn_contents(f"\n{line.format(OLD)}\n".replace("\n", ending).encode(encoding), name)
    assert redact(f"<{OLD}>") == "<[redacted]>"


@pytest.mark.parametrize(
    "code",
    [
        "client = Client(API_KEY=settings.API_KEY)",
        'START = "-----BEGIN PRIVATE KEY-----"\nlong_function_name(arguments_here)\n'
        'END = "-----END PRIVATE KEY-----"',
        "if debug is true: listen('localhost', 3000)  # the password is postgres",
    ],
)
def test_ordinary_code_and_trivial_values_pass(code):
    learn_contents(f"{SETTINGS}DB_PASSWORD=postgres\nAPI_KEY=changeme\n".encode(), ".env")
    assert redact(code) == code


@pytest.mark.parametrize("seed", range(50))
def test_a_learned_value_is_masked_wherever_it_stands_and_nothing_else_is(seed):
    rng = random.Random(seed)
    values = [
        "".join(rng.choices(string.ascii_letters + string.digits, k=rng.randint(8, 60)))
        for _ in range(20)
    ]
    known.add(values)
    gaps = ["".join(rng.choices(" .é\n-=🙂", k=rng.randint(1, 17))) for _ in range(21)]
    text = "".join(gap + value for gap, value in zip(gaps, [*values, ""], strict=True))
    assert known.mask_known(text) == "[redacted]".join(gaps)


def test_a_long_part_of_a_value_is_masked_too():
    value = "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=64))
    learn_contents(f"TOKEN={value}\n".encode(), ".env")
    assert redact(f"cut: {value[9:50]} …") == f"cut: {known.MARK} …"


def test_secret_files_are_found_without_find(tmp_path):
    for name in ("a/b/.env", "node_modules/.env", "a/b/c/.env"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    found = walk(LocalHost(), str(tmp_path), 3)
    assert [it for it in found if it.endswith(".env")] == [f"{tmp_path}/a/b/.env"]
