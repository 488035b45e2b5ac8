"""Status from escape sequences. The titles and reports are those that the real agents send."""

import random

import pytest

from terax_qt.vt.blocks.activity import MAX_RECORDS, Activity, Status, without_sign
from terax_qt.vt.session import PtySession
from tests.support.terminals import RecordingPty
from tests.support.waiting import wait_for

BELL = "\a"


def osc(number, *payloads):
    return [f"\x1b]{number};{payload}\x1b\\" for payload in payloads]


def states(sequences, is_agent=False):
    session = PtySession()
    activity, seen = Activity(session), []
    activity.begin(is_agent)
    activity.changed.connect(lambda: seen.append(activity.status.state))
    session.feed("".join(sequences).encode())
    return " ".join(seen)


@pytest.mark.parametrize(
    "sequences",
    [
        osc(7501, "state=idle", "state=working", "state=blocked:kind=permission", "state=done"),
        osc(0, "w", "⠙ w", "⠹ w", "[ ! ] Action Required | w", "[ . ] Action Required | w", "w"),
        osc(0, "◇  Ready (w)", "✦  Working… (w)", "✋  Action Required (w)", "◇  Ready (w)"),
        [*osc(2, "⠂ Fix it"), BELL, *osc(2, "⠐ Fix it", "✳ Fix it"), *osc(9, "All done")],
    ],
)
def test_a_turn_with_a_question(sequences):
    assert states(sequences).startswith("working attention finished")


def test_common_sequences_count_only_for_a_launched_agent():
    sequences = [*osc(9, "4;3"), *osc(777, "notify;Agent;Approve?"), *osc(9, "4;1;50", "4;0")]
    assert states(sequences) == ""
    assert states(sequences, is_agent=True) == "working attention working finished"


def test_words_on_the_screen_and_ordinary_titles_mean_nothing():
    assert states(["⠙ Working… Action Required\r\n", *osc(0, "vim", "Action Required")], True) == ""


def test_reports_outrank_titles_and_sub_tasks_count_while_they_last():
    reports = osc(
        7501, "state=done", "state=blocked:id=a/b", "state=clear:id=a", "state=error:id=c"
    )
    assert states([*reports, *osc(0, "⠙ w"), BELL]) == "finished attention finished"
    assert states(osc(7501, "state=working", "state=clear")) == "working idle"


def test_a_question_stands_until_the_program_moves_on_or_ends():
    session = PtySession()
    activity = Activity(session)
    session.feed(osc(7501, "state=blocked:msg=T0s/")[0].encode())
    activity.answer()
    assert activity.status == Status("attention", "OK?", asking=True)
    activity.end(130, failed=False)
    assert activity.status == Status()


def test_the_query_for_support_is_answered():
    session, pty = PtySession(), RecordingPty()
    Activity(session)
    session.start(lambda *_: pty)
    session.feed(b"\x1b]7501;?\a")
    assert wait_for(lambda: pty.received) == b"\x1b]7501;?\x1b\\"
    session.close(wait=True)


def test_nonsense_reports_change_little(caplog):
    chance, session = random.Random(3), PtySession()
    activity = Activity(session)
    parts = ["state=working", "state=", "state=done", "msg=é", "msg=A", "msg=////", "=", "", "id="]
    for number in range(2000):
        report = ":".join([*chance.choices(parts, k=3), f"id={number}"])
        session.feed(osc(7501, report)[0].encode())
    assert len(activity._records) == MAX_RECORDS
    assert not caplog.records


def test_a_tab_shows_a_title_without_its_spinner():
    assert {*map(without_sign, ("⠙ Fix it", "✳ Fix it", "✦  Fix it", "Fix it"))} == {"Fix it"}
