import contextlib
import random
import socket

# Below those that a system hands out by itself, so that no other test is given the same one.
_RANGE = range(20_000, 32_000)


def free_port():
    """A port of 127.0.0.1, for a server that cannot choose its own."""
    for port in random.SystemRandom().sample(_RANGE, 100):
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("no port is free")
