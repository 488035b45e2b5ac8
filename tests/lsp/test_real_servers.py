"""Against real pyright, ruff and TypeScript's two servers, on a host with paths of its own."""

import shutil
from pathlib import Path

import pytest
from lsprotocol.types import Position

from terax_qt.core.cancel import Cancel
from terax_qt.core.settings import Settings
from terax_qt.services.files.conventions import Indent
from terax_qt.services.files.languages import language_for
from terax_qt.services.lsp import protocol, queries
from terax_qt.services.lsp.pool import LanguageServers
from terax_qt.services.lsp.text_edits import apply_edits
from terax_qt.services.store.database import Database
from terax_qt.services.store.trust import Trust
from tests.support.waiting import wait_for

ROOT = "/far/home/my prøject"
PYTHON = {
    "library": ("library.py", "def greet(name: str) -> str:\n    return name\n"),
    "main": ("main.py", 'from library import greet\r\n\r\nprint("🙂🙂", greet(1))\r\n'),
    "manifest": "pyproject.toml",
    "untidy": ("x=[1,\r\n2]\r\n", "x = [1, 2]\r\n"),
}
TYPESCRIPT = {
    "library": ("library.ts", "export function greet(name: string) {\n  return name\n}\n"),
    "main": ("main.ts", 'import { greet } from "./library"\r\n\r\nalert("🙂🙂"+ greet(1))\r\n'),
    "manifest": "tsconfig.json",
    "untidy": ("let  x=1\r\n", "let x = 1\r\n"),
}


TYPESCRIPT_7 = TYPESCRIPT | {"program": "tsc"}


@pytest.mark.parametrize("case", [PYTHON, TYPESCRIPT, TYPESCRIPT_7], ids=["python", "ts", "ts7"])
def test_every_query_with_positions_after_an_emoji(far_host, case):
    library, main = (f"{ROOT}/{case[key][0]}" for key in ("library", "main"))
    text = case["main"][1]
    far_host.make_folder(ROOT)
    far_host.write_bytes(f"{ROOT}/{case['manifest']}", b"" if case is PYTHON else b"{}")
    far_host.write_bytes(library, case["library"][1].encode())
    far_host.write_bytes(main, text.encode())
    if program := case.get("program"):
        (folder := Path(far_host.near(f"{ROOT}/node_modules/.bin"))).mkdir(parents=True)
        shutil.copy(found := shutil.which(program), folder)
        package = Path(found).parents[1] / "npm22/node_modules/typescript"
        (folder.parent / "typescript").symlink_to(package)
    trust = Trust(Database())
    trust.grant(far_host, ROOT)
    pool = LanguageServers(Settings(None, ["lsp.enabled=true"]), trust)
    plan = pool.plan(far_host, main, language_for(main))
    assert not plan.missing
    file, cancel = pool.open(plan, text), Cancel()
    try:
        [error] = [d for d in queries.fresh_diagnostics(file, 90) if protocol.level(d) == "error"]
        assert (error.range.start, error.range.end) == (Position(2, 20), Position(2, 21))
        wait_for(lambda: error.range in [each.range for each in file.diagnostics()])

        on_greet = Position(2, 14)
        assert "name: str" in queries.hover(file, on_greet, cancel)
        [place] = queries.definitions(file, on_greet, cancel)
        assert (place.path, place.line) == (library, 0)
        assert place.text[place.column :].startswith("greet(")
        uses = queries.references(file, on_greet, cancel)
        assert [(use.path, use.line) for use in uses] == [(main, 0), (main, 2), (library, 0)]
        assert uses[1].column == 12
        offered = queries.complete(file, Position(2, 17), "", cancel).items
        assert "greet" in [each.label for each in offered]
        edits = queries.rename(file, on_greet, "wave", cancel)
        assert apply_edits(text, edits[main]).endswith(
            text.split("\n")[2].replace("greet", "wave") + "\n"
        )

        file.change(text.replace("(1)", '("a")'))
        assert not [d for d in queries.fresh_diagnostics(file, 90) if protocol.level(d) == "error"]
        untidy, tidy = case["untidy"]
        file.change(untidy)
        assert queries.formatted(file, untidy, Indent(False, 4, 4), cancel) == tidy
    finally:
        pool.close()
    assert ("--lsp" in file.servers[0].spec.command) == bool(program)
    assert {server.state for server in file.servers} == {"stopped"}
