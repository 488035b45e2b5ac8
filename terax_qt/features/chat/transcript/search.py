"""Finds text in the open chat: messages, answers, reasoning and tool results."""

import itertools
from collections.abc import Iterator

from terax_qt.core.wording import one_line
from terax_qt.features.chat.transcript import timeline
from terax_qt.features.chat.transcript.view import Transcript
from terax_qt.ui.picker import Item, Picker
from terax_qt.ui.workbench import Window

MAX_MATCHES = 200
_CONTEXT = 30


def search(window: Window, chat: timeline.Timeline, transcript: Transcript) -> Picker:
    texts = [(entry, *_words(entry)) for entry in reversed(chat.entries)]

    def matches(query: str) -> Iterator[Item]:
        for entry, who, text in texts if query.strip() else ():
            if (at := text.lower().find(query.lower())) >= 0:
                start = max(at - _CONTEXT, text.rfind("\n", 0, at) + 1)
                yield Item(one_line(text[start : at + 200], 120), (entry, query), hint=who)

    picker = Picker(
        window,
        "Find in this chat",
        lambda found: transcript.reveal(*found),
        on_query=lambda query: picker.set_items([*itertools.islice(matches(query), MAX_MATCHES)]),
        empty="Nothing matches",
    )
    return picker


def _words(entry: timeline.Entry) -> tuple[str, str]:
    match entry:
        case timeline.UserEntry(message):
            return "You", message.text
        case timeline.AnswerEntry(text) | timeline.Remark(text):
            return "Agent", text
        case timeline.Folded(title, text):
            return title, text
        case timeline.ToolUse(started, _, output):
            return started.name, f"{started.summary}\n{output}"
    return "", ""
