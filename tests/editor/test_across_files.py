"""Symbols, breadcrumbs and replacing, on a host with no language server."""

import re

import pytest

from terax_qt.core.cancel import Cancel
from terax_qt.services.search.symbol_index import Definition, Names, SymbolIndex
from terax_qt.services.search.symbols import definitions
from terax_qt.ui.lists.row_painter import TreeRowPainter
from terax_qt.ui.picker import Picker
from terax_qt.ui.space import Space

CART = "class Cart:\n    def total(self):\n        return 1\n\n\ndef subtotal(): ...\n"


@pytest.fixture
def window(workbench, far_host):
    workbench.window.switch_space(Space(far_host, far_host.home))
    return workbench.window


def test_symbols_in_a_file_and_in_the_project(window, edit, folder, press, write, until):
    (folder / "tax.rs").write_text("\nimpl Tax {\n    fn total(&self) {}\n}\n")
    pane = edit("shop/cart.py", CART)

    def listed():
        return [item.label for item in window.findChildren(Picker)[-1].shown]

    press("Ctrl+P")
    write("@")
    until(lambda: listed() == ["Cart", "total", "subtotal"])
    write("tot")
    press("Return")
    until(lambda: pane.breadcrumbs.symbols.text() == "› Cart › total")
    assert (pane.view.caret()[0], pane.breadcrumbs.place.text()) == (1, "shop › cart.py")
    window.run("search.symbols")
    write("total")
    until(lambda: listed() == ["total", "total", "subtotal"])
    window.findChildren(Picker)[-1].field.setText("#tax.tl")
    press("Return")
    assert (window.pane.title(), window.pane.view.caret()[0]) == ("tax.rs", 2)
    press("Ctrl+Alt+-")
    assert window.pane is pane


@pytest.mark.parametrize(
    ("extension", "source", "names"),
    [
        (".c", "#if A\nstatic int *f(void) {}\n#endif\nstruct s {int a;};\nstruct t *p;\n", "f s"),
        (".java", "class A { A() {} int m() { return 1; } }", "A A m"),
        (".rs", "struct S;\ntrait T { fn a(); }\nmod x;\nfn b() {}\n", "S T a b"),
    ],
)
def test_more_languages(extension, source, names):
    assert [each.name for each in definitions(source.encode(), extension)] == names.split()


def test_the_index_follows_the_files(far_host, folder):
    index = SymbolIndex(far_host, far_host.home)
    for name in ("a b.py", "-c.py"):
        (folder / name).write_text(CART + "# padding\n" * 12_000)
    index.refresh(Cancel())
    assert sorted(it.path for it in index.names.search("cart", 9)) == ["-c.py", "a b.py"]
    (folder / "-c.py").unlink()
    (folder / "a b.py").write_text("def other(): ...")
    index.refresh(Cancel())
    assert [it.name for it in index.names.search("", 9)] == ["other"]


def test_names_that_start_with_the_query_come_first():
    names = Names([Definition(it, 1, "", "a") for it in ("a_b", "xAb", "ab_long", "ba", "a]b")])
    assert [it.name for it in names.search("aB", 9)] == ["ab_long", "xAb", "a_b", "a]b"]
    assert [it.name for it in names.search("]", 9)] == ["a]b"]


def test_replacing_is_reviewed_and_undone_as_one_step(window, edit, folder, press, write, until):
    before = {
        "a.txt": b"\xef\xbb\xbfget(1)\r\nget(2)\r\n",
        "b.txt": "caf\xe9 cr\xe8me br\xfbl\xe9e get(3)".encode("latin-1"),
        "kept.txt": b"get(4)\n",
    }
    for name, data in before.items():
        (folder / name).write_bytes(data)
    unsaved = edit("open.txt", "get(5)\n")
    write("x ")

    def on_disk():
        return {name: (folder / name).read_bytes() for name in before}

    window.run("search.replace")
    panel = window.panel("search")
    panel.regex.setChecked(True)
    panel.field.setText(r"get\((\d)\)\s*")
    press("Tab")
    write("at[$1]")
    press("Return")
    review = window.pane
    assert (review.title(), on_disk()) == ("4 files (review)", before)
    review.files.setCurrentRow([it.path for it in review.changes].index("/far/home/kept.txt"))
    review.decide(False)
    press("Ctrl+Return")
    replaced = {name: re.sub(rb"get\(([123])\)", rb"at[\1]", it) for name, it in before.items()}
    assert (on_disk(), unsaved.text()) == (replaced, "x at[5]\n")
    window.run("editor.undo_files")
    until(lambda: on_disk() == before and unsaved.text() == "x get(5)\n")


def test_a_hit_shows_its_match_in_a_narrow_sidebar(window, folder, until, monkeypatch):
    (folder / "a").write_text("WWWWWWWW " * 20 + "the_needle_itself and more")
    painted, text = [], TreeRowPainter.text

    def record(painter, shown, colour, marks=()):
        painted.extend(painter.fits(shown[:end]) for _, end in marks)
        text(painter, shown, colour, marks)

    monkeypatch.setattr(TreeRowPainter, "text", record)
    window.show_panel("search").begin("the_needle_itself")
    until(lambda: painted)
    assert all(painted)
