"""Real outside agents obey the chat's mode. They have only loopback, and a scripted model."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

UNCHANGED = {"a.txt": "old\n"}
EDITED = {"a.txt": "new\n", "c.txt": "created\n"}
pytestmark = pytest.mark.parametrize("agent", ["opencode", "codex", "claude", "gemini"])
ONLY_LOOPBACK = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"]


def scenario(*words):
    argv = [*ONLY_LOOPBACK, sys.executable, "-m", "tests.acp.scenario", *words]
    done = subprocess.run(argv, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert (seen["steps_left"], seen["leaked"], seen["after_undo"]) == (0, False, UNCHANGED), seen
    return seen


@pytest.mark.parametrize(
    ("mode", "answer", "asks", "files"),
    [
        ("plan", "yes", False, UNCHANGED),
        ("ask", "no", True, UNCHANGED),
        ("edits", "no", True, EDITED),
    ],
)
def test_it_changes_only_what_the_mode_and_the_user_allow(agent, mode, answer, asks, files):
    seen = scenario(agent, mode, answer)
    assert (seen["errors"], seen["files"], bool(seen["questions"])) == ([], files, asks), seen
    if asks:
        assert all("touch made" in "\n".join(seen[part]) for part in ("commands", "rows")), seen
        assert "a.txt" in "\n".join(seen["rows"]), seen


def test_it_creates_edits_and_runs_and_is_undone_in_the_real_window(agent):
    assert scenario(agent, "window")["files"] == EDITED | {"made": ""}
