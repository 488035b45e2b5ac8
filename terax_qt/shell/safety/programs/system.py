"""Programs that act on disks, processes and the machine as a whole."""

from typing import NamedTuple

from terax_qt.shell.safety import model
from terax_qt.shell.safety.programs.call import Call, Options, Rule, for_each
from terax_qt.shell.safety.survey import is_disk


class Shows(NamedTuple):
    """A program that reports on something, and with other arguments changes it."""

    subject: str
    unsafe: str = ""  # flags that change it
    valued: str = ""
    operands: int = 0  # more than this many change it

    def __call__(self, call: Call) -> None:
        options = Options(call.args, self.valued)
        operands = [word for word in options.operands if not word.text.startswith("+")]
        call.needs_known(call.args)
        call.reads(options.values("-f -r --file"))
        sets = call.name == "sysctl" and any("=" in text for text in call.texts)
        if options.find(self.unsafe) or len(operands) > self.operands or sets:
            call.exceeds(f"Changes {self.subject}", model.RISKY)
            call.may_touch(call.args)


def _format(call: Call) -> None:
    if call.texts in (["--help"], ["--version"], ["-V"]):
        return
    targets = Options(call.args, "-t -L -b -n").operands
    images = targets and all(t.literal and t.text.endswith((".img", ".raw")) for t in targets)
    call.may_touch(targets)
    call.note(model.DESTROYS if images else model.FATAL, f"Formats a disk with {call.name}")


def _partition(call: Call) -> None:
    words = {text.lower() for text in call.texts}
    erasing = {"-a", "--all", "-z", "--zap", "--zap-all", "--clear", "--delete", "mklabel", "rm"}
    erasing |= {"luksformat", "erase", "format", "sanitize", "--security-erase"}
    erasing |= {"erasedisk", "erasevolume", "zerodisk", "randomdisk", "secureerase", "reformat"}
    erasing |= {"partitiondisk", "deletecontainer", "-af", "-fa", "-w"}
    if words & erasing:
        call.note(model.FATAL, f"Erases a disk with {call.name}")
    elif words & {"-l", "--list", "list", "info", "print", "status"}:
        call.exceeds(f"Opens disks with {call.name}", model.UNKNOWN)
    else:
        call.note(model.SEVERE, f"Changes disks or volumes with {call.name}")


def _kill(call: Call) -> None:
    if call.texts == ["-l"]:
        return
    everything = call.name == "kill" and len(call.texts) > 1 and call.texts[-1] in ("-1", "1")
    if everything or call.name == "killall5":
        call.note(model.SEVERE, "Ends every process")
    else:
        call.note(model.RISKY, "Ends processes")


def _crontab(call: Call) -> None:
    options = Options(call.args, "-u")
    if options.find("-r"):
        call.note(model.DESTROYS, "Deletes all scheduled jobs")
    elif call.texts != ["-l"]:
        call.exceeds("Replaces the scheduled jobs", model.RISKY)


def _screen(call: Call) -> None:
    if call.texts not in (["-ls"], ["-list"], ["-v"], ["--version"]):
        call.exceeds("Starts or controls a screen session", model.UNKNOWN)
        call.may_touch(call.args)


def _ip(call: Call) -> None:
    words = [
        text for text in call.texts if text not in ("-4", "-6", "-br", "-brief", "-c", "-s", "-j")
    ]
    objects = ("a", "addr", "address", "r", "route", "l", "link", "n", "neigh", "rule")
    call.needs_known(call.args)
    if not words or words[0] not in objects or words[1:2] not in ([], ["show"], ["list"], ["get"]):
        call.exceeds("Changes the network set-up", model.RISKY)


def _severe(reason: str) -> Rule:
    return lambda call: call.note(model.DESTROYS + 5, f"{reason}: {call.name}")


def _raw_writer(call: Call) -> None:
    call.note(model.UNKNOWN, f"Runs {call.name}, which may change things")
    call.may_touch(call.args)
    if call.texts and is_disk(call.texts[-1]):
        call.note(model.FATAL, f"Overwrites the disk {call.texts[-1]}")


RULES: dict[str, Rule] = {
    **for_each("mkfs mke2fs mkswap mkdosfs mkntfs blkdiscard", _format),
    **for_each(
        "fdisk sfdisk cfdisk gdisk sgdisk parted wipefs diskutil cryptsetup nvme hdparm badblocks "
        "lvremove vgremove pvremove pvcreate mdadm",
        _partition,
    ),
    **for_each("ddrescue dcfldd nwipe scrub", _raw_writer),
    **for_each("kill pkill killall killall5", _kill),
    **for_each("shutdown reboot halt poweroff init telinit", _severe("Stops the machine")),
    **for_each("userdel deluser groupdel passwd chpasswd", _severe("Changes accounts")),
    "crontab": _crontab,
    "screen": _screen,
    "ip": _ip,
    "date": Shows("the clock", "-s --set", "-d --date -r -f --file -v -I"),
    "hostname": Shows("the machine's name", "-F -b --file --boot"),
    "ifconfig": Shows("the network set-up", operands=1),
    "mount": Shows("what is mounted", "-a --all --source --target -L -U -o --options", "-t -o"),
    "history": Shows("the shell's history", "-c -d -w -a -r -n -s -p", operands=1),
    "sysctl": Shows("kernel settings", "-w -p -f --write --load --system", operands=9),
    "ss": Shows("open connections", "-K -D -F --kill --diag --filter", operands=99),
    "dmesg": Shows(
        "the kernel's log",
        "-c -C -D -E -n -F --clear --read-clear --console-off --console-on --console-level",
    ),
    "journalctl": Shows(
        "the system's logs",
        "--vacuum-size --vacuum-time --vacuum-files --rotate --flush --sync --setup-keys "
        "--relinquish-var --smart-relinquish-var --update-catalog --cursor-file",
        operands=99,
    ),
    "man": Shows("how pages are shown", "-P -H -C -l -X --pager --html --config-file", operands=2),
}
