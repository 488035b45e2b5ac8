"""Content search against `git grep`, and quick open against `fzf`, in 100,000 files."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.project_tree import make_project
from terax_qt.hosts.local import LocalHost
from terax_qt.services.search.content import SearchQuery, search_content
from terax_qt.services.search.files import list_files
from terax_qt.services.search.fuzzy import FuzzyIndex

ROUNDS = 5
SEARCHES = {
    "Text in 100 files, any case": (SearchQuery("needle"), ["-i", "-F"]),
    "Text that is nowhere": (SearchQuery("haystack", case_sensitive=True), ["-F"]),
    "Regular expression": (SearchQuery(r"find_\w+\(", regex=True, case_sensitive=True), ["-P"]),
    "Text on thousands of lines": (SearchQuery("user.view", case_sensitive=True), ["-F"]),
}
TYPED = ("usercontroller", "apiwt9", "store main.py")


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def report(name: str, peer: str, ours: float, theirs: float) -> None:
    print(
        f"| {name} | {ours * 1e3:.0f} ms | `{peer}` | {theirs * 1e3:.0f} ms | {ours / theirs:.2f} |"
    )


def compare(name: str, peer: str, ours: Callable[[], int], theirs: Callable[[], int]) -> None:
    assert ours() == theirs(), name
    rounds = [(seconds(ours), seconds(theirs)) for _ in range(ROUNDS)]
    report(name, peer, *map(statistics.median, zip(*rounds, strict=True)))


def count_lines(root: Path, *argv: str, feed: bytes = b"") -> int:
    return subprocess.run(argv, cwd=root, input=feed, stdout=subprocess.PIPE).stdout.count(b"\n")


def main() -> None:
    host = LocalHost()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        paths = make_project(root)
        print("| Work | Terax Qt | Peer | Peer's time | Ratio |\n|---|---|---|---|---|")
        for name, (query, flags) in SEARCHES.items():
            compare(
                name,
                "git grep",
                lambda query=query: sum(map(len, search_content(host, folder, query))),
                partial(count_lines, root, "git", "grep", "-nI", *flags, query.pattern),
            )
        compare(
            "Listing the files",
            "git ls-files",
            lambda: sum(map(len, list_files(host, folder))),
            partial(count_lines, root, "git", "ls-files", "-co", "--exclude-standard"),
        )
        index, feed = FuzzyIndex(paths), "\n".join(paths).encode()
        index.search("")
        keystrokes = [
            (
                seconds(partial(index.search, text[:length])),
                seconds(partial(count_lines, root, "fzf", "--filter", text[:length], feed=feed)),
            )
            for text in TYPED
            for length in range(1, len(text) + 1)
        ]
        medians = map(statistics.median, zip(*keystrokes, strict=True))
        report("Quick-open keystroke, median", "fzf --filter", *medians)
        worst = max(keystrokes, key=lambda pair: pair[0] / pair[1])
        report("Quick-open keystroke, worst ratio", "fzf --filter", *worst)


if __name__ == "__main__":
    main()
