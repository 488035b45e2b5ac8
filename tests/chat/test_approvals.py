import sys

import psutil
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from terax_qt.agent.approval import Request
from terax_qt.core.schema import agent
from terax_qt.ui.approvals.cards import ApprovalCard
from terax_qt.ui.space import Space
from terax_qt.ui.widgets import Shrinking
from tests.support import diffs
from tests.support.model_server import Answer, call, say
from tests.support.retyping import retype


def told(chat):
    return chat.server.requests[-1].body["messages"][-1]["content"]


def write(path, content="new\n"):
    return "write_file", {"path": path, "content": content}


def test_the_card_shows_the_whole_command_and_a_denial_carries_a_note(chat, tmp_path):
    chat.send("go", call("run_command", command="echo a\ntouch m"), say("Fine."))
    shown = chat.text(chat.card())
    assert "touch m" in shown and str(tmp_path) in shown
    assert "Approval needed" in chat.text(chat.window.status_bar)
    chat.press("Return")  # in the composer, where the keyboard stayed
    chat.card().note.setText("use make")
    chat.click("Deny")
    chat.finish()
    assert "use make" in told(chat) and not (tmp_path / "m").exists()


def test_always_allow_lasts_until_its_rule_is_removed(chat, tmp_path):
    touch = [call("run_command", command=f"touch {name}") for name in "abc"]
    chat.send("go", *touch[:2], say("Done."))
    chat.card().always.click()
    chat.finish()
    assert (tmp_path / "b").exists()
    chat.window.run("chat.rules")
    chat.pick("touch")
    chat.finish()
    chat.send("again", touch[2])
    chat.card()
    chat.click("Stop (Esc)")
    chat.finish()
    assert chat.view.questions.queue.card is None and not (tmp_path / "c").exists()


def test_a_risky_command_needs_its_word(chat):
    answers = []
    request = Request("c", "command", "Run?", "a risky one", verdict="confirm", word="amber")
    card = ApprovalCard(chat.window, chat.workbench.local, request, answers.append)
    card.approve()
    card.word.setText("ambe")
    card.approve()
    assert not answers
    card.word.setText("Amber ")
    card.approve()
    assert [(answer.approved, answer.typed) for answer in answers] == [(True, "amber")]


def test_one_review_across_files_and_then_undo(chat, tmp_path):
    for name in "ab":
        (tmp_path / name).write_text("old\n")
    chat.send("go", Answer(calls=[write("a"), write("b"), write("c")]), say("Done."))
    tab = chat.card().tab
    chat.wait(lambda: tab.decisions)
    assert chat.window.pane is tab and tab.files.count() == 3
    for label in ("Accept", "Reject", "Accept"):
        diffs.click(tab.view, label)
    chat.finish()
    assert [(tmp_path / name).read_text() for name in "abc"] == ["new\n", "old\n", "new\n"]
    assert not chat.window.panes() and chat.composer.field.hasFocus()
    chat.see("Changed 2 files")
    chat.click("Undo")
    chat.see("Undid the changes to 2 files")
    assert (tmp_path / "a").read_text() == "old\n" and not (tmp_path / "c").exists()
    assert not chat.buttons("Undo")


def test_a_file_that_changed_during_the_review_is_kept(chat, tmp_path):
    (tmp_path / "a").write_text("old\n")
    chat.send("go", Answer(calls=[write("a")]), say("Oh."))
    chat.card()
    (tmp_path / "a").write_text("my own words\n")
    chat.window.run("chat.approve")
    chat.finish()
    assert (tmp_path / "a").read_text() == "my own words\n" and "Not written" in told(chat)


@pytest.mark.parametrize("way", ["close", "stop"])
def test_a_review_that_ends_unanswered_writes_nothing(chat, tmp_path, way):
    chat.send("go", Answer(calls=[write("a")]), say("Oh."))
    tab = chat.card().tab
    chat.window.close_panes([tab]) if way == "close" else chat.window.run("chat.stop")
    chat.finish()
    assert not (chat.window.panes() or chat.view.questions.queue.card or (tmp_path / "a").exists())


def test_allow_all_edits_changes_the_mode(chat, tmp_path):
    chat.send("go", Answer(calls=[write("a")]), Answer(calls=[write("b")]), say("Done."))
    chat.click("Allow all edits")
    chat.finish()
    assert (tmp_path / "b").exists() and chat.buttons("Edits")


def test_a_review_takes_neither_the_keyboard_from_a_pane_nor_another_space(chat, tmp_path):
    shell = chat.open_shell()
    chat.send("go", Answer(calls=[write("a")]), Answer(calls=[write("b")]))
    chat.window.focus_pane(shell)
    first, view = chat.card(), chat.view
    assert chat.window.pane is shell and chat.window.pane_has_keyboard()
    chat.click("Show")
    assert chat.window.pane is first.tab
    chat.click("Accept")
    chat.window.switch_space(Space(chat.workbench.local, str(tmp_path)))
    chat.wait(lambda: view.questions.queue.card)
    assert not chat.window.panes(chat.window.space)
    chat.see("Approval needed", chat.window.status_bar)


def test_a_review_does_not_take_the_keyboard_from_someone_typing(chat):
    chat.send("go", Answer(calls=[write("a")]))
    field = QLineEdit("half a sen", chat.window)
    field.show()
    field.setFocus()
    tab = chat.card().tab
    assert field.hasFocus() and tab.isVisible()


def test_a_plan_is_shown_and_approved(chat, tmp_path):
    plan = call("submit_plan", plan="1. Write **a**\n2. Rest")
    chat.send("/plan make a", plan, Answer(calls=[write("a")]), say("Done."))
    chat.card()
    chat.see("Write a")
    assert chat.buttons("Plan", chat.composer)
    chat.click("Approve and allow edits")
    chat.finish()
    assert (tmp_path / "a").exists() and chat.buttons("Edits")


def test_unsaved_text_is_read_and_never_overwritten(chat, tmp_path):
    (tmp_path / "a.txt").write_text("saved\n")
    editor = chat.workbench.open_path(str(tmp_path / "a.txt"))
    chat.wait(lambda: editor.buffer.ready)
    retype(editor, "unsaved\n")
    chat.view.session.set_mode("edits")
    chat.ask("go", call("read_file", path="a.txt"), Answer(calls=[write("a.txt")]), say("Oh."))
    assert "unsaved\n" in chat.server.requests[1].text + "\n" and "unsaved changes" in told(chat)
    assert (editor.view.document.text(), (tmp_path / "a.txt").read_text()) == (
        "unsaved\n",
        "saved\n",
    )


def test_background_jobs_are_listed_and_can_be_ended(chat):
    chat.send("go", call("shell_bg_spawn", command="sleep 600"), say("Started."))
    chat.click("Run")
    chat.finish()
    chat.see("sleep 600", chat.view.trays)
    job = psutil.Process(chat.view.session.chat.shells.background()[0].pid)
    chat.click("End this background job")
    chat.wait(lambda: "sleep 600" not in chat.text(chat.view.trays))
    assert not job.is_running()


def test_typing_goes_to_the_pane_that_was_asked_about(chat):
    other, repl = chat.open_shell(), chat.open_shell()
    repl.send_text(f"{sys.executable} -Iq\r")
    chat.wait(lambda: ">>>" in repl.text())
    chat.send("go", call("send_terminal_input", text="6 * 7"), say("It is 42."))
    assert "6 * 7" in chat.text(chat.card()) and "6 * 7" not in repl.text()
    chat.window.focus_pane(other)
    chat.click("Type it")
    chat.finish()
    chat.wait(lambda: "42" in repl.text())
    assert "6 * 7" in told(chat) and "6 * 7" not in other.text()


def test_a_suggestion_does_not_run_and_a_private_pane_is_not_seen(chat, tmp_path):
    shell = chat.open_shell()
    chat.ask("go", call("suggest_command", command="touch made"), say("There."))
    chat.wait(lambda: "touch made" in shell.text())
    private = chat.workbench.create_pane("terminal", {"folder": str(tmp_path), "private": True})
    chat.window.add_pane(private)
    chat.run(private, "echo hush")
    chat.ask("fix this", call("get_terminal_output"), say("I see nothing."))
    assert "hush" not in chat.server.requests[-1].text and "private" in told(chat)
    assert not (tmp_path / "made").exists()


def test_without_a_sandbox_the_panel_says_so_and_auto_asks(chat):
    chat.workbench.settings.override(agent.SANDBOX, False)
    chat.click("Ask")
    chat.pick("Auto")
    chat.send("go", call("run_command", command="touch a"))
    assert "sandboxed" not in chat.text(chat.card())
    assert chat.buttons("No sandbox")


def diff_tab(chat):
    pane = chat.wait(
        lambda: getattr(chat.window.pane, "kind", "") == "ai-changes" and chat.window.pane
    )
    chat.wait(lambda: pane.view.diff)
    return pane


def test_what_was_done_opens_as_a_diff_and_can_be_redone(chat, tmp_path):
    (tmp_path / "a").write_text("old\n")
    chat.view.session.set_mode("auto")
    command = call("run_command", command="echo made > b; seq 100; exit 3")
    chat.ask("go", Answer(calls=[write("a")]), command, say("See a:1."))
    assert "exit 3" in chat.text() and "\n100\n" in chat.text()
    chat.click("Write a")
    assert [(it.before, it.after) for it in diff_tab(chat).changes] == [("old\n", "new\n")]
    chat.window.close_panes([chat.window.pane])
    chat.click("Changed 2 files")
    assert [it.after for it in diff_tab(chat).changes] == ["new\n", "made\n"]
    chat.click("Undo")
    chat.see("Undid the changes to 2 files")
    assert not (tmp_path / "b").exists()
    chat.finish()
    chat.click("Redo")
    chat.see("Brought back the changes to 2 files")
    assert (tmp_path / "b").exists() and chat.buttons("Undo") and not chat.buttons("Redo")


def test_the_proposed_text_is_edited_before_it_is_accepted(chat, tmp_path):
    (tmp_path / "a").write_text("old\n")
    chat.send("go", Answer(calls=[write("a")]), say("Noted."))
    tab = chat.card().tab
    chat.wait(lambda: tab.decisions)
    chat.click("Edit", tab)
    QTest.keyClicks(tab.editor, "my ")
    chat.click("Accept all", tab)
    chat.finish()
    assert (tmp_path / "a").read_text() == "my new\n" and "+my new" in told(chat)


def test_the_card_names_the_panes_environment_and_a_private_pane_gives_none(chat):
    for private, named, value in ((False, "your terminal", "dev"), (True, "your login shell", "")):
        shell = chat.workbench.create_pane("terminal", {"private": private}, chat.window.host)
        chat.window.add_pane(shell)
        chat.run(shell, "export APP_MODE=dev")
        chat.send("go", call("run_command", command='echo "<$APP_MODE>"'), say("Done."))
        assert named in chat.text(chat.card())
        chat.window.run("chat.approve")
        chat.finish()
        assert f"<{value}>" in told(chat)
    assert not shell.model.reports.environment


def test_a_change_made_while_the_user_typed_is_asked_about(chat, tmp_path):
    shell = chat.open_shell()
    chat.view.session.set_mode("auto")
    wait = call("run_command", command="touch began; until [ -e mine ]; do sleep 0.05; done")
    chat.send("go", wait, say("Done."))
    chat.wait((tmp_path / "began").exists)
    shell.setFocus()
    QTest.keyClicks(shell.terminal.view, "touch mine\r")
    chat.finish()
    chat.click("Undo")
    assert "mine" in chat.text(chat.card())
    chat.click("Deny")
    chat.see("Left alone, as you chose")
    assert (tmp_path / "mine").exists()


def test_a_tall_card_scrolls_in_a_small_window_and_never_enlarges_it(chat, qtbot):
    chat.window.resize(900, 520)
    todos = [{"content": f"Step {number}", "status": "pending"} for number in range(10)]
    script = "\n".join(f"touch file{number}" for number in range(30))
    chat.send("go", call("todo_write", todos=todos), call("run_command", command=script))
    card = chat.card()
    bar = card.findChild(Shrinking).verticalScrollBar()
    qtbot.waitUntil(lambda: bar.maximum() > 0 and chat.view.trays.todos.isVisible())
    assert chat.window.height() == 520
    for control in (card.yes, chat.view.composer.field):
        assert control.visibleRegion().boundingRect().height() == control.height()
    chat.window.resize(900, 1400)
    qtbot.waitUntil(lambda: bar.maximum() == 0)
    assert card.height() == card.sizeHint().height()
