"""The one function that decides every tool call, whoever makes it. It changes nothing."""

import shlex
from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

from terax_qt.agent.command_reach import Reach
from terax_qt.agent.events import Mode
from terax_qt.agent.needs import (
    Command,
    Delegation,
    Fetch,
    Foreign,
    Need,
    Read,
    Rearrange,
    Typing,
    Visit,
    Write,
)
from terax_qt.agent.workspace import Place, Workspace
from terax_qt.core.schema import agent as options
from terax_qt.hosts.base import is_inside
from terax_qt.shell.execution.launcher import Confinement
from terax_qt.shell.safety import Judgement, Rules, check
from terax_qt.shell.sandbox.sandbox import Sandbox

MODES: tuple[Mode, ...] = ("plan", "ask", "edits", "auto")  # fewest rights first
_PLAN_ONLY = "Plan mode changes nothing; describe this step in the plan instead"
_OWN_PERMISSIONS = "It runs outside the sandbox, under its own permissions"
_COPY_ONLY = "A task changes only ordinary files of its own copy, by relative paths"


class PolicyInputs(NamedTuple):
    """All that a decision rests on. None of it comes from a model, a tool or the repository."""

    mode: Mode
    workspace: Workspace
    sandbox: Sandbox
    rules: Rules
    shell: str
    unsandboxed_auto: bool
    # Why git, run in this folder in or out of the sandbox, could start an untrusted program.
    git_risk: Callable[[str, bool], str | None]
    allowed_fetches: Collection[str] = ()


class Decision(NamedTuple):
    """Whether a call runs, is reviewed, asks or is refused, and how it is confined."""

    action: Literal["run", "review", "ask", "confirm", "refuse"]
    reasons: tuple[str, ...] = ()
    confinement: Confinement = "none"
    verdict: str = ""
    always: tuple[str, ...] = ()  # prefixes that would spare this question next time
    alters_shell: bool = False
    only_reads: bool = False
    approved: bool = False  # by the user, now or through an allow rule; it may then have secrets
    deletes: tuple[str, ...] = ()  # ignored paths to put in the bin before it runs


def parse_mode(name: str) -> Mode:
    return MODES[MODES.index(options.MODE.validate(name))]


def stricter(first: Mode, second: Mode) -> Mode:
    return min(first, second, key=MODES.index)


def decide(need: Need, inputs: PolicyInputs) -> Decision:
    if inputs.workspace.holds_home:
        inputs = inputs._replace(mode=stricter(inputs.mode, "ask"))
    mode = inputs.mode
    match need:
        case Read(place):
            if place.zone in ("inside", "borrowed"):
                return Decision("run")
            return Decision("refuse" if place.zone == "secret" else "ask", (place.reason,))
        case Write(place):
            return _decide_change([place], inputs, "review")
        case Rearrange(_, places):
            return _decide_rearranging(places, inputs)
        case Command():
            return _decide_command(need, inputs)
        case Typing(text, cwd, shell):
            # The program that reads it may be a shell, so it is judged as a command, but never runs
            # unasked.
            decision = _decide_command(Command(text, cwd, True), inputs._replace(shell=shell))
            return decision if mode != "plan" else Decision("refuse", (_PLAN_ONLY,))
        case Delegation():
            decision = _decide_command(need.command, inputs._replace(shell="bash"))
            if mode == "plan":
                return Decision("refuse", (_PLAN_ONLY,))
            return (
                decision._replace(reasons=(_OWN_PERMISSIONS,))
                if decision.action == "ask"
                else decision
            )
        case Visit(_, is_dev_server):
            return Decision("run") if is_dev_server else Decision("ask", ("Not a dev server",))
        case Fetch() if need.rule in inputs.allowed_fetches:
            return Decision("run")
        case Fetch():
            reason = "Approving also allows this domain for the rest of the chat"
            return Decision("ask", (reason,), always=(need.rule,))
        case Foreign(allowed=True) if mode != "plan":
            return Decision("run")
        case Foreign(_, _, verdict):
            return _decide_foreign(verdict, inputs)._replace(verdict=verdict)


def _decide_foreign(verdict: str, inputs: PolicyInputs) -> Decision:
    """Decide a foreign tool's call like an unsandboxed command with that verdict."""
    if verdict == "safe":
        return Decision("ask" if inputs.mode == "ask" else "run")
    if inputs.mode == "plan":
        return Decision("refuse", (_PLAN_ONLY,))
    if verdict == "confirm":
        return Decision("confirm")
    return Decision("run" if inputs.mode == "auto" and inputs.unsandboxed_auto else "ask")


def _decide_change(
    places: list[Place], inputs: PolicyInputs, question: Literal["review", "ask"]
) -> Decision:
    mode = inputs.mode
    if secrets := _reasons(places, "secret"):
        return Decision("refuse", secrets)
    if mode == "plan":
        return Decision("refuse", (_PLAN_ONLY,))
    warnings = _reasons(places, "outside", "guarded", "borrowed")
    if inputs.workspace.origin:
        # What is written to a copy is judged again on its way into the workspace.
        return Decision("refuse", (*warnings, _COPY_ONLY)) if warnings else Decision("run")
    return Decision(question if warnings or mode == "ask" else "run", warnings)


def _decide_rearranging(places: tuple[Place, ...], inputs: PolicyInputs) -> Decision:
    workspace, affected = inputs.workspace, list(places)
    for place in places:
        if is_inside(workspace.host.paths, workspace.root, place.path):
            return Decision("refuse", ("That is the workspace itself, or a folder above it",))
        if is_inside(workspace.host.paths, workspace.host.home, place.path):
            return Decision("refuse", ("That is the home folder, or a folder above it",))
        info = workspace.host.stat(place.path)
        if info and info.kind == "folder" and not info.is_link:
            found = inputs.sandbox.survey(place.path)
            for path in (*found.secret, *found.guarded)[:3]:
                affected.append(Place(path, "guarded", f"It holds {workspace.show(path)}"))
    return _decide_change(affected, inputs, "ask")


def _decide_command(command: Command, inputs: PolicyInputs) -> Decision:
    mode, workspace, sandbox = inputs.mode, inputs.workspace, inputs.sandbox
    doubts = _doubts_about_names(command)
    uses_allow_rules = not doubts and mode != "plan" and not workspace.holds_home
    rules = inputs.rules if uses_allow_rules else inputs.rules.without_allow()
    judgement = _judge(command, inputs, rules)
    verdict, reasons = judgement.verdict, judgement.reasons
    if verdict == "block" or judgement.secret:
        return Decision("refuse", reasons, verdict=verdict)
    boxed = not (sandbox.problem or command.outside_sandbox)
    if verdict == "safe" and not (boxed or judgement.allowed):
        doubts += _project_programs(command, judgement, workspace)
    if doubts and verdict == "safe":
        verdict, reasons = "ask", ()
    reasons += doubts

    reach, contained = Reach(judgement, workspace, sandbox), boxed and mode == "auto"
    variables = command.environment.variables if command.environment else {}
    places = [*reach.places(contained, variables.get("PATH", ""))]
    if not workspace.holds(command.cwd):
        places.append(workspace.locate(command.cwd))
    if secrets := _reasons(places, "secret"):
        return Decision("refuse", secrets, verdict=verdict)
    if mode == "plan" and verdict != "safe":
        return Decision("refuse", (*reasons, _PLAN_ONLY), verdict=verdict)

    warnings = _reasons(places, "outside", "guarded")
    if command.outside_sandbox and not sandbox.problem:
        warnings += ("It runs outside the sandbox",)
    if not boxed and (secret := reach.secret_on_its_way()):
        warnings += (f"It may also read {workspace.show(secret)}",)
    if verdict == "safe" and not (judgement.allowed or contained):
        warnings += _git_risks(judgement, command.cwd, places, boxed, inputs)
    confinement: Confinement = "none"
    if boxed:
        confinement = "read_only" if mode == "plan" else "workspace"
    only_reads = verdict == "safe" and not judgement.allowed
    asking = Decision(
        "ask", reasons + warnings, "none", verdict, (), judgement.alters_shell, only_reads
    )
    if verdict == "confirm":
        if contained and not warnings:
            deleted = _ignored_deletions(command, judgement, reach, inputs, rules)
            if deleted is not None:
                return asking._replace(action="run", confinement=confinement, deletes=deleted)
        return asking._replace(action="confirm")
    if warnings or command.outside_sandbox:
        # One that only reads loses nothing by the sandbox, which hides the secrets on its way.
        if boxed and only_reads and all(sandbox.shows(place.path) for place in places):
            return asking._replace(confinement="read_only")
        return asking
    listed = uses_allow_rules and judgement.covered
    if verdict == "safe":
        unasked = mode != "ask" or listed
    else:
        unasked = mode == "auto" and (boxed or inputs.unsandboxed_auto)
    if unasked:
        return asking._replace(action="run", confinement=confinement, approved=listed)
    return asking._replace(
        confinement=confinement if verdict == "safe" else "none",
        always=judgement.prefixes if uses_allow_rules else (),
    )


def _judge(command: Command, inputs: PolicyInputs, rules: Rules) -> Judgement:
    """Judge a command together with what the user's aliases in it stand for."""
    call, home = command.user_call, inputs.workspace.host.home
    text = "\n".join([command.text, *(call.expansions if call else ())])
    shell = call.shell if call else inputs.shell
    return check(text, shell=shell, cwd=command.cwd, home=home, rules=rules)


def _doubts_about_names(command: Command) -> tuple[str, ...]:
    """Why the command may do something other than it says."""
    doubts = []
    if command.shell_changes:
        doubts.append(
            f"Earlier commands have changed this shell: {', '.join(command.shell_changes)}"
        )
    if (call := command.user_call) and call.names:
        doubts.append(f"Calls your own alias or function: {', '.join(call.names)}")
    elif call:
        doubts.append(f"Runs in {call.shell}, as it did in your terminal")
    return tuple(doubts)


def _project_programs(
    command: Command, judgement: Judgement, workspace: Workspace
) -> tuple[str, ...]:
    """Find the command's programs that lie in the project.

    With a virtualenv active, even `ls` can be a file that the agent wrote.
    """
    if not (environment := command.environment):
        return ()
    names = dict.fromkeys(part.argv[0] for part in judgement.parts if part.argv)
    found = filter(None, (environment.which(workspace.host, name) for name in names))
    own = (path for path in found if workspace.holds(workspace.host.paths.join(command.cwd, path)))
    return tuple(f"Runs the project's own {workspace.host.paths.basename(path)}" for path in own)


def _ignored_deletions(
    command: Command, judgement: Judgement, reach: Reach, inputs: PolicyInputs, rules: Rules
) -> tuple[str, ...] | None:
    """The paths that it deletes, if deleting what git ignores is all that is grave about it."""
    removals = [part for part in judgement.parts if part.argv[:1] == ("rm",)]
    without = rules.allowing(shlex.join(part.argv) for part in removals)
    if not removals or _judge(command, inputs, without).verdict not in ("safe", "ask"):
        return None
    paths = reach.ignored_deletions(removals)
    return None if paths is None else tuple(paths)


def _git_risks(
    judgement: Judgement, cwd: str, places: list[Place], boxed: bool, inputs: PolicyInputs
) -> tuple[str, ...]:
    """List what a git command could start.

    `git status` only looks, unless the repository's config has it start something.
    """
    host = inputs.workspace.host
    if not any(host.paths.basename(part.argv[0]) == "git" for part in judgement.parts if part.argv):
        return ()
    named = [p.path for p in places if (info := host.stat(p.path)) and info.kind == "folder"]
    risks = (inputs.git_risk(folder, boxed) for folder in dict.fromkeys([cwd, *named]))
    return tuple(dict.fromkeys(filter(None, risks)))


def _reasons(places: list[Place], *zones: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(place.reason for place in places if place.zone in zones))
