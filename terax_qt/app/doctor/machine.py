"""The app's own files, and the programs that it relies on."""

from collections.abc import Iterator
from contextlib import closing
from tempfile import TemporaryDirectory

from terax_qt.app.doctor.finding import Finding
from terax_qt.core import paths, wording
from terax_qt.core.schema import shell, terminal
from terax_qt.core.settings import Settings
from terax_qt.hosts.base import Host
from terax_qt.hosts.keeper.client import Keeper
from terax_qt.hosts.run import run
from terax_qt.hosts.shell_environment import shell_name
from terax_qt.shell import integration
from terax_qt.shell.sandbox.sandbox import Sandbox
from terax_qt.vt.engines import create_emulator

_SECONDS = 20
_USER_NAMESPACES = (
    " Install bubblewrap, and allow user namespaces. On Ubuntu 24.04 and later, the deb does that."
)


def settings_file(_host: Host, settings: Settings) -> Iterator[Finding]:
    if settings.problem:
        yield Finding(
            "problem",
            settings.problem,
            "Correct that line. Until then, its last valid value is used.",
        )
    else:
        path = paths.settings_file()
        yield Finding("ok", f"{path}{'' if path.exists() else ' (not written yet)'}")


def engine(_host: Host, settings: Settings) -> Iterator[Finding]:
    wanted = settings[terminal.ENGINE]
    name = create_emulator(wanted, 80, 24, 0, lambda _: None, lambda: None).name
    if name == "pyte" and wanted == "auto":
        advice = "No native engine is built for this system. On Windows, use Python 3.13 or newer."
        yield Finding("warning", "pyte, which is slow under heavy output", advice)
    else:
        yield Finding("ok", name)


def shells(host: Host, settings: Settings) -> Iterator[Finding]:
    program = (settings[shell.COMMAND] or [host.login_shell()])[0]
    known = [name for name in integration.SCRIPTS if host.which(name)]
    if not host.which(program):
        advice = "Install it, or set shell.command to another."
        yield Finding("problem", f"{program} is not there", advice)
    elif shell_name(program) not in integration.SCRIPTS:
        advice = f"For blocks, set shell.command to one of: {', '.join(integration.SCRIPTS)}."
        yield Finding("warning", f"{program} cannot report its commands", advice)
    elif not settings[shell.INTEGRATION]:
        advice = "For blocks, switch shell.integration on."
        yield Finding("warning", f"{program} does not report its commands", advice)
    else:
        yield Finding("ok", f"{program}; installed: {', '.join(known)}")
    for name, profile in settings[shell.PROFILES].items():
        if not host.which(missing := "".join(profile["command"][:1])):
            advice = "Install it, or correct shell.profiles."
            yield Finding("warning", f"profile {name}: {missing} was not found", advice)


def git(host: Host, _settings: Settings) -> Iterator[Finding]:
    if host.which("git"):
        version = run(host, ["git", "--version"], host.home, timeout=_SECONDS).stdout
        yield Finding("ok", version.decode(errors="replace").strip())
    else:
        yield Finding("warning", "not installed", "Install git for source control and fast search.")


def sandbox(host: Host, settings: Settings) -> Iterator[Finding]:
    with (
        TemporaryDirectory() as folder,
        closing(Sandbox(host, host.resolve(folder), settings)) as box,
    ):
        problem = box.problem
    if problem:
        way_out = _USER_NAMESPACES * (host.system == "linux")
        yield Finding("warning", problem, f"Auto mode asks before each command.{way_out}")
    else:
        yield Finding("ok", "sandbox-exec" if host.system == "darwin" else "bubblewrap")


def sessions(_host: Host, _settings: Settings) -> Iterator[Finding]:
    kept = Keeper().sessions()
    if away := [each for each in kept if not each.attached]:
        jobs = wording.count(sum(bool(each.job) for each in away), "job")
        detail = f"{wording.count(len(away), 'terminal')} in the background, running {jobs}"
        yield Finding("ok", detail, "`terax-qt sessions` lists them, and can end them.")
    else:
        yield Finding("ok", "Nothing is running in the background")
