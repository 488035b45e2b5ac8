import json
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

from terax_qt.agent import events
from terax_qt.agent.acp import session
from terax_qt.agent.approval import Answer, Review
from terax_qt.core.cancel import Cancel
from terax_qt.core.schema import acp, agent, models
from terax_qt.services.models.client import Gateway
from tests.chat.driver import Driver
from tests.support.app import COMMAND
from tests.support.diffs import click
from tests.support.headless_chat import HeadlessChat
from tests.support.processes import started_as
from tests.support.waiting import wait_for

AGENT = [sys.executable, str(Path(__file__).with_name("sdk_agent.py"))]
TWO_FAULTS = "wrong\r\n" + "fine\r\n" * 20 + "wrong\r\n"


@pytest.fixture
def outside(tmp_path, settings):
    settings.override(acp.AGENTS, {"SDK": AGENT})
    made = HeadlessChat(tmp_path, Gateway(settings))
    made.chat.model = "acp/sdk"
    yield made
    made.close()


def answer_to(outside, text):
    ended = outside.chat.send(text)
    assert ended.reason == "done", ended
    return outside.of_kind(events.AssistantMessage)[-1].text


def test_its_files_and_commands_pass_our_policy(outside, tmp_path):
    (tmp_path / "notes.txt").write_text("one\ntwo\nthree\n")
    (tmp_path / ".env").write_text("a\nb\n")
    assert answer_to(outside, "read notes.txt") == "two\n"
    assert "Refused" in answer_to(outside, "read .env")
    assert "not found" in answer_to(outside, "read gone.txt")
    outside.answers.append(lambda _: Review({}))
    assert "rejected" in answer_to(outside, "write new.txt")
    assert not (tmp_path / "new.txt").exists()

    assert answer_to(outside, 'run echo "$GIVEN"; exit 5') == "5: a b\n"
    assert [request.detail for request in outside.asked] == ['echo "$GIVEN"; exit 5']
    assert outside.result.output == "a b\n"
    outside.answers.append(Answer(False))
    assert "Denied" in answer_to(outside, "spawn touch made")
    assert answer_to(outside, "ask rm -rf /") == "False"
    assert (outside.result.status, len(outside.asked)) == ("denied", 2)

    outside.answers.append(Answer(False, note="Use the other one."))
    assert json.loads(answer_to(outside, "ask make"))["prompts"][-1] == "Use the other one."
    outside.chat.mode = "plan"
    assert "Plan mode" in answer_to(outside, "write new.txt")
    assert {path.name for path in tmp_path.iterdir()} == {"notes.txt", ".env"}


def test_an_edit_is_reviewed_once_by_hunk_and_can_be_undone(outside, tmp_path):
    (file := tmp_path / "a.txt").write_bytes(TWO_FAULTS.encode())
    outside.answers.append(lambda changes: Review({str(file): changes[0].new}))
    assert answer_to(outside, "edit a.txt") == "edited"
    assert (file.read_bytes().count(b"right\r\n"), len(outside.reviewed)) == (2, 1)
    outside.chat.undo()

    half = TWO_FAULTS.replace("wrong", "right", 1)
    outside.answers.append(lambda _: Review({str(file): half}))
    told = json.loads(answer_to(outside, "edit a.txt"))["prompts"]
    assert file.read_bytes() == half.encode()
    assert "I undid" in told[-2]
    assert "I rejected these hunks" in told[-1]


def test_stop_a_crash_and_a_rewind_each_leave_a_chat_that_goes_on(outside, monkeypatch):
    def stopped(text):
        cancel, before = Cancel(), len(outside.of_kind(events.ToolStarted))

        def stop_once_busy():
            wait_for(lambda: len(outside.of_kind(events.ToolStarted)) > before)
            cancel.cancel()

        threading.Thread(target=stop_once_busy).start()
        return outside.chat.send(text, cancel=cancel).reason, outside.result.status

    monkeypatch.setattr(session, "STOP_SECONDS", 30)
    first = json.loads(answer_to(outside, "the word is plum"))
    assert stopped("wait politely") == ("stopped", "stopped")
    assert json.loads(answer_to(outside, "again"))["run"] == first["run"]
    monkeypatch.setattr(session, "STOP_SECONDS", 0.1)
    assert stopped("wait forever") == ("stopped", "stopped")
    wait_for(lambda: not started_as(psutil.Process(), *AGENT))

    assert outside.chat.send("crash").message == "acp/sdk: it exited with code 3: out of luck"
    outside.chat.rewind(2)
    [prompt] = json.loads(answer_to(outside, "what was it?"))["prompts"]
    assert ("plum" in prompt, "politely" in prompt) == (True, False)


def test_an_agent_that_cannot_start_says_why(outside, monkeypatch):
    monkeypatch.setenv("SIGNED_OUT", "1")
    outside.answers.append(Answer(False))
    assert "sign in to it in a terminal first. Run `sdk-agent" in outside.chat.send("a").message
    outside.chat.model = "acp/other"
    assert "no outside agent acp/other" in outside.chat.send("b").message


@pytest.mark.parametrize(("key", "way"), [("Zq8vLm2Xr7Kp4Tw9", "api-key"), (None, "login")])
def test_it_signs_in_with_its_key_or_as_the_user_chooses(outside, monkeypatch, key, way):
    monkeypatch.setenv("SIGNED_OUT", "1")
    if key:
        monkeypatch.setenv("SDK_API_KEY", key)
    outside.answers.append(Answer(True, note="Run `sdk-agent login`"))
    assert json.loads(answer_to(outside, "hello"))["signed in by"] == [way, key]
    assert len(outside.asked) == (not key)


def test_a_reopened_chat_resumes_its_session(outside, settings, tmp_path, monkeypatch):
    monkeypatch.setenv("REMEMBERS", "1")
    answer_to(outside, "the word is plum")
    again = HeadlessChat(tmp_path, Gateway(settings), chat_id=outside.chat.id)
    try:
        again.chat.model = "acp/sdk"
        said = json.loads(answer_to(again, "what was it?"))
        assert (said["loaded"], said["prompts"]) == ("only", ["what was it?"])
        again.chat.rewind(2)
        assert "loaded" not in json.loads(answer_to(again, "and now?"))
    finally:
        again.close()


def test_its_model_and_commands_in_the_panel(workbench, qtbot, model_server):
    workbench.settings.override(acp.AGENTS, {"sdk": AGENT})
    workbench.settings.override(models.URLS, model_server.urls)
    panel = Driver(workbench, qtbot, model_server)
    panel.click("Use sdk")
    workbench.window.run("chat.outside_options")
    panel.pick("Model: large")
    panel.finish()
    panel.ask("hello")
    panel.see('"model": "large"')
    panel.type("/aud")
    panel.wait(lambda: [item.label for item in panel.composer.completions.shown] == ["/audit"])
    panel.ask("it all")
    panel.see('"/audit all"]')


def test_in_the_panel_with_our_review_and_approval(workbench, qtbot, model_server, tmp_path):
    (tmp_path / "a.txt").write_text("wrong\n")
    workbench.settings.override(acp.AGENTS, {"sdk": AGENT})
    workbench.settings.override(models.URLS, model_server.urls)
    panel = Driver(workbench, qtbot, model_server)
    panel.click("Use sdk")
    panel.send("edit a.txt")
    review = panel.wait(lambda: [pane for pane in workbench.panes() if pane.kind == "ai-diff"])[0]
    panel.wait(lambda: workbench.window.pane is review and "right" in review.text(True))
    click(review.view, "Accept")
    panel.see("edited")
    panel.finish()
    panel.send("run cat a.txt")
    panel.see("cat a.txt", panel.card())
    workbench.window.run("chat.approve")
    panel.see("0: right")


def test_from_the_command_line(tmp_path):
    agents = f"acp.agents={{sdk = {json.dumps(AGENT)}}}"
    words = ["agent", "write new.txt", "--model", "acp/sdk", "--mode", "edits", "-o", agents]
    done = subprocess.run([*COMMAND, *words], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout.strip()) == (0, "wrote"), done.stderr
    assert (tmp_path / "new.txt").read_text() == "written\n"


@pytest.mark.parametrize("mode", ["plan", "ask", "edits", "auto"])
def test_the_sandbox_binds_an_agent_that_does_not_ask(outside, tmp_path, mode, monkeypatch):
    monkeypatch.setenv("SERVICE_TOKEN", "Zq8vLm2Xr7Kp4Tw9")
    (tmp_path / ".env").write_text("A=hush")
    outside.chat.mode = mode
    said = answer_to(outside, 'itself cat .env; echo "[$SERVICE_TOKEN]"; touch made')
    assert "hush" not in said and "[]" in said
    assert (tmp_path / "made").exists() == (mode == "auto")
    if mode == "auto":
        outside.chat.undo()
        outside.chat.mode = "plan"
        assert "Read-only" in answer_to(outside, "itself touch made")
        assert not (tmp_path / "made").exists()


def test_a_mode_that_cannot_be_kept_is_refused(outside, settings):
    settings.override(agent.SANDBOX, False)
    assert "cannot be used in ask mode" in outside.chat.send("a").message
    settings.override(acp.ASKING_MODES, {"sdk": "careful"})
    assert "switch to its own mode careful" in outside.chat.send("b").message
