import pytest
from PySide6.QtCore import QCoreApplication, QEvent

from terax_qt.features.terminal.view.widget import TerminalView
from terax_qt.ui.tasks import Tasks
from terax_qt.vt.session import PtySession
from terax_qt.vt.viewport import Viewport
from tests.support.terminals import RecordingPty


@pytest.fixture
def make_view(qtbot, settings):
    """A shown, focused terminal. Without a program, `view.session.pty` records what is sent."""
    made, tasks = [], Tasks()

    def make(output="", cols=20, rows=5, engine="auto", program=None):
        view = TerminalView(Viewport(PtySession(engine)), settings, tasks)
        made.append(view)
        view.resize(view.size_for_grid(cols, rows))
        view.move(0, 0)
        with qtbot.waitExposed(view, timeout=30_000):
            view.show()
        view.activateWindow()
        view.setFocus()
        view.session.start(program or (lambda *_: RecordingPty()))
        qtbot.waitUntil(lambda: bool(view.session.pty) and view.hasFocus(), timeout=30_000)
        view.session.feed(output.encode())
        view.redraw()
        return view

    yield make
    for view in made:
        view.session.close(wait=True)
        view.deleteLater()
    tasks.close()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def sent(qtbot):
    """Waits for exactly these bytes to reach the view's program, and forgets them."""

    def sent(view, expected):
        pty = view.session.pty
        qtbot.waitUntil(lambda: len(pty.received) >= len(expected), timeout=30_000)
        view.session.write(b"<end>")
        qtbot.waitUntil(lambda: pty.received.endswith(b"<end>"), timeout=30_000)
        assert pty.received.removesuffix(b"<end>") == expected
        pty.received = b""

    return sent
