"""What a slot of each type can read at a position in a phrase.

A reader yields where the value ends, the value, and its doubt. Doubt is the price of taking a
plain word for a name, so that a reading which knows the word wins.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from terax_qt.shell.intent import amounts
from terax_qt.shell.intent.phrase import Phrase
from terax_qt.shell.intent.tokens import is_chinese

Reading = tuple[int, object, int]
Reader = Callable[[Phrase, int], Iterable[Reading]]
GUESS = 5
MAX_LIST = 12


class Path(NamedTuple):
    """A path that a phrase names."""

    text: str
    is_file: bool = False  # as far as its looks tell


class Meaning(str):
    """The value of a slot that only records which word was said."""


def _chunk(phrase: Phrase, start: int) -> Iterator[tuple[int, str]]:
    """Chinese text that blanks set apart, as in `删除 报告.txt`."""
    if not (start < phrase.size and phrase.tokens[start].spaced and phrase.key(start)):
        return
    end = start + 1
    while phrase.key(end) not in ("", ",") and not phrase.tokens[end].spaced:
        end += 1
    text = "".join(token.text for token in phrase.tokens[start:end])
    if any(map(is_chinese, text)):
        yield end, text


def _single(phrase: Phrase, start: int) -> str:
    """One token that could be a name, or nothing."""
    text = phrase.tokens[start].text if start < phrase.size else ""
    quoted = text and not phrase.key(start)
    return text if quoted or not (text in ",，、" or is_chinese(text[0])) else ""


def _quoted(phrase: Phrase, start: int) -> Iterator[Reading]:
    if start < phrase.size and not phrase.key(start):
        yield start + 1, phrase.tokens[start].text, 0


def _code(phrase: Phrase, start: int) -> Iterator[Reading]:
    """Text that is plainly not English: quoted, TODO, useState, snake_case."""
    yield from _quoted(phrase, start)
    text = _single(phrase, start) if phrase.key(start) else ""
    odd = text[1:] != text[1:].lower() or "_" in text or "(" in text
    if odd and not (phrase.key(start - 1) and phrase.tokens[0].text.isupper()):
        yield start + 1, text.removesuffix("s") if text[:-1].isupper() else text, 3


def _text(phrase: Phrase, start: int) -> Iterator[Reading]:
    yield from _quoted(phrase, start)
    grammar = phrase.ends(start, "filler", "reserved", "in", "files", "these", "and", "or", "to")
    if phrase.key(start) and (text := _single(phrase, start)) and not grammar:
        code = [*_code(phrase, start)]
        yield from code or [(start + 1, text, GUESS * (1 + phrase.is_known(start)))]
    for end, text in _chunk(phrase, start):
        if end < phrase.size or len(text) <= 4:
            yield end, text, 3 * GUESS


def _word(phrase: Phrase, start: int) -> Iterator[Reading]:
    """The name of a branch, a program or a container."""
    text = _single(phrase, start)
    if not text or text[0] == "-" or "*" in text:
        return
    if not phrase.key(start):
        yield start + 1, text, 0
    elif not (phrase.is_known(start) or text.isdigit() or "'" in text):
        yield start + 1, text, GUESS
    elif phrase.ends(start, "usual_name"):
        yield start + 1, text, 2 * GUESS


def _trunk(phrase: Phrase, start: int) -> Iterator[Reading]:
    yield from ((end, phrase.key(start), 0) for end in phrase.ends(start, "usual_branch"))


def _has_ending(text: str) -> bool:
    return bool(re.search(r"[^/.]\.[A-Za-z0-9]*[A-Za-z]\w*(\.\d+)?$", text))


def _bare_path(phrase: Phrase, start: int) -> Iterator[tuple[int, Path, int]]:
    text, quoted = _single(phrase, start), not phrase.key(start)
    if not quoted and _are_alternatives(phrase, start):
        return
    if text and (quoted or not ({*text} & {*"*?$"} or "://" in text)):
        is_file = _has_ending(text) or bool(phrase.ends(start, "usual_file"))
        looks = is_file or {*text} & {*"/\\_"} or text[0] in ".~"
        # `.txt` is an ending, `.gitignore` a file, and `.env` either.
        ending = text[0] == "." and text[1:].lower() in _known_endings(phrase)
        if quoted or (looks and not ending and phrase.key(start) != "tar.gz"):
            dotfile = text[0] == "." and text[1:].isalpha() and len(text) > 5
            yield start + 1, Path(text, is_file or dotfile), 0
        elif looks or text in phrase.names:
            yield from [] if ending else [(start + 1, Path(text), GUESS)]
    for end, text in _chunk(phrase, start):
        if _has_ending(text) or text in phrase.names:
            yield end, Path(text, _has_ending(text)), 3 * GUESS


def _are_alternatives(phrase: Phrase, start: int) -> bool:
    """Whether a slash means "or", as in `normal/regular files` and `files/folders`."""
    words = phrase.key(start).split("/")
    if len(words) < 2 or not all(map(str.isalpha, words)):
        return False
    meanings = [
        {meaning for keys, meaning in phrase.library.words.get(word, ()) if len(keys) == 1}
        for word in words
    ]
    is_english = all(meanings) or phrase.key(start + 1) in ("files", "folders", "directories")
    is_usual = "usual_folder" in meanings[0]
    return (
        is_english and not is_usual and phrase.tokens[start].text.split("/")[0] not in phrase.names
    )


def _known_endings(phrase: Phrase) -> set[str]:
    return {ending for endings in phrase.library.endings.values() for ending in endings}


def _path(phrase: Phrase, start: int) -> Iterator[tuple[int, Path, int]]:
    """With or without a word that says what it is: `the file a.txt`, `build folder`."""
    for begin in [start, *phrase.ends(start, "file", "folder")]:
        for end, path, doubt in _bare_path(phrase, begin):
            yield end, path, doubt
            if begin == start:
                yield from ((after, path, doubt) for after in phrase.ends(end, "file", "folder"))
    for end, text, _ in _folder_name(phrase, start):
        yield from ((after, Path(str(text)), 3) for after in phrase.ends(end, "folder"))
    for begin in phrase.ends(start, "folder"):
        for named in [begin, *phrase.ends(begin, "named")]:
            yield from ((end, Path(str(text)), 3) for end, text, _ in _folder_name(phrase, named))


def _folder_name(phrase: Phrase, start: int) -> Iterator[Reading]:
    if phrase.ends(start, "usual_folder"):
        yield start + 1, phrase.tokens[start].text, GUESS
    else:
        yield from (each for each in _word(phrase, start) if "/" not in str(each[1]))


def _place(phrase: Phrase, start: int) -> Iterator[tuple[int, Path, int]]:
    """Also a folder that is merely likely to exist."""
    yield from _path(phrase, start)
    for end, place in phrase.family(start, "place:"):
        if phrase.tokens[start].text not in phrase.names:
            yield end, Path(place), 1
    if phrase.ends(start, "usual_folder"):
        yield start + 1, Path(phrase.tokens[start].text), GUESS


def _folder(phrase: Phrase, start: int) -> Iterator[Reading]:
    """A place whose name does not look like a file's."""
    yield from (each for each in _place(phrase, start) if not _has_ending(each[1].text))


def _name(phrase: Phrase, start: int) -> Iterator[Reading]:
    """Of something that need not exist yet."""
    yield from _bare_path(phrase, start)
    yield from ((end, Path(str(text)), doubt) for end, text, doubt in _folder_name(phrase, start))


def _filename(phrase: Phrase, start: int) -> Iterator[Reading]:
    for end, path, doubt in _path(phrase, start):
        if path.is_file or not phrase.key(start) or phrase.key(start) == ".ds_store":
            yield end, path, doubt + 2 * (not path.is_file)


def _listed(one: Reader, *joiners: str) -> Reader:
    def read(phrase: Phrase, start: int, room: int = MAX_LIST) -> Iterator[Reading]:
        for end, value, doubt in dict.fromkeys(one(phrase, start)):
            items = value if type(value) is tuple else (value,)
            yield end, items, doubt
            joined = phrase.ends(end, *joiners)
            joined += [after for each in joined for after in phrase.ends(each, *joiners)]
            for following in joined if room else ():
                for last, rest, more in read(phrase, phrase.after_article(following), room - 1):
                    assert isinstance(rest, tuple)
                    yield last, items + rest, doubt + more

    return read


def _these(phrase: Phrase, start: int) -> Iterator[Reading]:
    for end in phrase.ends(start, "these"):
        if files := phrase.recent.files:
            yield end, tuple(Path(f"./{name}" if name[0] == "~" else name) for name in files), 0


def _paths(phrase: Phrase, start: int) -> Iterator[Reading]:
    yield from _these(phrase, start)
    yield from _listed(_place, "and")(phrase, start)


def _filenames(phrase: Phrase, start: int) -> Iterator[Reading]:
    yield from ((end, files, 1) for end, files, _ in _these(phrase, start))
    yield from _listed(_filename, "and")(phrase, start)


def with_ending(phrase: Phrase, start: int, endings: Iterable[str]) -> Iterator[Reading]:
    for end, path, doubt in _path(phrase, start):
        for ending in (each[1:] for each in endings):
            if path.text.lower().endswith(ending):
                yield end, path, doubt - ending.count(".")  # `.tar.gz` outranks `.gz`


def _archive_name(*endings: str) -> Reader:
    def read(phrase: Phrase, start: int) -> Iterator[Reading]:
        for end, path, doubt in _name(phrase, start):
            assert isinstance(path, Path)
            if path.text.lower().endswith(endings) or not {*path.text} & {*"./~"}:
                yield end, path, doubt

    return read


def _kind(prefix: str) -> Reader:
    def read(phrase: Phrase, start: int) -> Iterator[Reading]:
        for end, name in phrase.family(start, prefix):
            yield end, tuple(f"*.{ending}" for ending in phrase.library.endings[name]), 0
        found = re.fullmatch(r"(\*?)((?:\.[a-z0-9]{1,6})+)", phrase.key(start))
        if found and (found[1] or prefix == "kind:"):
            yield start + 1, (f"*{found[2]}",), 0

    return read


def _glob(phrase: Phrase, start: int) -> Iterator[Reading]:
    text = _single(phrase, start)
    if "*" in text and "/" not in text and text.strip("*."):
        yield start + 1, Path(text), 1


def _pattern(phrase: Phrase, start: int) -> Iterator[Reading]:
    yield from _glob(phrase, start)
    yield from _name(phrase, start)


def _exclusion(phrase: Phrase, start: int) -> Iterator[Reading]:
    yield from _glob(phrase, start)
    yield from _kind("noun:")(phrase, start)
    for end, kinds, _ in _kind("kind:")(phrase, start):
        yield from ((after, kinds, 0) for after in phrase.ends(end, "files"))
    for end, path, doubt in _place(phrase, start):
        if path.text.strip("./") and path.text[0] not in "/~" and ".." not in path.text:
            yield end, path, doubt


def _url(phrase: Phrase, start: int) -> Iterator[Reading]:
    if (text := _single(phrase, start)).lower().startswith(("http://", "https://", "git@", "ssh:")):
        yield start + 1, text, 0


def _last_command(phrase: Phrase, start: int) -> Iterator[Reading]:
    for end in phrase.ends(start, "that_command"):
        if "as_root" in phrase.present and phrase.recent.command:
            yield end, phrase.recent.command, 0


READERS: dict[str, Reader] = {
    "text": _text,
    "quoted": _quoted,
    "code": _code,
    "word": _word,
    "trunk": _trunk,
    "url": _url,
    "path": _path,
    "place": _place,
    "folder": _folder,
    "paths": _paths,
    "filename": _filename,
    "filenames": _filenames,
    "folder_name": _folder_name,
    "name": _name,
    "tar_name": _archive_name(".tar.gz", ".tgz"),
    "zip_name": _archive_name(".zip"),
    "glob": _glob,
    "pattern": _pattern,
    "kinds": _listed(_kind("kind:"), "and", "or"),
    "nouns": _listed(_kind("noun:"), "and", "or"),
    "exclusions": _listed(_exclusion, "and", "or"),
    "last_command": _last_command,
    "number": amounts.number,
    "port": amounts.port,
    "mode": amounts.mode,
    "size": amounts.size,
    "age": amounts.age,
    "period": amounts.period,
}
