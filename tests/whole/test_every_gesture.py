"""The mouse on every part of every tab and panel, and every entry of the menus that it opens."""

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QCursor, QEnterEvent, QHelpEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QToolTip, QWidget
from shiboken6 import isValid

from tests.support.git import repo  # noqa: F401
from tests.support.model_server import call, say
from tests.support.stage import KINDS, settle, stage  # noqa: F401

_LEFT, _NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
# To local models, or to ports that are not the test's own.
_WITH_BUTTONS_THAT_CONNECT = ("welcome", "preview")
_WITHOUT_TEXT_TO_COPY = ("media", "welcome", "agents", "git-rebase", "git-compare")


def hover(widget, at):
    there = widget.mapToGlobal(at)
    QApplication.sendEvent(widget, QEnterEvent(QPointF(at), QPointF(at), QPointF(there)))
    QTest.mouseMove(widget, at)
    QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, at, there))
    QToolTip.hideText()
    QApplication.sendEvent(widget, QEvent(QEvent.Type.Leave))


def wheel(widget, at):
    for keys in (_NONE, Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier):
        for turn in (QPoint(0, -120), QPoint(0, 120)):
            places = QPointF(at), QPointF(widget.mapToGlobal(at)), QPoint(), turn
            rest = Qt.MouseButton.NoButton, keys, Qt.ScrollPhase.NoScrollPhase, False
            QApplication.sendEvent(widget, QWheelEvent(*places, *rest))


def click(widget, at):
    QTest.mouseClick(widget, _LEFT, _NONE, at)


def double_click(widget, at):
    QTest.mouseDClick(widget, _LEFT, _NONE, at)
    if isValid(widget):
        QTest.mouseRelease(widget, _LEFT, _NONE, at)


def ask_for_menu(widget, at):
    if isinstance(widget, QAbstractButton) and widget.accessibleName() == "More":
        widget.click()
    else:
        # Through the window, as the system does, which also makes the request for a menu.
        window = widget.window()
        # Qt asks the widget that the real pointer last entered.
        QCursor.setPos(widget.mapToGlobal(at) + QPoint(1, 1))  # so that it is a move
        QApplication.sync()
        QCursor.setPos(widget.mapToGlobal(at))
        at = widget.mapTo(window, at)
        QApplication.sync()
        QTest.mouseClick(window.windowHandle(), Qt.MouseButton.RightButton, _NONE, at)


def spots(area):
    """Two places on each widget that shows, as points of `area`: the first row, and the middle."""
    found = {}
    for widget in [area, *area.findChildren(QWidget)]:
        if widget.isVisible() and widget.window() is area.window():
            seen = widget.rect()
            for at in (seen.center(), QPoint(seen.center().x(), seen.top() + 12)):
                point = widget.mapTo(area.window(), at)
                if seen.contains(at) and area.window().childAt(point) is widget:
                    found[point.toTuple()] = point
    return list(found.values())


def use_mouse(stage, area, restore):  # noqa: F811
    """Returns the entries that were chosen."""
    window, chosen = stage.window, set()

    def do(gesture, point):
        restore()
        widget = window.childAt(point)
        what = f"{gesture.__name__} on {widget}"
        presses = gesture in (click, double_click) and isinstance(widget, QAbstractButton)
        if widget and not (presses and stage.kind in _WITH_BUTTONS_THAT_CONNECT):
            gesture(widget, widget.mapFrom(window, point))
            settle(stage.workbench, seconds=3)
        return what

    restore()
    points = spots(area())
    for point in points:
        while True:
            what = do(ask_for_menu, point)
            menu = QApplication.activePopupWidget()
            entries = [each for each in menu.actions() if each.isEnabled()] if menu else []
            entries.sort(key=lambda each: "root" in each.text())  # it takes the rows away
            entry = next((each for each in entries if each.text() not in {"", *chosen}), None)
            if not entry:
                stage.check(what)
                break
            chosen.add(text := entry.text())
            menu.hide()
            entry.trigger()
            stage.check(f"{what}: {text}")
    for gesture in (hover, wheel, double_click, click):
        for point in points:
            stage.check(do(gesture, point))
    return " ".join(chosen)


# On the settings page the wheel could turn on the search for local models.
@pytest.mark.timeout(600)
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in (None, "settings")])
def test_every_tab(stage):  # noqa: F811
    chosen = use_mouse(stage, lambda: stage.window.pane, stage.reset)
    assert stage.kind in _WITHOUT_TEXT_TO_COPY or "Copy" in chosen or "Paste" in chosen


@pytest.mark.timeout(600)
@pytest.mark.parametrize("kind", ["editor"])
@pytest.mark.parametrize(
    ("action", "expected"),
    [("explorer.focus", "Rename"), ("git.changes", "Stage"), ("chat.new", "chat"), ("", "Close")],
)
def test_every_panel_and_the_frame(stage, scripted, action, expected):  # noqa: F811
    window = stage.window
    stage.reset()
    if action == "chat.new":
        scripted.script(call("read_file", path="a.py"), say("It is **two**.\n\n```sh\nls\n```"))
        stage.workbench.requests.ask_agent.emit("What is it?", [])
        settle(stage.workbench, lambda: len(scripted.requests) > 1)
    elif action:
        window.run(action)
    settle(stage.workbench)
    area = window.header
    if action:
        area = window.focusWidget()
        while not type(area).__name__.endswith(("Panel", "ChatView")):
            area = area.parentWidget()

    def restore():
        stage.reset()
        if not area.isVisible():
            window.run(action)

    assert expected in use_mouse(stage, lambda: area, restore)
