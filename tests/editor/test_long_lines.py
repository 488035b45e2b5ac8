import random

from PySide6.QtWidgets import QApplication

from terax_qt.services.diff import Diff
from terax_qt.services.files import long_lines
from terax_qt.services.files.long_lines import BrokenLines

LINE = "".join(f'{{"id":{number},"é":"🙂"}},' for number in range(8000))


def test_a_long_line_is_searched_copied_and_kept_intact(
    workbench, edit, folder, press, write, until
):
    text = f"first\r\n{LINE}\r\nlast"
    pane = edit("a.json", text)
    assert max(map(len, pane.view.document.data().splitlines())) < 110
    assert pane.text() == text and "Read-only" in pane.notice.label.text()
    write("typed")
    press("Ctrl+S", "Ctrl+A", "Ctrl+C")
    assert QApplication.clipboard().text() == text == (folder / "a.json").read_bytes().decode()

    column = LINE.index('{"id":5000')
    wanted = LINE[column : column + 150]  # longer than a row
    pane.go_to(2, 1)
    press("Ctrl+F")
    QApplication.focusWidget().setText(wanted)
    until(lambda: pane.selected_text() == wanted)
    assert pane.view.caret() == (1, column + 150)
    pane.go_to(3, 2)
    assert pane.view.caret() == (2, 1)

    (folder / "a.json").write_bytes(b"x" + text.encode())
    until(lambda: pane.text() == f"x{text}")
    pane.notice.buttons["Edit anyway"].click()
    pane.view.document.replace(0, 1, "y")
    pane.save()
    until(lambda: (folder / "a.json").read_bytes() == f"y{text}".encode())


def test_positions_map_both_ways(monkeypatch):
    monkeypatch.setattr(long_lines, "LONG_LINE_BYTES", 150)
    dice = random.Random(5)
    for _ in range(50):
        lines = ["".join(dice.choices("aé🙂", k=dice.choice([0, 9, 400]))) for _ in range(5)]
        lines.append("b" * 300)
        broken = BrokenLines.of(dice.choice(["\n", "\r\n", "\r"]).join(lines).encode())
        line = dice.randrange(6)
        position = broken.position(line, column := dice.randint(0, len(lines[line])))
        row = len((broken.shown[:position].decode() + ".").splitlines()) - 1
        assert broken.place(position, row) == (line, column)


def test_a_diff_shows_each_change_of_a_long_line_and_applies_whole():
    new = LINE.replace('"id":10,', '"id":"ten",').replace('{"id":7000,"é":"🙂"},', "") + "end\n"
    diff = Diff(LINE + "\n", new)
    assert len(diff.shown.new) < 3000 and diff.apply([0]) == new
    assert all(it in diff.shown.new for it in ('"ten"', "end\n", "equal characters"))
    assert '"id":7000' in diff.shown.old
    assert "more characters are not shown" in Diff("", new).shown.new
