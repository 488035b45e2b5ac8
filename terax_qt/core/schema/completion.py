from terax_qt.core.schema import Setting

MODE = Setting(
    "completion.mode",
    "off",
    "When a model suggests text in the editor: never, when you press a key (`manual`), or "
    "when you pause (`auto`). The text around the cursor is sent to the model.",
    choices=("off", "manual", "auto"),
)
MODEL = Setting(
    "completion.model",
    "",
    "The model for completions, as `provider/name`. If empty, `models.quick` is used.",
)
DELAY_MS = Setting("completion.delay_ms", 400, "The pause for `auto`.", limits=(50, 5000))
