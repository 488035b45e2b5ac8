"""Speech to text, in the way that the setting `voice.model` names. Blocks."""

import importlib.util
import sys
from pathlib import Path

import terax_qt
from terax_qt.core.cancel import Cancel
from terax_qt.core.schema import voice
from terax_qt.hosts import open_host
from terax_qt.hosts.run import run
from terax_qt.services.models import wire
from terax_qt.services.models.client import Gateway, checked
from terax_qt.services.models.providers import Provider
from terax_qt.services.models.types import ModelError

WHISPER_CPP = "whisper.cpp"


def transcribe(gateway: Gateway, wav: bytes, cancel: Cancel) -> str:
    settings = gateway.settings
    way, _, model = settings[voice.MODEL].strip().partition("/")
    language = settings[voice.LANGUAGE].strip().lower()
    if way.lower() == WHISPER_CPP:
        url = settings[voice.SERVER].strip().removesuffix("/inference")
        provider = checked(Provider(WHISPER_CPP, WHISPER_CPP, url, WHISPER_CPP))
        language = language or "auto"  # the server would assume English
    elif not model:
        raise ModelError("Set voice.model to PROVIDER/NAME, whisper.cpp or local/base.", "setup")
    elif way.lower() == "local":
        return _transcribe_here(wav, model, language, cancel)
    else:
        provider = gateway.provider(way)
    request = wire.Transcribe(gateway.endpoint(provider), model, wav, language)
    return gateway.call(request, str, cancel)


def _transcribe_here(wav: bytes, model: str, language: str, cancel: Cancel) -> str:
    """Transcribe in a local process, which Esc can end and which gives its memory back."""
    if importlib.util.find_spec("faster_whisper") is None:
        raise ModelError(
            'Dictation on this machine needs the voice extra: pip install ".[voice]"', "setup"
        )
    argv = [sys.executable, "-P", "-m", "terax_qt.services.models.whisper", model, language]
    folder = str(Path(terax_qt.__file__).parent.parent)
    done = run(open_host("local"), argv, folder, stdin=wav, cancel=cancel)
    if done.exit_code:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ModelError(f"Whisper failed: {cause}")
    return done.stdout.decode().strip()
