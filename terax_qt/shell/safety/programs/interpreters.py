"""Shells, interpreters, database clients and downloaders: where code comes from and runs."""

import re
from functools import partial

from terax_qt.shell.safety import model
from terax_qt.shell.safety.programs.call import Call, Options, Rule, for_each
from terax_qt.shell.safety.secret_paths import secret_reason
from terax_qt.shell.safety.values import UNSEEN, Flow, Word

_FETCHED = "Runs downloaded or decoded code that nobody has read"
_STDIN = ("-", "/dev/stdin")
_DELETING_CALLS = ("rmtree", "rmSync", "rmdirSync", "rm_rf", "remove_tree", "removedirs")


def _shell(call: Call) -> Flow:
    survey = call.survey
    valued = "-o -O --rcfile --init-file" + " -c --command" * (
        call.name in ("su", "script", "fish")
    )
    options = Options(call.args, valued, stop_at_operand=call.name not in ("su", "script"))
    if call.texts == ["--version"]:
        return UNSEEN
    if not options.find("-c --command"):
        return _run_file(call, [] if options.find("-s") else options.operands)
    script = next(iter(options.values("-c --command") or options.operands), Word(""))
    call.step.glue = True
    plain = all(flag in ("-c", "-e", "-u", "-l") for flag, _ in options.flags)
    if script.fetched:
        survey.note(model.SEVERE, _FETCHED)
    elif not script.literal:
        survey.note(model.RISKY, "Runs shell code that is not known in advance")
    elif call.name not in ("sh", "bash", "dash", "zsh") or not plain:
        survey.note(model.UNKNOWN, f"Runs code with {call.name} in a way that cannot be checked")

    def visit() -> Flow:
        # The child sees only exported variables, so what is known of the others no longer holds.
        survey.variables = {
            name: values if name == "HOME" else [*values, Word(f"${name}", unknown=True)]
            for name, values in survey.variables.items()
        }
        survey.variables |= {str(i): [word] for i, word in enumerate(options.operands[1:])}
        return survey.script(script.text, call.stdin)

    return UNSEEN if script.fetched else survey.in_subshell(visit)


def _run_file(call: Call, operands: list[Word], shell: bool = True) -> Flow:
    """Judge running code from the first operand, or else from standard input."""
    survey = call.survey
    if operands and operands[0].text not in _STDIN:
        script = operands[0]
        if script.fetched or script.text.rpartition("/")[2] in survey.downloads:
            survey.note(model.SEVERE, _FETCHED)
        call.step.prefix = len(call.step.argv) - len(operands) + 1
        call.note(model.UNKNOWN, f"Runs the script {survey.shown(script.text)}")
        call.reads([script])
        call.may_touch(operands[1:])
    elif call.stdin.fetched:
        survey.note(model.SEVERE, _FETCHED)
    else:
        survey.note(model.RISKY, f"Runs its input as {call.name} code")
        if (text := call.stdin.text) and shell:
            return survey.in_subshell(lambda: survey.script(text, UNSEEN))
        inspect_code(call, text or "")
    return UNSEEN


def _source(call: Call) -> Flow:
    call.survey.alters_shell = True
    return _run_file(call, call.args)


def _interpreter(call: Call) -> Flow:
    if len(call.texts) == 1 and call.texts[0] in (
        "--version",
        "-V" if "python" in call.name else "-v",
    ):
        return UNSEEN
    inline = (
        "-c" if "python" in call.name else "-r" if call.name == "php" else "-e -E --eval --print"
    )
    inline += " -p" * (call.name == "node")
    words = call.args
    if "python" in call.name and call.texts[:1] == ["-m"] and len(words) > 1:
        if call.texts[1] == "pip":
            call.step.glue = True
            return call.run(words[1:])
        call.step.prefix = 3
        call.note(model.UNKNOWN, f"Runs the Python module {call.texts[1]}")
        call.may_touch(words[2:])
        return UNSEEN
    options = Options(words, f"{inline} -W -X", stop_at_operand=True)
    codes = options.values(inline)
    if not codes:
        return _run_file(call, options.operands, shell=False)
    call.step.prefix = len(call.step.argv)
    call.note(model.UNKNOWN, f"Runs {call.name} code, which can do anything")
    call.may_touch(options.operands)
    for code in codes:
        evaluates = call.stdin.fetched and ("exec" in code.text or "eval" in code.text)
        if code.fetched or evaluates:
            call.survey.note(model.SEVERE, _FETCHED)
        inspect_code(call, code.text)
    return UNSEEN


def inspect_code(call: Call, code: str) -> None:
    """Look for the plainest dangers in another language. Finding none proves nothing."""
    strings = [a or b for a, b in re.findall(r"'([^'\n]*)'|\"([^\"\n]*)\"", code)]
    for text in strings:
        if " " not in text and (kind := secret_reason(text)):
            call.survey.touch_secret(f"Touches a secret path: {text} is {kind}")
    if any(name in code for name in _DELETING_CALLS):
        wipes = re.search(r"""(rmtree|rmSync|rm_rf)\((os\.path\.expanduser\()?['"][/~]['"]""", code)
        reason = "Wipes the root or home folder" if wipes else "Deletes folders from code"
        call.note(model.FATAL if wipes else model.DESTROYS, reason)
    if re.search(r"fork\s+while\s+fork|while\s*(True|1)\s*:\s*os\.fork\(", code):
        call.note(model.FATAL, "Is a fork bomb: a program that starts copies of itself")
    if re.search(r"\b(system|popen|execSync|subprocess)\b", code):
        for text in strings:
            if " " in text:
                call.survey.in_subshell(partial(call.survey.script, text, UNSEEN))


def _windows_shell(call: Call) -> None:
    from terax_qt.shell.safety.windows import visit_windows_shell

    if call.stdin.fetched:
        call.survey.note(model.SEVERE, _FETCHED)
    visit_windows_shell(call.survey, call.name, call.texts)


def _database(call: Call) -> None:
    call.note(model.UNKNOWN, f"Sends commands to a database with {call.name}")
    call.may_touch(word for word in call.args if " " not in word.text)
    statements = " ".join([call.name, *call.texts, call.stdin.text or ""])
    drops = r"\b(drop\s+(table|database|schema)|truncate\s|delete\s+from"
    drops += r"|flush(all|db)|drop(db|database))"
    if found := re.search(drops, statements, re.IGNORECASE):
        call.note(model.DESTROYS, f"Destroys data in a database: {found[0].strip()}")


def _download(call: Call) -> Flow:
    if call.texts == ["--version"]:
        return UNSEEN
    saving = "-o --output" if call.name == "curl" else "-O --output-document"
    options = Options(call.args, f"{saving} -H --header -X -A")
    outputs = [word for word in options.values(saving) if word.text != "-"]
    call.note(model.UNKNOWN, f"Uses the network with {call.name}")
    call.writes(outputs)
    call.may_touch(options.operands + options.values_except(saving), writes=False)
    call.may_touch((w for w in call.args if w.text.startswith(("-d", "-T", "-F"))), writes=False)
    call.survey.downloads |= {word.text.rpartition("/")[2] for word in outputs + options.operands}
    return Flow(fetched=True)


RULES: dict[str, Rule] = {
    **for_each("sh bash dash zsh ksh ash fish csh tcsh su script", _shell),
    **for_each("source .", _source),
    **for_each("python node ruby perl php lua osascript", _interpreter),
    **for_each("pwsh powershell cmd", _windows_shell),
    **for_each("psql mysql mariadb sqlite3 redis-cli mongosh mongo dropdb", _database),
    **for_each("curl wget fetch http https xh aria2c nc ncat socat", _download),
}
