"""A key in the symbol search against one in quick open, and pauses on a 5 MB line."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.search import seconds
from terax_qt.core.cancel import Cancel
from terax_qt.hosts.local import LocalHost
from terax_qt.services.search.fuzzy import FuzzyIndex
from terax_qt.services.search.symbol_index import SymbolIndex
from tests.support.app import App

WORDS = "user order cart item view store api load save parse render token cache index query event"


def symbols(root: Path) -> None:
    dice, paths = random.Random(1), []

    def name() -> str:
        return "_".join(dice.sample(WORDS.split(), 3)) + str(dice.randrange(100))

    for number in range(10_000):
        paths.append(f"src/{dice.choice(WORDS.split())}/part{number // 200}/{name()}.py")
        (root / paths[-1]).parent.mkdir(parents=True, exist_ok=True)
        (root / paths[-1]).write_text("".join(f"def {name()}():\n    pass\n" for _ in range(15)))
    index, files = SymbolIndex(LocalHost(), str(root)), FuzzyIndex(paths)
    first, again = (seconds(partial(index.refresh, Cancel())) for _ in range(2))
    print(f"{index.names.count:,} symbols: indexed in {first:.1f} s, refreshed in {again:.1f} s")
    files.search("")
    typed = [it[:n] for it in ("usercart", "parse_token", "rdrq9") for n in range(1, len(it) + 1)]
    ours, theirs = (
        [seconds(partial(it.search, text, 60)) * 1e3 for text in typed]
        for it in (index.names, files)
    )
    for label, of in (("median", statistics.median), ("worst", max)):
        mine, peer = of(ours), of(theirs)
        print(f"A key, {label}: {mine:.1f} ms, quick open {peer:.1f} ms, {mine / peer:.2f}")


def long_line(root: Path) -> None:
    text = json.dumps([{"id": n, "name": f"é{n}"} for n in range(170_000)], ensure_ascii=False)
    (root / "a.json").write_text(text)
    (root / "warm.json").write_text("{}")
    who = "-c", "user.name=a", "-c", "user.email=a@example.com"
    for words in (["init"], ["add", "."], [*who, "commit", "-m", "First"]):
        subprocess.run(["git", *words], cwd=root, check=True, capture_output=True)
    (root / "a.json").write_text(text.replace("é99999", "other"))
    (root / "warm.json").write_text("[]")
    log = root / ".git" / "stalls"
    app = App(
        [root],
        root,
        command=[sys.executable, "-P", str(Path(__file__).with_name("stalls.py")), log],
    )
    app.wait_until_up().open(root / "warm.json")
    app.key("ctrl+f", "Escape")
    app.run("git.open_diff")
    steps = {
        "Opening": partial(app.open, root / "a.json"),
        "Scrolling": partial(app.key, *["Next"] * 30, "ctrl+End", *["Left"] * 30),
        "Searching": lambda: (app.key("ctrl+f"), app.type("name\n\n"), app.key("Escape")),
        "The git diff": partial(app.run, "git.open_diff"),
    }
    for label, step in steps.items():
        time.sleep(1)
        started = time.monotonic()
        step()
        time.sleep(1.5)
        pauses = (json.loads(line) for line in log.read_text().splitlines())
        worst = max(((ms, why) for at, ms, why in pauses if at > started), default=None)
        print(f"{label}: " + (f"{worst[0]:.0f} ms; {worst[1]}" if worst else "under 40 ms"))
    assert "other" in app.text() and not app.close()


def main() -> None:
    for part in (symbols, long_line):
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
            os.environ.update(TERAX_QT_HOME=home, TERAX_QT_NO_DISCOVERY="1")
            part(Path(folder))


if __name__ == "__main__":
    main()
