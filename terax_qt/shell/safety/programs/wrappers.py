"""Programs that run another command, which is then judged in its own right."""

from typing import NamedTuple

from terax_qt.shell.safety import model
from terax_qt.shell.safety.programs.call import Call, Options, Rule, for_each
from terax_qt.shell.safety.programs.find import run_on
from terax_qt.shell.safety.values import SOME, Flow, Word


class Wrapper(NamedTuple):
    """How to find the command that a wrapper program runs."""

    valued: str = ""
    own_operands: int = 0  # that stand before the command, such as a duration
    unsafe: str = ""  # flags that make the wrapper itself write or act
    effect: str = ""  # what it always does besides running the command

    def __call__(self, call: Call) -> Flow:
        options = Options(call.args, self.valued, stop_at_operand=True)
        command = options.operands[self.own_operands :]
        own = call.args[: len(call.args) - len(command)]
        call.step.glue = True
        call.needs_known(own)
        if flag := options.find(self.unsafe):
            call.exceeds(f"{flag} lets {call.name} write files or run other commands")
            call.may_touch(options.values(self.unsafe))
        if self.effect:
            call.note(model.CHANGES, self.effect)
        return call.run(command)


def _as_root(call: Call) -> Flow:
    valued = "-u -g -h -p -C -D -R -T -U -r -t --user --group --chdir --prompt"
    words = Options(call.args, valued, stop_at_operand=True).operands
    call.survey.note(model.RISKY, f"Runs as another user, with {call.name}")
    if not words and call.stdin.fetched:
        call.survey.note(model.SEVERE, "Runs downloaded or decoded code that nobody has read")
    return call.run([Word("env"), *words] if words and "=" in words[0].text else words)


def _command(call: Call) -> Flow | None:
    options = Options(call.args, stop_at_operand=True)
    if options.find("-v -V"):
        return Flow(files=(Word(SOME, glob=True),))
    call.step.glue = True
    return call.run(options.operands)


def _xargs(call: Call) -> Flow:
    valued = "-I -J -n -P -L -s -d -E -a --max-args --max-procs --delimiter --arg-file -j --jobs"
    options = Options(call.args, valued, stop_at_operand=True)
    command = options.operands or [Word("echo")]
    call.step.glue = True
    call.needs_known(call.args[: len(call.args) - len(options.operands)])
    call.reads(options.values("-a --arg-file"))
    stdin = call.stdin
    inputs = list(stdin.files)
    if stdin.text is not None and not any(mark in stdin.text for mark in "'\"\\"):
        inputs = [Word(text) for text in stdin.text.split()]
    resplit = options.find("-a --arg-file -d --delimiter --process-slot-var")
    if not inputs or resplit:
        inputs = [*inputs, Word("its input", unknown=True, fetched=stdin.fetched)]
    if call.name == "parallel" or options.find("--process-slot-var"):
        call.survey.note(model.UNKNOWN, "Runs commands that it builds from its input")
        call.survey.script(" ".join(word.text for word in command), stdin)
    marks = [word.text for word in options.values("-I -J --replace")]
    if not marks and not options.find("-i --replace"):
        command = [*command, Word("{}")]
    return run_on(call, command, marks[0] if marks and marks[0] else "{}", inputs)


def _joined(call: Call) -> Flow:
    """The rule for a program whose operands are joined and read by a shell, here or elsewhere."""
    valued = {"ssh": "-i -p -l -o -F -J -L -R -D -b -c -E -W", "watch": "-n --interval"}
    options = Options(call.args, valued.get(call.name, ""), stop_at_operand=True)
    words = options.operands[1:] if call.name == "ssh" else options.operands
    call.may_touch(options.values("-i -F -E"), writes=False)
    effects = {"ssh": "Connects to another machine", "watch": "Runs a command again and again"}
    call.survey.note(model.UNKNOWN, effects.get(call.name, "Runs text as shell code"))
    call.survey.alters_shell |= call.name == "eval"
    if any(word.fetched for word in words):
        call.survey.note(model.SEVERE, "Runs downloaded or decoded code that nobody has read")
    return call.survey.script(" ".join(w.text for w in words if not w.unknown), call.stdin)


RULES: dict[str, Rule] = {
    **for_each("sudo doas pkexec run0", _as_root),
    **for_each("eval watch ssh", _joined),
    **for_each("xargs parallel", _xargs),
    **for_each("builtin noglob nocorrect", Wrapper()),
    **for_each("busybox toybox", Wrapper(unsafe="--install")),
    **for_each("nohup setsid coproc", Wrapper(effect="Leaves a program running in the background")),
    **for_each("strace ltrace", Wrapper("-o -e -p -s", effect="Traces a program")),
    **for_each("chroot flock taskset chrt", Wrapper("-w", 1, effect="Changes how a program runs")),
    **for_each("unshare nsenter caffeinate", Wrapper("-t", effect="Changes how a program runs")),
    "exec": Wrapper("-a", effect="Replaces the shell or its open files"),
    "command": _command,
    "timeout": Wrapper("-s -k --signal --kill-after", own_operands=1),
    "time": Wrapper("-f -o --format --output", unsafe="-o --output"),
    "nice": Wrapper("-n --adjustment"),
    "ionice": Wrapper("-c -n --class --classdata", unsafe="-p -P -u --pid --pgid --uid"),
    "stdbuf": Wrapper("-i -o -e"),
}
