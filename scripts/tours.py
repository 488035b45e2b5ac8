"""A made-up project, and walks through every screen. Each yields a screen's name while it shows."""

import socket
import subprocess
import sys
import threading
import wave
from contextlib import closing

from tests.support.mcp_client import StdioClient
from tests.support.model_server import Answer, call, say
from tests.support.teams import Cast, plan, task, writes
from tests.support.waiting import wait_for

CART = '''"""What a basket costs."""

FREE_SHIPPING_FROM = 50


def subtotal(items):
    return sum(item.price for item in items)


def shipping(amount):
    return 0 if amount >= FREE_SHIPPING_FROM else 4.90


def total(items):
    amount = subtotal(items)
    return amount + shipping(amount)
'''
FILES = {
    "cart.py": CART,
    "test_cart.py": "from types import SimpleNamespace as Item\n\nfrom cart import total\n\n\n"
    "def test_quantities_count():\n    assert total([Item(price=20, quantity=3)]) == 60\n",
    "index.html": '<body style="font-family: Inter; margin: 48px"><h1>The shop</h1>'
    "<p>Free shipping from 50.</p><script>loadBasket()</script>",
    "README.md": "# The shop\n\nA basket, and what it costs.\n\n| From | Shipping |\n|---|---|\n"
    "| 0 | 4.90 |\n| 50 | free |\n\n- [x] Totals\n- [ ] Vouchers\n\n"
    '```python\nprint("Total:", total(items))\n```\n',
    "logo.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="240" height="240">'
    '<circle cx="120" cy="120" r="90" fill="teal"/></svg>',
    ".gitignore": "__pycache__\n.pytest_cache\n",
}
HISTORY = """
git init -qb main; git config user.name Example; git config user.email example@example.com
git add cart.py; git commit -qm 'Add the basket'; git switch -qc page
git add index.html logo.svg; git commit -qm 'Add the front page'; git switch -q main
git add -A; git commit -qm 'Test the total'; git merge -q page -m 'Merge the front page'
"""


def make_project(home):
    project = home / "shop"
    project.mkdir()
    for name, text in FILES.items():
        (project / name).write_text(text)
    _write_pdf(project / "terms.pdf")
    with wave.open(str(project / "chime.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16_000 * 12))
    subprocess.run(["sh", "-ec", HISTORY], cwd=project, check=True)
    for name in (".bashrc", ".bash_profile"):
        (home / name).write_text(r"PS1='\[\e[34m\]\w\[\e[m\] $ '")
    (home / ".config/kitty").mkdir(parents=True)
    (home / ".config/kitty/kitty.conf").write_text("font_size 11\nbackground #1d2021\nshell fish\n")
    return project


def _write_pdf(path):
    code = (
        "import sys; from PySide6.QtGui import *;"
        "app = QGuiApplication(['', '-platform', 'offscreen']);"
        "page = QTextDocument(); page.setMarkdown('# Terms\\n\\nShipping is free from 50.');"
        "page.print_(QPdfWriter(sys.argv[1]))"
    )
    subprocess.run([sys.executable, "-c", code, path], check=True)


def main_tour(app, model, project):
    app.key("ctrl+shift+i")
    app.command("git log --oneline -3")
    app.command("pytest -q --tb=short")
    yield "terminal"
    words = "`subtotal` ignores each item's quantity, so three at 20 count as one."
    edit = {"path": "cart.py", "old": "item.price for", "new": "item.price * item.quantity for"}
    model.script(
        call("read_file", path="cart.py"),
        Answer(words, [("edit_file", edit)]),
        call("run_command", command="pytest -q"),
        say("The test passes now."),
    )
    app.type("fix this")
    app.key("Return")
    wait_for(lambda: "ai-diff" in [tab["kind"] for tab in app.tabs()], timeout=90)
    yield "review"
    app.key("ctrl+y")
    wait_for(lambda: len(model.requests) == 3)
    yield "approval"
    wait_for(lambda: app.key("ctrl+shift+y") or len(model.requests) == 4)
    app.key("ctrl+shift+i")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    app.send(f"clear; python -m http.server -b 127.0.0.1 {port}\r")
    app.open(wait_for(lambda: app.ctl("ls")["servers"])[0])
    app.wait_text("The shop")
    yield "preview"
    app.open(str(project / "README.md"))
    app.wait_text("Vouchers")
    app.run("viewer.beside")
    yield "markdown"
    app.open(str(project / "logo.svg"))
    yield "picture"
    app.run("git.changes")
    app.run("git.history")
    yield "history"
    app.focus()
    app.key("ctrl+shift+p")
    yield "palette"
    app.key("Escape", "ctrl+shift+comma")
    yield "settings"


def _glance(app, name, action):
    """At a picker or a bar, which Escape closes."""
    app.key(action) if "+" in action else app.run(action)
    yield name
    app.key("Escape")


def _dialog(app, name, action, title):
    app.run(action)
    app.focus(title)
    yield name
    app.key("Escape")
    app.focus()


def terminal_tour(app, _model, project):
    app.run("app.welcome")
    yield "welcome"
    app.run("pane.close")
    app.run("chat.providers")
    yield "providers"
    app.run("chat.toggle")
    app.command("git log --oneline; echo see cart.py:6 and https://example.com/docs")
    app.command("pytest -q --tb=line")
    app.key("ctrl+shift+f")
    app.type("total")
    yield "find"
    app.key("Escape")
    yield from _glance(app, "hints", "terminal.link_hints")
    yield from _glance(app, "copy-mode", "terminal.copy_mode")
    yield from _glance(app, "commands", "ctrl+shift+r")
    app.key("ctrl+shift+k")
    app.type("files larger than 10 MB")
    app.key("Return")
    yield "suggest"
    app.key("Escape")
    app.click(600, 300, button=3)
    yield "context-menu"
    app.key("Escape")
    app.run("pane.split_right")
    app.run("terminal.broadcast")
    yield "splits"
    app.run("terminal.broadcast")
    yield from _glance(app, "notifications", "ctrl+shift+alt+u")
    yield from _dialog(app, "coding-agents", "terminal.start_agents", "oding agent")
    yield from _glance(app, "spaces", "space.switch")
    yield from _dialog(app, "space-form", "space.new", "space")
    yield from _glance(app, "hosts", "host.new_terminal")
    app.run("view.zen")
    yield "zen"
    app.run("view.zen")
    app.run("pane.close")
    with (
        closing(StdioClient("--mode", "auto", cwd=project, name="claude-code")) as first,
        closing(StdioClient(cwd=project, name="codex")) as second,
    ):
        app.send("clear; git log --oneline\r")
        app.run("mcp.sessions")
        first.run("git status")
        first.call("read_file", path="cart.py")
        first.run("cat .env")
        first.run("pytest -q", session="tests")
        first.call("start_stream", command="tail -f README.md")
        second.begin("execute_command", command="pip install pytest-cov")
        yield "mcp"
    app.run("tab.close")
    yield "no-tabs"


def files_tour(app, _model, project):
    app.open(str(project / "cart.py"))
    app.wait_text("subtotal")
    app.type("# In euros.\n")
    app.key("ctrl+s", "ctrl+f")
    app.type("amount")
    yield "editor"
    app.key("Escape", "ctrl+shift+alt+f")
    app.type("total")
    yield "search"
    yield from _glance(app, "quick-open", "search.quick_open")
    app.run("git.changes")
    app.run("git.open_diff")
    yield "git-diff"
    yield from _glance(app, "branches", "git.switch_branch")
    app.run("explorer.focus")
    app.open(str(project / "terms.pdf"))
    yield "pdf"
    app.open(str(project / "chime.wav"))
    yield "sound"
    yield from _glance(app, "themes", "theme.pick")
    app.run("theme.edit")
    yield "theme-editor"
    app.run("settings.shortcuts")
    yield "shortcuts"


def team_tour(app, model, _project):
    cast, looked = Cast(model), threading.Event()
    cast["planner"] += [
        plan(
            task("codes", "grep -q TEN codes.txt", title="List the voucher codes"),
            task("rates", "grep -q 10 rates.txt", title="Set their discounts"),
            task("help", "grep -q TEN help.md", "codes", "rates", title="Explain vouchers"),
        )
    ]
    cast["coder codes"] += writes(codes_txt="TEN\n")
    write, report = writes(rates_txt="10\n")
    cast["coder rates"] += [Answer(calls=write.calls, hold=looked), report]
    cast["coder help"] += writes(help_md="Type TEN at the till.\n")
    app.key("ctrl+shift+i")
    app.type("/team Add vouchers\n")
    wait_for(lambda: "team-plan" in [tab["kind"] for tab in app.tabs()], timeout=90)
    yield "team-plan"
    app.key("ctrl+shift+y")
    app.wait_text("1 of 3 done")
    yield "team"
    looked.set()
    wait_for(lambda: "ai-diff" in [tab["kind"] for tab in app.tabs()], timeout=90)
    app.run("chat.replay")
    yield "replay"
    app.run("team.lessons")
    yield "lessons"


def _start_task(app, model, text, *answers):
    asked = len(model.requests)
    model.script(*answers)
    app.run("chat.new_in_worktree")
    app.focus("New task")
    app.type(text)
    yield "task-form"
    app.key("Return")
    wait_for(lambda: len(model.requests) == asked + len(answers), timeout=90)
    app.focus()


def tasks_tour(app, model, _project):
    edit = {"path": "cart.py", "old": "item.price for", "new": "item.price * item.quantity for"}
    report = (
        "The total now counts **quantities**.\n\n"
        "| Function | What changed |\n|---|---|\n| subtotal | Quantities count |"
        "\n\n1. Run:\n   ```sh\n   pytest -q\n   ```\n2. Merge it.\n\n- [x] Totals\n- [ ] Vouchers"
    )
    yield from _start_task(app, model, "Count quantities", call("edit_file", **edit))
    model.script(call("run_command", command="pytest -q"), say(report))
    wait_for(lambda: app.key("ctrl+shift+y") or len(model.requests) == 3)
    yield "answer"
    app.run("git.review_task")
    app.wait_text("quantity")
    app.run("chat.toggle")
    app.run("chat.toggle")
    app.click(900, 200)
    app.key("c")
    app.focus("Comment on")
    app.type("What if an item has no quantity?\n")
    app.focus()
    yield "task"
    thinking = say("Reading the front page", hold=threading.Event())
    yield from _start_task(app, model, "Restyle the front page", thinking)
    install = call("run_command", command="pip install pytest-cov")
    yield from _start_task(app, model, "Measure coverage", install)
    app.key("ctrl+shift+i")
    app.run("view.toggle_sidebar")
    app.run("agents.overview")
    app.wait_text("+1")
    yield "agents"


def history_tour(app, _model, project):
    conflict = (
        "git switch -qc cheap; sed -i s/4.90/2.90/ cart.py; git commit -qam 'Ship for less';"
        "git switch -q main; sed -i s/4.90/5.90/ cart.py; git commit -qam 'Ship for more'"
    )
    subprocess.run(["sh", "-ec", conflict], cwd=project, check=True)
    app.open(str(project / "cart.py"))
    app.wait_text("subtotal")
    app.run("view.toggle_dock")
    yield "dock"
    app.run("view.toggle_dock")
    app.run("git.blame")
    yield "blame"
    app.run("git.edit_history")
    yield "edit-history"
    app.run("git.merge")
    app.type("cheap\n")
    wait_for((project / ".git/MERGE_HEAD").exists)
    app.open(str(project / "cart.py"))
    yield "conflict"
    app.run("lsp.problems")
    yield "problems"
    app.run("settings.import")
    app.key("Return")
    app.focus("Import from")
    yield "import"


TOURS = (main_tour, terminal_tour, files_tour, team_tour, tasks_tour, history_tour)
