"""The environment that a project's tools should get. Safe on any thread.

It is that of the terminal that last showed a prompt in the project, or else the login shell's.
"""

import threading
import time
import weakref
from collections.abc import Mapping
from typing import NamedTuple

from terax_qt.hosts.base import Host, is_inside
from terax_qt.hosts.shell_environment import ShellEnvironment

# How long the login shell's answer is used before it is asked again.
LOGIN_SECONDS = 60
_MAX_UNREAD = 200


class _Prompt(NamedTuple):
    host: Host
    folder: str
    environment: ShellEnvironment


_lock, _login_lock = threading.Lock(), threading.Lock()
_prompts: dict[object, _Prompt] = {}  # by terminal, the latest last
_unread: list[Mapping[str, str]] = []
_logins: weakref.WeakKeyDictionary[Host, dict[str, tuple[float, ShellEnvironment]]] = (
    weakref.WeakKeyDictionary()
)


def note_prompt(terminal: object, host: Host, folder: str, environment: ShellEnvironment) -> None:
    with _lock:
        before = _prompts.pop(terminal, None)
        _prompts[terminal] = _Prompt(host, folder, environment)
        known = before.environment.variables if before else {}
        if known is not environment.variables:
            _unread.append(dict(environment.variables.items() - known.items()))
            del _unread[:-_MAX_UNREAD]


def forget_terminal(terminal: object) -> None:
    with _lock:
        _prompts.pop(terminal, None)


def take_new_variables() -> list[Mapping[str, str]]:
    """The variables that terminals have reported since the last call."""
    with _lock:
        taken, _unread[:] = _unread[:], []
    return taken


def project_environment(host: Host, folder: str) -> ShellEnvironment:
    """Return the variables for a project's tools. It may start the login shell, so it blocks."""
    with _lock:
        prompts = [prompt for prompt in _prompts.values() if prompt.host is host]
    # Following links takes a trip to a far host, so first as they are spelled.
    for resolve in (str, host.resolve):
        for prompt in reversed(prompts):
            if is_inside(host.paths, resolve(prompt.folder), resolve(folder)):
                return prompt.environment
    return recent_login_environment(host, folder)


def recent_login_environment(host: Host, folder: str) -> ShellEnvironment:
    from terax_qt.hosts.login_shell import login_environment

    with _login_lock:
        known = _logins.setdefault(host, {})
        if folder not in known or time.monotonic() - known[folder][0] > LOGIN_SECONDS:
            found = login_environment(host, folder)
            known[folder] = time.monotonic(), found
        return known[folder][1]
