"""Tools with subcommands, and the rule for programs that are not known at all."""

from typing import NamedTuple

from terax_qt.shell.safety import model
from terax_qt.shell.safety.programs.call import Call, Options, Rule, for_each
from terax_qt.shell.safety.values import Flow

_VERSIONED = """gcc g++ cc clang make cmake ninja java javac rustc dotnet tsc ruff mypy pytest black
eslint prettier vim nvim tmux code gradle mvn swift psql openssl ffmpeg deno gem bundle"""
_SECOND_WORD = ("run", "exec", "compose", "x", "dlx", "pr", "issue", "pip", "mod")
# Flags that point a tool at other code or another server, or make a listing write.
_REDIRECTING = """--kubeconfig --server --host --config --log --log-file --python --output-file
--post-renderer --profile-output --cache-dir --userconfig --raw --web -toolexec -exec"""


class Tool(NamedTuple):
    """A tool's subcommands by risk. Each field is a list separated by commas."""

    looks: str = ""
    destroys: str = ""
    runs: str = ""  # the rest of the line is another command
    secrets: str = ""
    valued: str = ""  # general flags that take a value

    def __call__(self, call: Call) -> Flow | None:
        if call.texts in (["--version"], ["-v"], ["-V"], ["version"]) and call.name != "npx":
            return None
        options = Options(call.args, self.valued)
        operands = [word.text for word in options.operands]
        given = " ".join(operands[:3]) + " "

        def matches(entries: str) -> str | None:
            return next((e for e in entries.split(",") if e and given.startswith(f"{e} ")), None)

        depth = 2 if operands[:1] and operands[0] in _SECOND_WORD else 1
        if last := operands[:depth]:
            call.step.prefix = call.texts.index(last[-1]) + 2
        if matches(self.secrets) or (call.name == "kubectl" and _gets_secrets(operands)):
            call.survey.touch_secret(f"Shows stored secrets with {call.name}")
        looks = matches(self.looks)
        # An unknown flag before the subcommand may take it as its value, hiding the real one.
        leading = Options(call.args, self.valued, stop_at_operand=True).flags
        if looks and all(flag in self.valued.split() for flag, _ in leading):
            call.needs_known(call.args)
            call.may_touch(call.args, writes=False)
            flags = {text.partition("=")[0] for text in call.texts}
            flags &= {*_REDIRECTING.split(), *_UNSAFE_LETTERS.get(call.name, "").split()}
            if flags:
                call.exceeds(f"{min(flags)} lets {call.name} do more than read", model.UNKNOWN)
            return None
        action = " ".join([call.name, *operands[:depth]])
        call.note(model.UNKNOWN, f"Runs {action}, which may change things")
        if destroys := matches(self.destroys) or _destroying_flag(call, operands):
            call.note(
                model.DESTROYS, f"Deletes something that is hard to recover: {call.name} {destroys}"
            )
        if runs := matches(self.runs):
            rest = call.args[call.texts.index(runs.split()[-1]) + 1 :]
            return _run_inner(call, Options(rest, _RUN_FLAGS, stop_at_operand=True))
        call.may_touch(call.args)
        return None


_UNSAFE_LETTERS = {
    "go": "-w -u",
    "kubectl": "-s",
    "docker": "-H -o --output",
    "apt": "-o -c",
    "gh": "-w -t --show-token",
}
_RUN_FLAGS = (
    "-e -u -w -v -p -n -c --with --env --user --workdir --volume --name --env-file --python"
)


def _run_inner(call: Call, options: Options) -> Flow:
    call.may_touch(options.values_except(""))
    words = options.operands
    if call.name in ("docker", "podman", "kubectl"):
        texts = [word.text for word in words]
        words = words[texts.index("--") + 1 if "--" in texts else 1 :]
    return call.run(words)


def _gets_secrets(operands: list[str]) -> bool:
    return "get" in operands[:1] and any("secret" in text.lower() for text in operands[1:2])


def _destroying_flag(call: Call, operands: list[str]) -> str | None:
    if "down" in operands and {"-v", "--volumes"} & {*call.texts}:
        return "down --volumes"
    if call.name in ("docker", "podman") and {"rm", "rmi"} & {*operands[:2]}:
        return "rm" if not all(word.literal for word in call.args) else None
    if call.name in ("aws", "gcloud", "az", "gsutil", "gh", "heroku"):
        verbs = ("delete", "terminate", "destroy")
        return next((text for text in operands[:4] if text.startswith(verbs)), None)
    return next((text for text in call.texts if text in ("-destroy", "--delete")), None)


def _runner(call: Call) -> Flow:
    call.note(model.UNKNOWN, f"Runs a package with {call.name}, downloading it if need be")
    return _run_inner(call, Options(call.args, _RUN_FLAGS, stop_at_operand=True))


def unknown(call: Call) -> None:
    program = call.step.words[0]
    if call.name in _VERSIONED.split() and call.texts in (["--version"], ["-version"]):
        return
    if "/" not in program.text:
        call.note(model.UNKNOWN, f"Runs {program.text}, which may change things")
    if call.name in ("make", "just", "task") and call.texts:
        call.step.prefix = 2
    call.may_touch(call.args)
    if not program.literal and Options(call.args).find("-r -R"):
        for vital in filter(None, map(call.survey.vital, call.args)):
            call.survey.note(
                model.SEVERE, f"Passes {vital} to an unknown program, which could be rm"
            )


_DOCKER = Tool(
    "ps,images,logs,inspect,info,stats,top,port,diff,history,image ls,image inspect,container ls,"
    "volume ls,volume inspect,network ls,network inspect,system df,compose ps,compose logs,"
    "compose ls,compose version,context ls",
    "system prune,volume prune,volume rm,image prune,container prune,builder prune,system reset",
    runs="exec,run,compose exec,compose run",
)
_NODE = Tool("ls,list,why,explain,root,prefix", "unpublish", "exec,dlx", "token,config get")
RULES: dict[str, Rule] = {
    **for_each("docker podman", _DOCKER),
    **for_each("npm pnpm", _NODE),
    **for_each("yarn bun", Tool(runs="dlx,x")),
    **for_each("pip pip3", Tool("list,show,freeze,check")),
    **for_each("npx bunx uvx", _runner),
    **for_each("poetry pipenv pdm", Tool("show,env info", runs="run")),
    **for_each("conda mamba micromamba", Tool("list,info,env list", "env remove", "run")),
    **for_each("terraform tofu pulumi", Tool(destroys="destroy,state rm")),
    **for_each("apt apt-cache", Tool("list,show,search,policy,depends")),
    **for_each("zfs zpool", Tool("list,status", "destroy,rollback")),
    **for_each("apt-get dnf yum az heroku", Tool()),
    "docker-compose": Tool("ps,logs"),
    "kubectl": Tool(
        "get,describe,logs,top,explain,api-resources,config current-context,config get-contexts",
        "delete,drain",
        "exec",
        "config view",
        "-n --namespace --context",
    ),
    "helm": Tool("list,ls,status,history", "uninstall,delete"),
    "uv": Tool("pip list,pip show,pip freeze,python list", runs="run"),
    "cargo": Tool(),
    "rustup": Tool("toolchain list"),
    "go": Tool("env"),
    "brew": Tool("list,ls,leaves"),
    "gh": Tool(
        "pr list,pr view,pr diff,pr status,pr checks,issue list,issue view,run list,run view",
        secrets="auth token",
    ),
    "aws": Tool(destroys="s3 rm,s3 rb", secrets="configure get,secretsmanager get-secret-value"),
    "gcloud": Tool(destroys="storage rm", secrets="auth print-access-token"),
    "gsutil": Tool(destroys="rm,rb", valued=""),
    "rclone": Tool(destroys="purge,delete,sync"),
    "security": Tool(secrets="find-generic-password,find-internet-password,dump-keychain"),
    "secret-tool": Tool(secrets="lookup,search"),
    "keyring": Tool(secrets="get"),
    "getent": Tool("passwd,group", secrets="shadow,gshadow"),
    "systemctl": Tool(
        "status,is-active,is-enabled,is-failed,list-units,list-unit-files,list-timers,cat,show",
        "poweroff,reboot,halt",
    ),
}
