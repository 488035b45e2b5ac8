"""`terax-qt doctor`: say what is wrong with the setup, and what to do about it."""

import argparse
import os
import platform
from pathlib import Path

from terax_qt import __version__
from terax_qt.app.doctor import graphics, machine, models
from terax_qt.app.doctor.finding import Finding
from terax_qt.core.errors import TeraxError, describe
from terax_qt.core.log import log_file
from terax_qt.core.settings import Settings
from terax_qt.hosts import open_host
from terax_qt.services.secrets.redact import redact
from terax_qt.services.secrets.variables import learn_variables

CHECKS = {
    "Settings": machine.settings_file,
    "Engine": machine.engine,
    "Renderer": graphics.graphics,
    "Shells": machine.shells,
    "Sessions": machine.sessions,
    "Git": machine.git,
    "Sandbox": machine.sandbox,
    "Keychain": models.keychain,
    "Models": models.model_servers,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The exit code is 1 if there is a problem, and 0 if there are only warnings."
    add = parser.add_argument
    add(
        "--self-test",
        action="store_true",
        help="also test the terminal, editor, git, preview and agent in a real window",
    )
    add("--report", metavar="FILE", help="write the report to this file too")


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    host, lines, states = open_host("local"), [], set()

    def say(line: str) -> None:
        """The report goes into bug tickets, so it has no secret and not the user's name."""
        lines.append(redact(line).replace(host.home, "~") if len(host.home) > 3 else redact(line))
        print(lines[-1], flush=True)

    def show(topic: str, finding: Finding) -> None:
        states.add(finding.state)
        say(f"{finding.state:9}{topic:10}{finding.detail}")
        if finding.advice:
            say(f"{'':19}{finding.advice}")

    learn_variables(os.environ)
    say(f"Terax Qt {__version__}, Python {platform.python_version()}, {platform.platform()}")
    say(f"Log: {log_file()}\n")
    for topic, check in CHECKS.items():
        try:
            for finding in check(host, settings):
                show(topic, finding)
        except (TeraxError, OSError) as error:
            show(topic, Finding("problem", describe(error)))
    if arguments.self_test:
        from terax_qt.app.self_test.run import self_test

        say("\nSelf-test")
        for topic, finding in self_test(host, settings):
            show(topic, finding)
    if arguments.report:
        Path(arguments.report).write_text("\n".join([*lines, ""]), encoding="utf-8")
    return int("problem" in states)
