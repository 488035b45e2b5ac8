from terax_qt.core.schema import Setting

CODERS = Setting("team.coders", 3, "How many tasks run at the same time.", limits=(1, 16))
ATTEMPTS = Setting(
    "team.attempts", 3, "How often a task is tried before it is planned again.", limits=(1, 20)
)
REPLANS = Setting(
    "team.replans", 2, "How often a run may plan again before it gives up.", limits=(0, 20)
)
PLAN_TRIES = Setting(
    "team.plan_tries", 3, "How many invalid plans in a row end a run.", limits=(1, 20)
)
CHECK_SECONDS = Setting("team.check_seconds", 600, "Time limit for one check.", limits=(1, 3600))
MAX_STEPS = Setting(
    "team.max_steps", 400, "Pause a run after this many requests to models.", limits=(1, 100_000)
)
MAX_TOKENS = Setting(
    "team.max_tokens",
    10_000_000,
    "Pause a run after this many input and output tokens.",
    limits=(1, 10**10),
)
MAX_COST = Setting(
    "team.max_cost",
    10.0,
    "Pause a run after it has cost this many US dollars, if prices are known.",
    limits=(0, 1e6),
)
MAX_MINUTES = Setting(
    "team.max_minutes", 60.0, "Pause a run after this many minutes of work.", limits=(0.001, 10_000)
)
LESSONS = Setting("team.lessons", True, "Offer to keep lessons, and show them to later tasks.")
