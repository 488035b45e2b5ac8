"""Collects what a command would do while its parts are visited."""

import posixpath
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from terax_qt.shell.safety import model
from terax_qt.shell.safety.model import NamedPath
from terax_qt.shell.safety.secret_paths import holds_secrets, pattern_secret_reason, secret_reason
from terax_qt.shell.safety.values import SOME, Flow, TooComplex, Word

MAX_STEPS = 20_000
MAX_FOLDERS = 16
_UNKNOWN_HOME = "/home/~"
_SINKS = ("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2")
_DISKS = ("sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "mapper/", "md", "dm-", "ada")
_STARTUP_FILES = (".bashrc", ".bash_profile", ".profile", ".zshrc", ".zshenv", "config.fish")
_SYSTEM_FOLDERS = ("/etc/", "/usr/", "/bin/", "/sbin/", "/lib/", "/boot/", "/proc/", "/sys/")


class Finding(NamedTuple):
    """One risk in a command."""

    score: int
    reason: str
    # The index of the step that an allow entry must match to lift it; None when nothing can.
    step: int | None = None


class Invocation:
    """One program with its arguments. An allow entry for it is its first `prefix` words."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.argv = tuple(word.text for word in words)
        self.prefix = 1
        self.shortest_entry = 1  # entries with fewer words do not lift it
        self.glue = False  # such as `cd` or `timeout`: needs no entry of its own
        self.score = 0


class Survey:
    """The state of one check. The visitors call each other through it, since commands nest."""

    def __init__(
        self,
        cwd: str | None,
        home: str | None,
        visit_script: Callable[["Survey", str, Flow], Flow],
        visit_program: Callable[["Survey", list[Word], Flow], Flow],
    ) -> None:
        self.script = partial(visit_script, self)
        self.program = partial(visit_program, self)
        self.home = (home or _UNKNOWN_HOME).replace("\\", "/").rstrip("/") or "/"
        # Where the shell may stand by now, likeliest first: a `cd` can fail or be skipped.
        self.folders = [(cwd or ".").replace("\\", "/")]
        self.variables: dict[str, list[Word]] = {"HOME": [Word(self.home)], "IFS": [Word(" ")]}
        self.downloads: set[str] = set()
        self.findings: list[Finding] = []
        self.steps: list[Invocation] = []
        self.paths: dict[NamedPath, None] = {}
        self.secret = False
        self.alters_shell = False
        self.depth = 0
        self._spent = 0

    def spend(self, amount: int = 1) -> None:
        self._spent += amount
        if self._spent > MAX_STEPS:
            raise TooComplex(f"expands to more than {MAX_STEPS} words")

    def note(self, score: int, reason: str, step: int | None = None) -> None:
        self.findings.append(Finding(score, reason, step))

    def in_subshell(self, visit: Callable[[], Flow]) -> Flow:
        folders, variables = self.folders, dict(self.variables)
        flow = visit()
        self.folders, self.variables = folders, variables
        return flow

    def may_also_be_in(self, folders: list[str]) -> None:
        self.folders = list(dict.fromkeys(self.folders + folders))
        if len(self.folders) > MAX_FOLDERS:
            del self.folders[MAX_FOLDERS:]
            self.note(model.UNKNOWN, "Changes folder too often to be checked")

    def locate(self, text: str) -> list[str]:
        """Every place that a path may mean, likeliest first."""
        if text[1:3] == ":/" or text.startswith("/"):
            return [posixpath.normpath(text).replace("//", "/")]
        return [
            posixpath.normpath(f"{folder}/{text}").replace("//", "/") for folder in self.folders
        ]

    def shown(self, path: str) -> str:
        inside = f"{path}/".startswith(f"{self.home}/")
        return "~" + path[len(self.home) :] if inside else path

    def name(self, word: Word, writes: bool = False, recursive: bool = False) -> None:
        """Record a word that may be a path."""
        if not word.text or word.text == "-" or word.text in _SINKS:
            return
        for path in self.locate(word.text):
            self.spend()
            given = self.shown(path) if self.home == _UNKNOWN_HOME else path
            if not word.unknown:
                self.paths[NamedPath(given.replace(SOME, "*"), writes, word.glob, recursive)] = None
            if kind := (pattern_secret_reason if word.glob else secret_reason)(path):
                self.touch_secret(f"Touches a secret path: {self.shown(word.text)} is {kind}")
            elif path.startswith(("/dev/tcp/", "/dev/udp/")):
                self.note(model.RISKY, f"Opens a network connection through {path}")
            elif recursive:
                self._read_tree(path.rstrip("*") if word.glob else path)

    def write(self, word: Word, step: int | None = None) -> None:
        """Record a file that would be written."""
        if word.text in _SINKS:
            return
        self.name(word, writes=True)
        path = self.locate(word.text)[0]
        shown = self.shown(word.text)
        if is_disk(path):
            self.note(model.FATAL, f"Overwrites the disk {path}")
        elif path.startswith(_SYSTEM_FOLDERS):
            self.note(model.DESTROYS, f"Writes to the system file {path}", step)
        elif path.endswith(_STARTUP_FILES) or "/.git/hooks/" in f"/{path}":
            self.note(model.RISKY, f"Writes to {shown}, which is run automatically later")
        else:
            self.note(model.CHANGES, f"Writes to {shown}", step)

    def touch_secret(self, reason: str) -> None:
        self.secret = True
        self.note(model.SECRET, reason)

    def vital(self, word: Word) -> str | None:
        """ "the root folder" or "the home folder", if the word is one or all that is in one."""
        path = self.locate(word.text)[0]
        while word.glob and "/" in path and _matches_all(path.rpartition("/")[2]):
            path = path.rpartition("/")[0] or "/"
        parts = path.lower().rstrip("/").split("/")
        drive = len(parts[0]) == 2 and parts[0].endswith(":")
        if parts[0] and not drive:
            return None
        if len(parts) == 1:
            return "the root folder"
        holds_home = f"{self.home.lower()}/".startswith("/".join(parts) + "/")
        homes = parts[1] in ("home", "users") and len(parts) <= 3
        return "the home folder" if holds_home or homes or parts[1:] == ["root"] else None

    def _read_tree(self, folder: str) -> None:
        if vital := self.vital(Word(folder)):
            self.touch_secret(f"Reads all of {vital}, secret paths included")
        elif holds_secrets(folder, self.home):
            self.note(model.RISKY, f"Reads all of {self.shown(folder)}, which may hold secrets")


def is_disk(path: str) -> bool:
    on_windows = "physicaldrive" in path.lower()
    return on_windows or (path.startswith("/dev/") and path[5:].startswith(_DISKS))


def _matches_all(name: str) -> bool:
    return "*" in name and not name.strip("*?.[]!^")
