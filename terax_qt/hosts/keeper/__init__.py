"""The keeper: a small process that owns the main window's terminals, so that they outlive it.

`client.py` is the window's side and `server.py` the keeper's. `docs/architecture.md` has the
protocol. A keeper may be older than the window that talks to it.
"""
