from terax_qt.core.schema import terminal
from terax_qt.features.terminal.view.resizer import LONG_ROWS


def test_a_long_scrollback_reflows_to_the_last_size_asked_for(workbench, qtbot):
    workbench.settings.override(terminal.SCROLLBACK, LONG_ROWS * 2)
    view = workbench.open_terminal(argv=["cat"]).terminal.view
    view.session.feed(b"word " * 12 + b"\r\n" + b"more\r\n" * (LONG_ROWS + 100))
    qtbot.waitUntil(lambda: view.frame.total_rows > LONG_ROWS, timeout=20_000)
    before = view.cols
    for columns in (70, 40):
        view.setFixedSize(view.size_for_grid(columns, 20))
    assert view.cols == before
    qtbot.waitUntil(lambda: view.cols == 40, timeout=20_000)
    assert view.session.logical_line(1).text == ("word " * 12).strip()
