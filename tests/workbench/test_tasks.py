import itertools
import threading
import time
from types import SimpleNamespace

import pytest
import shiboken6
from PySide6.QtCore import QObject, QTimer

from terax_qt.core.errors import TeraxError
from terax_qt.ui.tasks import Tasks


@pytest.fixture
def tasks(qapp):
    made = Tasks()
    yield made
    made.close()


def fail(_):
    raise TeraxError("no luck")


def test_work_runs_elsewhere_and_comes_back_to_this_thread(tasks, qtbot):
    seen = []
    tasks.run(
        lambda _: threading.get_ident(), lambda far: seen.extend([far, threading.get_ident()])
    )
    qtbot.waitUntil(lambda: tasks.idle)
    assert seen[0] != seen[1] == threading.get_ident()


def test_a_failure_without_a_handler_is_announced(tasks, qtbot):
    with qtbot.waitSignal(tasks.failed) as announced:
        tasks.run(fail)
    assert str(announced.args[0]) == "no luck"


def test_destroying_the_owner_cancels(tasks, qtbot):
    owner, results = QObject(), []
    cancel = tasks.run(lambda stop: stop.sleep(60), results.append, results.append, owner=owner)
    shiboken6.delete(owner)
    qtbot.waitUntil(lambda: tasks.idle)
    assert cancel.cancelled
    assert results == []


def test_a_lane_keeps_its_order_and_quitting_waits_for_what_must_finish(tasks):
    done = []
    for number in range(20):

        def work(stop, number=number):
            stop.sleep(0.002 * (number % 3))
            done.append(number)

        tasks.run(work, lane="saves", must_finish=True)
    tasks.close()
    assert done == list(range(20))


def test_settling_waits_for_the_tasks_that_callbacks_start(tasks, qtbot):
    order = []
    with tasks.settling(lambda: order.append("settled"), order.append):
        tasks.run(lambda _: 1, lambda _: tasks.run(lambda _: "second", order.append))
    qtbot.waitUntil(lambda: "settled" in order)
    assert order == ["second", "settled"]


def test_a_heap_of_callbacks_leaves_turns_for_other_events(tasks, qtbot):
    order = []
    tasks.post(lambda: QTimer.singleShot(1, lambda: order.append("other")))
    for number in range(50):
        tasks.post(lambda number=number: (time.sleep(0.002), order.append(number)))
    qtbot.waitUntil(lambda: len(order) == 51)
    assert order[-1] == 49
    assert [each for each in order if each != "other"] == list(range(50))


def test_a_callback_that_raises_holds_up_no_other(tasks, qtbot):
    done = []
    with qtbot.captureExceptions() as raised:
        tasks.post(lambda: fail(None))
        tasks.post(lambda: done.append(True))
        qtbot.waitUntil(lambda: bool(done))
    assert [str(error) for _, error, _ in raised] == ["no luck"]


def test_a_turn_that_loses_the_core_still_leads_to_the_next(tasks, qtbot, monkeypatch):
    a_second_at_each_look = SimpleNamespace(monotonic=itertools.count().__next__)
    monkeypatch.setattr("terax_qt.ui.tasks.time", a_second_at_each_look)
    done = []
    for number in range(3):
        tasks.post(lambda number=number: done.append(number))
    qtbot.waitUntil(lambda: done == [0, 1, 2])
