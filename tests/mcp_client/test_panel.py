from PySide6.QtCore import Qt

from terax_qt.agent.mcp.client import mount
from tests.chat.driver import Driver
from tests.support.model_server import call, say


def test_states_logs_and_switches(setup, workbench, scripted, qtbot):
    setup.configure({"a": setup.tiny("a", "one", "two"), "b": {"command": "no-such-program"}})
    chat = Driver(workbench, qtbot, scripted)
    workbench.window.run("mcp.servers")
    panel = chat.dialog()

    def states():
        return [panel.tree.topLevelItem(n).text(1) for n in range(panel.tree.topLevelItemCount())]

    chat.wait(lambda: states() == ["ready", "failed"] and "a is up" in panel.log.toPlainText())
    panel.tree.topLevelItem(0).child(0).setCheckState(0, Qt.CheckState.Unchecked)
    chat.wait(panel.restart.isEnabled)
    chat.click("Restart", panel)
    chat.wait(lambda: len({line.split()[0] for line in setup.log("a")}) == 2)
    chat.wait(lambda: states() == ["ready", "failed"] and not chat.view.session.busy)
    panel.close()
    workbench.window.activateWindow()
    chat.wait(workbench.window.isActiveWindow)
    chat.ask("Hello", say("Hello."))
    assert {"one", "two"} & {*setup.offered()} == {"two"}


def test_a_window_waits_only_briefly_for_a_server(setup, workbench, scripted, qtbot, monkeypatch):
    monkeypatch.setattr(mount, "SECONDS", 0.1)
    setup.configure({"slow": {"command": "sleep", "args": ["99"]}})
    chat = Driver(workbench, qtbot, scripted)
    chat.send("Hello", call("ask_user", question="Which?", choices=["this", "that"]), say("Fine."))
    chat.click("that", chat.card())
    chat.see("Fine.")
    chat.see("slow was not ready within 0.1 s")
    assert "The user answered: that" in scripted.requests[-1].text
