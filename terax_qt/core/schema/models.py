from terax_qt.core.schema import Setting

DEFAULT = Setting("models.default", "", "The agent's model, as `provider/name`.")
QUICK = Setting(
    "models.quick",
    "",
    "The model for commit messages and suggestions. If empty, the agent's model is used.",
)
FAVOURITES = Setting[list[str]](
    "models.favourites", [], "Models at the top of the model list.", shape=list[str]
)
URLS = Setting[dict[str, str]](
    "models.urls",
    {},
    "Base URLs by provider id. An id that is not built in is an OpenAI-compatible endpoint.",
    shape=dict[str, str],
)
CONTEXT = Setting[dict[str, int]](
    "models.context",
    {},
    "Context windows in tokens by `provider/name`, in place of what the provider reports.",
    shape=dict[str, int],
)
OLLAMA_CONTEXT = Setting(
    "models.ollama_context",
    0,
    "The largest context window to request from Ollama. 0 chooses one that fits the model and "
    "your memory.",
    limits=(0, 2_000_000),
)
REASONING = Setting(
    "models.reasoning",
    "default",
    "How long a model that can reason thinks before it answers.",
    choices=("default", "low", "medium", "high"),
)
RETRIES = Setting(
    "models.retries", 4, "How often to retry when a provider is busy or fails.", limits=(0, 10)
)
IDLE_MINUTES = Setting(
    "models.idle_minutes",
    15.0,
    "The gateway process exits after this long without a request.",
    limits=(0.001, 1440),
)
