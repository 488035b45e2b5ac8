"""The model in the status bar, and a mark while the agent works or waits for an answer."""

from PySide6.QtWidgets import QWidget

from terax_qt.core.schema import models
from terax_qt.features.chat.links import Links
from terax_qt.ui.widgets import Button, restyle, row
from terax_qt.ui.workbench import Window

MAX_NAME = 36


class ModelStatus(QWidget):
    """The chat's item in the status bar."""

    def __init__(self, window: Window, links: Links) -> None:
        super().__init__()
        self._window = window
        self.activity = Button("", self._show_agent, icon="circle", look="flat")
        self.model = Button("", self._choose, icon="sparkle", look="flat", tip="Choose a model")
        self.setLayout(row(self.activity, self.model))
        self.activity.hide()
        links.activity_changed.connect(self._show_activity)
        window.workbench.settings_changed.connect(self._show_model)
        self._show_model()

    def _show_agent(self) -> None:
        busy = [it for it in self._window.workbench.agents() if it.state in ("waiting", "working")]
        if len(busy) == 1:
            busy[0].reveal()
        else:
            self._window.run("agents.overview")

    def _choose(self) -> None:
        chosen = self._window.workbench.settings[models.DEFAULT]
        self._window.run("chat.choose_model" if chosen else "chat.providers")

    def _show_model(self, _keys: object = None) -> None:
        name = self._window.workbench.settings[models.DEFAULT]
        self.model.set_label(name.rpartition("/")[2][:MAX_NAME] or "No model")

    def _show_activity(self, window: Window, activity: str) -> None:
        if window is self._window:
            waiting = activity == "waiting"
            self.activity.set_label("Approval needed" if waiting else "Working")
            self.activity.set_icon("hand" if waiting else "circle-dashed")
            restyle(self.activity, tone="warning" if waiting else "accent")
            self.activity.setVisible(bool(activity))
