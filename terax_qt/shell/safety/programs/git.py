"""git: which subcommands only look, and which throw work away."""

from terax_qt.shell.safety import model
from terax_qt.shell.safety.programs.call import Call, Options, Rule
from terax_qt.shell.safety.values import SOME, UNSEEN, Flow, Word

_LOOKS = """status log diff show blame annotate shortlog describe rev-parse rev-list ls-files
ls-tree cat-file grep show-ref show-branch for-each-ref merge-base name-rev count-objects
whatchanged diff-tree diff-files diff-index cherry range-diff check-ignore check-attr version"""
_LOOK_WITH = {
    "stash": ("list", "show"),
    "remote": ("", "get-url"),
    "worktree": ("list",),
    "submodule": ("", "status"),
    "reflog": ("", "show", "HEAD"),
    "notes": ("", "list", "show"),
    "lfs": ("ls-files", "status"),
}
_TEXT_FLAGS = "-m --message -S -G -e -n --grep --author --format --pretty --since --until --exclude"
_LISTING = "--list --contains --no-contains --merged --no-merged --points-at"
_LIST_STYLE = (
    "-a -r -v -i --all --remotes --verbose --show-current --sort --format --color --column"
)
_FORCE = "-f --force"
# For each subcommand: the flags or first operands that destroy ("" for any use), and how.
_DESTROYS = {
    "reset": ("--hard", "Throws away uncommitted changes"),
    "clean": ("", "Deletes untracked files"),
    "push": (
        f"{_FORCE} --force-with-lease --mirror -d --delete --prune",
        "Overwrites or deletes history on the remote",
    ),
    "checkout": (_FORCE, "Throws away uncommitted changes"),
    "switch": (f"{_FORCE} --discard-changes", "Throws away uncommitted changes"),
    "branch": ("-D -M", "Deletes a branch, even if it is not merged"),
    "stash": ("drop clear", "Drops stashed work"),
    "reflog": ("expire delete", "Erases the reflog, which is how lost commits are recovered"),
    "gc": ("--prune", "Deletes unreachable commits for good"),
    "prune": ("", "Deletes unreachable commits for good"),
    "filter-branch": ("", "Rewrites the whole history"),
    "filter-repo": ("", "Rewrites the whole history"),
    "update-ref": ("-d", "Deletes a reference"),
    "worktree": (_FORCE, "Throws away a worktree's uncommitted changes"),
    "submodule": (_FORCE, "Throws away a submodule's uncommitted changes"),
    "rm": (f"-r {_FORCE}", "Deletes files, even if they have uncommitted changes"),
    "read-tree": ("--reset", "Throws away uncommitted changes"),
}


def _git(call: Call) -> Flow:
    valued = "-C -c --git-dir --work-tree --namespace --config-env"
    general = Options(call.args, valued, stop_at_operand=True)
    for flag, value in general.flags:
        if flag not in (
            "-C",
            "-P",
            "--no-pager",
            "--no-optional-locks",
            "--version",
            "--literal-pathspecs",
        ):
            setting = value.text if value and flag == "-c" else ""
            if (
                not setting.lower().startswith(("color.", "core.quotepath=", "core.pager=cat"))
                or " " in setting
            ):
                call.survey.note(model.UNKNOWN, f"{flag} can make git run other programs")
                call.survey.script(setting.partition("=")[2].lstrip("!"), UNSEEN)
    call.needs_known(call.args[: len(call.args) - len(general.operands) + 1])
    if not general.operands:
        return UNSEEN
    call.step.prefix = len(call.step.argv) - len(general.operands) + 1

    def visit() -> Flow:
        for folder in general.values("-C"):
            call.reads([folder])
            call.survey.folders = call.survey.locate(folder.text)
        return _subcommand(call, general.operands[0].text, general.operands[1:])

    return call.survey.in_subshell(visit)


def _subcommand(call: Call, name: str, words: list[Word]) -> Flow:
    # These letters take a value only in some subcommands; elsewhere they would swallow a flag.
    valued = {
        "commit": "-m",
        "tag": "-m",
        "stash": "-m",
        "merge": "-m",
        "log": "-S -G",
        "grep": "-e",
    }
    options = Options(words, f"{valued.get(name, '')} --message --grep --author")
    operands = options.operands
    first = operands[0].text if operands else ""
    looks = _only_looks(name, options, first)
    if name == "grep" and not options.find("-e -f"):
        operands = operands[1:]
    untracks = name == "rm" and options.find("--cached")
    if name not in ("check-ignore", "config", "branch", "tag") and not untracks:
        paths = [
            w._replace(glob=w.glob or "*" in w.text)
            for w in operands
            if not w.text.startswith((":!", ":^", ":(exclude"))
        ]
        call.may_touch(paths, writes=not looks, recursive=bool(options.find("--no-index")))
    call.may_touch(options.values_except(_TEXT_FLAGS), writes=False)
    if name == "credential" or name.startswith("credential-"):
        call.survey.touch_secret("Reads stored credentials")
    if looks:
        call.needs_known(words)
        unsafe = "--output --ext-diff --open-files-in-pager --filters --help" + " -O" * (
            name == "grep"
        )
        if flag := options.find(unsafe):
            call.exceeds(f"{flag} makes git write a file or run a program")
            call.writes(options.values("--output"))
        return _output(name, options)
    if name in _LOOK_WITH or name in ("branch", "tag", "config"):
        call.step.shortest_entry = call.step.prefix + 1
    call.note(model.CHANGES, f"Changes the repository or contacts a remote, with git {name}")
    if reason := _destruction(name, options, words):
        call.note(model.DESTROYS + 5, f"{reason}: git {name}")
    if name in ("submodule", "bisect") and first in ("foreach", "run"):
        texts = [word.text for word in words]
        call.survey.script(" ".join(texts[texts.index(first) + 1 :]), UNSEEN)
    for script in Options(words, "-x --exec").values("-x --exec") if name == "rebase" else ():
        call.survey.script(script.text, UNSEEN)
    return UNSEEN


def _only_looks(name: str, options: Options, first: str) -> bool:
    flags = {flag for flag, _ in options.flags}
    if name in ("branch", "tag"):
        listing = {*_LISTING.split(), "-l"}
        style = {*_LIST_STYLE.split()} if name == "branch" else {"-n", "--sort", "--format"}
        flags = {flag for flag in flags if not flag[1:].isdigit()}
        return flags <= listing | style and (not first or bool(flags & listing))
    if name == "config":
        getting = {"--get", "--get-all", "--get-regexp", "--list", "-l"}
        scopes = {"--global", "--local", "--system", "--show-origin", "--show-scope"}
        one_key = len(options.operands) == 1 and "." in first and options.operands[0].literal
        return flags <= getting | scopes and (
            bool(flags & getting) or one_key or first in ("get", "list")
        )
    if name == "clean":
        return bool(flags & {"-n", "--dry-run"}) and flags <= {
            "-n",
            "--dry-run",
            "-d",
            "-x",
            "-X",
            "-f",
        }
    if name == "symbolic-ref":
        return len(options.operands) == 1 and flags <= {"--short", "-q"}
    if name == "stash":  # after a flag, the word is a message or a path for `stash push`
        return first in _LOOK_WITH[name] and "-m" not in flags
    return name in _LOOKS.split() or first in _LOOK_WITH.get(name, ())


def _destruction(name: str, options: Options, words: list[Word]) -> str | None:
    texts = [word.text for word in options.operands]
    if name == "restore" and (not options.find("-S --staged") or options.find("-W --worktree")):
        return "Throws away uncommitted changes"
    if name == "checkout" and ("." in texts or any(w.text == "--" or w.glob for w in words)):
        return "Throws away uncommitted changes"
    if name == "push" and any(text.startswith(("+", ":")) for text in texts):
        return _DESTROYS[name][1]
    if name == "branch" and options.find("-d --delete") and options.find(_FORCE):
        return _DESTROYS[name][1]
    if name not in _DESTROYS or (name == "rm" and options.find("--cached")):
        return None
    triggers, reason = _DESTROYS[name]
    hit = not triggers or options.find(triggers) or (texts and texts[0] in triggers.split())
    return reason if hit else None


def _output(name: str, options: Options) -> Flow:
    if name == "ls-files" and not options.find("--format"):
        patterns = [word._replace(glob=True) for word in options.operands]
        return Flow(files=tuple(patterns) or (Word(SOME, glob=True),))
    names_only = name in ("diff", "grep") and options.find("--name-only -l")
    revision = name in ("merge-base", "describe") or (
        name == "rev-parse"
        and all(word.text == "HEAD" for word in options.operands)
        and all(flag in ("--short", "--abbrev-ref", "--show-toplevel") for flag, _ in options.flags)
    )
    return Flow(files=(Word(SOME, glob=True),)) if names_only or revision else UNSEEN


RULES: dict[str, Rule] = {"git": _git}
