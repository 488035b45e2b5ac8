"""The microphone. Importing this loads Qt Multimedia."""

import io
import wave
from array import array

from PySide6.QtCore import QObject
from PySide6.QtMultimedia import QAudioFormat, QAudioSource, QMediaDevices

from terax_qt.core.errors import TeraxError

RATE = 16_000  # what Whisper takes
# Whisper makes up words for silence, so a recording that never gets this loud is not sent.
SILENCE_PEAK = 200


class Recorder(QObject):
    """Records sound until told to finish."""

    def __init__(self, parent: QObject) -> None:
        device = QMediaDevices.defaultAudioInput()
        if device.isNull():
            raise TeraxError("No microphone was found.")
        super().__init__(parent)
        self._format = QAudioFormat()
        self._format.setSampleFormat(QAudioFormat.SampleFormat.Int16)
        self._format.setChannelCount(1)
        self._format.setSampleRate(RATE)
        if not device.isFormatSupported(self._format):
            self._format.setSampleRate(device.preferredFormat().sampleRate())
        self._source = QAudioSource(device, self._format, self)
        self._source.setBufferSize(self._format.bytesForDuration(2_000_000))
        self._samples = bytearray()
        self._stream = self._source.start()
        if self._stream is None:
            self.deleteLater()
            raise TeraxError("The microphone could not be opened. Check the app's permission.")
        self._stream.readyRead.connect(self._read)

    @property
    def seconds(self) -> float:
        return len(self._samples) / 2 / self._format.sampleRate()

    def finish(self) -> bytes | None:
        """A WAV file, or None when nothing was heard."""
        self._read()
        self._source.stop()
        self.deleteLater()
        samples = bytes(self._samples[: len(self._samples) // 2 * 2])
        if max(array("h", samples)[::8], default=0) < SILENCE_PEAK:
            return None
        file = io.BytesIO()
        with wave.open(file, "wb") as sound:
            sound.setparams((1, 2, self._format.sampleRate(), 0, "NONE", ""))
            sound.writeframes(samples)
        return file.getvalue()

    def _read(self) -> None:
        self._samples += self._stream.readAll().data()
