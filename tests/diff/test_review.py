import pytest
from PySide6.QtCore import Qt

from terax_qt.agent.approval import ProposedChange, Review
from terax_qt.core.schema import editor
from terax_qt.ui.diff.review import ReviewPane
from tests.support.diffs import click, labels, press, shown_text

FILLER = "".join(f"line_{number} = {number}\r\n" for number in range(40))
OLD = f"def add(a, b):\r\n    return a - b\r\n{FILLER}name = 'café'\r\nlast = 1"
NEW = OLD.replace("a - b", "a + b").replace("'café'", "'thé'")


@pytest.fixture
def review(workbench, qtbot, tmp_path):
    def start(*changes):
        answers = []
        changes = [ProposedChange(str(tmp_path / name), *rest) for name, *rest in changes]
        pane = ReviewPane(workbench, workbench.host, changes, answers.append)
        workbench.window.add_pane(pane)
        qtbot.waitUntil(lambda: pane.decisions is not None, timeout=30_000)
        return pane, answers

    return start


def test_one_hunk_is_accepted_and_one_rejected_by_mouse(review, workbench, tmp_path):
    pane, answers = review(("calc.py", OLD, NEW))
    click(pane.view, "Accept")
    assert pane.state_label.text() == "1 of 2 decided" and not answers
    click(pane.view, "Reject")
    assert answers == [Review({str(tmp_path / "calc.py"): OLD.replace("a - b", "a + b")})]
    assert not workbench.panes()


def test_keys_decide_move_and_undo_across_files(review, tmp_path):
    pane, answers = review(("calc.py", OLD, NEW), ("new.txt", None, "hello\n"), ("empty", None, ""))
    press("Ctrl+Y", "Ctrl+Z", "Ctrl+N", "F7")
    assert (pane.file, pane.notes.text()) == (1, "New file")
    press("Ctrl+N", "Ctrl+Return")
    texts = {"calc.py": OLD.replace("café", "thé"), "empty": ""}
    assert answers == [Review({str(tmp_path / name): text for name, text in texts.items()})]


def test_closing_rejects_what_is_undecided_and_a_withdrawal_answers_nothing(review, workbench):
    pane, answers = review(("calc.py", OLD, NEW))
    workbench.window.close_panes([pane])
    assert answers == [Review({})]
    pane, answers = review(("calc.py", OLD, NEW))
    pane.withdraw()
    pane.accept_all()
    assert not answers and not workbench.panes()


def test_remote_control_cannot_decide(workbench):
    deciding = [action for action in workbench.actions if action.area == "review"]
    assert deciding and not any(action.remote for action in deciding)


def test_unchanged_lines_fold_and_changed_words_are_marked(review):
    pane, _ = review(("calc.py", OLD, NEW))
    column = pane.view.column
    assert "34 unchanged lines" in labels(pane.view) and "line_20" not in shown_text(pane.view)
    text = column.document.data()
    marked = [at for at in range(len(text)) if column.indicatorValueAt(21, at)]
    assert bytes(text[at] for at in marked).decode() == "+thé"
    assert column.document.role_at(0) == "keyword"
    click(pane.view, "34 unchanged lines")
    assert "line_20" in shown_text(pane.view)


def test_two_columns_stay_level(review, workbench, qtbot):
    pane, _ = review(("calc.py", OLD, NEW.replace("a + b", "(\r\n a + b\r\n)") + FILLER * 3))
    workbench.window.run("diff.toggle_columns")
    old, new = pane.view.columns
    assert old.lineCount() == new.lineCount() and old.rows.bars == new.rows.bars
    assert "a - b" in old.document.text() and "a - b" not in new.document.text()
    qtbot.keyClick(new, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    assert old.firstVisibleLine() == new.firstVisibleLine() > 0


def test_each_side_is_highlighted_as_its_own_file_and_has_no_ligatures(review, workbench):
    workbench.settings.set(editor.LIGATURES, True)
    old = '"""Old first line.\n\nMore.\n"""\nimport os\nx = 1 >= 2\n'
    pane, _ = review(("a.py", old, old.replace("Old", "New").replace(">=", ">")))
    column = pane.view.column
    column.viewport().grab()
    data = column.document.data()
    roles = [column.document.role_at(data.index(word)) for word in (b"New first", b"import")]
    assert roles == ["string", "keyword"] and not column.allows_ligatures
