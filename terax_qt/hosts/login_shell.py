"""Asks the user's login shell for its environment, where no terminal can tell it."""

import contextlib
import logging
import os
import re
import shlex
import threading

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.hosts.run import run
from terax_qt.hosts.shell_environment import ShellEnvironment, shell_name
from terax_qt.hosts.shell_report import OSC, ReportReader, report_script

TIMEOUT_SECONDS = 10
log = logging.getLogger(__name__)


def started_without_a_shell() -> bool:
    return "SHLVL" not in os.environ


def adopt_path_in_background(host: Host) -> None:
    """Take PATH from the login shell.

    An app started from Finder has launchd's short PATH, so git and node are not found.

    Terminals do not wait for it: they run a login shell themselves.
    """

    def adopt() -> None:
        if path := login_environment(host, host.home).variables.get("PATH"):
            os.environ["PATH"] = path

    threading.Thread(target=adopt, name="login-path", daemon=True).start()


def inherited_environment(host: Host, origin: str = "Terax Qt's own") -> ShellEnvironment:
    """What any child of this process gets on the host."""
    variables = host.environment()
    if host.system == "windows":
        variables = {name.upper(): value for name, value in variables.items()}
    return ShellEnvironment(origin, host.login_shell(), variables)


def login_environment(host: Host, folder: str) -> ShellEnvironment:
    """Start the login shell in `folder`. Interactive too, since many set PATH in `.zshrc`."""
    program, secret = host.login_shell(), os.urandom(12).hex()
    reader = ReportReader(secret, "your login shell", host.system == "windows")
    with contextlib.suppress(TeraxError, OSError):
        if argv := _reporting(host, program, secret):
            output = run(host, argv, folder, timeout=TIMEOUT_SECONDS).stdout
            for payload in re.findall(rb"\x1b\]%d;([^\x07]*)\x07" % OSC, output):
                reader.feed(payload, program)
    if not reader.environment:
        log.warning("The login shell did not report its environment")
        return inherited_environment(host)
    # /etc/profile may start PATH afresh, but what the app was started with should still be found.
    found, separator = reader.environment.variables, ";" if host.system == "windows" else ":"
    paths = (found.get("PATH", ""), inherited_environment(host).variables.get("PATH", ""))
    folders = dict.fromkeys(filter(None, separator.join(paths).split(separator)))
    return reader.environment._replace(variables={**found, "PATH": separator.join(folders)})


def _reporting(host: Host, program: str, secret: str) -> list[str] | None:
    script = report_script(host, program)
    if script and shell_name(program) == "pwsh":
        quoted = script.replace("'", "''")
        load = f". ([scriptblock]::Create([IO.File]::ReadAllText('{quoted}')))"
        return [program, "-NonInteractive", "-Command", f"{load}; __terax_report_once {secret}"]
    if script:
        line = f"source {shlex.quote(script)}; __terax_report_once {secret}"
        return [program, "-l", "-i", "-c", line]
    if host.system == "windows":
        return None
    sender = host.bundled("shell", "report", "send.sh")
    return [program, "-l", "-c", shlex.join(["/bin/sh", sender, secret])]
