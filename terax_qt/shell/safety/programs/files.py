"""Programs that create, move, pack and delete files."""

from terax_qt.shell.safety import model
from terax_qt.shell.safety.programs.call import Call, Options, Rule, for_each, listed
from terax_qt.shell.safety.survey import is_disk
from terax_qt.shell.safety.values import Word

BULK = 5  # this many files named at once count as a bulk deletion


def delete(call: Call, targets: list[Word], recursive: bool) -> None:
    survey = call.survey
    for target in targets:
        survey.name(target, writes=True)
        if (vital := survey.vital(target)) and recursive:
            call.note(model.FATAL, f"Wipes {vital}")
        elif is_disk(survey.locate(target.text)[0]):
            call.note(model.SEVERE, f"Deletes the device {target.text}")
    shown = listed(target._replace(text=survey.shown(target.text)) for target in targets)
    if recursive:
        system = any(t.text.startswith("/") and "/" not in t.text.strip("/*") for t in targets)
        score = model.SEVERE if system else model.DESTROYS + 5
        call.note(score, f"Deletes {shown or 'folders'} with everything inside")
    elif len(targets) >= BULK or not all(target.literal for target in targets):
        call.note(model.DESTROYS, f"Deletes many files at once: {shown}")
    else:
        call.note(model.RISKY, f"Deletes {shown or 'files'}")


def _rm(call: Call) -> None:
    options = Options(call.args)
    recursive = call.name == "rimraf" or bool(options.find("-r -R --recursive"))
    delete(call, options.operands, recursive)
    if options.find("--no-preserve-root"):
        call.note(model.FATAL, "Turns off the protection of the root folder")


def _shred(call: Call) -> None:
    targets = Options(call.args, "-n -s -r --size --iterations").operands
    call.writes(targets)
    call.note(model.DESTROYS, f"Destroys the content of {listed(targets)}")
    if vital := next(filter(None, map(call.survey.vital, targets)), None):
        call.note(model.FATAL, f"Wipes {vital}")


def _dd(call: Call) -> None:
    call.note(model.CHANGES, "Copies raw data")
    for word in call.args:
        key, _, path = word.text.partition("=")
        path = call.survey.home + path[1:] if path.startswith("~/") else path
        if key == "if":
            call.reads([word._replace(text=path)])
        elif key == "of":
            call.writes([word._replace(text=path)])
            if word.unknown or "if=/dev/zero" in call.texts or "if=/dev/urandom" in call.texts:
                call.note(model.DESTROYS, f"Overwrites {path} with raw data")


def _copy(call: Call) -> None:
    valued = "-t --target-directory" if call.name != "rsync" else "-e --exclude --include --rsh"
    options = Options(call.args, valued)
    sources = options.operands
    targets = options.values("-t --target-directory") if call.name != "rsync" else []
    if not targets:
        sources, targets = sources[:-1], sources[-1:]
    recursive = bool(options.find("-r -R -a --recursive --archive"))
    call.may_touch(sources, writes=call.name == "mv", recursive=recursive)
    call.may_touch(options.values_except(f"{valued} --exclude"), writes=False)
    call.note(
        model.CHANGES, f"{'Moves' if call.name == 'mv' else 'Copies or links'} {listed(sources)}"
    )
    call.writes(targets)
    if call.name == "mv":
        if vital := next(filter(None, map(call.survey.vital, sources)), None):
            call.note(model.FATAL, f"Moves away {vital}")
        elif any(target.text == "/dev/null" for target in targets):
            call.note(model.DESTROYS, f"Discards {listed(sources)}")
    if any(source.text == "/dev/null" for source in sources):
        call.note(model.DESTROYS, f"Empties {listed(targets)}")
    if any(flag.startswith(("--del", "--remove-s")) for flag, _ in options.flags):
        call.note(model.DESTROYS, "Deletes files to make one folder mirror another")
        if vital := next(filter(None, map(call.survey.vital, targets)), None):
            call.note(model.FATAL, f"Wipes {vital}")


def _create(call: Call) -> None:
    call.note(model.CHANGES, f"Changes files with {call.name}")
    call.may_touch(call.args)


def _tee(call: Call) -> None:
    call.writes(Options(call.args).operands)


def _permissions(call: Call) -> None:
    options = Options(call.args)
    call.may_touch(options.operands[1:] or options.operands)
    call.note(model.CHANGES, "Changes the permissions or owners of files")
    if options.find("-R --recursive"):
        call.note(model.RISKY, "Changes permissions or owners throughout a folder")
        for target in options.operands:
            top = target.text.startswith("/") and "/" not in target.text.strip("/")
            if vital := call.survey.vital(target) or (top and target.text):
                call.note(model.SEVERE, f"Changes permissions or owners throughout {vital}")


def _tar(call: Call) -> None:
    words = call.args
    if words and not words[0].text.startswith("-"):
        letters = words[0].text
        words = [Word("-" + letters.replace("f", "") + "f" * ("f" in letters)), *words[1:]]
    options = Options(words, "-f --file -C --directory --exclude")
    harmless = "-t --list -f --file -v --verbose -z -j -J --gzip --bzip2 --xz --zstd"
    archives = options.values("-f --file")
    remote = any(":" in archive.text for archive in archives)
    if (
        options.find("-t --list")
        and not remote
        and all(f in harmless.split() for f, _ in options.flags)
    ):
        call.needs_known(call.args)
        call.reads(archives)
        return
    packs = bool(options.find("-c -r -u --create --append"))
    call.exceeds("Creates an archive" if packs else "Unpacks or changes an archive")
    (call.writes if packs else call.reads)(archives)
    call.may_touch(options.operands, writes=not packs, recursive=packs)
    call.may_touch(options.values_except("-f --file --exclude"), writes=not packs)
    if options.find("--remove-files --recursive-unlink"):
        call.note(model.DESTROYS, "Deletes the files that it packs or replaces")


def _zip(call: Call) -> None:
    options = Options(call.args, "-x")
    call.note(model.CHANGES, "Creates an archive")
    call.writes(options.operands[:1])
    call.may_touch(options.operands[1:], writes=False, recursive=bool(options.find("-r")))
    if options.find("-m --move"):
        call.note(model.DESTROYS, "Deletes the files that it packs")


def _compressor(call: Call) -> None:
    options = Options(call.args)
    looks = {"-l", "-t", "-p", "-Z"} if call.name == "unzip" else {"-l", "-t", "-c", "--stdout"}
    flags = {flag for flag, _ in options.flags}
    extras = {"-v", "-q"} if call.name == "unzip" else {"-v", "-q", "-d"}
    # unzip takes what follows the archive's name as members, not as flags.
    if flags & looks and flags <= looks | extras and call.texts[0].startswith("-"):
        call.needs_known(call.args)
        call.reads(options.operands)
    else:
        call.exceeds(f"Packs or unpacks {listed(options.operands) or 'its input'}")
        call.may_touch(call.args)


RULES: dict[str, Rule] = {
    **for_each("rm unlink rimraf", _rm),
    **for_each("shred srm wipe truncate", _shred),
    **for_each("cp mv ln install rsync scp", _copy),
    **for_each("mkdir touch rmdir mktemp mkfifo patch split trash trash-put", _create),
    **for_each("chmod chown chgrp chattr setfacl", _permissions),
    **for_each("tar bsdtar", _tar),
    **for_each("unzip gzip gunzip bzip2 bunzip2 xz unxz zstd", _compressor),
    "zip": _zip,
    "dd": _dd,
    "tee": _tee,
}
