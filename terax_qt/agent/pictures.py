"""Checks and scales a picture before it joins a chat, where a bad one would fail every request."""

import sys

from terax_qt.hosts import open_host
from terax_qt.hosts.run import TimedOut, run
from terax_qt.services.models.types import Image

SECONDS = 60


def fit_picture(image: Image) -> Image | None:
    """None if it is no picture. Qt's decoders run in a child, since the agent loads no Qt."""
    host, argv = open_host("local"), [sys.executable, "-P", "-m", "terax_qt.ui.model_picture"]
    try:
        done = run(host, argv, host.home, stdin=image.data, timeout=SECONDS)
    except TimedOut:
        return None
    kind, _, data = done.stdout.partition(b"\n")
    return Image(f"image/{kind.decode()}", data) if data and not done.exit_code else None
