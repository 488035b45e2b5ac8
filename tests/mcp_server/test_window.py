import os
import re

import pytest
from PySide6.QtCore import Qt

from terax_qt.core.errors import TeraxError
from terax_qt.features.mcp_server.ask_server import AskServer
from terax_qt.hosts import ask_socket, control_socket
from tests.support.mcp_client import content
from tests.support.retyping import retype
from tests.support.waiting import wait_for

LONG = 40_000


@pytest.fixture
def ask(workbench, qtbot, connect):
    """A client whose calls are waited for with the window running."""

    class Asking:
        client = connect(name="Claude <i>Code</i>")

        def card(self, tool, **arguments):
            self.call = self.client.begin(tool, **arguments)
            qtbot.waitUntil(lambda: bool(self.questions()), timeout=LONG)
            return self.questions()

        def questions(self):
            desk = workbench.findChild(AskServer)
            return desk and desk.questions.queue.card

        def result(self, call=None):
            qtbot.waitUntil((call or self.call).done, timeout=LONG)
            return content(call or self.call)

    return Asking()


def test_the_window_approves_denies_and_remembers(ask, workbench, qtbot, project):
    workbench.open_terminal()
    card = ask.card("execute_command", command="touch made")
    assert card.detail.toPlainText() == "touch made" and workbench.window.pane_has_keyboard()
    card.note.setText("Not there")
    workbench.window.run("mcp.deny")
    assert "Not there" in ask.result()["notes"][0] and not (project / "made").exists()
    qtbot.mouseClick(ask.card("execute_command", command="echo a").always, Qt.LeftButton)
    assert ask.result()["output"] == "a\n"
    assert ask.result(ask.client.begin("execute_command", command="echo b"))["output"] == "b\n"
    card = ask.card("execute_command", command="git reset --hard")
    workbench.window.run("mcp.approve")
    assert ask.questions() is card and card.request.word and card.word.hasFocus()
    card.deny()
    assert ask.result()["error_type"] == "denied"
    assert workbench.window.pane_has_keyboard()


def test_a_question_goes_with_its_call_or_its_server(ask, qtbot):
    ask.card("execute_command", command="touch made")
    ask.client.send(method="notifications/cancelled", params={"requestId": ask.call.id})
    qtbot.waitUntil(lambda: not ask.questions(), timeout=LONG)
    ask.card("write_file", path="made", content="x")
    ask.client.process.kill()
    qtbot.waitUntil(lambda: not ask.questions(), timeout=LONG)


def test_a_proposed_diff_is_decided_by_hunk_and_unsaved_work_is_safe(
    ask, workbench, qtbot, project
):
    file, old = project / "a.txt", "".join(f"{n}\n" for n in range(30))
    file.write_text(old)
    new = old.replace("\n2\n", "\ntwo\n").replace("\n28\n", "\nlate\n")
    review = ask.card("propose_diff", path="a.txt", new=new).tab
    qtbot.waitUntil(lambda: review.decisions is not None, timeout=LONG)
    review.decide(True)
    review.decide(False)
    assert "+late" in ask.result()["report"]
    assert file.read_text() == old.replace("\n2\n", "\ntwo\n")
    editor = workbench.open_path(str(file))
    qtbot.waitUntil(lambda: "two" in (workbench.editors.text(str(file)) or ""), timeout=LONG)
    retype(editor, "typed")
    assert "unsaved" in ask.result(ask.client.begin("write_file", path="a.txt", content="x"))
    read = ask.result(ask.client.begin("read_file", path="a.txt"))
    assert (read["content"], read["unsaved"]) == ("typed", True)
    editor.revert()


def test_the_panel_shows_sessions_live_and_ends_them(workbench, qtbot, connect):
    client, panel = connect("--mode", "auto"), workbench.window.show_panel("mcp")
    qtbot.waitUntil(lambda: not panel.empty.isVisible(), timeout=LONG)
    client.run("kept=1", session="build")
    client.call("start_stream", command="sleep 98", session="build")
    slow = client.begin("execute_command", command="sleep 99", session="build")

    def shown():
        return {row.command.text(): row for row in panel.rows.values()}

    qtbot.waitUntil(lambda: shown().keys() == {"sleep 98", "sleep 99"}, timeout=LONG)
    assert shown()["sleep 99"].accessibleName() == "build · Tester, Running"
    for row in shown().values():
        qtbot.mouseClick(row.end, Qt.LeftButton)
    qtbot.waitUntil(lambda: slow.done() and not panel.rows, timeout=LONG)
    assert content(slow) == "The user stopped this before it finished."
    assert client.call("read_stream", stream_id=1)["is_last"]
    assert client.run("echo $kept", session="build")["output"] == "\n"
    qtbot.waitUntil(lambda: len(panel.calls) == 5, timeout=LONG)
    assert "stopped" in panel.calls[2].value
    client.close()
    qtbot.waitUntil(panel.empty.isVisible, timeout=LONG)


def test_in_the_real_window_with_a_stripped_environment(launch, connect, project):
    app = launch()
    app.command("echo visible; false")
    bare = {name: os.environ[name] for name in ("PATH", "HOME", "TERAX_QT_HOME")}
    client, address = connect(env=bare), wait_for(ask_socket.find)
    [pane] = client.call("get_terminal_blocks")["panes"]
    assert [(it["output"].strip(), it["exit_code"]) for it in pane["blocks"]] == [("visible", 1)]

    call = client.begin("execute_command", command="touch made")
    for verb in ("run", "send-text", "approve"):
        with pytest.raises(TeraxError, match="only takes questions"):
            control_socket.request(address, verb)
    with pytest.raises(TeraxError, match="ask: Expected `array"):
        control_socket.request(address, "ask", id="", client="", host="", changes="x")
    with pytest.raises(TeraxError, match="only be run from the window"):
        app.run("mcp.approve")
    wait_for(lambda: app.key("ctrl+shift+alt+Return") or call.done())
    assert content(call)["exit_code"] == 0 and (project / "made").exists()

    app.run("tab.new_private")
    assert client.call("get_terminal_blocks")["panes"] == []
    call = client.begin("execute_command", command="touch late")
    app.quit()
    assert re.search("window closed|window is closing|denied", str(content(call)))
    assert not (project / "late").exists() and not ask_socket.find()
