import random

import pytest

from terax_qt.core.cancel import Cancel
from terax_qt.services.git import details
from terax_qt.services.git import history as history_module
from terax_qt.services.git.blame import blame_line
from terax_qt.services.git.graph import TRUNK, layout
from terax_qt.services.git.history import History, HistoryQuery


def random_graph(seed):
    rng = random.Random(seed)
    count, reach = rng.randrange(1, 120), rng.choice([3, 10, 200])
    nodes = []
    for number in range(count):
        older = range(number + 1, min(count, number + reach))
        parents = rng.sample(older, min(len(older), rng.choice([0, 1, 1, 1, 1, 2, 2, 5])))
        branch = rng.choice([b"main", b"topic", *[b""] * 20])
        nodes.append((b"%d" % number, [b"%d" % parent for parent in parents], branch))
    return nodes


def test_every_edge_reaches_its_parent_and_none_comes_from_nowhere():
    for seed in range(300):
        nodes = random_graph(seed)
        rows = layout(nodes)
        above = set()
        for number, ((_, parents, _), row) in enumerate(zip(nodes, rows, strict=True)):
            assert set(row.passing + row.arriving) == above, seed
            assert row.lane not in dict(row.passing), seed
            above = set(row.passing + row.leaving)
            assert len(dict(above)) == len(above), seed
            for parent, edge in zip(parents, row.leaving, strict=True):
                assert all(edge in between.passing for between in rows[number + 1 : int(parent)])
                assert edge in rows[int(parent)].arriving, seed
        assert not above, seed


def test_lanes_have_no_cap():
    parents = [b"%d" % number for number in range(500)]
    rows = layout([(b"octopus", parents, b""), *((parent, [], b"") for parent in parents)])
    assert {row.lane for row in rows} == set(range(500))


def test_new_commits_recolour_no_branch():
    old = [(b"t1", [b"m1"], b"topic"), (b"m2", [b"m1"], b"main"), (b"m1", [], b"")]
    new = [(b"m3", [b"m2"], b"main"), (b"t2", [b"t1"], b"topic")]
    new += [(commit, parents, b"") for commit, parents, _ in old]
    colours = [row.colour for row in layout(old)]
    assert colours == [row.colour for row in layout(new)][2:]
    assert colours[0] != colours[1] == colours[2] == TRUNK


def load(repository, search="", **query):
    history = History(HistoryQuery(**query).with_search(search))
    history.load(repository, Cancel(), lambda: None)
    return history


def subjects(history):
    return [history.commit(index).subject for index in range(len(history))]


def test_rows_from_checkpoints_equal_one_pass(repo, repository, monkeypatch):
    monkeypatch.setattr(history_module, "PAGE_ROWS", 2)
    assert len(load(repository)) == 0
    repo.commit("root")
    for name in "abc":
        repo.git("switch", "-qc", name, "main")
        repo.commit(name, {name: name})
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "a", "b", "c", "-m", "octopus")
    repo.git("tag", "v1")
    history = load(repository)
    assert history.commit(0).refs == [("head", "main"), ("tag", "v1")]
    rows = [history.row(index) for index in range(len(history))]
    assert len(rows[0].leaving) == len(rows[-1].arriving) == 4
    monkeypatch.setattr(history_module, "PAGE_ROWS", 100)
    whole = load(repository)
    assert rows == [whole.row(index) for index in range(len(whole))]


@pytest.fixture
def story(repo):
    body = "".join(f"{number}\n" for number in range(20))
    first = repo.commit("Start\n\nWith a CAFÉ in the body", {"src/old.py": body})
    repo.git(
        "commit", "-q", "--allow-empty", "-m", "Other", "--author=Two Words <t@example.invalid>"
    )
    repo.git("mv", "src/old.py", "src/new.py")
    repo.commit("Rename", {"docs/[a].md": "x"})
    return first


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("café body", ["Start"]),
        ("two words", ["Other"]),
        ('Author:"two words', ["Other"]),
        ("path:OLD", ["Rename", "Start"]),
        ("path:[a]", ["Rename"]),
        ("path:src rename", ["Rename"]),
        ("it's (not there", []),
    ],
)
def test_search(repository, story, search, found):
    assert subjects(load(repository, search)) == found


def test_search_by_hash_and_a_files_history(repository, story):
    assert subjects(load(repository, story[:8].upper())) == ["Start"]
    assert subjects(load(repository, file="src/new.py")) == ["Rename", "Start"]
    assert details.former_names(repository, "src/new.py") == {"src/new.py", "src/old.py"}


def test_a_commits_files(repo, repository, story):
    assert [c.name for c in details.read_details(repository, story).changes] == ["src/old.py"]
    changes = details.read_details(repository, repo.git("rev-parse", "HEAD")).changes
    assert [c[1:4] for c in changes] == [
        ("docs/[a].md", "A", ""),
        ("src/new.py", "R", "src/old.py"),
    ]


def test_blame_follows_the_unsaved_text(repository, story):
    def blame(name, line, unsaved=None):
        return blame_line(repository, name, line, unsaved, Cancel())

    assert blame("src/new.py", 3).id == story
    unsaved = "typed\n" + "".join(f"{number}\n" for number in range(20))
    assert blame("src/new.py", 0, unsaved) is None
    assert blame("src/new.py", 20, unsaved).subject == "Start"
    assert blame("src/new.py", 99) is blame("unknown", 0) is None
