"""`terax-qt sessions`: list what the keeper keeps, or end it."""

import argparse
import json
import time

from terax_qt.core import wording
from terax_qt.core.errors import TeraxError
from terax_qt.core.settings import Settings
from terax_qt.hosts.keeper.client import Keeper, KeptInfo


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("verb", nargs="?", choices=("list", "end"), default="list", help="`list` by default")
    add("ids", nargs="*", metavar="ID", help="the sessions to end")
    add("--all", action="store_true", help="end every session that is not open in a window")
    add("--json", action="store_true", help="print the list as JSON")


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    keeper = Keeper()
    sessions = keeper.sessions()
    if arguments.verb == "end":
        ended = keeper.end(_chosen(sessions, arguments.ids, arguments.all))
        print(f"Ended {wording.count(len(ended), 'session')}.")
    elif arguments.ids or arguments.all:
        raise TeraxError("IDs and --all can only be used with `terax-qt sessions end`")
    elif arguments.json:
        print(json.dumps([_describe(each) for each in sessions]))
    else:
        print(_table(sessions) if sessions else "No sessions are running.")
    return 0


def _chosen(sessions: list[KeptInfo], ids: list[str], everything: bool) -> list[str]:
    if bool(ids) == everything:
        raise TeraxError("Name the sessions to end, or give --all")
    ids = [each.lower() for each in ids]
    if unknown := set(ids) - {each.id for each in sessions}:
        raise TeraxError(f"There is no session {', '.join(sorted(unknown))}")
    return ids or [each.id for each in sessions if not each.attached]


def _describe(kept: KeptInfo) -> dict[str, object]:
    remote = kept.about.get("remote")
    return {
        "id": kept.id,
        "state": "exited" if kept.exited else "attached" if kept.attached else "detached",
        "pid": remote["pid"] if remote else kept.pid,
        "host": kept.about["host"],
        "cwd": (not remote and kept.folder) or kept.about["folder"],
        "job": kept.job,
        "started": kept.started,
    }


def _table(sessions: list[KeptInfo]) -> str:
    columns = "id", "state", "pid", "started", "host", "cwd", "job"
    rows = [[name.upper() for name in columns]]
    for kept in sessions:
        started = time.strftime("%Y-%m-%d %H:%M", time.localtime(kept.started))
        facts = _describe(kept) | {"started": started}
        shown = (str(facts[name] or "") for name in columns)
        rows.append(["".join(c if c.isprintable() else " " for c in text)[:80] for text in shown])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
