import pytest

from terax_qt.core.errors import Cancelled
from terax_qt.services.git import branches, commit, remotes
from terax_qt.services.git.errors import Diverged, GitError
from terax_qt.services.git.status import read_status
from tests.support.git import Repo


def test_commit_amend_and_a_failing_hook(repo, repository, job):
    repo.write("a", "1")
    repo.git("add", "a")
    commit.commit(job, "#1 测试\n\nbody")
    commit.commit(job, commit.last_message(repository) + "!", amend=True)
    assert repo.git("log", "--format=%B") == "#1 测试\n\nbody!"
    repo.script(".git/hooks/pre-commit", "echo lint says no; exit 1")
    with pytest.raises(GitError) as failure:
        commit.commit(job, "again", amend=True)
    assert "lint says no" in failure.value.output


def test_the_draft_prompt_gives_every_readable_file_a_share(repo, repository):
    repo.commit("Earlier subject")
    for name, content in {
        "big": "filler\n" * 9000,
        "small": "the point\n",
        "hidden": "sesame",
    }.items():
        repo.write(name, content)
    repo.git("add", "-A")
    staged = read_status(repository).changes["staged"]
    prompt = commit.draft_prompt(repository, staged, [c for c in staged if c.name != "hidden"])
    assert all(part in prompt for part in ("Earlier subject", "+the point", "A hidden"))
    assert "sesame" not in prompt
    assert len(prompt) < commit.MAX_DRAFT_CHARACTERS + 200


@pytest.mark.parametrize(
    "reply", ["Fix it", "```text\nFix it\n```", '"Fix it"', "<think>h</think>Fix it"]
)
def test_a_draft_loses_its_wrapping(reply):
    assert commit.clean_draft(reply) == "Fix it"


def test_create_switch_and_delete(repo, repository, job):
    repo.commit("first")
    branches.create_branch(job, "fix the bug")
    repo.commit("second")
    found = {branch.name: branch for branch in branches.list_branches(repository)}
    assert found["fix-the-bug"].current
    branches.switch(job, found["main"])
    with pytest.raises(branches.NotMerged):
        branches.delete_branch(job, "fix-the-bug")
    branches.delete_branch(job, "fix-the-bug", force=True)
    assert repo.git("branch") == "* main"
    for name in ("-f", "a..b", "HEAD", ""):
        with pytest.raises(GitError, match="not a valid branch name"):
            branches.create_branch(job, name)


def test_stashes_are_found_again_after_renumbering(repo, repository, job):
    repo.commit("first")
    assert branches.list_stashes(repository) == []
    with pytest.raises(GitError, match="no changes"):
        branches.stash(job, "")
    repo.write("a", "1")
    branches.stash(job, "wanted")
    (wanted,) = branches.list_stashes(repository)
    repo.write("b", "2")
    branches.stash(job, "")
    branches.use_stash(job, "pop", wanted)
    assert repo.git("status", "--short") == "?? a"


def test_worktrees(repo, repository, job):
    repo.commit("first")
    path = branches.add_worktree(job, "feature/x")
    assert branches.list_worktrees(repository) == [(str(repo), "main"), (path, "feature/x")]


def test_push_fetch_and_pull(repo, repository, job, remote, tmp_path):
    repo.commit("first")
    said = []
    remotes.push(job._replace(progress=said.append))
    assert said
    assert read_status(repository).upstream == "origin/main"
    repo.git("clone", "-q", str(remote), str(tmp_path / "other"))
    other = Repo(tmp_path / "other")
    theirs = other.commit("theirs")
    other.git("push", "-q", "origin", "main", "main:topic")
    remotes.fetch(job)
    assert read_status(repository)[3:5] == (0, 1)
    remotes.pull(job)
    assert repo.git("rev-parse", "HEAD") == theirs
    other.commit("theirs again")
    other.git("push", "-q")
    repo.commit("ours")
    with pytest.raises(Diverged):
        remotes.push(job)
    with pytest.raises(Diverged):
        remotes.pull(job)
    branches.switch(job, next(b for b in branches.list_branches(repository) if "topic" in b.name))
    assert read_status(repository).upstream == "origin/topic"


def test_credentials_are_asked_for(repo, job, guarded_remote, tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    remotes.fetch(job._replace(ask=lambda question: "me" if "Username" in question else "s3 cr$t"))
    assert repo.git("branch", "-r") == "  origin/main"
    assert not list((tmp_path / "temp").iterdir())
    with pytest.raises(GitError, match="Authentication failed"):
        remotes.fetch(job._replace(ask=lambda _: "wrong"))
    with pytest.raises(Cancelled):
        remotes.fetch(job)


@pytest.mark.parametrize(
    ("remote_url", "page"),
    [
        ("git@github.com:a/b.git", "https://github.com/a/b/commit/1f"),
        ("ssh://git@ssh.github.com:443/a/b", "https://github.com/a/b/commit/1f"),
        ("https://me:token@gitlab.com/a/sub/b.git/", "https://gitlab.com/a/sub/b/-/commit/1f"),
        ("git@bitbucket.org:a/b.git", "https://bitbucket.org/a/b/commits/1f"),
        ("http://gitea.example:3000/a/b.git", "http://gitea.example:3000/a/b/commit/1f"),
        ("/srv/b.git", None),
        ("C:\\repos\\b", None),
        ("file:///srv/b.git", None),
    ],
)
def test_the_web_page_of_a_commit(remote_url, page):
    assert remotes.commit_url(remote_url, "1f") == page
