import gc
import threading
import weakref

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QApplication

from terax_qt.core.records import Attachment
from terax_qt.core.schema import agent, models
from terax_qt.features.chat.transcript.markdown import MarkdownView, Prose
from terax_qt.services.store.chats import Chats
from terax_qt.ui.space import Space
from terax_qt.ui.text import TextBlock
from tests.chat.driver import Driver
from tests.support.model_server import Answer, ModelServer, call, fail, say


def roles(request):
    return [message["role"] for message in request.body["messages"][1:]]


def test_an_answer_streams_and_escape_stops_it(chat):
    chat.send("hello", say("one two three", reasoning="pondering", hold=threading.Event()))
    chat.see("one two")
    assert "Working" in chat.text(chat.window.status_bar) and "pondering" not in chat.text()
    chat.press("Escape")
    chat.see("Stopped.")
    chat.wait(chat.server.requests[0].hung_up.is_set)
    chat.click("Reasoning")
    chat.see("pondering")
    chat.server.script(say("three", input_tokens=64_000))
    chat.click("Continue")
    chat.see("50%")
    assert "one two" in chat.server.requests[1].text


def test_a_message_typed_during_a_turn_is_queued(chat):
    release = threading.Event()
    chat.send("first", say("one two", hold=release), say("second answer"))
    chat.see("one")
    chat.send("and then this")
    chat.see("and then this", chat.view.trays)
    release.set()
    chat.see("second answer")
    chat.finish()
    assert roles(chat.server.requests[1]) == ["user", "assistant", "user"]
    assert "and then this" not in chat.text(chat.view.trays)


def test_edit_and_resend_drops_what_followed(chat):
    chat.ask("first", say("answer one"))
    chat.ask("secnod", say("answer two"))
    chat.wait(lambda: len(chat.buttons("Edit and resend")) == 2)
    chat.type("a draft")
    chat.click("Edit and resend")
    assert chat.typed == "secnod"
    chat.composer.field.clear()
    chat.ask("second", say("answer three"))
    assert "secnod" not in chat.server.requests[2].text + chat.text()
    assert "answer one" in chat.text() and "answer two" not in chat.text()
    assert chat.typed == "a draft"


def test_continue_at_the_step_limit(chat):
    chat.workbench.settings.override(agent.MAX_STEPS, 1)
    chat.ask("look", call("list_directory", path="."), say("Looked."))
    chat.see("step limit")
    chat.click("Continue")
    chat.see("Looked.")
    assert not chat.buttons("Continue")


@pytest.mark.parametrize("fault", ["down", "key"])
def test_a_failing_model_names_the_cause_and_keeps_the_prompt(chat, fault):
    settings = chat.workbench.settings
    if fault == "down":
        gone = ModelServer()
        gone.close()
        settings.override(models.URLS, gone.urls)
        chat.ask("my long prompt")
        chat.see("the connection was refused")
    else:
        chat.ask("my long prompt", fail(401, "Bad token"))
        chat.see("did not accept the key: Bad token")
    assert "my long prompt" in chat.text(chat.view.transcript)
    settings.override(models.URLS, chat.server.urls)
    chat.server.script(say("Better now."))
    chat.click("Retry")
    chat.see("Better now.")
    assert chat.server.requests[-1].text.count("my long prompt") == 1


def test_a_folder_that_is_gone_gives_the_prompt_back(chat, tmp_path):
    chat.window.pin_root(str(tmp_path / "gone"))
    chat.ask("my long prompt")
    chat.see("There is no folder", chat.window)
    assert chat.typed == "my long prompt"


def test_malformed_arguments_are_shown_with_their_cause(chat):
    chat.ask("read", call("read_file", file=3), say("Sorry."))
    chat.see("failed")
    chat.wait(lambda: chat.view.transcript.rows)
    next(row for row in chat.view.transcript.rows.values() if hasattr(row, "head")).head.click()
    chat.see("`file`")


def test_markdown_loads_nothing_and_markup_stays_text(chat, tmp_path):
    root = chat.server.root
    (tmp_path / "a.py").write_text("1\n2\n")
    answer = f"![cat]({root}/1.png) <img src='{root}/2.png'> <b>x</b>\n\n```sh\nls -l\n```"
    chat.ask("<i>hi</i>", say(answer))
    chat.window.grab()
    assert all(part in chat.text() for part in ("[image: cat]", "<b>x</b>", "<i>hi</i>"))
    assert not [request for request in chat.server.seen if ".png" in request.path]
    chat.click("Copy")
    assert QApplication.clipboard().text() == "ls -l"
    link = chat.view.findChild(Prose).anchorClicked
    link.emit(QUrl("file:///bin/true"))
    assert chat.window.pane is None
    link.emit(QUrl("a.py#L2"))
    assert chat.wait(lambda: chat.window.pane).path() == str(tmp_path / "a.py")


def test_the_to_do_list_is_live(chat):
    todos = [{"content": "Read it", "status": "completed"}, {"content": "Fix it"}]
    chat.send("go", call("todo_write", todos=todos), say("a b", hold=threading.Event()))
    chat.see("Fix it", chat.view.trays)
    assert "1 of 2 done" in chat.text(chat.view.trays)


def test_a_custom_agent_and_a_subagent(chat, tmp_path):
    (tmp_path / ".terax/agents").mkdir(parents=True)
    profile = "---\ndescription: Rhymes\ntools: read_file\n---\nAnswer in verse."
    (tmp_path / ".terax/agents/poet.md").write_text(profile)
    delegate = call("run_subagent", agent="explorer", task="Map it")
    chat.ask("look", delegate, call("list_directory", path="."), say("A report."), say("Done."))
    chat.click("Agent explorer: Map it")
    chat.see("list_directory")
    chat.window.run("chat.agent")
    chat.pick("poet")
    chat.ask("again", say("A verse."))
    request = chat.server.requests[-1]
    assert "Answer in verse." in request.text and chat.buttons("poet")
    assert [tool["function"]["name"] for tool in request.body["tools"]] == ["read_file"]


def test_chats_are_named_searched_exported_and_deleted(chat, tmp_path):
    chat.ask("about parsers", say("Use a **recursive** descent."))
    chat.window.run("chat.rename")
    chat.dialog().focusWidget().setText("Grammar")
    chat.answer("Rename")
    chat.click(chat.workbench.actions.with_hint("New chat", "chat.new"))
    chat.ask("about colours", say("Blue."))
    assert "parsers" not in chat.server.requests[1].text + chat.text()

    chat.click("Earlier chats")
    chat.wait(lambda: chat.listed() == ["about colours", "Grammar"])
    chat.picker().field.setText("RECURSIVE")
    chat.wait(lambda: chat.listed() == ["Grammar"])
    chat.pick("Grammar")
    chat.see("Use a recursive descent.")
    chat.finish()
    chat.ask("more", say("More."))
    assert "about parsers" in chat.server.requests[2].text

    chat.window.run("chat.export")
    chooser = QApplication.activeModalWidget()
    chooser.selectFile(str(tmp_path / "out"))
    chooser.accept()
    chat.finish()
    assert "Use a **recursive** descent." in (tmp_path / "out.md").read_text()
    chat.window.run("chat.delete")
    chat.answer("Delete")
    chat.finish()
    assert [info.title for info in Chats(chat.workbench.database).list()] == ["about colours"]


def test_chats_work_side_by_side_and_closing_one_asks(chat):
    chat.send("hello", say("one two", hold=(go_on := threading.Event())))
    chat.see("one")
    first = chat.view
    chat.window.run("chat.new")
    chat.send("fresh", say("Fresh start", hold=threading.Event()))
    chat.see("Fresh")
    assert roles(chat.server.requests[1]) == ["user"] and "one" not in chat.text()
    go_on.set()
    chat.see("“hello” has finished.", chat.window)
    closed = weakref.ref(chat.view), weakref.ref(chat.view.session)
    chat.window.run("chat.close")
    chat.answer("Stop and close")
    chat.wait(chat.server.requests[1].hung_up.is_set)
    assert chat.view is first
    chat.see("one two")
    chat.wait(lambda: gc.collect() >= 0 and not any(each() for each in closed))


def test_up_recalls_a_key_cycles_the_mode_and_the_chat_is_searched(chat):
    chat.ask("first question", say("The needle is here.\n\n" + "Filler.\n\n" * 80))
    chat.ask("second question", say("Done."))
    for key, wanted in (("Up", "second"), ("Up", "first"), ("Up", "first"), ("Down", "second")):
        chat.press(key)
        assert chat.typed == f"{wanted} question"
    chat.type("!")
    chat.press("Up")
    assert "!" in chat.typed
    modes = []
    for _ in range(4):
        chat.window.run("chat.cycle_mode")
        modes.append(chat.view.session.mode)
    assert modes == ["edits", "auto", "plan", "ask"]
    chat.window.run("chat.find")
    chat.picker().field.setText("NEEDLE")
    chat.pick(chat.wait(chat.listed)[0])
    blocks = chat.view.findChildren(TextBlock)
    [found] = chat.wait(lambda: [it for it in blocks if it.textCursor().selectedText() == "needle"])
    assert found.visibleRegion().contains(found.cursorRect().center())


def test_tables_keep_their_words_and_code_in_a_list_is_a_card(chat):
    table = "| Name | Path |\n|---|---|\n| internationalisation | " + "long/" * 2 + "w" * 70 + " |"
    steps = (
        "1. Install:\n   ```sh\n   make\n   ```\n   Then wait.\n2. Run\n\n- [x] done\n- [ ] open"
    )
    chat.ask("go", say(f"{table}\n\n{steps}"))
    chat.see("open")
    grid, before, code, after, tasks = chat.view.findChild(MarkdownView).parts
    assert grid.horizontalScrollBar().maximum() > 0
    assert grid.document().find("internationalisation").block().layout().lineCount() == 1
    assert (before.toPlainText(), code.code.block.toPlainText()) == ("Install:", "make")
    item = after.document().find("Run").block()
    assert item.textList().itemText(item) == "2." and "Then wait." in after.toPlainText()
    marks = [tasks.document().find(it).blockFormat().marker().name for it in ("done", "open")]
    assert marks == ["Checked", "Unchecked"]


def test_each_space_has_its_chat_and_its_host(workbench, scripted, qtbot, far_host):
    chat = Driver(workbench, qtbot, scripted)
    first = chat.window.space
    chat.ask("here", say("Local answer."))
    (far_host.backing / "home/app").mkdir()
    (far_host.backing / "home/app/far.txt").write_text("far away")
    chat.window.switch_space(Space(far_host, f"{far_host.home}/app"))
    chat.send("see @far.txt", call("write_file", path="new.txt", content="x"), say("Far answer."))
    chat.click("Accept")
    chat.finish()
    assert "far away" in scripted.requests[1].text and "Local answer." not in chat.text()
    assert (far_host.backing / "home/app/new.txt").read_text() == "x"
    chat.window.switch_space(first)
    chat.see("Local answer.")


def test_another_feature_can_ask_without_touching_the_draft(chat):
    chat.type("half typed")
    chat.server.script(Answer("Explained."))
    chat.workbench.requests.ask_agent.emit(
        "Explain", [Attachment("terminal", "make", "$ make\nno")]
    )
    chat.see("Explained.")
    assert "$ make\nno" in chat.server.requests[0].text and chat.typed == "half typed"
