"""Sound and video. Nothing plays until asked."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QBuffer, Qt, QUrl
from PySide6.QtMultimedia import QAudioOutput, QMediaPlayer
from PySide6.QtMultimediaWidgets import QVideoWidget
from PySide6.QtWidgets import QSlider

from terax_qt.features.preview.viewers.view import View
from terax_qt.ui.widgets import Glyph, IconButton, column, row

SEEK_MS = 5000


class Player(View):
    """Plays a sound or video file."""

    def __init__(self) -> None:
        super().__init__()
        self.player, self._source = QMediaPlayer(self), QBuffer(self)
        self._sound, self._screen = QAudioOutput(self), QVideoWidget()
        self.player.setAudioOutput(self._sound)
        self.player.setVideoOutput(self._screen)
        self._screen.hide()
        self._note = Glyph("music-notes", scale=4)
        self._note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.play = IconButton("play", "Play or pause", self._toggle)
        self.play.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._mute = IconButton("speaker-high", "Mute", self._toggle_sound)
        self._place = QSlider(Qt.Orientation.Horizontal)
        self._place.setSingleStep(SEEK_MS)
        self._place.setPageStep(6 * SEEK_MS)
        self._place.setAccessibleName("Position")
        self._place.actionTriggered.connect(self._seek)
        layout = column()
        layout.addWidget(self._screen, 1)
        layout.addWidget(self._note, 1, Qt.AlignmentFlag.AlignCenter)
        layout.addLayout(row(self.play, self._place, self._mute, margins=8, spacing=8))
        self.setLayout(layout)
        self.setFocusProxy(self.play)
        self.player.hasVideoChanged.connect(self._lay_out)
        self.player.errorOccurred.connect(self._fail)
        self.player.durationChanged.connect(self._follow)
        self.player.positionChanged.connect(self._follow)
        self.player.playingChanged.connect(self._follow)

    def prepare(self, data: bytes) -> Callable[[], object]:
        return partial(self._load, data)

    def stream(self, path: str) -> None:
        self.stop()
        self.player.setSource(QUrl.fromLocalFile(path))

    def stop(self) -> None:
        self.player.setSource(QUrl())

    def _load(self, data: bytes) -> None:
        self.stop()
        self._source.close()
        self._source.setData(data)
        self._source.open(QBuffer.OpenModeFlag.ReadOnly)
        self.player.setSourceDevice(self._source)

    def _toggle(self) -> None:
        if self.player.isPlaying():
            self.player.pause()
        else:
            self.player.play()

    def _toggle_sound(self) -> None:
        self._sound.setMuted(not self._sound.isMuted())
        self._mute.set_icon("speaker-slash" if self._sound.isMuted() else "speaker-high")

    def _seek(self) -> None:
        self.player.setPosition(self._place.sliderPosition())

    def _lay_out(self, has_video: bool) -> None:
        self._screen.setVisible(has_video)
        self._note.setVisible(not has_video)
        if has_video:
            self.player.pause()  # which shows the first frame

    def _fail(self) -> None:
        self.failed.emit(self.player.errorString())

    def _follow(self) -> None:
        position, duration = self.player.position(), self.player.duration()
        self._place.setMaximum(duration)
        if not self._place.isSliderDown():
            self._place.setValue(position)
        self.play.set_icon("pause" if self.player.isPlaying() else "play")
        self.described.emit(f"{_clock(position)} of {_clock(duration)}")


def _clock(milliseconds: int) -> str:
    return "{}:{:02}".format(*divmod(milliseconds // 1000, 60))
