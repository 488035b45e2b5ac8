"""`find` and `fd`: readers, until an action deletes, writes or runs something."""

from fnmatch import fnmatchcase

from terax_qt.shell.safety import model
from terax_qt.shell.safety.programs.call import Call, Options, Rule, for_each
from terax_qt.shell.safety.programs.files import delete
from terax_qt.shell.safety.values import SOME, UNSEEN, Flow, Word

_RUNS = ("-exec", "-execdir", "-ok", "-okdir")
_WRITES = ("-fprint", "-fprint0", "-fprintf", "-fls")
_NAMES = ("-name", "-iname", "-path", "-ipath", "-wholename")
# With nothing but these, find reaches everything under its roots.
_UNSELECTIVE = (
    "-type",
    "-mindepth",
    "-maxdepth",
    "-depth",
    "-xdev",
    "-print",
    "-print0",
    "-delete",
)


def _find(call: Call) -> Flow:
    call.needs_known(call.args)
    words = call.args
    while words and words[0].text in ("-H", "-L", "-P", "-E", "-x", "-s", "--"):
        words = words[1:]
    count = next((i for i, w in enumerate(words) if w.text.startswith(("-", "(", "!"))), len(words))
    roots = words[:count] or [Word(".")]
    call.reads(roots)
    tests: list[Word] = []
    commands: list[list[Word]] = []
    rest = iter(words[count:])
    for word in rest:
        if word.text not in _RUNS:
            tests.append(word)
            continue
        commands.append([])
        for argument in rest:
            ends = argument.text == "+" and commands[-1] and commands[-1][-1].text == "{}"
            if argument.text == ";" or ends:
                break
            commands[-1].append(argument)
    texts = [word.text for word in tests]
    found = [_below_homes(call, word) for word in _found(roots, texts)]
    for index, text in enumerate(texts):
        if text in (*_WRITES, "-files0-from"):
            call.exceeds(
                f"{text} lets find write files, or use files that the command does not name"
            )
            call.writes(tests[index + 1 : index + 2])
    if "-delete" in texts:
        call.exceeds("-delete makes find delete")
        delete(call, found, recursive=all(word.text.endswith("/*") for word in found))
    for command in commands:
        run_on(call, command, "{}", found)
    return UNSEEN if commands or {"-printf", "-ls"} & {*texts} else Flow(files=tuple(found))


def _found(roots: list[Word], tests: list[str]) -> list[Word]:
    """Patterns that stand for what find would list."""
    names = [
        tests[index + 1].rpartition("/")[2]
        for index, test in enumerate(tests[:-1])
        if test in _NAMES
        and not (index and tests[index - 1] in ("!", "-not"))
        and tests[index + 2 : index + 3] != ["-prune"]
    ]
    selects = any(
        test.startswith("-") and test not in _UNSELECTIVE and tests[index + 1 : index + 2] != ["*"]
        for index, test in enumerate(tests)
    )
    names = [SOME if name == "*" else name for name in names] or [SOME] if selects else ["*"]
    return [Word(f"{r.text.rstrip('/')}/{name}", True, r.unknown) for r in roots for name in names]


def _below_homes(call: Call, word: Word) -> Word:
    """`find /home -name core` finds files in people's homes, and not a user called core."""
    folder, _, name = word.text.rpartition("/")
    if folder.lower() in ("/home", "/users") and not fnmatchcase(call.survey.home, word.text):
        return word._replace(text=f"{folder}/{SOME}/{name}") if name != "*" else word
    return word


def run_on(call: Call, command: list[Word], placeholder: str, inputs: list[Word]) -> Flow:
    """Visit `command` with the inputs in place of the placeholder."""
    words = []
    for word in command:
        if word.text == placeholder:
            words += inputs
        elif placeholder in word.text:
            words += [
                given._replace(text=word.text.replace(placeholder, given.text)) for given in inputs
            ]
        else:
            words.append(word)
    call.survey.spend(len(words))
    first = len(call.survey.steps)
    flow = call.run(words, UNSEEN)
    for step in call.survey.steps[first:]:
        if step.argv[0].rpartition("/")[2] in ("rm", "unlink", "shred"):
            vital = next(filter(None, map(call.survey.vital, inputs)), None)
            score = model.FATAL if vital else model.DESTROYS
            call.note(score, f"Wipes {vital}" if vital else "Deletes many files at once")
    return flow


def _fd(call: Call) -> Flow:
    call.needs_known(call.args)
    runs = ("-x", "-X", "--exec", "--exec-batch")
    split = next((i for i, text in enumerate(call.texts) if text in runs), len(call.texts))
    options = Options(call.args[:split], "-e -t -E -d -S --extension --type --exclude --max-depth")
    roots = options.operands[1:] or [Word(".")]
    call.reads(roots)
    if flag := options.find(" ".join(runs)):
        call.survey.note(model.UNKNOWN, f"{flag} makes fd run a program")
    names = [SOME, *(word.text.strip("^$").replace("\\", "") for word in options.operands[:1])]
    found = [Word(f"{root.text}/{name}", True) for root in roots for name in names if name != "."]
    if command := call.args[split + 1 :]:
        if not any("{}" in word.text for word in command):
            command.append(Word("{}"))
        run_on(call, command, "{}", found)
        return UNSEEN
    return UNSEEN if options.find("--format") else Flow(files=tuple(found))


RULES: dict[str, Rule] = {"find": _find, **for_each("fd fdfind", _fd)}
