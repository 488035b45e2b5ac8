"""`terax-qt suggest`: turn plain language into a command, without running it."""

import argparse
import os
import sys

from terax_qt.core.schema import models
from terax_qt.core.settings import Settings
from terax_qt.shell.intent import Context, Recent, Suggestion, by_rules
from terax_qt.shell.safety import Rules

_SHELLS = ("bash", "sh", "zsh", "fish", "pwsh", "powershell", "cmd")
_SYSTEM = {"win32": "windows", "darwin": "darwin"}.get(sys.platform, "linux")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    login = os.path.basename(os.environ.get("SHELL", "powershell" * (_SYSTEM == "windows")))
    parser.add_argument("phrase", metavar="PHRASE", nargs="+", help="what the command should do")
    parser.add_argument("--offline", action="store_true", help="never ask a model")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument(
        "--shell",
        type=str.lower,
        choices=_SHELLS,
        default=login if login in _SHELLS else "bash",
        help="the shell that will run it (default: %(default)s)",
    )


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    phrase, rules = " ".join(arguments.phrase), Rules.from_settings(settings)
    home = os.path.expanduser("~")
    context = Context(arguments.shell, _SYSTEM, os.getcwd(), home, os.listdir, _recent)
    suggestion = by_rules(phrase, context, rules)
    if not (suggestion.source or arguments.offline):
        if settings[models.DEFAULT] or settings[models.QUICK]:
            suggestion = _ask(phrase, context, rules, settings)
        else:
            hint = f"{suggestion.explanation} Set models.default to ask a model instead."
            suggestion = suggestion._replace(explanation=hint)
    if arguments.json:
        import json

        fields = ("command", "explanation", "source", "verdict")
        print(json.dumps({field: getattr(suggestion, field) for field in fields}))
        return 0
    if suggestion.command is None:
        print(suggestion.explanation, file=sys.stderr)
        return 1
    print(suggestion.command)
    print(f"# {' '.join(suggestion.explanation.split())}")
    print(f"# {suggestion.source} ({suggestion.origin}), {suggestion.verdict}: ", end="")
    print("; ".join(suggestion.reasons))
    return 0


def _ask(phrase: str, context: Context, rules: Rules, settings: Settings) -> Suggestion:
    from contextlib import closing

    from terax_qt.core.cancel import Cancel
    from terax_qt.hosts import open_host
    from terax_qt.services.models.client import Gateway
    from terax_qt.shell.intent.model import by_model
    from terax_qt.shell.secrets.scan import learn_around

    learn_around(open_host("local"), os.getcwd())
    with closing(Gateway(settings)) as gateway:
        return by_model(phrase, context, rules, gateway, Cancel())


def _recent() -> Recent:
    """Read the last commands of the pane that this runs in, if any."""
    if not (address := os.environ.get("TERAX_QT_SOCKET")):
        return Recent()
    from terax_qt.core.errors import TeraxError
    from terax_qt.hosts import control_socket, open_host
    from terax_qt.shell.intent.recent import Turn, recall

    try:
        blocks = control_socket.request(address, "blocks")
    except (TeraxError, OSError):
        return Recent()
    turns = [Turn(*(block[field] for field in Turn._fields)) for block in blocks]
    return recall(open_host("local"), os.getcwd(), turns)
