"""`{files}` in a template: the limits of a phrase as a search for files, and in words."""

from typing import Any

from terax_qt.shell.intent.amounts import DAY, Age, Period, Size, midnight
from terax_qt.shell.intent.quoting import Quoter, escape_glob
from terax_qt.shell.intent.values import Path

_NAMING = ("kinds", "name", "prefix", "suffix", "part")
_FOR_GREP = {"root", "kinds", "name", "excluded"}
_NARROWING = {*_NAMING, "empty", "hidden", "executable", "text"}
_NARROWING |= {"over", "under", "period", "since", "newer", "older"}
SLOTS = _NARROWING | _FOR_GREP | {"entry", "shallow"}
MODES = ("", "plain", "work", "some", "trees", "grep")


class Unfit(Exception):
    """This template cannot express what was said."""


class FileSet:
    """The files that a phrase selects. A mode says what the template can take.

    "" takes anything. `plain` takes files alone, and `work` also leaves `.git` out. `some`, for
    templates that change things, also needs a limit, and takes empty folders and links too.
    `trees` takes folders picked by name. `grep` gives the arguments of a recursive grep.
    """

    def __init__(
        self, slots: dict[str, Any], mode: str, quoter: Quoter, target: Path | None
    ) -> None:
        self.slots = {name: value for name, value in slots.items() if name in SLOTS}
        self._mode, self._quoter, self._target = mode, quoter, target
        self._root: str = slots.get("root", Path(".")).text
        self._entry = str(slots.get("entry", "file")).removesuffix("s")
        self._skips_git = mode in ("work", "some", "trees", "grep")
        folders, narrowed = self._entry == "folder", self.slots.keys() & _NARROWING
        fits = {
            "": True,
            "some": (narrowed or self._root != ".") and (not folders or "empty" in slots),
            "trees": folders and "name" in slots and "excluded" not in slots,
            "grep": self.slots.keys() <= _FOR_GREP and not {"kinds", "name"} <= slots.keys(),
        }
        if not fits.get(mode, self._entry == "file"):
            raise Unfit
        if folders and self.slots.keys() & {"over", "under", "text", "kinds", "executable"}:
            raise Unfit  # find would test the folder's entry, not what it holds
        if any("/" in glob for globs in self._globs() for glob in globs):
            raise Unfit

    def command(self) -> str:
        if self._quoter.dialect == "powershell":
            return " | ".join([self._listing(), *self._filters()])
        return " ".join(self._grep() if self._mode == "grep" else self._find())

    def description(self) -> str:
        slots = self.slots
        traits = [name for name in ("empty", "hidden", "executable") if name in slots]
        words = ["the", *traits, f"{self._entry}s"]
        if globs := self._globs():
            words.append("named " + " and ".join(" or ".join(each) for each in globs))
        words.append("in" if "shallow" in slots else "under")
        words.append("this folder" if self._root == "." else self._root)
        wording = {
            "over": "larger than {}",
            "under": "smaller than {}",
            "period": "changed {}",
            "since": "changed since {}",
            "newer": "changed in the last {}",
            "older": "not changed for {}",
            "text": "holding “{}”",
        }
        clauses = [text.format(slots[name]) for name, text in wording.items() if name in slots]
        if excluded := [glob for glob, _ in self._excluded()]:
            clauses.append(f"except {' and '.join(excluded)}")
        return " ".join(words) + (f" ({', '.join(clauses)})" if clauses else "")

    def _globs(self) -> list[tuple[str, ...]]:
        """A name must match one of each."""
        slots = self.slots
        globs = [slots["kinds"]] if "kinds" in slots else []
        if name := slots.get("name"):
            globs.append((_as_glob(name.text if isinstance(name, Path) else name),))
        forms = {"prefix": "{}*", "suffix": "*{}", "part": "*{}*"}
        return globs + [(f.format(escape_glob(slots[n])),) for n, f in forms.items() if n in slots]

    def _excluded(self) -> list[tuple[str, bool]]:
        """Each glob, and whether it may be a folder."""
        return [
            (_as_glob(each.text.removeprefix("./").rstrip("/")), not each.is_file)
            if isinstance(each, Path)
            else (each, False)
            for each in self.slots.get("excluded", ())
        ]

    def _find(self) -> list[str]:
        slots, word, gnu = self.slots, self._quoter.word, self._quoter.dialect == "gnu"
        words = ["find", self._quoter.path(self._root)]
        words += ["-mindepth 1"] * (self._entry == "folder") + ["-maxdepth 1"] * (
            "shallow" in slots
        )
        words.append(f"-type {'d' if self._entry == 'folder' else self._entry[0]}")
        for globs in self._globs():
            test = "-iname" if globs is slots.get("kinds") else "-name"
            either = " -o ".join(f"{test} {word(glob)}" for glob in globs)
            words.append(f"\\( {either} \\)" if len(globs) > 1 else either)
        executable = "-executable" if gnu else "-perm -u+x"
        traits = {"empty": "-empty", "hidden": "-name '.*'", "executable": executable}
        words += [test for name, test in traits.items() if name in slots]
        if "over" in slots:
            count, power = slots["over"].scaled()
            words.append(f"-size +{count}{'ckMG'[power]}")
        if "under" in slots:  # find rounds up to the unit, so `-1M` would match only empty files
            words.append(f"-size -{slots['under'].bytes}c")
        words += self._find_times(gnu)
        for glob, may_be_folder in self._excluded():
            by_name = f"-{'i' * glob.startswith('*.')}name {word(glob)}"
            words.append(f"! -path {word(f'*/{glob}')}" if "/" in glob else f"! {by_name}")
            words += [f"! -path {word(f'*/{glob}/*')}"] * may_be_folder
        words += ["! -path '*/.git/*'"] * self._skips_git
        target = self._target.text.removeprefix("./").rstrip("/") if self._target else ""
        if self._root == "." and target[:1] not in "./~":  # or find meets what it put there
            words.append(f"! -path {word(f'./{escape_glob(target)}/*')}")
        if "text" in slots:
            words.append(f"-exec grep -qIF -e {word(slots['text'])} {{}} ';'")
            words += ["-print"] * (not self._mode)
        return words

    def _find_times(self, gnu: bool) -> list[str]:
        words = []
        for name in ("period", "since"):
            if period := self.slots.get(name):
                words.append(f"-newermt '{midnight(period.start)}'")
                if name == "period" and period.end is not None:
                    words.append(f"! -newermt '{midnight(period.end)}'")
        for name, sign in (("newer", "-"), ("older", "+")):
            if age := self.slots.get(name):
                days, rest = divmod(age.minutes, DAY)
                # GNU find drops the fraction of a day, so `+6` is what is older than 7 days.
                count = f"{days - (sign == '+')}" if gnu else f"{days}d"
                words.append(f"-mmin {sign}{age.minutes}" if rest else f"-mtime {sign}{count}")
        return words

    def _grep(self) -> list[str]:
        word = self._quoter.word
        words = [f"--include={word(glob)}" for globs in self._globs() for glob in globs]
        for glob, may_be_folder in self._excluded():
            if "/" in glob:
                raise Unfit
            words += [f"--exclude={word(glob)}", *[f"--exclude-dir={word(glob)}"] * may_be_folder]
        words += ["--exclude-dir=.git"] * (not self.slots.get("root", Path("")).is_file)
        return [*words, self._quoter.path(self._root)]

    def _listing(self) -> str:
        entry = {"file": "-File", "folder": "-Directory", "link": "-Attributes ReparsePoint"}
        depth = "" if "shallow" in self.slots else " -Recurse"
        root = self._quoter.path(self._root)
        return f"Get-ChildItem -LiteralPath {root}{depth} -Force {entry[self._entry]}"

    def _filters(self) -> list[str]:
        slots, word = self.slots, self._quoter.word
        if "executable" in slots:
            raise Unfit
        tests = []
        for globs in self._globs():
            likes = [f"Name -like {word(glob.replace('`', '``'))}" for glob in globs]
            either = " -or ".join(f"$_.{like}" for like in likes)
            tests.append(f"{{ {either} }}" if len(likes) > 1 else likes[0])
        if "empty" in slots:
            bare = "{ -not $_.GetFileSystemInfos() }"
            tests.append(bare if self._entry == "folder" else "Length -eq 0")
        tests += ["Attributes -match Hidden"] * ("hidden" in slots)
        for name, value in slots.items():
            if isinstance(value, Size):
                tests.append(f"Length {'-gt' if name == 'over' else '-lt'} {value.bytes}")
            elif isinstance(value, Age):
                test = "-gt" if name == "newer" else "-lt"
                tests.append(f"LastWriteTime {test} (Get-Date).AddMinutes(-{value.minutes})")
            elif isinstance(value, Period):
                tests.append(f"LastWriteTime -ge (Get-Date).Date.AddDays(-{value.start})")
                if name == "period" and value.end is not None:
                    tests.append(f"LastWriteTime -lt (Get-Date).Date.AddDays(-{value.end})")
        for glob, may_be_folder in [*self._excluded(), *[(".git", True)] * self._skips_git]:
            within = f"/{glob}".replace("`", "``").replace("/", "[\\/]")
            tests.append(f"FullName -notlike {word(f'*{within}')}")
            tests += [f"FullName -notlike {word(f'*{within}[{chr(92)}/]*')}"] * may_be_folder
        if "text" in slots:
            search = f"Select-String -Quiet -SimpleMatch -CaseSensitive {word(slots['text'])}"
            tests.append(f"{{ $_ | {search} }}")
        return [f"Where-Object {test}" for test in tests]


def _as_glob(text: str) -> str:
    return text if "*" in text else escape_glob(text)
