"""`terax-qt doctor`: say what is wrong with the setup, and what to do about it."""

import argparse
import platform

from terax_qt import __version__
from terax_qt.app.doctor import graphics, machine, models
from terax_qt.app.doctor.finding import Finding
from terax_qt.core.errors import TeraxError, describe
from terax_qt.core.log import log_file
from terax_qt.core.settings import Settings
from terax_qt.hosts import open_host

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
    parser.epilog = "Exits with 1 when it finds a problem; a warning leaves it at 0."


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    host = open_host("local")
    print(f"Terax Qt {__version__}, Python {platform.python_version()}, {platform.platform()}")
    print(f"Log: {log_file()}\n")
    states = set()
    for topic, check in CHECKS.items():
        findings: list[Finding] = []
        try:
            findings += check(host, settings)
        except (TeraxError, OSError) as error:
            findings.append(Finding("problem", describe(error)))
        for state, detail, advice in findings:
            states.add(state)
            print(f"{state:9}{topic:10}{detail}", flush=True)
            if advice:
                print(f"{'':19}{advice}")
    return int("problem" in states)
