"""`terax-qt integration SHELL`: prints the script that gives blocks inside ssh, sudo or tmux."""

import argparse
import sys

from terax_qt.core import paths
from terax_qt.core.settings import Settings
from terax_qt.hosts.shell_environment import shell_name
from terax_qt.shell.integration import SCRIPTS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", type=shell_name, choices=SCRIPTS)


def run(arguments: argparse.Namespace, _settings: Settings) -> int:
    script = paths.bundled("resources", "shell", SCRIPTS[arguments.shell])
    sys.stdout.buffer.write(script.read_bytes())
    return 0
