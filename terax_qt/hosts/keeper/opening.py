"""Starts a program in the keeper, or attaches to one."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from terax_qt.hosts.base import Pixels
from terax_qt.hosts.keeper.client import Keeper
from terax_qt.hosts.keeper.kept_pty import KeptPty, Limits


def start(
    keeper: Keeper,
    id: str,
    about: dict[str, Any],
    limits: Limits,
    argv: Sequence[str],
    cwd: str,
    env: Mapping[str, str],
    cols: int,
    rows: int,
    pixels: Pixels,
) -> KeptPty:
    program = {"argv": list(argv), "cwd": cwd, "env": dict(env)}
    size = {"cols": cols, "rows": rows, "pixels": pixels}
    kept = {"backlog_bytes": limits.backlog_bytes, "idle_seconds": limits.idle_seconds}
    return _open(keeper, "start", id, limits, about=about, **program, **size, **kept)


def attach(keeper: Keeper, id: str, limits: Limits) -> KeptPty:
    return _open(keeper, "attach", id, limits)


def _open(keeper: Keeper, verb: str, id: str, limits: Limits, **fields: object) -> KeptPty:
    channel, reply = keeper.open(verb, id=id, ring_bytes=limits.ring_bytes, **fields)
    if sys.platform != "win32" and reply.descriptors:
        from terax_qt.hosts.keeper.shared_pty import SharedPty

        return SharedPty(keeper, id, limits, channel, reply)
    from terax_qt.hosts.keeper.relayed_pty import RelayedPty

    return RelayedPty(keeper, id, limits, channel, reply)
