"""The list of commits, streamed from `git log` and kept as raw records until a row is shown."""

import re
import shlex
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import lru_cache
from typing import Literal, NamedTuple

from terax_qt.core.cancel import Cancel
from terax_qt.services.git.graph import Lanes, Node, Row
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.runner import GitRunner

PAGE_ROWS = 128
_FORMAT = "%H %P%n%D%n%at%n%aN%n%s"
_EVERYTHING = ("--branches", "--remotes", "--tags")
_REF_KINDS: dict[str, Literal["branch", "remote", "tag"]] = {
    "heads": "branch",
    "remotes": "remote",
    "tags": "tag",
}
_BRANCH = re.compile(rb"refs/(?:heads|remotes/[^/]+)/(?!HEAD\b)([^,]+)")


class Ref(NamedTuple):
    """A branch or tag that points at a commit."""

    kind: Literal["head", "branch", "remote", "tag"]
    name: str


class Commit(NamedTuple):
    """One row of the history."""

    id: str
    refs: list[Ref]
    time: int
    author: str
    subject: str
    merge: bool


class HistoryQuery(NamedTuple):
    """Which commits to list."""

    text: str = ""  # in the message, the author or the start of the hash
    author: str = ""
    path: str = ""  # any part of a path
    file: str = ""  # exactly this file or folder, followed across renames
    all_branches: bool = True

    def with_search(self, typed: str) -> "HistoryQuery":
        """Understands `author:NAME` and `path:PART`, with double quotes round spaces."""
        lexer = shlex.shlex(typed + '"' * (typed.count('"') % 2), posix=True)
        lexer.whitespace_split, lexer.quotes, lexer.escape, lexer.commenters = True, '"', "", ""
        found: dict[str, str] = {}
        words = []
        for word in lexer:
            key, colon, value = word.partition(":")
            if colon and key.lower() in ("author", "path"):
                found[key.lower()] = value
            else:
                words.append(word)
        author, path = found.get("author", ""), found.get("path", "").replace("\\", "/")
        return self._replace(text=" ".join(words), author=author, path=path)

    @property
    def connected(self) -> bool:
        """Whether every parent is among the results, so that edges can be drawn."""
        return not (self.text or self.author or self.file)


class History:
    """The commits of one query.

    One thread runs `load`; another may read the rows below `len` meanwhile.
    """

    def __init__(self, query: HistoryQuery) -> None:
        self.query = query
        self._records: list[bytes] = []
        self._checkpoints: list[Lanes] = []
        self._page = lru_cache(maxsize=8)(self._lay_out)

    def __len__(self) -> int:
        return len(self._records)

    def load(self, repository: Repository, cancel: Cancel, on_growth: Callable[[], object]) -> None:
        lanes = Lanes()
        with closing(_batches(repository, self.query, cancel)) as batches:
            for records in batches:
                for number, record in enumerate(records, len(self._records)):
                    if not number % PAGE_ROWS:
                        self._checkpoints.append(lanes.copy())
                    lanes.place(*self._node(record))
                self._records += records
                on_growth()

    def commit(self, index: int) -> Commit:
        text = self._records[index].decode(errors="replace")
        ids, refs, time, author, subject = text.split("\n", 4)
        commit_id, *parents = ids.split()
        return Commit(commit_id, _refs(refs), int(time or 0), author, subject, len(parents) > 1)

    def row(self, index: int) -> Row:
        page, offset = divmod(index, PAGE_ROWS)
        return self._page(page, min(len(self._records), (page + 1) * PAGE_ROWS))[offset]

    def find(self, commit_id: str, start: int = 0) -> int | None:
        wanted, records = commit_id.encode(), self._records
        return next((i for i in range(start, len(records)) if records[i].startswith(wanted)), None)

    def _lay_out(self, page: int, end: int) -> list[Row]:
        nodes = map(self._node, self._records[page * PAGE_ROWS : end])
        return list(self._checkpoints[page].copy().rows(nodes))

    def _node(self, record: bytes) -> Node:
        ids, refs, _ = record.split(b"\n", 2)
        commit, *parents = ids.split()
        names = _BRANCH.findall(refs) if refs else None
        branch = (
            min(names, key=lambda name: (name not in (b"main", b"master"), name)) if names else b""
        )
        return commit, parents if self.query.connected else (), branch


def _batches(
    repository: Repository, query: HistoryQuery, cancel: Cancel
) -> Generator[list[bytes], None, None]:
    git = repository.git
    shape = _FORMAT + ("%x01%aE%n%b" if query.text else "")
    options = [f"--format={shape}", "-z", "--date-order", "--decorate=full", "--encoding=UTF-8"]
    options += ["--no-show-signature", "--no-color", "--ignore-missing", "HEAD"]
    if query.all_branches and not query.file:
        options += _EVERYTHING
    if query.author:
        options += ["--fixed-strings", "--regexp-ignore-case", f"--author={query.author}"]
    if query.file:
        options += ["--follow", "--", query.file]
    elif query.path:
        git = GitRunner(git.host, git.folder, git.trusted, {"GIT_LITERAL_PATHSPECS": None})
        part = re.sub(r"[*?\[]", r"\\\g<0>", query.path.removeprefix("./"))
        options += ["--no-follow", "--parents", "--", f":(icase)*{part}*"]
    else:
        options += ["--"]
    rest = b""
    with closing(git.stream("log", *options, cancel=cancel)) as chunks:
        for chunk in chunks:
            *records, rest = (rest + chunk).split(b"\0")
            if records := list(_matching(records, query.text)) if query.text else records:
                yield records


def _matching(records: list[bytes], text: str) -> Iterator[bytes]:
    words = text.casefold().split()
    for record in records:
        ids, _, _, prose = record.decode(errors="replace").casefold().split("\n", 3)
        if all(word in prose or (len(word) >= 4 and ids.startswith(word)) for word in words):
            yield record.partition(b"\x01")[0]


def _refs(decoration: str) -> list[Ref]:
    refs = []
    for entry in filter(None, decoration.split(", ")):
        parts = entry.rpartition(" ")[2].split("/", 2)
        if entry.startswith("HEAD"):
            refs.append(Ref("head", parts[-1]))
        elif len(parts) == 3 and parts[1] in _REF_KINDS and not parts[2].endswith("/HEAD"):
            refs.append(Ref(_REF_KINDS[parts[1]], parts[2]))
    return refs
