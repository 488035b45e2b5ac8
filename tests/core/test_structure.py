"""Rules about the source as a whole, which the linters do not check."""

import ast
import graphlib
import re
import subprocess
import sys
import tomllib
from collections import Counter
from importlib import metadata
from pathlib import Path

import grimp
import pytest

ROOT = Path(__file__).parents[2]
# Distributions that are not installed on every system, by the name that they are imported as.
ELSEWHERE = {"evp": "evp", "faster_whisper": "faster-whisper"}
# Their files are loaded, without importing the package.
NOT_IMPORTED = {"pyghostty", "pywinpty", "qtawesome"}
NOT_IMPORTED |= {f"tree-sitter-{name}" for name in ("bash", "c", "java", "rust")}


@pytest.fixture(scope="module")
def graph():
    """Imports in functions and under `TYPE_CHECKING` count too."""
    return grimp.build_graph("terax_qt", include_external_packages=True, cache_dir=None)


@pytest.fixture(scope="module")
def sources():
    return [ast.parse(path.read_bytes()) for path in (ROOT / "terax_qt").rglob("*.py")]


def normal(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def test_no_import_cycle(graph):
    imports = {it: graph.find_modules_directly_imported_by(it) for it in graph.modules}
    order = list(graphlib.TopologicalSorter(imports).static_order())  # or it names the cycle
    assert len(order) == len(imports)


def test_only_vt_takes_an_emulators_lock():
    outside = (it for it in (ROOT / "terax_qt").rglob("*.py") if "vt" not in it.parts)
    assert [it for it in outside if re.search(r"session\.(locked|emulator)", it.read_text())] == []


def test_what_is_imported_is_declared_and_nothing_else(graph):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    requirements = [*project["dependencies"], *project["optional-dependencies"]["voice"]]
    declared = {normal(re.match(r"[\w.-]+", each)[0]) for each in requirements}
    packages = {it.partition(".")[0] for it in graph.modules} - sys.stdlib_module_names
    providers = metadata.packages_distributions() | {k: [v] for k, v in ELSEWHERE.items()}
    used = {it: {*map(normal, providers.get(it, [it]))} for it in packages - {"terax_qt"}}
    assert [package for package, names in used.items() if not names & declared] == []
    assert declared.difference(*used.values()) == NOT_IMPORTED


def test_no_public_class_name_stands_for_three_things(sources):
    classes = (node for tree in sources for node in tree.body if isinstance(node, ast.ClassDef))
    uses = Counter(node.name for node in classes if not node.name.startswith("_"))
    assert [name for name, count in uses.items() if count > 2] == []


def test_lazy_modules_are_those_that_the_type_checker_sees(sources):
    checked = 0
    for branch in (node for tree in sources for node in tree.body if isinstance(node, ast.If)):
        imports = (node for node in branch.body if isinstance(node, ast.ImportFrom))
        seen = {it.name: f"{node.module}.{it.name}" for node in imports for it in node.names}
        for line in branch.orelse:
            if isinstance(line, ast.Assign) and "lazy_modules(" in ast.unparse(line):
                names = zip(line.targets[0].elts, line.value.args[1].value.split(), strict=True)
                assert all(seen[variable.id].endswith(f".{name}") for variable, name in names)
                checked += 1
    assert checked


def test_every_public_class_says_what_it_is(sources):
    classes = (node for tree in sources for node in tree.body if isinstance(node, ast.ClassDef))
    assert [it.name for it in classes if it.name[0] != "_" and not ast.get_docstring(it)] == []


def test_the_parts_of_pyside_that_the_launch_skips_are_still_there_to_skip():
    """When this fails, PySide has changed: measure again, and keep or delete `app/pyside.py`."""
    report = (
        "import builtins, sys, PySide6.QtCore; from terax_qt.app.pyside import _DEFERRED as w;"
        "print({'__file__' in vars(sys.modules[it]) for it in w}, builtins.__import__.__name__)"
    )
    usual, ours = (
        subprocess.check_output([sys.executable, "-c", first + report], text=True).strip()
        for first in ("", "from terax_qt.app import pyside; pyside.load();")
    )
    assert (usual, ours) == ("{True} __feature_import__", "{False} __import__")


def test_pyside_still_explains_a_wrong_call_and_describes_its_methods():
    report = """
from PySide6.QtCore import QPoint
try:
    QPoint().setX("one")
except TypeError as error:
    print(error)
print(QPoint.setX.__doc__)
"""
    usual, ours = (
        subprocess.check_output([sys.executable, "-c", first + report], text=True)
        for first in ("", "from terax_qt.app import pyside; pyside.load()")
    )
    assert ours == usual
    assert "QPoint.setX(x: int" in ours
