"""The microphone button: record, transcribe, and hand the words to the composer unsent."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import voice
from terax_qt.ui.picker import Item, Picker
from terax_qt.ui.widgets import Button, restyle
from terax_qt.ui.workbench import Window

if TYPE_CHECKING:
    from terax_qt.features.chat.composer.recorder import Recorder

MAX_SECONDS = 600
_WAYS = (
    Item("OpenAI", "openai/gpt-4o-mini-transcribe", "Sends the recording, with your OpenAI key"),
    Item("Groq", "groq/whisper-large-v3-turbo", "Sends the recording, with your Groq key"),
    Item("Mistral", "mistral/voxtral-mini-latest", "Sends the recording, with your Mistral key"),
    Item("whisper.cpp", "whisper.cpp", "Your own server, set in voice.server"),
    Item("This machine", "local/base", "Needs the voice extra; downloads a model once"),
)


class VoiceButton(Button):
    """Dictates into the composer."""

    heard = Signal(str)
    failed = Signal(object)

    def __init__(self, window: Window) -> None:
        tip = window.workbench.actions.with_hint("Dictate", "chat.dictate")
        super().__init__("", self.toggle, icon="microphone", look="flat", tip=tip)
        self._window = window
        self.recorder: Recorder | None = None
        self._transcribing: Cancel | None = None
        self._clock = QTimer(self, interval=250)
        self._clock.timeout.connect(self._tick)
        self.setAccessibleName("Dictate")

    @property
    def active(self) -> bool:
        return bool(self.recorder or self._transcribing)

    def toggle(self) -> None:
        if self.recorder:
            self._transcribe()
        elif self._transcribing:
            self.discard()
        elif self._window.workbench.settings[voice.MODEL]:
            self._record()
        else:
            self.choose()

    def choose(self) -> Picker:
        save = partial(self._window.workbench.settings.set, voice.MODEL)
        return Picker(self._window, "How should speech be transcribed?", save, _WAYS)

    def discard(self) -> None:
        if self.recorder:
            self.recorder.finish()
        if self._transcribing:
            self._transcribing.cancel()
        self._rest()

    def _record(self) -> None:
        from terax_qt.features.chat.composer.recorder import Recorder

        try:
            self.recorder = Recorder(self)
        except TeraxError as error:
            self.failed.emit(error)
            return
        restyle(self, tone="error")
        self._clock.start()
        self._tick()

    def _tick(self) -> None:
        seconds = int(self.recorder.seconds) if self.recorder else 0
        self.set_label(f"{seconds // 60}:{seconds % 60:02}")
        if seconds >= MAX_SECONDS:
            self._transcribe()

    def _transcribe(self) -> None:
        from terax_qt.services.models.speech import transcribe

        sound = self.recorder.finish() if self.recorder else None
        self._rest()
        if sound is None:
            self.failed.emit("No sound was recorded. Is the microphone muted?")
            return
        self.set_label("Transcribing…")
        self._transcribing = self._window.workbench.tasks.run(
            partial(transcribe, self._window.workbench.gateway, sound),
            self._done,
            self._failed,
            owner=self,
        )

    def _done(self, text: str) -> None:
        self._rest()
        if text:
            self.heard.emit(text)
        else:
            self.failed.emit("No words were recognised.")

    def _failed(self, error: Exception) -> None:
        self._rest()
        self.failed.emit(error)

    def _rest(self) -> None:
        self.recorder = self._transcribing = None
        self._clock.stop()
        self.set_label("")
        restyle(self, tone="")
