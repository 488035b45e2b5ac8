import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from terax_qt.core.schema import lsp as lsp_settings
from terax_qt.features.editor.language.signature_help import SignatureHelp
from terax_qt.features.editor.status import EditorStatus
from terax_qt.ui.code import look
from terax_qt.ui.dialogs import Dialog
from terax_qt.ui.picker import Picker
from terax_qt.ui.space import Space

SCRIPTED = [sys.executable, "-S", str(Path(__file__).parent.parent / "lsp/scripted_server.py")]


def in_worker(workbench, until, work):
    results = []
    workbench.tasks.run(lambda _: work(), results.append)
    until(lambda: results)
    return results[0]


def test_a_day_with_pyright(workbench, settings, far_host, edit, folder, press, write, until):
    settings.set(lsp_settings.ENABLED, True)
    settings.set(lsp_settings.DISABLED, ["ruff"])
    workbench.trust.grant(far_host, "/far/home/p")
    (folder / "p").mkdir()
    (folder / "p/library.py").write_text("def greet(name: str) -> str:\n    return name\n")
    (folder / "p/other.py").write_bytes(b"\xef\xbb\xbffrom library import greet\r\ngreet('')\r\n")
    pane = edit("p/main.py", 'from library import greet\r\nprint("🙂🙂", greet(1))\r\n')
    status, view = workbench.window.findChild(EditorStatus).parts["servers"], pane.view
    until(lambda: status.text() == "1 error")
    wrong = view.document.data().index(b"1")
    assert [view.indicatorValueAt(look.ERROR, wrong + n) for n in (-1, 0, 1)] == [0, 1, 0]
    press("F8")
    assert view.currentPos() == wrong
    assert "cannot be assigned" in pane.card.label.text()

    press("Del")
    write('"a".upp')
    until(pane.completer.list.isVisible)
    press("Return")
    write("()")
    assert view.document.line_text(1) == 'print("🙂🙂", greet("a".upper()))'
    until(lambda: status.text() == "No problems")

    view.gotoPos(wrong - 3)
    press("F1")
    assert "name: str" in pane.card.label.text()
    QTest.mouseClick(view.viewport(), Qt.LeftButton, Qt.ControlModifier, view.point_at(wrong - 3))
    until(lambda: workbench.window.pane.title() == "library.py" and workbench.tasks.idle)
    assert workbench.window.pane.view.caret() == (0, 4)
    press("Ctrl+Alt+-", "Shift+F12")
    references = workbench.window.panel("references").results
    listed = {name: [hit.line for hit in hits] for name, hits in references.files.items()}
    assert listed == {"main.py": [1, 2], "library.py": [1], "other.py": [1, 2]}
    press("Down", "Down", "Down", "Return")
    assert workbench.window.pane.title() == "library.py" and references.isVisible()
    press("Ctrl+Alt+-", "Ctrl+Alt+=")
    assert workbench.window.pane.title() == "library.py"

    press("Ctrl+Alt+-", "F2")
    dialog = workbench.window.findChild(Dialog)
    dialog.focusWidget().setText("wave")
    dialog.buttons["Rename"].click()
    until(lambda: workbench.window.pane.kind == "ai-diff")
    assert "greet" in (folder / "p/library.py").read_text()
    workbench.window.run("review.accept_all")
    until(lambda: "Renamed to wave in 3 files" in workbench.window.toasts.shown)
    until(lambda: workbench.tasks.idle)
    assert '"🙂🙂", wave("a"' in pane.text()
    assert b"greet" in (folder / "p/main.py").read_bytes()  # it had edits of the user's own
    assert (folder / "p/library.py").read_text().startswith("def wave(")
    assert (folder / "p/other.py").read_bytes().endswith(b"import wave\r\nwave('')\r\n")
    for key, name in (("Ctrl+Z", "greet"), ("Ctrl+Y", "wave")):
        workbench.window.activateWindow()
        pane.view.take_focus()
        until(pane.view.hasFocus)
        press(key)
        until(lambda name=name: f"def {name}(" in (folder / "p/library.py").read_text())
        until(lambda: workbench.tasks.idle)
        assert f"import {name}\r\n".encode() in (folder / "p/other.py").read_bytes()
        assert f'"🙂🙂", {name}("a"' in pane.text()

    def diagnose(text):
        (folder / "p/new.py").write_text(text)
        ask = workbench.editors.diagnostics
        return in_worker(workbench, until, lambda: ask("/far/home/p/new.py", 40, far_host))

    for _ in range(2):
        assert diagnose("x = '🙂' + y\n") == ['1:11: error: "y" is not defined (Pyright)']
        assert diagnose("x = 1\n") == []


def click_button(within, label):
    next(each for each in within.findChildren(QPushButton) if each.text() == label).click()


def test_fixes_signatures_and_the_projects_problems(
    workbench, settings, far_host, edit, folder, press, write, until
):
    (folder / "p").mkdir()
    (folder / "p/pyproject.toml").touch()
    (folder / "p/closed.py").write_text("\nprint(nowhere)\n")
    window, asked = workbench.window, []
    window.switch_space(Space(far_host, "/far/home/p"))
    pane = edit("p/a.py", "import os\r\n\r\n\r\ndef f(one, two):\r\n    pass\r\n\r\n\r\n")
    window.run("lsp.problems")
    panel = window.panel("problems")
    until(panel.start.isVisible)
    panel.start.click()
    until(lambda: panel.status.text() == "3 problems in 2 files")
    assert {hit.line for hit in panel.results.files["closed.py"]} == {2}

    pane.setFocus()
    press("Ctrl+.")
    assert "Remove unused import" in window.findChild(Picker).shown[0].label
    press("Return")
    assert pane.text().startswith("\r\n\r\ndef f")
    until(lambda: list(panel.results.files) == ["closed.py"])

    press("Ctrl+End")
    write("f(1,")
    popup = pane.findChild(SignatureHelp)
    until(lambda: popup.isVisible() and popup.shown.parameter.startswith("two"))
    write("2)")
    until(popup.isHidden)

    workbench.requests.ask_agent.disconnect()
    workbench.requests.ask_agent.connect(lambda *message: asked.append(message))
    panel.results.select(panel.results.rows.index("closed.py") + 1)
    panel.fix.click()
    assert asked[0][1][0].content.startswith("closed.py:2:7: ")


def test_a_fix_from_typescript_adds_an_import(workbench, settings, far_host, edit, press, until):
    settings.set(lsp_settings.ENABLED, True)
    workbench.trust.grant(far_host, "/far/home/p")
    workbench.window.switch_space(Space(far_host, "/far/home/p"))
    edit("p/tsconfig.json", "{}")
    edit("p/library.ts", "export const answer = 42\n")
    pane = edit("p/main.ts", "export const twice = answer * 2\n")
    until(pane.diagnostics)
    press("Ctrl+.")
    press("Return")
    assert pane.text().startswith('import { answer } from "./library"')
    press("Ctrl+T")
    (picker := workbench.window.findChildren(Picker)[-1]).field.setText("#answ")
    until(lambda: "library.ts" in [item.value.match.path for item in picker.shown])


def test_one_click_starts_the_first_server(workbench, settings, edit, folder, press, until):
    settings.set(lsp_settings.SERVERS, {"mine": {"command": SCRIPTED, "languages": ["lua"]}})
    pane = edit("p/a.lua", "bad")
    status = workbench.window.findChild(EditorStatus).parts["servers"]
    press("F12")
    [offer] = workbench.window.toasts.shown.values()
    assert "trust ~/p" in offer.accessibleName() and not (folder / "p/starts").exists()
    click_button(offer, "Trust and start")
    until(lambda: status.text() == "1 error")
    [server] = pane.file.servers.file.servers
    workbench.window.run("lsp.toggle")
    until(lambda: server.state == "stopped" and status.isHidden())
    assert not pane.view.indicatorValueAt(look.ERROR, 0)


def test_taking_trust_back_stops_the_server(workbench, settings, far_host, edit, until):
    settings.set(lsp_settings.ENABLED, True)
    settings.set(lsp_settings.SERVERS, {"mine": {"command": SCRIPTED, "languages": ["lua"]}})
    window = workbench.window
    window.switch_space(Space(far_host, far_host.home))
    workbench.trust.grant(far_host, "/far/home/p")
    pane = edit("p/a.lua", "bad")
    status = window.findChild(EditorStatus).parts["servers"]
    until(lambda: status.text() == "1 error")
    [server] = pane.file.servers.file.servers
    window.run("app.distrust_folder")
    until(lambda: server.state == "stopped" and status.text() == "Folder not trusted")
    window.run("app.trust_folder")
    until(lambda: window.findChild(Dialog))
    window.findChild(Dialog).buttons["Trust folder"].click()
    until(lambda: status.text() == "1 error")


def test_the_agent_sees_unsaved_text(workbench, settings, far_host, edit, folder, write, until):
    settings.set(lsp_settings.ENABLED, True)
    settings.set(lsp_settings.SERVERS, {"mine": {"command": SCRIPTED, "languages": ["lua"]}})
    workbench.trust.grant(far_host, "/far/home/p")
    (folder / "p").mkdir()
    (folder / "p/link.lua").symlink_to("a.lua")
    edit("p/link.lua", "\n")
    editors, path = workbench.editors, "/far/home/p/a.lua"
    assert in_worker(workbench, until, lambda: editors.unsaved_text(path, far_host)) is None
    write("bad")
    assert in_worker(workbench, until, lambda: editors.unsaved_text(path, far_host)) == "bad\n"
    found = in_worker(workbench, until, lambda: editors.diagnostics(path, 40, far_host))
    assert found == ["1:1: error: <b>no</b>"]
