"""A window's part, with no Qt. Run as a program, it attaches and reads until it is killed."""

import os
import sys
import threading

from terax_qt.hosts.keeper import opening
from terax_qt.hosts.keeper.client import Keeper
from terax_qt.hosts.keeper.kept_pty import Limits
from terax_qt.vt.blocks.marks import Secrets
from terax_qt.vt.blocks.tracker import BlockTracker
from terax_qt.vt.kept_session import KeptSession

SECRETS = Secrets("a" * 24, "b" * 24)
ID = "one"


class StandIn:
    def __init__(self, limits, argv=None, env=None, engine="ghostty", scrollback=10_000, id=ID):
        self.kept, self.limits = None, limits
        self.session = session = KeptSession(engine, scrollback, lambda: self.kept)
        self.tracker = BlockTracker(session, SECRETS)
        session.resize(80, 24)
        ready, self.problems = threading.Event(), []
        session.started.connect(ready.set)
        session.failed.connect(lambda text: (self.problems.append(text), ready.set()))

        def open_pty(*size):
            if argv:
                about = {"host": "local", "folder": "/", "secret": SECRETS.own}
                place = list(map(str, argv)), os.path.expanduser("~"), {**os.environ, **(env or {})}
                self.kept = opening.start(Keeper(), id, about, limits, *place, *size)
            else:
                self.kept = opening.attach(Keeper(), id, limits)
            return self.kept

        session.start(open_pty)
        assert ready.wait(40)

    def text(self):
        return self.session.all_text()

    def again(self, **options):
        self.session.detach()
        return StandIn(self.limits, **options)


if __name__ == "__main__":
    step, backlog, shares, scrollback = map(int, sys.argv[1:])
    window = StandIn(Limits(step, backlog, shares=bool(shares)), scrollback=scrollback)
    print(window.problems or "attached", flush=True)
    threading.Event().wait()
