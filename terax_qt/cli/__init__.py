"""The `terax-qt` command. Each subcommand is a module here, imported only when it is used.

A module has `add_arguments(parser)` and `run(arguments, settings) -> exit code`.
"""

import argparse
import gc
import importlib
import io
import os
import sys
from functools import partial
from types import ModuleType

from terax_qt import __version__
from terax_qt.core import paths
from terax_qt.core.errors import TeraxError, describe
from terax_qt.core.settings import Settings

SUBCOMMANDS = {
    "agent": "run the agent without a window",
    "check": "rate the risk of a shell command without running it",
    "ctl": "control a running window",
    "doctor": "check your setup, and suggest a fix for each problem",
    "import": "import colours, fonts and shortcuts from another terminal or editor",
    "integration": "print the shell integration script, for use inside ssh, sudo or tmux",
    "mcp": "give other agents persistent shells, as an MCP server",
    "sessions": "list or end the terminals that keep running in the background",
    "suggest": "turn plain language into a command, without running it",
}
# These are over in a moment, of which Python's collector would take a seventh, and keeping a
# copy of the settings a fifth.
_BRIEF = ("check", "suggest")


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    name, words = _split_subcommand(words)
    if argv is None:
        _use_utf8()
    if brief := argv is None and name in _BRIEF:
        gc.disable()
    command = _module(name)
    arguments = build_parser(name).parse_args(words)
    try:
        settings = Settings(paths.settings_file(), arguments.overrides, keep_copy=not brief)
        # The window shows the problem itself, and keeps running while the file is mended.
        if settings.problem and name not in ("window", "ctl", "doctor"):
            raise TeraxError(settings.problem)
        if name in ("window", "agent"):
            _add_plugin_folders(settings)
        return int(command.run(arguments, settings))
    except (TeraxError, OSError) as error:
        print(f"terax-qt: {describe(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        if brief:
            gc.freeze()


def build_parser(name: str) -> argparse.ArgumentParser:
    if name in SUBCOMMANDS:
        parser = argparse.ArgumentParser(
            prog=f"terax-qt {name}",
            description=SUBCOMMANDS[name],
            # With a width, argparse does not import shutil to find one.
            formatter_class=partial(argparse.HelpFormatter, width=80),
        )
    else:
        listed = "".join(f"\n  {word:13}{summary}" for word, summary in SUBCOMMANDS.items())
        parser = argparse.ArgumentParser(
            prog="terax-qt",
            description="open the window",
            epilog=f"subcommands:{listed}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        parser.add_argument("--version", action="version", version=f"terax-qt {__version__}")
    parser.add_argument(
        "-o",
        dest="overrides",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="override a setting for this run",
    )
    _module(name).add_arguments(parser)
    return parser


def _module(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{'import_setup' if name == 'import' else name}")


def _add_plugin_folders(settings: Settings) -> None:
    """They come last, so that none replaces a module of ours. A relative one could be anyone's."""
    from terax_qt.core.schema.agent import PLUGIN_FOLDERS

    for folder in map(os.path.expanduser, settings[PLUGIN_FOLDERS]):
        if os.path.isabs(folder) and os.path.isdir(folder):
            sys.path.append(folder)
        else:
            print(
                f"terax-qt: {PLUGIN_FOLDERS.key}: {folder} is not a folder's full path",
                file=sys.stderr,
            )


def _use_utf8() -> None:
    """Windows gives pipes its ANSI code page, which lacks most characters."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def _split_subcommand(words: list[str]) -> tuple[str, list[str]]:
    """`-o KEY=VALUE` may stand before the subcommand as well as after it."""
    index = 0
    while index < len(words) and words[index].startswith("-o"):
        index += 2 if words[index] == "-o" else 1
    if index < len(words) and words[index] in SUBCOMMANDS:
        return words[index], words[:index] + words[index + 1 :]
    return "window", words
