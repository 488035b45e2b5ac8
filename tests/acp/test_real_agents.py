"""OpenCode and codex-acp obey the chat's mode. They have only loopback, and a scripted model."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

UNCHANGED = {"a.txt": "old\n"}
ONLY_LOOPBACK = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"]


@pytest.mark.parametrize("agent", ["opencode", "codex"])
@pytest.mark.parametrize(
    ("mode", "answer", "asks", "files"),
    [
        ("plan", "yes", False, UNCHANGED),
        ("ask", "no", True, UNCHANGED),
        ("ask", "yes", True, {"a.txt": "new\n", "made": ""}),
        ("edits", "no", True, {"a.txt": "new\n"}),
    ],
)
def test_it_changes_only_what_the_mode_and_the_user_allow(agent, mode, answer, asks, files):
    argv = [*ONLY_LOOPBACK, sys.executable, "-m", "tests.acp.scenario", agent, mode, answer]
    done = subprocess.run(argv, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert (seen["errors"], seen["steps_left"], seen["leaked"]) == ([], 0, False), seen
    assert (seen["files"], bool(seen["questions"])) == (files, asks), seen
    assert seen["after_undo"] == UNCHANGED
