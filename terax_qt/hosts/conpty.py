"""Windows' pseudo-console calls, and starting a process on one.

pywinpty's wheel carries Microsoft's current console host, which passes a program's sequences on in
order; the one in Windows 10 does not. Only those two files are used: pywinpty's own binding opens a
console in a windowless process, decodes each read by itself, and queues output without bound.
"""

import _winapi
import ctypes
import functools
import importlib.util
import os
import sys
from collections.abc import Mapping
from ctypes import byref, c_size_t, c_void_p, wintypes
from typing import Any

assert sys.platform == "win32"

HOST_FILES = "conpty.dll", "OpenConsole.exe"
_PSEUDOCONSOLE_ATTRIBUTE = 0x00020016
_SUSPENDED, _UNICODE_ENVIRONMENT, _EXTENDED_STARTUP_INFO = 0x4, 0x400, 0x80000
_kernel = ctypes.WinDLL("kernel32", use_last_error=True)


class _Size(ctypes.Structure):
    _fields_ = (("cols", ctypes.c_short), ("rows", ctypes.c_short))


class _StartupInfo(ctypes.Structure):
    """STARTUPINFOEXW."""

    _fields_ = (
        ("size", wintypes.DWORD),
        ("names", c_void_p * 3),
        ("window", wintypes.DWORD * 7),
        ("flags", wintypes.DWORD),
        ("show", wintypes.WORD * 2),
        ("reserved", c_void_p),
        ("standard_handles", c_void_p * 3),
        ("attributes", c_void_p),
    )


class _Started(ctypes.Structure):
    """PROCESS_INFORMATION."""

    _fields_ = (("process", c_void_p), ("thread", c_void_p), ("ids", wintypes.DWORD * 2))


class PseudoConsole:
    """A console whose screen is written to the `output` pipe, and whose keys come from `input`."""

    def __init__(self, cols: int, rows: int) -> None:
        its_input, self.input = _winapi.CreatePipe(None, 0)
        self.output, its_output = _winapi.CreatePipe(None, 1 << 16)
        self._handle, ends = c_void_p(), (c_void_p(its_input), c_void_p(its_output))
        try:
            for self._library in _libraries():
                create = self._library.CreatePseudoConsole
                if (result := create(_Size(cols, rows), *ends, 0, byref(self._handle))) >= 0:
                    return
            _winapi.CloseHandle(self.input)
            _winapi.CloseHandle(self.output)
            raise ctypes.WinError(result)
        finally:
            _winapi.CloseHandle(its_input)
            _winapi.CloseHandle(its_output)

    def resize(self, cols: int, rows: int) -> None:
        self._library.ResizePseudoConsole(self._handle, _Size(cols, rows))

    def close(self) -> None:
        """Hang up. It may wait until the output has been read to its end."""
        self._library.ClosePseudoConsole(self._handle)

    def start_suspended(
        self, program: str, line: str, cwd: str, env: Mapping[str, str]
    ) -> tuple[int, int, int]:
        """Returns the handles of the process and its thread, and its id."""
        size = c_size_t()
        _kernel.InitializeProcThreadAttributeList(None, 1, 0, byref(size))
        attributes = ctypes.create_string_buffer(size.value)
        _kernel.InitializeProcThreadAttributeList(attributes, 1, 0, byref(size))
        console = (
            c_size_t(_PSEUDOCONSOLE_ATTRIBUTE),
            self._handle,
            c_size_t(ctypes.sizeof(c_void_p)),
        )
        _kernel.UpdateProcThreadAttribute(attributes, 0, *console, None, None)
        # Empty standard handles mean the console's. Otherwise the child would get ours.
        startup = _StartupInfo(ctypes.sizeof(_StartupInfo), flags=_winapi.STARTF_USESTDHANDLES)
        startup.attributes = ctypes.addressof(attributes)
        ordered = sorted(env.items(), key=lambda each: each[0].upper())
        block = "".join(f"{name}={value}\0" for name, value in ordered) + "\0\0"
        flags, started = _SUSPENDED | _UNICODE_ENVIRONMENT | _EXTENDED_STARTUP_INFO, _Started()
        _kernel.SetConsoleCtrlHandler(None, False)  # a child inherits that Ctrl+C is ignored
        succeeded = _kernel.CreateProcessW(
            *(program, ctypes.create_unicode_buffer(line), None, None, False, flags),
            *(block.encode("utf-16-le", "surrogatepass"), cwd, byref(startup), byref(started)),
        )
        error = ctypes.get_last_error()
        _kernel.DeleteProcThreadAttributeList(attributes)
        if not succeeded:
            raise OSError(None, ctypes.FormatError(error), program, error)
        return started.process, started.thread, started.ids[0]


def resume(thread: int) -> None:
    _kernel.ResumeThread(c_void_p(thread))
    _winapi.CloseHandle(thread)


@functools.cache
def _libraries() -> list[Any]:
    """The newer console where both its files are, and then the system's."""
    package = importlib.util.find_spec("winpty")
    folder = next(iter((package and package.submodule_search_locations) or ()), "")
    library, host = (os.path.join(folder, name) for name in HOST_FILES)
    found = folder and os.path.isfile(library) and os.path.isfile(host)
    return [ctypes.WinDLL(library), _kernel] if found else [_kernel]
