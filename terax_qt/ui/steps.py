"""Lets a job that asks, works and asks again be written from top to bottom, with `await`.

`start` runs a coroutine on the GUI thread. It may await only the steps made here, and no event loop
is nested. A question that the user dismisses raises `Cancelled`.
"""

from collections.abc import Callable, Coroutine, Generator, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled
from terax_qt.ui import dialogs
from terax_qt.ui.picker import Item, Picker
from terax_qt.ui.tasks import Tasks
from terax_qt.ui.widgets import Look

T = TypeVar("T")
Fail = Callable[[Exception], None]


class Step(Generic[T]):
    """Something to await. `begin` gets one callback for its result, and one for its failure."""

    def __init__(self, begin: Callable[[Callable[[T], None], Fail], object]) -> None:
        self.begin = begin

    def __await__(self) -> Generator["Step[T]", T, T]:
        return (yield self)


def start(job: Coroutine[Any, Any, object]) -> None:
    def resume(how: Callable[[Any], Step[Any]], outcome: object) -> None:
        try:
            step = how(outcome)
        except StopIteration:
            return
        step.begin(partial(resume, job.send), partial(resume, job.throw))

    resume(job.send, None)


def background(tasks: Tasks, work: Callable[[Cancel], T], owner: QObject) -> Step[T]:
    return Step(lambda done, fail: tasks.run(work, done, fail, owner=owner))


def choose(
    parent: QWidget, title: str, text: str, detail: str = "", /, **choices: Look
) -> Step[str]:
    """Ask with a button for each of `choices`, and give the label of the one that was pressed."""

    def begin(done: Callable[[str], None], fail: Fail) -> None:
        buttons = (dialogs.Choice(it, partial(done, it), look) for it, look in choices.items())
        dialogs.ask(
            parent, title, text, *buttons, detail=detail, on_cancel=partial(fail, Cancelled())
        )

    return Step(begin)


def confirm(parent: QWidget, title: str, text: str, label: str, look: Look = "danger") -> Step[str]:
    return choose(parent, title, text, **{label: look})


def write(parent: QWidget, title: str, text: str, accept: str, initial: str = "") -> Step[str]:
    """Ask for several lines. Ctrl+Enter accepts."""

    def begin(done: Callable[[str], None], fail: Fail) -> None:
        field = QPlainTextEdit(initial, tabChangesFocus=True)
        field.setAccessibleName(title)
        choice = dialogs.Choice(accept, lambda: done(field.toPlainText()))
        dialog = dialogs.Dialog(parent, title, text, (choice,), field, partial(fail, Cancelled()))
        dialog.buttons[accept].setShortcut("Ctrl+Return")
        field.setFocus()

    return Step(begin)


def prompt(parent: QWidget, title: str, text: str, accept: str, initial: str = "") -> Step[str]:
    ask = partial(dialogs.prompt, parent, title, text=text, accept=accept, initial=initial)
    return Step(lambda done, fail: ask(done, on_cancel=partial(fail, Cancelled())))


def pick(window: QWidget, placeholder: str, items: Sequence[Item], empty: str) -> Step[Any]:
    ask = partial(Picker, window, placeholder, items=items, empty=empty)
    return Step(lambda done, fail: ask(done, on_cancel=partial(fail, Cancelled())))
