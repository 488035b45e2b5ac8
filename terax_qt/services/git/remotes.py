"""Fetch, pull and push, and the web page of a commit."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from terax_qt.services.git import journal
from terax_qt.services.git.errors import GitError
from terax_qt.services.git.job import Job
from terax_qt.services.git.names import printable
from terax_qt.services.git.repository import Repository

_NO_REMOTE = "This repository has no remote. Add one with git remote add."


class Overwrite(NamedTuple):
    """What a forced push would do, as of one moment."""

    remote: str
    ref: str
    ours: str
    theirs: str
    lost: list[str]  # the remote's commits that would go, described


def list_remotes(repository: Repository) -> list[str]:
    return repository.line("remote").splitlines()


def fetch(job: Job) -> None:
    if not list_remotes(job.repository):
        raise GitError(_NO_REMOTE)
    job.run("fetch", "--all", "--progress")


def pull(job: Job, how: str = "") -> None:
    """`how` is rebase or merge. With neither, and none in the user's config, it fast-forwards."""
    repository = job.repository
    branch = _branch(repository)
    if not repository.config(f"branch.{branch}.merge"):
        raise GitError(f"{branch} has no upstream to pull from. Push it first.")
    is_configured = any(map(repository.config, (f"branch.{branch}.rebase", "pull.rebase")))
    flags = {"rebase": ["--rebase", "--ff"], "merge": ["--no-rebase", "--ff"]}.get(how)
    with journal.recorded(repository, "the pull"):
        chosen = flags or ["--ff-only"] * (not is_configured)
        job.run("pull", *chosen, "--autostash", "--no-edit", "--progress")


def push(job: Job) -> None:
    """Push the branch. One without an upstream gets one of the same name."""
    repository = job.repository
    branch = _branch(repository)
    if repository.config(f"branch.{branch}.merge"):
        job.run("push", "--progress")
    else:
        remote = _remote_for(repository, branch)
        job.run("push", "--progress", "--set-upstream", "--", remote, f"refs/heads/{branch}")


def prepare_force(job: Job) -> Overwrite:
    """Fetch the remote's branch, to show what a forced push would remove from it."""
    repository = job.repository
    remote = _remote_for(repository, branch := _branch(repository))
    to_upstream = repository.config("push.default") in ("upstream", "tracking")
    ref = (to_upstream and repository.config(f"branch.{branch}.merge")) or f"refs/heads/{branch}"
    job.run("fetch", "--progress", "--no-tags", "--", remote, ref)
    theirs, ours = repository.line("rev-parse", "FETCH_HEAD", "HEAD").split()
    options = "--right-only", "--cherry-mark", "--format=%m%h %s (%aN)", "--no-show-signature"
    lines = printable(repository.line("log", *options, f"{ours}...{theirs}", "--")).splitlines()
    lost = [line[1:] + " · you have the same change" * line.startswith("=") for line in lines]
    return Overwrite(remote, ref, ours, theirs, lost)


def force_push(job: Job, seen: Overwrite) -> None:
    lease = f"--force-with-lease={seen.ref}:{seen.theirs}"
    job.run("push", "--progress", lease, "--", seen.remote, f"{seen.ours}:{seen.ref}")


def commit_page(repository: Repository, commit_id: str) -> str:
    branch = repository.line("branch", "--show-current")
    url = repository.line("remote", "get-url", "--", _remote_for(repository, branch))
    if page := commit_url(url, commit_id):
        return page
    raise GitError("The remote of this repository has no web address.")


def commit_url(remote_url: str, commit_id: str) -> str | None:
    """Return a commit's web address.

    A host with an unfamiliar name gets the form that GitHub, Gitea and GitLab all accept.
    """
    if short := re.fullmatch(r"(?:[^@/]+@)?([^:/\\]{2,}):(?!//)/?(.+)", remote_url):
        remote_url = f"ssh://{short[1]}/{short[2]}"
    try:
        parts = urlsplit(remote_url)
    except ValueError:
        return None
    if parts.scheme not in ("http", "https", "ssh", "git", "git+ssh") or not parts.hostname:
        return None
    # Never with the user name or token that a remote's address may hold.
    if parts.scheme.startswith("http"):
        site = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    else:
        site = "https://" + re.sub(r"^(alt)?ssh\.", "", parts.hostname)
    project = parts.path.strip("/").removesuffix(".git")
    page = "commits" if "bitbucket" in site else "-/commit" if "gitlab" in site else "commit"
    return f"{site}/{project}/{page}/{commit_id}"


def _branch(repository: Repository) -> str:
    if branch := repository.line("branch", "--show-current"):
        return branch
    raise GitError("HEAD is detached. Switch to a branch, or create one, first.")


def _remote_for(repository: Repository, branch: str) -> str:
    remotes = list_remotes(repository)
    if not remotes:
        raise GitError(_NO_REMOTE)
    keys = (f"branch.{branch}.pushRemote", "remote.pushDefault", f"branch.{branch}.remote")
    for name in (*map(repository.config, keys), "origin"):
        if name in remotes:
            return name
    if len(remotes) > 1:
        raise GitError(f"Set remote.pushDefault to choose among {', '.join(remotes)}.")
    return remotes[0]
