import subprocess

import pytest

from terax_qt.hosts.local import LocalHost


class HostWithoutGit(LocalHost):
    def which(self, program, path=None):
        return None


class Project:
    def __init__(self, path, host):
        self.path, self.root, self.host = path, str(path), host

    def write(self, files):
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def git(self, *arguments):
        subprocess.run(["git", *arguments], cwd=self.path, check=True, capture_output=True)


class TrackingProject(Project):
    def write(self, files):
        super().write(files)
        self.git("add", ".")


@pytest.fixture(autouse=True)
def no_user_git_config(monkeypatch, tmp_path):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


@pytest.fixture
def repository(tmp_path):
    project = Project(tmp_path / "project", LocalHost())
    project.path.mkdir()
    project.git("init")
    return project


@pytest.fixture(params=["repository", "tracked", "plain folder", "no git"])
def project(request, tmp_path):
    if request.param == "repository":
        return request.getfixturevalue("repository")
    if request.param == "tracked":
        return TrackingProject(request.getfixturevalue("repository").path, LocalHost())
    (tmp_path / "project").mkdir()
    host = HostWithoutGit() if request.param == "no git" else LocalHost()
    return Project(tmp_path / "project", host)
