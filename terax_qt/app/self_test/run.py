"""Sets up a project and a data folder of its own, starts the windows, and reports their steps."""

import json
import shlex
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import psutil
import tomlkit

from terax_qt.app.doctor.finding import Finding
from terax_qt.app.self_test import server
from terax_qt.core.schema import Setting, agent, models, shell, terminal
from terax_qt.core.settings import Settings
from terax_qt.hosts.base import EnvChanges, Host
from terax_qt.hosts.run import TimedOut, run
from terax_qt.shell.integration.command import own_command
from terax_qt.shell.sandbox.sandbox import Sandbox

WINDOW_SECONDS = 600
_YOUR_OWN: list[Setting[Any]] = [
    terminal.ENGINE,
    terminal.RENDERER,
    terminal.FONT_FAMILY,
    shell.COMMAND,
    agent.SANDBOX,
]


def self_test(host: Host, settings: Settings) -> Iterator[tuple[str, Finding]]:
    folder = Path(host.resolve(tempfile.mkdtemp(prefix="self-test-")))
    project, home = folder / "project", folder / "home"
    env = {
        "TERAX_QT_HOME": str(home),
        "TERAX_QT_NO_DISCOVERY": "1",
        "PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring",
    }
    with closing(server.Server()) as model:
        try:
            project.mkdir()
            _write_settings(home, settings, model.url)
            if host.which("git"):
                run(host, ["git", "init"], str(project), timeout=60)
            for launch in ("first", "second"):
                yield from _window(host, launch, project, model.url, env)
            yield "Sandbox", _sandbox(host, settings, project, home, env)
            log = home / "log" / "terax-qt.log"
            logged = log.read_text("utf-8", "replace") if log.exists() else ""
            if " ERROR " in logged:
                yield "Log", Finding("problem", logged[logged.index(" ERROR ") :][:3000].strip())
        finally:
            run(host, [*own_command(), "sessions", "end", "--all"], host.home, env=env, timeout=60)
            _remove(host, folder)


def _write_settings(home: Path, settings: Settings, url: str) -> None:
    values = {each.key: settings[each] for each in _YOUR_OWN} | {
        models.DEFAULT.key: "openai-compatible/self-test",
        models.URLS.key: {"openai-compatible": f"{url}/v1"},
        shell.ENV.key: {"HISTFILE": str(home / "history")},
    }
    sections: dict[str, dict[str, object]] = {}
    for key, value in values.items():
        section, _, name = key.partition(".")
        sections.setdefault(section, {})[name] = value
    (home / "config").mkdir(parents=True)
    (home / "config" / "settings.toml").write_text(tomlkit.dumps(sections), encoding="utf-8")


def _window(
    host: Host, launch: str, project: Path, url: str, env: EnvChanges
) -> Iterator[tuple[str, Finding]]:
    # A frozen app on Windows has two programs, and the one that was started is to be tested.
    program = psutil.Process().exe() if getattr(sys, "frozen", False) else sys.executable
    results = project.parent / f"{launch}.jsonl"
    results.touch()
    words = ["-P", "-m", f"{__package__}.window", launch, str(results), url]
    try:
        done = run(host, [program, *words], str(project), env=env, timeout=WINDOW_SECONDS)
        said = done.stderr.decode(errors="replace").strip()[-1500:]
        trouble = done.exit_code and f"the window ended with exit code {done.exit_code}. {said}"
    except TimedOut as error:
        trouble = str(error)
    for line in results.read_text().splitlines():
        topic, *finding = json.loads(line)
        yield topic, Finding(*finding)
    if trouble:
        step = results.with_suffix(".step")
        yield step.read_text() if step.exists() else "Window", Finding("problem", trouble)


def _sandbox(host: Host, settings: Settings, project: Path, home: Path, env: EnvChanges) -> Finding:
    with closing(Sandbox(host, str(project), settings)) as sandbox:
        if sandbox.problem:
            return Finding("warning", f"not tested: {sandbox.problem}")
    outside = home / "config" / "escaped"
    (project / server.SCRIPT).write_text(f"echo >inside; echo >{shlex.quote(str(outside))}; true")
    words = [*own_command(), "agent", server.COMMAND, "--mode", "auto"]
    done = run(host, words, str(project), env=env, timeout=WINDOW_SECONDS)
    if outside.exists():
        return Finding("problem", "a command wrote outside the project")
    if not (project / "inside").exists():
        said = (done.stdout + done.stderr).decode(errors="replace").strip()[-1500:]
        return Finding("problem", f"the agent's command did not run. {said}")
    return Finding("ok", "the agent's command wrote in the project, and could not outside it")


def _remove(host: Host, folder: Path) -> None:
    """On Windows, the programs that are just ending still hold some of it."""
    for _ in range(20):
        try:
            return host.remove(str(folder))
        except OSError:
            time.sleep(0.1)
    return None
