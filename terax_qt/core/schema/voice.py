from terax_qt.core.schema import Setting

MODEL = Setting(
    "voice.model",
    "",
    "The model for dictation: `provider/name`, `whisper.cpp`, or `local/` followed by a "
    "Whisper size or folder.",
)
SERVER = Setting("voice.server", "http://127.0.0.1:8080", "Address of the whisper.cpp server.")
LANGUAGE = Setting(
    "voice.language", "", "The spoken language, such as `en`. If empty, it is detected."
)
