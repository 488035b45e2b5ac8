"""Fetch, pull and push, and the web page of a commit."""

import re
from urllib.parse import urlsplit

from terax_qt.services.git.errors import GitError
from terax_qt.services.git.job import Job
from terax_qt.services.git.repository import Repository

_NO_REMOTE = "This repository has no remote. Add one with git remote add."


def list_remotes(repository: Repository) -> list[str]:
    return repository.line("remote").splitlines()


def fetch(job: Job) -> None:
    if not list_remotes(job.repository):
        raise GitError(_NO_REMOTE)
    job.run("fetch", "--all", "--progress")


def pull(job: Job) -> None:
    branch = _branch(job.repository)
    if not job.repository.config(f"branch.{branch}.merge"):
        raise GitError(f"{branch} has no upstream to pull from. Push it first.")
    job.run("pull", "--ff-only", "--no-rebase", "--progress")


def push(job: Job) -> None:
    """Push the branch. One without an upstream gets one of the same name."""
    repository = job.repository
    branch = _branch(repository)
    if repository.config(f"branch.{branch}.merge"):
        job.run("push", "--progress")
    else:
        remote = _remote_for(repository, branch)
        job.run("push", "--progress", "--set-upstream", "--", remote, f"refs/heads/{branch}")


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
