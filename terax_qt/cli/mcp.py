"""`terax-qt mcp`: an MCP server that gives other agents shells with state."""

import argparse
import contextlib
import json
import os
import signal
import sys

from terax_qt.core.schema import agent as options
from terax_qt.core.settings import Settings
from terax_qt.hosts import open_host


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--mode", type=str.lower, choices=options.MODE.choices, help="default: agent.mode")
    add("--host", default="local", help="the host that the project is on")
    add("--cwd", metavar="DIR", help="default: the current folder")
    add(
        "--http",
        type=_port,
        metavar="PORT",
        help="listen on this port of 127.0.0.1; 0 picks a free port",
    )
    add("--audit", action="store_true", help="print the audit log as lines of JSON, and exit")


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    from terax_qt.services.store.audit import Audit
    from terax_qt.services.store.database import Database

    with contextlib.closing(Database(on_damage=_say)) as database:
        if arguments.audit:
            for entry in reversed(Audit(database).latest()):
                print(json.dumps(entry._asdict()))
            return 0

        from terax_qt.agent.mcp.server.service import Service
        from terax_qt.agent.policy import parse_mode
        from terax_qt.agent.workspace import Workspace, find_root

        host = open_host(arguments.host)
        root = find_root(
            host, arguments.cwd or (os.getcwd() if host.name == "local" else host.home)
        )
        mode = parse_mode(arguments.mode or settings[options.MODE])
        for name in ("SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), signal.default_int_handler)
        with contextlib.closing(
            Service(Workspace(host, root), settings, database, mode)
        ) as service:
            if service.runtime.mode != mode:
                _say(f"The workspace is {root}, so the mode is {service.runtime.mode}.")
            if arguments.http is None:
                from terax_qt.agent.mcp.server import stdio

                stdio.serve(service)
            else:
                from terax_qt.agent.mcp.server import http

                http.serve(service, arguments.http, _say)
    return 0


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 1 << 16):
        raise argparse.ArgumentTypeError("expected a port from 0 to 65535")
    return int(text)


def _say(text: str) -> None:
    print(f"terax-qt: {text}", file=sys.stderr, flush=True)
