import contextlib
import re
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import agent, routing
from terax_qt.services.store.lessons import Lessons
from tests.support.model_server import Answer, call, fail, say
from tests.support.teams import Cast, plan, task, writes
from tests.support.waiting import wait_for

A, B = task("a", "grep -q one a.txt"), task("b", "grep -q two b.txt", "a")
CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def cast(chat):
    chat.workbench.settings.override(agent.MAP_TOKENS, 0)
    return Cast(chat.server)


def tab(chat, kind):
    return chat.wait(lambda: next((p for p in chat.window.panes() if p.kind == kind), None))


def choose(picture, id):
    QTest.mouseClick(
        picture.viewport(), Qt.MouseButton.LeftButton, pos=picture.box(id).center().toPoint()
    )


def retype(field, text):
    QTest.keyClick(field, Qt.Key.Key_A, CONTROL)
    QTest.keyClicks(field, text)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_from_an_edited_plan_to_one_review_a_lesson_and_one_undo(chat, cast, tmp_path):
    cast["planner"] += [plan(A, B, task("extra", "false", "b"))]
    cast["coder a"] += writes(a_txt="uno")
    cast["coder b"] += writes(b_txt="two")
    cast["coder task3"] += writes(c_txt="three")
    chat.send("/team Number the invoice pages")
    editor = tab(chat, "team-plan")
    assert chat.composer.field.hasFocus() and editor.needs.count() == 0
    retype(editor.checks, "cat .env")
    choose(editor.picture, "extra")
    chat.click("Remove", editor)
    chat.click("Add a task", editor)
    assert "task3 has no title" in chat.text() and not chat.card().yes.isEnabled()
    retype(editor.name, "The <b>third</b>")
    retype(editor.checks, "test -e b.txt &&")
    QTest.keyClick(editor.checks, Qt.Key.Key_Return, SHIFT)
    QTest.keyClicks(editor.checks, "test -e c.txt")
    editor.needs.setCurrentRow(1)
    QTest.keyClick(editor.needs, Qt.Key.Key_Space)
    chat.click("Approve", editor)

    chat.see("The check 'cat .env' is refused")
    chat.window.close_tab(chat.window.tab)
    chat.click("Edit")
    editor = tab(chat, "team-plan")
    assert "task3: The <b>third</b> (after b)" in editor.text()
    retype(editor.checks, "grep -q uno a.txt")
    chat.click("Approve")

    chat.see("Edit 3 files")
    assert names(tmp_path) == []
    chat.click("Accept")
    chat.see("Verified · 3 of 3 done")
    chat.finish()
    assert names(tmp_path) == ["a.txt", "b.txt", "c.txt"]
    graph = tab(chat, "team")
    assert "a: Done · openai-compatible/scripted · 3" in graph.text()
    choose(graph.picture, "task3")
    assert "coder: write_file c.txt" in graph.report.toPlainText()
    assert graph.picture.nodes["task3"].task.checks == ("test -e b.txt &&\ntest -e c.txt",)

    chat.click("Keep")
    chat.see("Kept as a lesson")
    chat.finish()
    chat.click("Undo")
    chat.see("Undid the changes to 3 files")
    assert names(tmp_path) == []

    chat.click("Lessons")
    lessons = tab(chat, "lessons")
    chat.wait(lambda: "Problem: Number the invoice pages" in lessons.text())
    retype(lessons.search, "zebra")
    chat.see("No lessons found", lessons)
    retype(lessons.search, "invoi")
    chat.wait(lambda: lessons.list.count() == 1)
    chat.finish()
    chat.click("Delete", lessons)
    chat.answer("Delete")
    chat.see("No lessons found", lessons)
    assert Lessons(chat.workbench.database).list() == []


def test_pause_cancel_and_resume_from_the_stored_chat(chat, cast, tmp_path):
    chat.view.session.set_mode("auto")
    held, (write, done) = threading.Event(), writes(a_txt="one")
    cast["planner"] += [plan(A, B)]
    cast["coder a"] += [Answer(calls=write.calls, hold=held), done]
    cast["coder b"] += [say("Hm", hold=threading.Event()), *writes(b_txt="two")]
    chat.send("/TEAM Count")
    graph = tab(chat, "team")
    chat.wait(lambda: cast.requests["coder a"] and "a: Coding" in graph.text())
    chat.click("Pause", graph)
    chat.see("Paused · 0 of 2 done")
    held.set()
    chat.wait(lambda: graph.picture.nodes["a"].log)
    assert len(cast.requests["coder a"]) == 1
    chat.click("Resume")
    chat.wait(lambda: cast.requests["coder b"])
    chat.send("And then?")
    chat.click("Cancel")
    chat.see("Stopped · 1 of 2 done")
    chat.finish()
    assert names(tmp_path) == [] and chat.typed == "And then?"

    chat.window.run("chat.new")
    assert graph not in chat.window.panes()
    chat.window.run("chat.history")
    chat.pick("Count")
    chat.see("Apply finished tasks")
    chat.finish()
    chat.view.session.set_mode("auto")
    chat.click("Resume")
    chat.see("Verified · 2 of 2 done")
    assert names(tmp_path) == ["a.txt", "b.txt"] and len(cast.requests["coder a"]) == 2
    assert chat.text().count("of 2 done") == 1
    chat.finish()
    chat.click("Edit and resend")
    assert chat.typed == "/team Count"


def test_a_run_that_fails_says_why_and_its_finished_tasks_can_be_taken(chat, cast, tmp_path):
    chat.send("/team ")
    chat.see("goal after /team")
    chat.view.session.set_mode("auto")
    cast["planner"] += [plan(A, B)]
    cast["coder a"] += writes(a_txt="one")
    cast["coder b"] += [fail(400, "out of credit")]
    chat.ask("Count")
    chat.see("out of credit")
    chat.click("Apply finished tasks")
    chat.see("Not done: Do b")
    assert names(tmp_path) == ["a.txt"] and not chat.buttons("Resume")


def test_the_replay_steps_through_a_single_agent_s_run(chat, tmp_path):
    (tmp_path / "a.txt").write_text("<b>alpha</b>")
    chat.ask("Read it", call("read_file", path="a.txt"), call("read_file", path="no"), say("Read."))
    chat.ask("Thanks", fail(400, "no"))
    chat.window.run("chat.new")
    chat.window.run("chat.replay")
    chat.pick("Read it")
    replay = tab(chat, "replay")
    chat.wait(lambda: "Success: no" in replay.text())
    QTest.keyClick(replay.runs, Qt.Key.Key_Up)
    chat.wait(lambda: "Success: yes" in replay.text())
    for figure in ("Requests: 3", "Tokens: 300 in", "Tool calls: 2 (1 failed)", "Timeouts: 0"):
        assert figure in replay.text()
    for _ in range(2):
        chat.click("Next request", replay)
    chat.wait(lambda: "<b>alpha</b>" in replay.text())
    assert all(
        m["content"] in replay.text()
        for m in chat.server.requests[1].body["messages"]
        if m.get("content")
    )
    QTest.keyClick(replay.list, Qt.Key.Key_Down)
    chat.wait(lambda: replay.reader.toPlainText() == "── read_file\npath: no")
    assert not replay.picture.isVisible()


def test_the_replay_shows_the_graph_as_it_stood(chat, cast):
    chat.workbench.settings.override(routing.CODER, "openai/gpt-4o")  # which has a price
    chat.view.session.set_mode("auto")
    cast["planner"] += [plan(A, B)]
    cast["coder a"] += writes(a_txt="one")
    cast["coder b"] += [say("Done."), *writes(b_txt="two")]
    chat.ask("/team Count")
    assert re.search(r"b: Done, try 2 · .* tokens · \$0\.001", tab(chat, "team").text())
    chat.click("Replay this run")
    replay = tab(chat, "replay")
    chat.wait(lambda: "Retries: 1" in replay.text())
    assert "runner b: Exit code 2: grep -q two b.txt" in replay.text(everything=True)
    replay.actors.setCurrentText("reviewer a")
    replay.actors.activated.emit(replay.actors.currentIndex())
    chat.wait(lambda: "── the diff" in replay.text())
    assert [node.state for node in replay.picture.nodes.values()] == ["reviewing", "pending"]


def test_the_real_window_resumes_after_kill_9(launch, model_server, tmp_path):
    cast = Cast(model_server)
    cast["planner"] += [plan(A, B)]
    cast["coder a"] += writes(a_txt="one")
    cast["coder b"] += [say("Hm", hold=threading.Event()), *writes(b_txt="two")]
    app = launch(*model_server.overrides, tmp_path)
    app.key("ctrl+shift+i")
    app.type("/team Count\n")
    wait_for(lambda: "team-plan" in [tab["kind"] for tab in app.tabs()], timeout=90)
    app.key("ctrl+shift+y")
    app.wait_text("b: Coding · openai-compatible/scripted")
    app.run("chat.replay")
    app.wait_text("Success: not ended")
    app.run("tab.close")
    app.process.kill()

    app = launch(*model_server.overrides, tmp_path)
    assert not {"team.resume", "team.deliver"} & {*app.ctl("actions")}
    app.focus()
    app.run("chat.history")
    app.key("Return")

    def graph_is_shown():
        with contextlib.suppress(TeraxError):
            app.run("team.graph")
        return "Stopped · 1 of 2 done" in app.text()

    wait_for(graph_is_shown)
    app.key("ctrl+shift+p")
    app.type("Resume the team\n")
    wait_for(lambda: "ai-diff" in [tab["kind"] for tab in app.tabs()], timeout=90)
    app.key("ctrl+shift+y")
    wait_for(lambda: names(tmp_path) == ["a.txt", "b.txt"])
    assert len(cast.requests["coder a"]) == 2
