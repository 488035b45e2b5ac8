"""Where Wine 8 differs from Windows."""

import ctypes
import sys

IS_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
_OPEN_CONSOLE = (
    "import _winapi, msvcrt, subprocess, sys;"
    "opened = [_winapi.CreateFile(it, 3 << 30, 3, 0, 3, 0, 0) for it in ('CONIN$', 'CONOUT$')];"
    "keys, screen = [msvcrt.open_osfhandle(it, 0) for it in opened];"
    "sys.exit(subprocess.call(sys.argv[1:], stdin=keys, stdout=screen, stderr=screen))"
)


def on_console(*argv):
    """Wine gives a program on a pseudo-console no standard handles, so this opens them."""
    return [sys.executable, "-S", "-c", _OPEN_CONSOLE, *argv] if IS_WINE else list(argv)
