import socket
import subprocess
import sys
from contextlib import closing

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices

from terax_qt.features.preview import opening
from terax_qt.features.preview.pill import ServerPill
from terax_qt.services.servers.source_maps import SourceMaps
from tests.chat.driver import Driver
from tests.support.model_server import Answer, ModelServer, Raw, call, say

PROBES = """<p>probing</p><iframe src="file://%(file)s"></iframe><script>
const tried = (name, attempt) => attempt.then(() => name + " worked", () => name + " failed")
Promise.all([
  tried("file", fetch("file://%(file)s")),
  tried("place", new Promise((yes, no) => navigator.geolocation.getCurrentPosition(yes, no))),
  Notification.requestPermission(), "bridge " + typeof qt, "cookie [" + document.cookie + "]",
]).then(all => { document.body.append(all.join()); document.cookie = "seen=1" })
</script>"""


@pytest.fixture
def chat(workbench, scripted, qtbot):
    return Driver(workbench, qtbot, scripted)


@pytest.fixture
def show(workbench, scripted):
    def show(html):
        scripted.routes["/page"] = Raw(html, content_type="text/html")
        return opening.show_page(workbench, f"{scripted.root}/page")

    return show


def test_a_page_reaches_neither_the_app_nor_files_and_is_forgotten(chat, show, tmp_path):
    (tmp_path / "private.txt").write_text("mine")
    for _ in range(2):
        pane = show(PROBES % {"file": tmp_path / "private.txt"})
        text = chat.wait(lambda pane=pane: "cookie" in pane.text() and pane.text())
        assert "file failed,place failed,denied,bridge undefined,cookie []" in text
        assert "mine" not in text
        chat.workbench.window.discard(pane)


def test_device_widths_and_the_address_bar(chat, show, scripted, qtbot):
    pane = show("<script>setInterval(() => document.body.innerText = innerWidth, 20)</script>")
    chat.wait(lambda: pane.text().isdigit())
    chat.workbench.window.run("preview.width")
    chat.wait(lambda: pane.text() == "390")
    scripted.routes["/other"] = Raw("the other page", content_type="text/html")
    chat.workbench.window.run("preview.address")
    qtbot.keyClicks(pane.address, f"{scripted.root}/other")
    qtbot.keyClick(pane.address, Qt.Key.Key_Return)
    chat.wait(lambda: pane.text() == "the other page")
    assert pane.save_state() == {"url": f"{scripted.root}/other", "width": "Phone"}


def test_the_badge_opens_the_console_and_a_button_asks_the_agent(chat, show, scripted):
    pane = show("<script>undefinedName()</script>")
    chat.wait(pane.errors.isVisible)
    assert pane.badge() == "error"
    scripted.script(say("I see it."))
    pane.errors.click()
    chat.see("undefinedName is not defined", pane.console)
    assert not scripted.requests
    pane.ask.click()
    chat.see("I see it.")
    asked = [each for each in scripted.seen if each.path.endswith("completions")]
    assert "undefinedName is not defined" in asked[0].text


def test_it_retries_until_the_server_is_up_and_the_agent_reads_it(chat, scripted, tmp_path):
    workbench = chat.workbench
    (tmp_path / "index.html").write_text("<p>the shop</p><script>console.warn('low')</script>")
    with socket.socket() as held:  # ours, and not listening
        held.bind(("127.0.0.1", 0))
        port = held.getsockname()[1]
        workbench.requests.open_url.emit(url := f"http://127.0.0.1:{port}/")
        pane = workbench.window.pane
        chat.wait(lambda: "REFUSED" in pane.text())
    chat.open_shell().send_text(f"{sys.executable} -m http.server -b 127.0.0.1 {port}\r")
    pill = workbench.window.findChild(ServerPill)
    chat.wait(pill.isVisible)
    pill.click()
    assert workbench.window.pane is pane
    chat.wait(lambda: pane.text() == "the shop")
    chat.wait(lambda: workbench.window.activateWindow() or workbench.window.isActiveWindow())
    reads = [("read_preview", {"what": what}) for what in ("text", "console", "screenshot")]
    chat.ask("look", call("open_preview", url=url), Answer(calls=reads), say("Seen."))
    last = [each for each in scripted.seen if each.path.endswith("completions")][-1]
    assert "the shop" in last.text and "[warning] low" in last.text
    assert "data:image/png" in str(last.body)


def test_other_links_go_to_the_browser(workbench, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not opened.append(url.toString()))
    for url in ("https://example.com/a", "smb://example.com/share"):
        workbench.requests.open_url.emit(url)
    assert opened == ["https://example.com/a"] and not workbench.panes()


def test_the_inspector_opens_and_closes(chat, show):
    pane = show("<p>hello</p>")
    chat.wait(lambda: pane.text() == "hello")
    chat.workbench.window.run("preview.devtools")
    inspector = pane.view.inspector
    chat.wait(lambda: inspector.isVisible() and "DevTools" in inspector.title())
    chat.workbench.window.run("preview.devtools")
    assert pane.view.page().devToolsPage() is None


@pytest.mark.parametrize("sourcemap", ["true", "inline"])
def test_an_error_in_a_minified_bundle_leads_to_its_source(
    chat, show, scripted, tmp_path, sourcemap
):
    (tmp_path / "src").mkdir()
    source = "type A = number\n\nfunction fail(a: A) {\n  throw new Error(`no ${a}`)\n}\n"
    (tmp_path / "src/main.ts").write_text(source + "fail(Math.random())\n")
    (tmp_path / "index.html").write_text('<script type="module" src="/src/main.ts"></script>')
    subprocess.run(["vite", "build", "--sourcemap", sourcemap], cwd=tmp_path, check=True)
    for built in (tmp_path / "dist/assets").iterdir():
        scripted.routes[f"/assets/{built.name}"] = Raw(
            built.read_text(), 200, {}, "text/javascript"
        )
    pane = show((tmp_path / "dist/index.html").read_text())
    chat.wait(lambda: "src/main.ts:4:9" in pane.console_text())
    pane.console.view.anchorClicked.emit(QUrl("place:src/main.ts:4:9"))
    chat.wait(lambda: chat.window.pane.kind == "editor" and chat.window.pane.view.caret() == (3, 8))


def test_a_source_map_is_read_from_the_pages_own_server_alone(model_server):
    with closing(ModelServer()) as other:
        model_server.routes["/a.js"] = Raw(f"//# sourceMappingURL={other.root}/a.js.map")
        text = f"at {model_server.root}/a.js:1:2 at {other.root}/b.js:3:4"
        assert (
            SourceMaps(model_server.root).translate(text) == f"at a.js:1:2 at {other.root}/b.js:3:4"
        )
        assert not other.seen
