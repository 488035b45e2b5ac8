import psutil
import pytest

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled
from terax_qt.services.search import git_grep
from terax_qt.services.search.content import BadQuery, Hit, SearchQuery, search_content
from terax_qt.services.search.query import split_globs


def found(project, pattern, **options):
    batches = search_content(project.host, project.root, SearchQuery(pattern, **options))
    return sorted(hit for batch in batches for hit in batch)


def marked(project, pattern, **options):
    hits = found(project, pattern, **options)
    return [hit.text[start:end] for hit in hits for start, end in hit.spans]


def test_a_hit_has_its_place_in_characters(project):
    project.write({"src/é\n.py": "one\n😀 Needle, needle\n"})
    assert found(project, "needle") == [
        Hit("src/é\n.py", 2, 3, "😀 Needle, needle", ((2, 8), (10, 16)))
    ]


@pytest.mark.parametrize(
    "pattern, options, expected",
    [
        ("a.c", {}, ["a.c"]),
        ("a.c", {"regex": True}, ["a.c", "abc", "ABC"]),
        ("abc", {"case_sensitive": True}, ["abc"]),
        ("abc", {"whole_word": True}, ["abc"]),
        ("école", {}, ["ÉCOLE"]),
        (r"\d+(?=px)", {"regex": True}, ["12"]),
        (r"^a|px$", {"regex": True}, ["a", "px"]),
        (r"É.O", {"regex": True}, ["ÉCO"]),
        ("--", {}, ["--"]),
    ],
)
def test_options(project, pattern, options, expected):
    project.write({"a": "a.c abc ABCD ÉCOLE -- 7em 12px\n"})
    assert marked(project, pattern, **options) == expected


def test_crlf_and_a_bom_change_nothing(project):
    project.write({"clean": "import a\nimport b\n", "windows": "\ufeffimport a\r\nimport b\r\n"})
    for pattern in (r"^import \w$", "import.*"):
        hits = [hit[1:] for hit in found(project, pattern, regex=True)]
        assert len(hits) == 4
        assert hits[:2] == hits[2:]


def test_what_is_passed_over(project, tmp_path):
    (tmp_path / "outside").write_text("needle")
    (project.path / "link").symlink_to(tmp_path / "outside")
    project.write({".gitignore": "dist", "dist/a": "needle", "binary": b"\0needle"})
    project.write({"latin1": b"caf\xe9 needle", "inner/a": "needle"})
    project.git("init", "inner")
    project.write({"inner/.git/note": "needle"})
    for regex in (False, True):
        assert [hit.path for hit in found(project, "needle", regex=regex)] == ["inner/a", "latin1"]


@pytest.mark.parametrize(
    "include, exclude, expected",
    [
        ("*.py", "", ["a.py", "src/b.PY", "src/test/c.py"]),
        ("*.{ts, tsx}, ./a.py", "", ["a.py", "web/d.ts", "web/e.tsx"]),
        ("src/", "test", ["src/b.PY"]),
        ("src/*.py", "", ["src/b.PY"]),
        ("", "src, web/**", ["a.py"]),
    ],
)
def test_globs(project, include, exclude, expected):
    project.write(
        dict.fromkeys(["a.py", "src/b.PY", "src/test/c.py", "web/d.ts", "web/e.tsx"], "x")
    )
    hits = found(project, "x", include=split_globs(include), exclude=split_globs(exclude))
    assert [hit.path for hit in hits] == expected


def test_a_long_line_is_cut_round_its_first_match(project):
    project.write({"min.js": "." * 300_000 + "needle" * 1000})
    [hit] = found(project, "needle")
    assert (hit.column, len(hit.text)) == (300_001, 400)
    assert hit.text[slice(*hit.spans[0])] == "needle"


def test_forced_files_are_searched_once(repository):
    repository.write({".gitignore": "dist", "dist/[a]": "x", "dist/a": "x", "b": "x"})
    repository.git("add", "--force", ":(literal)dist/[a]", "b")
    assert [hit.path for hit in found(repository, "x")] == ["b", "dist/[a]"]


@pytest.mark.parametrize("named_paths", [1, 200])
def test_whatever_the_index_lacks_is_searched_once(repository, monkeypatch, named_paths):
    monkeypatch.setattr(git_grep, "MAX_NAMED_PATHS", named_paths)
    repository.write({"tracked": "x", "assumed": "x old", "gone": "x", "module/a": "x"})
    repository.git("add", "tracked", "assumed", "gone")
    repository.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module")
    repository.git("update-index", "--assume-unchanged", "assumed")
    repository.git("init", "module")
    repository.write({"assumed": "x", "new": "x", "fresh/a": "x", "fresh/a.log": "x"})
    repository.write({".gitignore": "*.log"})
    (repository.path / "gone").unlink()
    paths = ["assumed", "fresh/a", "module/a", "new", "tracked"]
    assert [(hit.path, hit.text) for hit in found(repository, "x")] == [(p, "x") for p in paths]
    assert [hit.path for hit in found(repository, "x", include=["a"])] == ["fresh/a", "module/a"]


def test_the_users_git_config_does_not_change_the_results(repository):
    repository.write({"a": "needle"})
    for key, value in {"grep.column": "true", "color.grep.filename": "red"}.items():
        repository.git("config", key, value)
    assert found(repository, "needle") == [Hit("a", 1, 1, "needle", ((0, 6),))]


@pytest.mark.parametrize(
    "query, message",
    [
        (SearchQuery("(a", regex=True), "Not a valid regular expression: missing"),
        (SearchQuery("a\nb"), "one line"),
        (SearchQuery(""), "nothing to search for"),
        (SearchQuery("a", include=["../*"]), "outside"),
        (SearchQuery("a", include=["{a,b}" * 40]), "at most 256"),
    ],
)
def test_bad_queries_name_the_cause(project, query, message):
    with pytest.raises(BadQuery, match=message):
        list(search_content(project.host, project.root, query))


def test_results_stream_and_cancelling_leaves_no_child(project):
    project.write({str(number): "needle\n" * 20_000 for number in range(5)})
    before, cancel = set(psutil.Process().children()), Cancel()
    batches = search_content(project.host, project.root, SearchQuery("needle"), cancel)
    assert len(next(batches)) < 100_000
    cancel.cancel()
    with pytest.raises(Cancelled):
        list(batches)
    assert set(psutil.Process().children()) <= before
