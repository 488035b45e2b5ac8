"""Two chats in one folder."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from terax_qt.agent.approval import Answer, Review
from terax_qt.services.models.client import Gateway
from tests.support.headless_chat import HeadlessChat
from tests.support.model_fixtures import use_server
from tests.support.model_server import call, say
from tests.support.waiting import wait_for

SLOW = "echo 1 > {0}.txt; until [ -e .git/go ]; do sleep 0.05; done"


@pytest.fixture
def pair(repo, settings, model_server):
    repo.commit("start", {"shared.txt": "a\n" + "-\n" * 9 + "b\n"})
    use_server(settings, model_server)
    gateway = Gateway(settings)
    chats = [HeadlessChat(repo.path, gateway) for _ in range(2)]
    yield chats
    for each in chats:
        each.close()
    gateway.close()


def edit(old, new):
    return call("edit_file", path="shared.txt", old=old, new=new)


def accept(changes):
    return Review({change.path: change.new for change in changes})


def test_a_review_cannot_overwrite_the_other_chats_edit(pair, repo, model_server):
    first, second = pair

    def meanwhile(changes):
        second.chat.send("yours")
        return accept(changes)

    first.answers.extend([meanwhile, accept])
    second.answers.append(accept)
    model_server.script(edit("a", "A"), edit("b", "B"), say("Done."), edit("a", "A"), say("Done."))
    first.chat.send("mine")
    assert "changed in the meantime" in model_server.requests[3].text
    assert repo.read("shared.txt").split()[::10] == [b"A", b"B"]
    second.chat.undo()
    assert repo.read("shared.txt").split()[::10] == [b"A", b"b"]


@pytest.mark.parametrize("by_command", [False, True])
def test_a_running_command_does_not_claim_the_other_chats_work(
    pair, repo, model_server, by_command
):
    first, second = pair
    other = call("run_command", command="echo 2 > second.txt") if by_command else edit("b", "B")
    model_server.script(call("run_command", command=SLOW.format("first")), other, *[say("Ok.")] * 2)
    second.answers.append(Answer(True) if by_command else accept)
    with ThreadPoolExecutor() as pool:
        turn = pool.submit(first.chat.send, "mine")
        wait_for((repo.path / "first.txt").exists)
        second.chat.send("yours")
        repo.write(".git/go", "")
        assert turn.result().reason == "done"
    first.asked.clear()
    first.answers.append(Answer(False))
    assert first.chat.undo().restored == (str(repo.path / "first.txt"),)
    assert len(first.asked) == by_command  # two commands at once cannot be told apart
    assert repo.git("status", "--porcelain").split()[-1] == (
        "second.txt" if by_command else "shared.txt"
    )
