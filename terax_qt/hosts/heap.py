"""The C library's heap."""

import sys


def release_free_memory() -> None:
    """Give free pages back to the system. By itself, glibc keeps those between used ones."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).malloc_trim(0)
