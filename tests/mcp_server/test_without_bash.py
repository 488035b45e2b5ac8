import pytest

from terax_qt.core.cancel import Cancel
from terax_qt.hosts import open_host
from terax_qt.shell.execution.launcher import Launcher, RunOptions
from terax_qt.shell.execution.shells import Shells

SCRIPTS = {
    "sh": (
        'export KEPT="it\'s ‘a’ \\$b"; unset LANG',
        'echo "$KEPT$LANG"',
        "export PATH=/no:$PATH",
    ),
    "pwsh": (
        '$env:KEPT = "it\'s ‘a’ `$b"; $env:LANG = $null',
        'echo "$env:KEPT$env:LANG"',
        '$env:PATH = "/no:$env:PATH"',
    ),
}


@pytest.mark.parametrize("shell", SCRIPTS)
def test_the_folder_and_the_environment_last(shell, project, settings, monkeypatch):
    monkeypatch.setattr(Launcher, "shell", shell)
    shells, (assign, show, steer) = (
        Shells(open_host("local"), str(project), settings),
        SCRIPTS[shell],
    )
    session, live = shells.session("a"), []

    def run(command, timeout=60):
        launch = RunOptions(str(project), "none", {})
        return shells.run(command, launch, session, timeout, Cancel(), live.append)[:3]

    assert run(f"cd sub; {assign}") == ("", 0, f"{project}/sub")
    assert not session.meaning_changes()
    assert run("exit 3")[1] == 3 and run("sh -c 'exit 4'")[1] == 4 and run("if (")[1]
    assert run("sleep 99", timeout=0.5)[1] is None
    live.clear()
    assert run(show) == ("it's ‘a’ $b\n", 0, f"{project}/sub")
    assert b"".join(live).decode() == "it's ‘a’ $b\n"
    run(steer)
    assert session.meaning_changes() == ["PATH"]
    (project / "sub").rmdir()
    assert run("touch made")[1] and not (project / "made").exists()
    assert run("echo back")[1:] == (0, str(project))
    shells.close()
