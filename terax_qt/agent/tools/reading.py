"""Tools that read and search files."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Annotated

from msgspec import Meta

from terax_qt.agent.context.instructions import folder_instructions
from terax_qt.agent.needs import Read
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.tools.base import Call, Result, Tool
from terax_qt.agent.tools.missing import require_existing
from terax_qt.agent.workspace import Place
from terax_qt.core.errors import TeraxError
from terax_qt.services.files import read_text, split_lines
from terax_qt.services.files.notebook import Notebook, is_notebook
from terax_qt.services.models.types import Image
from terax_qt.services.search.content import SearchQuery, search_content
from terax_qt.services.search.files import list_files
from terax_qt.services.search.query import split_globs
from terax_qt.services.secrets.redact import redact

MAX_LINE = 2000
MAX_ENTRIES = 500
MAX_MATCHES = 200
MAX_IMAGE_BYTES = 50_000_000
_IMAGES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}
Count = Annotated[int, Meta(ge=0)]


class _Reader(Tool):
    parallel = True

    def need(self, runtime: AgentRuntime) -> Read:
        workspace, written = runtime.workspace, getattr(self, "path", ".")
        place = workspace.locate(written)
        if place.zone == "outside" and (made := runtime.shells.sandbox.find_temporary(place.path)):
            return Read(Place(made, "inside"))
        if runtime.unsaved_text(place.path) is None:
            require_existing(workspace, place, written)
        return Read(place)


class ReadFile(_Reader):
    """Read a text file, a notebook's cells or an image. `offset` is the first line, from 1;
    `limit` is the number of lines. The line numbers in the result are not part of the file."""

    name = "read_file"
    path: str
    offset: Count = 1
    limit: Count = 2000

    def run(self, call: Call, need: Read) -> str | Result:
        runtime, path = call.context.runtime, need.place.path
        if kind := _IMAGES.get(runtime.host.paths.splitext(path)[1].lower()):
            data = runtime.host.read_bytes(path, MAX_IMAGE_BYTES + 1)
            if len(data) > MAX_IMAGE_BYTES:
                raise TeraxError(f"An image may be at most {MAX_IMAGE_BYTES:,} bytes")
            return Result(f"The image {self.path}", images=(Image(f"image/{kind}", data),))
        notes = []
        text = runtime.unsaved_text(path)
        if text is None:
            file = read_text(runtime.host, path)
            text, runtime.seen[path] = file.text, file.info
        else:
            notes.append("[This is the editor's text, which the user has not saved.]")
        notes += folder_instructions(runtime.workspace, path, call.context.instructed)
        room = max(call.context.output_limit - sum(map(len, notes)) - 200, 200)
        if is_notebook(path):
            try:
                text = Notebook(text).describe()
            except TeraxError as error:
                notes.insert(0, f"[{error}]")
        return "\n".join([self._numbered(text, room, partial(runtime.shown.add, path)), *notes])

    def _numbered(self, text: str, room: int, note_shown: Callable[[list[str]], None]) -> str:
        # A range that starts inside a private key would not be known for one.
        lines = split_lines(redact(text) if "PRIVATE KEY" in text else text)
        first = max(self.offset, 1)
        if first > len(lines):
            return f"[The file has {len(lines)} lines.]" if lines else "[The file is empty.]"
        shown: list[str] = []
        for number, line in enumerate(lines[first - 1 : first - 1 + (self.limit or 2000)], first):
            line = line.rstrip("\r\n")
            if len(line) > MAX_LINE:
                line = f"{line[:MAX_LINE]}[… {len(line) - MAX_LINE:,} more characters]"
            entry = f"{number}\t{line}"
            if (room := room - len(entry) - 1) < 0 and shown:
                break
            shown.append(entry)
        note_shown(lines[first - 1 : first - 1 + len(shown)])
        if (last := first + len(shown) - 1) < len(lines):
            shown.append(f"[Lines {first} to {last} of {len(lines)}. Go on at offset {last + 1}.]")
        return "\n".join(shown)


class ListDirectory(_Reader):
    """List a folder. Folders end in a slash."""

    name = "list_directory"
    path: str = "."

    def run(self, call: Call, need: Read) -> str:
        entries = call.context.runtime.host.list_folder(need.place.path)
        entries.sort(key=lambda info: (info.kind != "folder", info.name.casefold()))
        names = [info.name + "/" * (info.kind == "folder") for info in entries]
        return _listing(names, MAX_ENTRIES, "The folder is empty.")


class FsSearch(_Reader):
    """Find files by name: a few letters of the path, or a glob such as `*.py`. Ignored files are
    left out."""

    name = "fs_search"
    query: Annotated[str, Meta(min_length=1, max_length=1000)]

    def run(self, call: Call, need: Read) -> str:
        workspace = call.context.runtime.workspace
        batches = list_files(workspace.host, workspace.root, call.cancel)
        files = [path for batch in batches for path in batch]
        if set(self.query) & set("*?"):
            import pathspec

            from terax_qt.services.search.query import expand_globs

            globs = pathspec.GitIgnoreSpec.from_lines(expand_globs([self.query]))
            found = sorted(globs.match_files(files))[: MAX_MATCHES * 2]
        else:
            from terax_qt.services.search.fuzzy import FuzzyIndex

            found = [match.path for match in FuzzyIndex(files).search(self.query, 50, call.cancel)]
        join = workspace.host.paths.join
        found = [path for path in found if workspace.is_open(join(workspace.root, path))]
        return _listing(found, MAX_MATCHES, "No file matches.")


class FsGrep(_Reader):
    """Search the text of files for a regular expression; an all-lowercase one ignores case. `glob`
    narrows the files (`*.py`, `src/**`), and `path` is a folder or file to search instead of the
    whole workspace."""

    name = "fs_grep"
    pattern: str
    glob: str = ""
    path: str = "."

    def run(self, call: Call, need: Read) -> str:
        workspace, folder = call.context.runtime.workspace, need.place.path
        host, globs = workspace.host, split_globs(self.glob)
        if (info := host.stat(folder)) and info.kind == "file":
            name = "".join(f"[{letter}]" if letter in "*?[" else letter for letter in info.name)
            folder, globs = host.paths.dirname(folder), (f"./{name}",)
        query = SearchQuery(self.pattern, True, self.pattern != self.pattern.lower(), include=globs)
        lines: list[str] = []
        with closing(search_content(host, folder, query, call.cancel)) as batches:
            for hit in (hit for batch in batches for hit in batch):
                path = host.paths.join(folder, *hit.path.split("/"))
                if workspace.is_open(path) or path == need.place.path:
                    lines.append(f"{workspace.show(path)}:{hit.line}: {hit.text}")
                if len(lines) > MAX_MATCHES:
                    break
        return _listing(lines, MAX_MATCHES, "Nothing matches.")


def _listing(lines: list[str], limit: int, if_empty: str) -> str:
    more = [f"[Only the first {limit} are shown.]"] if len(lines) > limit else []
    return "\n".join(lines[:limit] + more) or if_empty
