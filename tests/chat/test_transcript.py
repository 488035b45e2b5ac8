import random

from terax_qt.agent import events
from terax_qt.features.chat.transcript.markdown import PARTS_A_TURN, CodeCard, MarkdownView
from terax_qt.features.chat.transcript.segments import Splitter
from terax_qt.features.chat.transcript.view import PAGE

LINES = [
    *(
        "",
        "",
        "",
        "Some *words* here. " * 20,
        "# Title",
        "===",
        "---",
        "> quote",
        "- item",
        "  more",
    ),
    *("1. one", "```", "```py", "~~~", "    indented", "| a | b |", "|---|---|", "<b>x</b>", "\r"),
]


def joined(segments):
    return "".join(one.text if one.language is None else f"[{one}]" for one in segments)


def test_markdown_that_streams_ends_as_it_would_whole():
    dice = random.Random(3)
    for _ in range(120):
        text = "\n".join(dice.choices(LINES, k=25))
        splitter = Splitter()
        for end in sorted(dice.sample(range(len(text)), 12)):
            splitter.split(text[:end])
        assert joined(splitter.split(text)) == joined(Splitter().split(text)), text


def test_a_long_chat_has_few_rows_and_pages_back(chat):
    timeline, transcript = chat.view.session.timeline, chat.view.transcript
    for turn in range(250):
        timeline.add(events.UserMessage(turn, f"question {turn}"))
        timeline.add(events.AssistantMessage(f"answer {turn}"))
    chat.view.session.changed.emit()
    bar = transcript.verticalScrollBar()
    chat.wait(lambda: bar.value() == bar.maximum() > 0)
    assert len(transcript.rows) == PAGE and "answer 249" in chat.text()
    chat.click("Show earlier messages")
    chat.see("question 220")
    assert "answer 219" not in chat.text()


def test_an_answer_of_many_parts_is_built_and_destroyed_between_events(chat):
    session, transcript = chat.view.session, chat.view.transcript
    session.timeline.add(events.UserMessage(0, "list them"))
    steps = "".join(f"Step {n}\n\n```sh\necho {n}\n```\n\n" for n in range(20))
    session.timeline.add(events.AssistantMessage(steps))
    session.changed.emit()
    answer = transcript.findChild(MarkdownView)
    assert len(answer.parts) == PARTS_A_TURN
    chat.see("echo 19")
    codes = [card.code.block.toPlainText() for card in answer.findChildren(CodeCard)]
    assert codes == [f"echo {n}" for n in range(20)]
    bar = transcript.verticalScrollBar()
    chat.wait(lambda: bar.value() == bar.maximum() > 0)
    chat.window.run("chat.new")
    assert "echo" not in chat.text()
    chat.wait(lambda: not chat.window.findChildren(MarkdownView))
