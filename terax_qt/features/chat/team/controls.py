"""The buttons that pause, cancel and resume a run. Each shows only while it applies."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from terax_qt.agent.team.state import TeamState
from terax_qt.ui.widgets import Button, row


class Controls(QWidget):
    """The buttons of a team's run."""

    def __init__(self, run: Callable[[str], object]) -> None:
        """`run` takes the id of an action."""
        super().__init__()
        tip = "Let running steps finish, and start no new ones"
        self._pause = Button("Pause", partial(run, "team.pause"), icon="pause", tip=tip)
        self._resume = Button("Resume", partial(run, "team.resume"), icon="play")
        tip = "Stop now. You can resume it later"
        self._cancel = Button("Cancel", partial(run, "chat.stop"), icon="stop", tip=tip)
        tip = "End the run, and review the changes of the tasks that are done"
        self._deliver = Button("Apply finished tasks", partial(run, "team.deliver"), tip=tip)
        self.setLayout(row(self._pause, self._resume, self._cancel, self._deliver, spacing=6))

    def show_state(self, state: TeamState) -> None:
        running = state.running and not state.ended
        self._pause.setVisible(running and not state.paused)
        self._resume.setVisible((running and state.paused) or state.resumable)
        self._cancel.setVisible(running)
        self._deliver.setVisible(state.resumable and bool(state.in_state("done")))
        self.setVisible(running or state.resumable)
