"""Programs that only read, and the flags that make them write or run something."""

from typing import NamedTuple

from terax_qt.shell.safety import model
from terax_qt.shell.safety.programs.call import Call, Options, Rule, for_each
from terax_qt.shell.safety.values import SOME, Flow, Word


class Reader(NamedTuple):
    """Which flags of a read-only program take values, name files or are unsafe."""

    valued: str = ""  # flags whose value is not a path
    reads: str = ""  # flags whose value is a file to read
    writes: str = ""  # flags whose value is a file to write
    unsafe: str = ""  # other flags that change or run something
    output_after: int = 0  # an operand after this many is a file to write
    pattern: str = ""  # the first operand is a pattern, unless one of these flags gives it
    recursive: str = ""  # flags that make it read whole folders; "always" for no flag

    def __call__(self, call: Call) -> Flow | None:
        options = Options(call.args, f"{self.valued} {self.reads} {self.writes}")
        operands = options.operands
        if self.pattern and not options.find(self.pattern):
            # Unquoted, a pattern may itself expand to several names, and the rest are read.
            operands = operands[0 if operands and operands[0].glob else 1 :]
        recursive = self.recursive == "always" or bool(options.find(self.recursive))
        recursive |= any(value.text == "recurse" for value in options.values("-d --directories"))
        call.needs_known(call.args)
        call.reads(operands or [Word(".")] * recursive, recursive)
        call.reads(options.values_except(f"{self.valued} {self.writes}"))
        for wanted in options.values("--include -g --glob --iglob") if self.recursive else ():
            if not wanted.text.startswith("!"):
                call.reads([wanted._replace(glob=True)])
        outputs = options.values(self.writes)
        if self.output_after:
            outputs += operands[self.output_after :] or [word for word in operands if word.glob]
        if flag := options.find(f"{self.writes} {self.unsafe}"):
            call.exceeds(
                f"{flag} lets {call.name} write files, or use files that the command does not name"
            )
        elif outputs:
            call.exceeds(f"{call.name} writes to its last operand")
        call.writes(outputs)
        if call.name in _DECODERS and options.find("-d -D --decode -r"):
            return Flow(fetched=True)
        if self.recursive and options.find("-l -L --files-with-matches --files"):
            return Flow(files=tuple(some_of(word) for word in operands or [Word(".")]))
        narrows = call.name in ("sort", "head", "tail", "uniq", "grep") and not operands
        if narrows and not options.find("-o -c --only-matching --bytes --label"):
            return Flow(files=tuple(_fewer(word) for word in call.stdin.files))
        return call.stdin if call.name == "cat" and not call.args else None


def some_of(folder: Word) -> Word:
    return folder._replace(text=f"{folder.text}/{SOME}", glob=True)


def _fewer(word: Word) -> Word:
    return word._replace(text=word.text[:-1] + SOME) if word.text.endswith("/*") else word


def _no_files(call: Call) -> Flow | None:
    """The rule for a program whose arguments are mere text."""
    if call.name in ("pwd", "which"):
        return Flow(files=(Word(".") if call.name == "pwd" else Word(SOME, glob=True),))
    call.step.glue = call.name in ("true", "false", ":")
    return None


def _echo(call: Call) -> Flow:
    words = call.args
    while words and words[0].text in ("-n", "-e", "-E", "-ne", "-en"):
        words = words[1:]
    text = " ".join(word.text for word in words)
    if all(word.literal for word in words) and "\\" not in text:
        return Flow(text)
    return Flow(files=tuple(words) if all(word.glob and not word.unknown for word in words) else ())


def _printf(call: Call) -> Flow | None:
    if not call.args:
        return None
    call.needs_known(call.args[:1])
    if call.texts[0].startswith("-v") or "%n" in call.texts[0]:
        call.survey.alters_shell = True
        call.survey.note(model.UNKNOWN, "Makes printf set a variable")
    plain = call.texts[0].replace("\\n", "\n")
    if plain.strip() == "%s":
        plain = "\n".join(call.texts[1:])
    known = all(word.literal for word in call.args) and "%" not in plain and "\\" not in plain
    return Flow(plain) if known else None


def _metadata(call: Call) -> Flow | None:
    """The rule for a program that shows names, sizes or dates, never content."""
    options = Options(
        call.args, "-I --ignore --exclude --hide" if call.name in ("ls", "du") else ""
    )
    call.reads(options.operands + options.values("--files0-from"))
    if call.name == "ls" and all(flag in ("-1", "-t", "-r", "-S") for flag, _ in options.flags):
        folders = options.operands or [Word(".")]
        return Flow(
            files=tuple(w if w.glob else Word(f"{w.text}/*", True, w.unknown) for w in folders)
        )
    return None


def _less(call: Call) -> None:
    Reader()(call)
    options = Options(call.args)
    plain = all(flag in ("-N", "-S", "-R", "-F", "-X", "-i") for flag, _ in options.flags)
    if not plain or any(text.startswith("+") and text not in ("+F", "+G") for text in call.texts):
        call.exceeds("Gives less flags that may write files or run commands")


def _test(call: Call) -> None:
    if "-v" in call.texts:
        call.survey.note(model.UNKNOWN, "Evaluates a variable's name as arithmetic")


def _cd(call: Call) -> None:
    survey = call.survey
    operands = Options(call.args).operands
    target = operands[0] if operands else Word(survey.home)
    call.step.glue = True
    survey.name(target)
    if not target.literal or target.text == "-" or len(operands) > 1:
        survey.note(
            model.UNKNOWN, f"Changes to the folder {target.text}, which is not known in advance"
        )
    survey.folders = survey.locate(target.text)


_DECODERS = ("base64", "base32", "xxd")
_CONTEXT = "-A -B -C -m -e --regexp --context --after-context --before-context --max-count"
_GREP = Reader(
    f"{_CONTEXT} -d -D --include --exclude --exclude-dir --directories",
    reads="-f --file --exclude-from",
    pattern="-e -f --regexp --file",
    recursive="-r -R --recursive --dereference-recursive",
)
_READERS: dict[str, Rule] = {
    "rg": Reader(
        f"{_CONTEXT} -g -t -T -r -j -M -E -d --glob --iglob --type --type-not --replace --sort",
        reads="-f --file --ignore-file",
        unsafe="--pre --hostname-bin",
        pattern="-e -f --regexp --file --files",
        recursive="always",
    ),
    "ag": Reader(f"{_CONTEXT} -G --ignore", unsafe="--pager", pattern="-g", recursive="always"),
    "jq": Reader("--indent", reads="-f --from-file", pattern="-f --from-file"),
    "yq": Reader("-o -p", unsafe="-i -s --inplace --in-place --split-exp", pattern="--from-file"),
    "sort": Reader("-k -t -S", writes="-o --output -T", unsafe="--compress-program --files0-from"),
    "uniq": Reader("-f -s -w", output_after=1),
    "xxd": Reader("-c -g -l -s -o -n", output_after=1),
    "shuf": Reader("-n -i", writes="-o --output"),
    "base64": Reader("-w -b", reads="-i", writes="-o --output"),
    "iconv": Reader("-f -t", writes="-o --output"),
    "tree": Reader("-L -I -P", writes="-o", unsafe="-R"),
    "file": Reader(reads="-f -m", unsafe="-C --compile"),
    "diff": Reader("-U -C -x -I --exclude", reads="-X", recursive="-r --recursive"),
    "cut": Reader("-d -f -c -b --delimiter --fields"),
    "bat": Reader("-l -r", unsafe="--pager --generate-config-file --config-file"),
    "cloc": Reader(unsafe="--out --report-file --extract-with --sql --strip-comments --ignored"),
    "lsof": Reader(unsafe="-D"),
}
RULES: dict[str, Rule] = {
    **_READERS,
    **for_each("grep egrep fgrep zgrep", _GREP),
    **for_each("head tail", Reader("-n -c --lines --bytes")),
    **for_each(
        "cat tac nl rev fold fmt expand unexpand paste join comm cmp column od hexdump strings "
        "md5sum md5 sha1sum sha256sum sha512sum shasum b2sum cksum zcat bzcat xzcat base32 "
        "zipinfo readelf ldd tokei more",
        Reader(),
    ),
    **for_each("ls dir du df stat wc realpath readlink eza exa lsattr getfacl findmnt", _metadata),
    **for_each(
        "pwd true false : whoami id groups uname arch uptime nproc free which whereis type tr seq "
        "basename dirname sleep expr cal tty locale who w users last ps pgrep pidof pstree lscpu "
        "lsblk lsusb lspci lsmod lsb_release sw_vers vm_stat vmstat iostat netstat getconf top "
        "jobs dirs whatis apropos exit numfmt factor logname",
        _no_files,
    ),
    **for_each("cd pushd", _cd),
    **for_each("test [", _test),
    "less": _less,
    "echo": _echo,
    "printf": _printf,
}
