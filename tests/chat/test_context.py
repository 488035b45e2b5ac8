"""What goes with a message from the editor, and what an answer and the header point to."""

import pytest
from PySide6.QtCore import QUrl

from terax_qt.features.chat.transcript.file_links import with_links
from terax_qt.features.chat.transcript.markdown import Prose
from terax_qt.services.store.chats import ChatInfo, Chats
from tests.support.model_server import Answer, call, say


def open_file(chat, path, text):
    path.write_text(text)
    pane = chat.workbench.open_path(str(path))
    chat.wait(lambda: pane.buffer.ready)
    return pane


def test_the_file_in_front_goes_with_a_message_until_its_chip_is_removed(chat, tmp_path):
    pane = open_file(chat, tmp_path / "shop.py", "one = 1\ntwo = 2\nthree = 3\n")
    pane.diagnostics = lambda: [(1, "error: unknown name")]
    pane.view.setSel(8, 11)
    chat.ask("explain this file", say("It counts."))
    sent = chat.server.requests[-1].body["messages"][-1]["content"]
    for fact in (
        "shop.py",
        "line 2 of 4, column 4",
        "Selected, line 2:\ntwo",
        "line 2: error: unk",
    ):
        assert fact in sent
    chat.click("Remove shop.py:2")
    chat.ask("and now?", say("Nothing."))
    assert chat.server.requests[-1].body["messages"][-1]["content"] == "and now?"


@pytest.mark.parametrize("name", [".env", "link.txt"])
def test_a_secret_file_never_does(chat, tmp_path, name):
    (tmp_path / "link.txt").symlink_to(".env")
    open_file(chat, tmp_path / name, "MODE=hush\n")
    chat.ask("explain this file", say("Which?"))
    assert chat.server.requests[-1].body["messages"][-1]["content"] == "explain this file"


def test_a_path_with_a_line_is_a_link(chat, tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/shop.py").write_text("a\nb\nc\n")
    chat.ask("where?", say("At 10:30, in `shop.py:3`."))
    prose = chat.view.findChild(Prose)
    assert prose.toHtml().count("<a href") == 1 and 'href="shop.py#L3"' in prose.toHtml()
    prose.anchorClicked.emit(QUrl("shop.py#L3"))
    pane = chat.wait(lambda: chat.window.pane)
    chat.wait(lambda: pane.view.caret()[0] == 2)
    assert pane.path() == str(tmp_path / "src/shop.py")
    assert "<a" not in with_links("localhost:3000 or <b>:1")


def test_a_run_row_opens_at_the_end_of_its_output(chat):
    chat.view.session.set_mode("auto")
    chat.ask("go", call("run_command", command="seq 500"), say("Done."))
    [head] = chat.buttons("Run seq 500")
    chat.click("Run seq 500")
    bar = head.parent().output.verticalScrollBar()
    chat.wait(lambda: bar.value() == bar.maximum() > 0)


def test_a_huge_table_is_shown_in_parts(chat):
    rows = "| 12 | the last token is dropped |\n" * 6000
    chat.ask("go", Answer(deltas=[{"content": f"| a | b |\n|---|---|\n{rows}"}]))
    assert all(len(it.toPlainText()) < 40_000 for it in chat.view.findChildren(Prose))
    assert chat.view.session.timeline.entries[-1].text.endswith(rows)


def test_this_projects_chat_comes_first_and_anothers_is_named(chat, tmp_path_factory):
    chat.ask("fix the cart", say("Done."))
    other = ChatInfo("other", "fix the cart", str(tmp_path_factory.mktemp("other")), "local", 0)
    event = b'{"type": "user_message", "turn": 1, "text": "fix the cart"}'
    Chats(chat.workbench.database).append(
        other, event, "fix the cart", draft=False, replaces_drafts=False
    )
    own = chat.view.session.chat.id
    picker = chat.view.library.pick()
    picker.focusWidget().setText("fix the cart")
    chat.wait(lambda: chat.workbench.tasks.idle and len(picker.shown) == 2)
    assert [item.value.id for item in picker.shown] == [own, "other"]
    picker.list.setCurrentRow(1)
    chat.press("Return")
    chat.see("Another project")
