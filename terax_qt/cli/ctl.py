"""`terax-qt ctl`: remote control of a running window."""

import argparse
import json
import os
import sys

from terax_qt.cli.targets import parse_target
from terax_qt.core.settings import Settings
from terax_qt.hosts import control_socket


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--to",
        metavar="SOCKET",
        help="default: TERAX_QT_SOCKET, or the main instance if that is not set",
    )
    verbs = parser.add_subparsers(dest="verb", required=True, metavar="VERB")
    verbs.add_parser("ls", help="print the tabs and dev servers as JSON")
    # No option prefix, so that text such as "-n" is text.
    send = verbs.add_parser(
        "send-text", help="type into the active terminal", prefix_chars="\0", add_help=False
    )
    send.add_argument("text", metavar="TEXT")
    get = verbs.add_parser("get-text", help="print the active pane's screen")
    get.add_argument("--all", action="store_true", help="add scrollback and join wrapped rows")
    verbs.add_parser("blocks", help="print the active terminal's commands as JSON")
    verbs.add_parser("open", help="open a file, folder or address").add_argument(
        "target", metavar="PATH_OR_URL"
    )
    verbs.add_parser("actions", help="list the action ids for `run`")
    verbs.add_parser("run", help="run an action").add_argument("action", metavar="ACTION")
    verbs.add_parser("screenshot", help="save a picture of the window").add_argument(
        "file", metavar="FILE"
    )


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    address = arguments.to or os.environ.get("TERAX_QT_SOCKET") or control_socket.default_address()
    result = control_socket.request(address, arguments.verb, **_payload(arguments))
    if arguments.verb == "actions":
        result = "\n".join(result)
    if result is not None and result != "":
        text = (
            result if isinstance(result, str) else json.dumps(result, indent=2, ensure_ascii=False)
        )
        sys.stdout.buffer.write(text.encode(errors="replace") + b"\n")
    return 0


def _payload(arguments: argparse.Namespace) -> dict[str, object]:
    match arguments.verb:
        case "send-text":
            return {"text": arguments.text}
        case "get-text":
            return {"everything": arguments.all}
        case "open":
            return {"targets": [parse_target(arguments.target, must_exist=True)]}
        case "run":
            return {"action": arguments.action}
        case "screenshot":
            return {"file": os.path.abspath(arguments.file)}
    return {}
