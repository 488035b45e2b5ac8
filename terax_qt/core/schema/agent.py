from terax_qt.core.schema import Setting

MODE = Setting(
    "agent.mode",
    "ask",
    "What a new chat may do without asking.",
    choices=("plan", "ask", "edits", "auto"),
)
MAX_STEPS = Setting(
    "agent.max_steps",
    50,
    "How many requests to the model a turn may make before it pauses.",
    limits=(1, 10_000),
)
LEAN = Setting(
    "agent.lean",
    "auto",
    "Use a shorter prompt and fewer tools. `auto` does so for context windows of up to 16,384 "
    "tokens.",
    choices=("auto", "on", "off"),
)
MAP_TOKENS = Setting(
    "agent.map_tokens",
    1500,
    "Size of the repository map in the prompt, in tokens. 0 leaves it out.",
    limits=(0, 50_000),
)
COMMAND_TIMEOUT = Setting(
    "agent.command_timeout",
    120,
    "Seconds that a command may take, unless the model asks for another limit.",
    limits=(1, 3600),
)
SANDBOX = Setting(
    "agent.sandbox", True, "Use a sandbox for commands that run without your approval."
)
UNSANDBOXED_AUTO = Setting(
    "agent.unsandboxed_auto",
    False,
    "In `auto` mode, run commands without asking even where there is no sandbox.",
)
WORKTREE_SETUP = Setting[dict[str, str]](
    "agent.worktree_setup",
    {},
    "The command that prepares a task's worktree, such as `npm ci`, for each project folder.",
    shape=dict[str, str],
)
SANDBOX_DOMAINS = Setting[list[str]](
    "agent.sandbox_domains",
    [],
    "Domains that sandboxed commands may reach: `example.com`, `*.example.com`, `localhost:8000`.",
    shape=list[str],
)
SANDBOX_CPU_SECONDS = Setting(
    "agent.sandbox_cpu_seconds",
    900,
    "CPU time limit for each sandboxed process.",
    limits=(1, 86_400),
)
SANDBOX_MEMORY_MB = Setting(
    "agent.sandbox_memory_mb",
    8192,
    "Memory limit for each sandboxed process.",
    limits=(64, 1_048_576),
)
SANDBOX_FILE_MB = Setting(
    "agent.sandbox_file_mb",
    2048,
    "Largest file that a sandboxed process may write.",
    limits=(1, 1_048_576),
)
PLUGIN_FOLDERS = Setting[list[str]](
    "agent.plugin_folders",
    [],
    "Full paths of folders into which tool plugins were installed. Read at launch.",
    shape=list[str],
)
