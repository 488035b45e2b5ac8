"""The question before quitting, and what a reattached pane knows."""

import pytest
from PySide6.QtWidgets import QApplication, QLabel

from terax_qt.features.terminal.coding_agents.start import open_panes
from terax_qt.hosts.control_socket import instance_name
from terax_qt.hosts.keeper import unix
from terax_qt.hosts.keeper.client import Keeper
from terax_qt.shell.coding_agents import Assignment, CodingAgent
from terax_qt.shell.sandbox.mounts import MountPlanner, is_shown
from terax_qt.ui.space import Space
from tests.blocks.desk import Desk, heard


@pytest.fixture
def desk(workbench, qtbot):
    workbench.keeper = Keeper()
    return Desk(workbench, qtbot)


def reattach(desk, pane):
    state = pane.save_state()
    pane.leave_running(even_idle=True)
    desk.window.discard(pane)
    desk.workbench.keeper.prepare(start=False)
    desk.window.add_pane(pane := desk.workbench.create_pane("terminal", state))
    desk.wait(pane.pid)
    return pane


def test_one_summary_covers_every_space_and_cancel_changes_nothing(desk, tmp_path):
    desk.open()
    desk.start("sleep 601")
    desk.window.switch_space(Space.after(desk.window.spaces, desk.workbench.local, str(tmp_path)))
    desk.open("tab.new_private")
    desk.start("sleep 602")
    desk.act("editor.new")
    desk.settle()
    desk.type("words")
    panes = desk.workbench.panes()
    desk.window.close()
    desk.act("app.quit")
    dialog = desk.dialog()
    assert list(dialog.buttons) == ["Cancel", "End them", "Keep running"]
    said = "\n".join(each.text() for each in dialog.findChildren(QLabel))
    assert "can keep running\nsleep 601" in said and "will end\nsleep 602" in said
    assert "kept for the next launch\nUntitled" in said
    desk.answer("Cancel")
    assert desk.workbench.panes() == panes and not desk._showing(type(dialog))


@pytest.mark.parametrize("flood", ["true", "seq 700000"])
def test_the_environment_comes_back_and_nothing_happens_twice(desk, flood):
    pane = desk.open()
    desk.run("alias hi='echo hi'; export KEPT=1")
    desk.run("export KEPT=2")
    desk.run(flood)
    desk.run(r"printf '\e]52;c;aGk=\a\e]9;Do''ne\a'")
    desk.wait(lambda: "Done" in desk.toasts and QApplication.clipboard().text() == "hi")
    QApplication.clipboard().setText("mine")
    toasts = heard(desk.workbench.toasted)
    found = reattach(desk, pane).environment()
    assert found.variables["KEPT"] == "2" and "hi" in found.definitions
    desk.settle()
    assert not toasts and QApplication.clipboard().text() == "mine"


def test_a_coding_agent_is_still_one_and_is_not_started_again(desk, tmp_path):
    agent = CodingAgent("Helper", "echo started >>log; cat")
    [pane] = open_panes(desk.window, desk.workbench.local, [Assignment(agent, str(tmp_path))])
    desk.wait(lambda: pane.terminal.agent.running)
    pane = reattach(desk, pane)
    assert pane.title().startswith("Helper") and pane.terminal.agent.running
    pane.send_text("hello\r\x04")
    desk.wait(lambda: pane.status() == "finished")
    assert pane.blocks()[0].output == "hello\nhello" and len(pane.blocks()) == 1


def test_no_sandbox_shows_the_socket(workbench, tmp_path):
    planner, address = (
        MountPlanner(workbench.local, str(tmp_path), ""),
        unix.address(instance_name()),
    )
    assert not is_shown(address, planner.for_command(True, str(tmp_path), ""))
    assert not is_shown(address, planner.for_agent(True, None, ()))
    assert not is_shown(address, planner.for_agent(False, (), ()))
