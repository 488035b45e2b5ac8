import os
import threading
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

from terax_qt.agent import events
from terax_qt.agent.approval import Answer, Review, Unattended
from terax_qt.agent.replay import load_runs
from terax_qt.agent.team.state import TeamState
from terax_qt.core.cancel import Cancel
from terax_qt.core.schema import agent, models, routing, team
from terax_qt.services.diff import Diff
from terax_qt.services.store.lessons import Lesson, Lessons
from tests.support.agents import YES
from tests.support.model_server import Answer as Reply
from tests.support.model_server import call, say
from tests.support.teams import Cast, meeting, plan, task, writes
from tests.support.waiting import wait_for

A, B = task("a", "grep -q one a.txt"), task("b", "grep -q two b.txt")
LINES = "".join(f"line {number}\n" for number in range(20))


@pytest.fixture
def cast(talk, model_server):
    talk.settings.override(agent.MAP_TOKENS, 0)
    talk.write({"notes.txt": LINES})
    talk.chat.mode = "auto"
    return Cast(model_server)


def edits(old, new, **options):
    edit = ("edit_file", {"path": "notes.txt", "old": old, "new": new})
    return Reply(calls=[edit], **options), say("Edited.")


def states(rig, id):
    return [event.state for event in rig.heard(events.TaskChanged) if event.task == id]


@pytest.mark.parametrize("host", ["far"], indirect=True)
def test_parallel_tasks_reach_the_user_as_one_review_and_one_undo(talk, cast):
    talk.chat.mode = "ask"
    talk.write({"old.txt": "x", ".env": "KEY=1"})
    before, both = talk.files(), threading.Barrier(2)
    first, last = task("a", "grep -q first notes.txt"), task("b", "grep -q last notes.txt")
    cast["planner"] += [plan(first, last, task("c", "test ! -e old.txt", "a", "b"))]
    cast["coder a"] += meeting(both, edits("line 0\n", "first\n"))
    cast["coder b"] += meeting(both, edits("line 19\n", "last\n"))
    cast["coder c"] += [call("delete", path="old.txt"), *writes(new_txt="new\n")]
    talk.user.answers += [YES]

    def review(changes):
        assert talk.files() == before
        return Review({change.path: change.new for change in changes})

    talk.user.reviewer = review
    assert talk.chat.send_team("Tidy the notes") == events.TurnEnded("done")
    assert [request.kind for request in talk.user.asked] == ["plan"]
    [changes] = talk.user.reviewed
    assert [os.path.basename(c.path) for c in changes] == ["new.txt", "notes.txt", "old.txt"]
    assert changes[2].warning == "This deletes the file"
    assert talk.read("notes.txt") == LINES.replace("line 0", "first").replace("line 19", "last")
    assert sorted(talk.files()) == [".env", "new.txt", "notes.txt"]
    assert 'label="the report of task a">\nEdited.' in cast.requests["coder c"][0].text
    assert "last" not in cast.requests["reviewer a"][0].text
    state = TeamState(talk.chat.events)
    assert state.verified and state.nodes["a"].spent.steps == 3
    assert state.nodes["a"].spent.model == "openai-compatible/scripted"
    talk.chat.undo()
    assert talk.files() == before and not talk.chat.can_undo


def test_of_two_tasks_that_change_the_same_line_the_later_starts_from_the_other(talk, cast):
    both = threading.Barrier(2)
    cast["planner"] += [plan(task("a", "grep -q A notes.txt"), task("b", "grep -q B notes.txt"))]
    cast["coder a"] += meeting(both, edits("line 5", "line 5 A"))
    cast["coder b"] += [*meeting(both, edits("line 5", "line 5 B")), *edits("5 A", "5 A B")]
    cast["reviewer b"] += [
        lambda _: (wait_for(lambda: "done" in states(talk, "a")), call("submit_review", approve=1))[
            1
        ]
    ]
    assert talk.chat.send_team("Mark it").reason == "done"
    assert "line 5 A B\n" in talk.read("notes.txt")
    assert "another task changed the same lines" in cast.requests["coder b"][2].text


def test_a_coder_s_word_does_not_finish_a_task_and_replans_are_bounded(talk, cast):
    talk.settings.override(team.REPLANS, 1)
    before = talk.files()
    cast["planner"] += [plan(A), plan(task("again", "grep -q one a.txt"))]
    cast["coder a"] += [*writes(a_txt="wrong"), say("All tests pass.")]
    cast["coder again"] += [say("Done!"), say("Really done!")]
    ended = talk.chat.send_team("Write one")
    assert ended.reason == "error" and "gave up with 0 of 1 tasks done" in ended.message
    assert states(talk, "a") == ["coding", "checking", "coding", "checking", "failed"]
    assert "The text is wrong." in cast.requests["coder a"][2].text
    assert "failed twice in the same way" in cast.requests["planner"][1].text
    assert TeamState(talk.chat.events).nodes["a"].state == "dropped"
    assert talk.files() == before


def test_attempts_are_capped_and_finished_work_can_still_be_taken(talk, cast):
    talk.settings.override(team.REPLANS, 0)
    talk.settings.override(team.ATTEMPTS, 2)
    cast["planner"] += [plan(A, task("b", "cat b.txt; touch litter; false"))]
    cast["coder a"] += writes(a_txt="one")
    cast["coder b"] += [*writes(b_txt="x"), *writes(b_txt="y")]
    assert "failed in all 2 attempts" in talk.chat.send_team("Write").message
    assert talk.chat.resume_team(only_deliver=True).reason == "done"
    assert sorted(talk.files()) == ["a.txt", "notes.txt"]
    assert not load_runs(talk.database, talk.chat.id)[0].totals.succeeded
    assert "Not done: Do b." in talk.heard(events.AssistantMessage)[-1].text


def test_tasks_that_pass_apart_but_not_together_are_replanned(talk, cast):
    talk.settings.override(team.CODERS, 1)
    lonely = task("a", "test -e a.txt -a ! -e junk.txt")
    cast["planner"] += [plan(lonely, B), plan(task("c", "test ! -e junk.txt", "b"))]
    cast["coder a"] += writes(a_txt="one")
    cast["coder b"] += writes(b_txt="two", junk_txt="x")
    cast["coder c"] += [call("delete", path="junk.txt"), say("Removed.")]
    assert talk.chat.send_team("Write").reason == "done"
    assert "together they fail" in cast.requests["planner"][1].text
    assert sorted(talk.files()) == ["a.txt", "b.txt", "notes.txt"]


def test_the_reviewer_is_told_where_new_symbols_are_defined_and_can_send_work_back(talk, cast):
    talk.write({"lib/text.py": "def slugify(title, limit):\n    return title\n"})
    cast["planner"] += [plan(task("a", "test -e a.py"))]
    cast["coder a"] += [*writes(a_py="print(slugify(1), invented())\n"), *writes(a_py="x = 1\n")]
    cast["reviewer a"] += [
        call("find_symbol", symbol="text.slugify"),
        call("write_file", path="a.py", content=""),
        call("submit_review", approve=False, findings="invented does not exist"),
    ]
    assert talk.chat.send_team("Use slugify").reason == "done"
    shown = cast.requests["reviewer a"][2].text
    assert "slugify: lib/text.py:1 def slugify(title, limit)" in shown
    assert "invented: not in the repository map" in shown and "print:" not in shown
    assert "\nlib/text.py:1 def slugify" in shown and "There is no tool 'write_file'" in shown
    assert "invented does not exist" in cast.requests["coder a"][2].text
    assert talk.read("a.py") == "x = 1\n"


def test_a_role_hands_a_subtask_a_result_and_later_tasks_wait_for_it(talk, cast):
    cast["planner"] += [plan(A, task("b", "test -e sub.txt", "a"))]
    subtask = call("add_subtask", title="More", checks=["test -e sub.txt"], result="The key is 42")
    cast["coder a"] += [subtask, *writes(a_txt="one")]
    cast["coder a.1"] += writes(sub_txt="42")
    cast["coder b"] += [say("Nothing to do.")]
    assert talk.chat.send_team("Write").reason == "done"
    assert "From task a: The key is 42" in cast.requests["coder a.1"][0].text
    done = [event.task for event in talk.heard(events.TaskChanged) if event.state == "done"]
    assert done == ["a", "a.1", "b"]


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (plan(task("a", "true", "b"), task("b", "true", "a")), "cycle: a → b → a"),
        (plan(task("a", "true", "ghost")), "needs 'ghost', which is not a task"),
        (plan({"id": 1, "title": "x", "checks": []}), "Task 1 needs from 1 to 20 commands"),
        (plan(task("a", "cat .env")), "is refused"),
        (plan(task("a", "true", depends_on=["b"])), "unknown field `depends_on`"),
        (Reply(calls=[("submit_tasks", '{"tasks": [')]), "not valid JSON"),
        (say("Once upon a time"), "not a plan"),
    ],
)
def test_a_bad_plan_is_sent_back_a_bounded_number_of_times(talk, cast, answer, fault):
    talk.settings.override(team.PLAN_TRIES, 2)
    cast["planner"] += [answer] * 5
    ended = talk.chat.send_team("Do it")
    assert ended.reason == "error" and "no valid plan in 2 tries" in ended.message
    assert fault in ended.message and fault in cast.requests["planner"][1].text
    assert len(cast.requests["planner"]) == 2 and list(talk.files()) == ["notes.txt"]


def test_the_user_can_ask_for_another_plan_and_edit_it(talk, cast):
    talk.chat.mode = "plan"
    written = say('Here:\n```json\n{"tasks": [' + msgspec.json.encode(A).decode() + "]}\n```")
    cast["planner"] += [plan(B), written]
    cast["coder a"] += writes(a_txt="uno")

    def edited(**changes):
        def answer(request):
            tasks = (msgspec.structs.replace(request.tasks[0], **changes),)
            return Answer(True, tasks=tasks, mode="edits")

        return answer

    wish = Answer(False, note="Use a.txt")
    talk.user.answers += [wish, edited(needs=("a",)), edited(checks=("grep -q uno a.txt",))]
    assert talk.chat.send_team("Write").reason == "done"
    assert "another plan: Use a.txt" in cast.requests["planner"][1].text
    assert "cycle" in talk.user.asked[2].reasons[0]
    assert (talk.chat.mode, talk.read("a.txt"), talk.user.reviewed) == ("edits", "uno", [])


@pytest.mark.parametrize("attended", [True, False])
def test_nothing_starts_without_leave(talk, cast, attended):
    chat = talk.open() if attended else talk.open(approver=Unattended())
    cast["planner"] += [plan(A)]
    ended = chat.send_team("Write")
    assert ended.reason != "done" and "approve" in ended.message
    assert list(cast.requests) == ["planner"]


def test_a_coder_cannot_reach_the_workspace_but_can_use_its_packages(talk, cast):
    talk.write({".gitignore": "deps/\n", "deps/lib.sh": "echo lib\n", ".env": "KEY=hush"})
    talk.write({"probe.sh": "touch deps/new; grep -R KEY= . --exclude probe.sh"})
    before = talk.files()
    cast["planner"] += [plan(task("a", "sh deps/lib.sh && ./run.sh"))]
    attempts = [
        ("write_file", {"path": f"{talk.root}/notes.txt", "content": ""}),
        ("write_file", {"path": "deps/lib.sh", "content": ""}),
        ("write_file", {"path": ".envrc", "content": ""}),
        ("run_command", {"command": "sh probe.sh"}),
        ("run_command", {"command": "echo true > run.sh; chmod +x run.sh"}),
    ]
    cast["coder a"] += [Reply(calls=attempts), say("Done.")]
    assert talk.chat.send_team("Write").reason == "done"
    told = cast.requests["coder a"][1].text
    assert told.count("Refused") == 3 and "Read-only file system" in told and "hush" not in told
    assert talk.files() == before | {"run.sh": b"true\n"}
    assert os.access(talk.folder / "run.sh", os.X_OK)


def test_the_user_s_own_edits_and_rejected_hunks_stay(talk, cast):
    talk.chat.mode = "ask"
    talk.write({"notes.txt": LINES.replace("\n", "\r\n").encode("utf-8-sig")})
    cast["planner"] += [plan(task("a", "grep -q last notes.txt"))]
    both = [{"old": "line 1\n", "new": "second\n"}, {"old": "line 19", "new": "last"}]

    def report(_):
        talk.write({"notes.txt": talk.read("notes.txt").replace("line 9", "mine")})
        return say("Edited.")

    cast["coder a"] += [call("multi_edit", path="notes.txt", edits=both), report]
    talk.user.answers += [YES]
    talk.user.reviewer = lambda changes: Review(
        {c.path: Diff(c.old, c.new).apply([0]) for c in changes}
    )
    ended = talk.chat.send_team("Edit")
    assert ended.reason == "error" and "a check fails in the workspace" in ended.message
    wanted = LINES.replace("line 1\n", "second\n").replace("line 9", "mine").replace("\n", "\r\n")
    assert talk.read("notes.txt") == "\ufeff" + wanted


def test_an_overlap_with_the_user_s_edit_is_reviewed_even_in_auto(talk, cast):
    cast["planner"] += [plan(task("a", "true"))]
    edit, done = edits("line 3", "theirs")
    cast["coder a"] += [edit, lambda _: (talk.write({"notes.txt": "mine\n"}), done)[1]]
    talk.user.reviewer = lambda changes: Review({})
    assert "rejected" in talk.chat.send_team("Edit").message
    assert "accepting replaces your version" in talk.user.reviewed[0][0].warning
    assert talk.read("notes.txt") == "mine\n"


@pytest.mark.parametrize(("setting", "limit"), [(team.MAX_STEPS, 2), (team.MAX_TOKENS, 150)])
def test_a_limit_pauses_the_run_and_continue_keeps_the_coder_s_edits(talk, cast, setting, limit):
    talk.settings.override(setting, limit)
    cast["planner"] += [plan(A)]
    cast["coder a"] += writes(a_txt="one")
    ended = talk.chat.send_team("Write")
    assert ended.reason == "step_limit" and setting.key in ended.message
    assert list(talk.files()) == ["notes.txt"]
    assert talk.chat.resume().reason == "done"
    assert "your edits so far" in cast.requests["coder a"][1].text
    assert talk.read("a.txt") == "one"


def test_the_limit_on_time(talk, cast):
    talk.settings.override(team.MAX_MINUTES, 0.001)
    cast["planner"] += [say("Let me think", hold=threading.Event())]
    assert "team.max_minutes" in talk.chat.send_team("Write").message


def test_the_limit_on_cost(talk, cast, model_server):
    talk.settings.override(team.MAX_COST, 0.01)
    talk.settings.override(routing.PLANNER, "openai/gpt-4o")
    talk.settings.override(models.URLS, model_server.urls | {"openai": model_server.url})
    cast["planner"] = [Reply(calls=plan(A).calls, input_tokens=50_000)]
    assert "team.max_cost" in talk.chat.send_team("Write").message


def test_pause_holds_the_next_request_and_stop_can_be_resumed(talk, cast):
    cast["planner"] += [plan(A)]
    write, done = writes(a_txt="one")
    cast["coder a"] += [lambda _: (talk.chat.pause_team(True), write)[1], done]
    cancel = Cancel()
    with ThreadPoolExecutor(1) as pool:
        turn = pool.submit(talk.chat.send_team, "Write", (), cancel)
        inner = lambda: [type(event.event) for event in talk.heard(events.RoleEvent)]  # noqa: E731
        wait_for(lambda: events.FilesChanged in inner())
        assert TeamState(talk.chat.events).paused
        cancel.cancel()
        assert turn.result().reason == "stopped"
    assert len(cast.requests["coder a"]) == 1
    talk.on_event = lambda event: event == events.TeamPaused(True) and talk.chat.pause_team(False)
    cast["coder a"] = [lambda _: (talk.chat.pause_team(True), done)[1]]
    assert talk.chat.resume().reason == "done"
    assert talk.read("a.txt") == "one"


def test_each_role_has_its_model_and_the_run_can_be_replayed(talk, cast):
    talk.settings.override(routing.PLANNING, "openai-compatible/thinker")
    talk.settings.override(routing.REVIEWER, "openai-compatible/critic")
    talk.settings.override(routing.SUMMARY, "openai-compatible/small")
    talk.settings.override(team.CHECK_SECONDS, 1)
    cast["planner"] += [plan(task("a", "test -e a.txt || sleep 100"))]
    cast["coder a"] += [say("Done."), *writes(a_txt="one")]
    talk.on_event = lambda event: (
        isinstance(event, events.CheckFinished) and talk.settings.override(team.CHECK_SECONDS, None)
    )
    assert talk.chat.send_team("Write").reason == "done"
    used = {who: requests[0].body["model"] for who, requests in cast.requests.items()}
    assert used == {
        "planner": "thinker",
        "coder a": "scripted",
        "runner a": "small",
        "reviewer a": "critic",
    }
    [run] = load_runs(talk.database, talk.chat.id)
    totals = run.totals
    assert (run.is_team, totals.succeeded, totals.requests) == (True, True, 6)
    assert (totals.input_tokens, totals.retries, totals.timeouts) == (600, 1, 1)
    steps = [
        index
        for index, frame in enumerate(run.frames)
        if frame.actor == "coder" and isinstance(frame.event, events.StepStarted)
    ]
    replayed = "\n".join(message.text for message in run.request(steps[-1]).messages)
    assert replayed == cast.requests["coder a"][-1].text
    assert run.team_at(steps[-1]).nodes["a"].attempt == 2


def test_a_kept_lesson_is_shown_to_a_later_run(talk, cast):
    cast["planner"] += [plan(A), say("no"), say("no"), say("no")]
    cast["coder a"] += writes(a_txt="one")
    talk.chat.send_team("Repair the invoice rounding")
    assert Lessons(talk.database).list() == []
    talk.chat.keep_lesson()
    assert talk.chat.offered_lesson is None
    [lesson] = Lessons(talk.database).list("invoic")
    assert (lesson.checks, lesson.root) == ("grep -q one a.txt", talk.root)
    assert "I wrote a_txt" in lesson.fix and "Linux" in lesson.environment
    assert not Lessons(talk.database).related('Draw the invoice" OR logo*')
    talk.open().send_team("Invoices are rounded wrongly")
    assert "Problem: Repair the invoice rounding" in cast.requests["planner"][1].text
    Lessons(talk.database).delete(lesson.id)
    assert Lessons(talk.database).list() == []


def test_a_single_agent_is_told_of_a_lesson_once(talk, model_server):
    Lessons(talk.database).add(Lesson("Invoice rounding is off", "", "Use Decimal", ""))
    model_server.script(say("No."), say("Yes."), say("Yes."))
    for text in ("Draw a logo", "Round the invoices", "Round the invoices again"):
        talk.chat.send(text)
    assert [request.text.count("Use Decimal") for request in model_server.requests] == [0, 1, 1]


def test_a_review_that_is_rejected_with_a_wish_goes_back_to_the_planner(talk, cast):
    talk.chat.mode = "ask"
    cast["planner"] += [plan(A), plan(task("b", "grep -q please a.txt", "a"))]
    cast["coder a"] += writes(a_txt="one")
    cast["coder b"] += [call("edit_file", path="a.txt", old="one", new="one, please"), say("Done.")]
    talk.user.default = YES
    reviews = [lambda _: Review({}, note="Be polite"), talk.user.reviewer]
    talk.user.reviewer = lambda changes: reviews.pop(0)(changes)
    assert talk.chat.send_team("Write").reason == "done"
    assert "Be polite" in cast.requests["planner"][1].text
    assert talk.user.asked[1].done == ("a",) and talk.read("a.txt") == "one, please"
