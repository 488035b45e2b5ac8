from terax_qt.core.schema import Setting

PLANNING = Setting(
    "routing.planning",
    "",
    "The model for plan mode, planners and reviewers. If empty, the chat's model is used.",
)
EDITING = Setting(
    "routing.editing", "", "The model for a team's coders. If empty, the chat's model is used."
)
SUMMARY = Setting(
    "routing.summary",
    "",
    "The model for summaries and a team's runner. If empty, the chat's model is used.",
)
PLANNER = Setting(
    "routing.planner", "", "The planner's model. If empty, `routing.planning` is used."
)
CODER = Setting("routing.coder", "", "The coders' model. If empty, `routing.editing` is used.")
REVIEWER = Setting(
    "routing.reviewer", "", "The reviewer's model. If empty, `routing.planning` is used."
)
RUNNER = Setting("routing.runner", "", "The runner's model. If empty, `routing.summary` is used.")
FALLBACK = Setting[list[str]](
    "routing.fallback",
    [],
    "Models that an agent tries in order when its own is down.",
    shape=list[str],
)
LOCAL_ONLY = Setting(
    "routing.local_only", False, "Refuse every model that is not on this machine or its network."
)
PARALLEL = Setting[dict[str, int]](
    "routing.parallel",
    {},
    "The most simultaneous requests for each provider id. The default is 2 for Ollama, LM "
    "Studio and MLX, and 8 for others.",
    shape=dict[str, int],
)
PER_MINUTE = Setting[dict[str, int]](
    "routing.per_minute",
    {},
    "The most requests per minute for each provider id.",
    shape=dict[str, int],
)
