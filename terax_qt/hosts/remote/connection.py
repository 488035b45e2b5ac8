"""One connection to a host: a private folder there, and a few shells that answer file requests."""

import contextlib
import queue
import threading
from collections.abc import Callable

from terax_qt.core import paths
from terax_qt.hosts.base import Process, System
from terax_qt.hosts.pipes import read_some
from terax_qt.hosts.remote.channel import decode, encode, new_mark, open_channel, quote, read_until
from terax_qt.hosts.remote.errors import os_error
from terax_qt.hosts.remote.transport import Offline, Transport

# So that a long read or a watch's listing does not hold up every other request.
MAX_SHELLS = 3
LOGIN_SECONDS = 10
_PLAIN_BYTES = frozenset(range(32, 127)) - set(b"\\%'-") | {10}


class Connection:
    """The shells and temporary folder of one connection to a host.

    The first shell owns the folder. When it ends, so has the connection, on both sides.
    """

    def __init__(self, transport: Transport, on_end: Callable[["Connection", str], object]) -> None:
        self.transport = transport
        self.ended = threading.Event()
        self._on_end = on_end
        self._lock = threading.Lock()
        self._shells: list[Process] = []
        self._room = threading.Semaphore(MAX_SHELLS)
        self._idle: queue.LifoQueue[Process] = queue.LifoQueue()
        self._uploaded: set[str] = set()
        self.programs: set[object] = set()  # those that run now, terminals aside
        self.is_needed = False  # by a terminal that is to outlive this process
        mark = new_mark()
        first = open_channel(transport, f"{_script('connect.sh')}\necho {mark}\n{_SERVE}")
        facts, complete = read_until(first.stdout, mark)
        if not complete:
            error = transport.explain(b"", read_some(first.stderr))
            first.close()
            raise error
        self.folder, kernel, self.home, self.shell, self.drives, _ = decode(facts).split("\0")
        self.system: System = "darwin" if kernel == "Darwin" else "linux"
        self.library = f"session={quote(self.folder)}; . {quote(self.folder)}/files.sh"
        self.environment: dict[str, str] = {}
        self.prelude = ""  # for every program
        self._adopt(first)
        self._send(
            first,
            f"session={quote(self.folder)}\n"
            f"{write_command(encode(_script('files.sh')), f'{self.folder}/files.sh')}\n"
            f"{self.library}; trap leave EXIT; trap exit HUP TERM PIPE\n",
        )
        self._idle.put(first)

    def learn_environment(self) -> None:
        listed = decode(self.call("eval", quote(_ENVIRONMENT))).split("\0")
        pairs = (entry.partition("=") for entry in listed if entry)
        self.environment = {name: value for name, _, value in pairs if name != "LC_ALL"}
        changes = {"HOME": self.home, "SHELL": self.shell}
        if self.transport.logs_in and (path := self._login_path()):
            changes["PATH"] = path
        if not self.environment.get("LANG"):
            changes["LANG"] = "en_US.UTF-8" if self.system == "darwin" else "C.UTF-8"
        self.environment |= changes
        self.prelude = " ".join(["export", *(quote("=".join(each)) for each in changes.items())])

    def call(self, function: str, *words: str, path: str = "") -> bytes:
        """The output of a function of `files.sh`, given quoted words. A failure names `path`."""
        mark = new_mark()
        with self._room:
            try:
                shell = self._idle.get_nowait()
            except queue.Empty:
                self.check()
                shell = self._adopt(open_channel(self.transport, _SERVE))
                self._send(shell, f"{self.library}\n")
            self._send(shell, f"answer {mark} {function} {' '.join(words)}\n")
            output, status, errors = self._receive(shell, encode(mark))
            self._idle.put(shell)
        if status != b"0":
            raise os_error(decode(errors), path)
        return output

    def upload(self, name: str) -> str:
        """Where the folder `resources/NAME` is, copied on first use."""
        source, target = paths.bundled("resources", name), f"{self.folder}/resources/{name}"
        if name not in self._uploaded:
            steps = []
            for file in filter(lambda each: each.is_file(), source.rglob("*")):
                far = f"{target}/{file.relative_to(source).as_posix()}"
                draft = f"{far}.{new_mark()}"
                steps.append(f"mkdir -p {quote(far.rpartition('/')[0])}")
                steps.append(write_command(_unix_lines(file.read_bytes()), draft))
                steps.append(f"chmod +x {quote(draft)} && mv -f {quote(draft)} {quote(far)}")
            self.call("eval", quote(" && ".join(steps)), path=target)
            self._uploaded.add(name)
        return target

    def check(self) -> None:
        if self.ended.is_set():
            raise Offline("The connection was lost")

    def close(self, reason: str = "") -> None:
        with self._lock:
            if self.ended.is_set():
                return
            self.ended.set()
        self._on_end(self, reason or "The connection was lost")
        for shell in reversed(self._shells):
            if reason:
                shell.kill()
            with contextlib.suppress(OSError, ValueError):
                shell.stdin.close()
        for shell in self._shells:
            shell.wait(1)  # for the far side to tidy up
            shell.close()

    def _login_path(self) -> str:
        """Read the remote login shell's PATH.

        Interactive too, since many people set PATH in `.bashrc`. The mark skips greetings.
        """
        mark = new_mark()
        ask = quote(f"echo {mark}; printenv PATH; echo {mark}")
        script = f"echo $$ >{quote(self.folder)}/pid-login; exec {quote(self.shell)} -l -i -c {ask}"
        process = open_channel(self.transport, f"{script} </dev/null 2>/dev/null")
        limit = threading.Timer(LOGIN_SECONDS, process.kill)
        limit.start()
        read_until(process.stdout, mark)
        path, complete = read_until(process.stdout, mark)
        limit.cancel()
        process.close()
        if complete:
            self.call("rm", "-f", f"{quote(self.folder)}/pid-login")
        return decode(path).strip() if complete else ""

    def _adopt(self, shell: Process) -> Process:
        def await_end() -> None:
            last_words = b""
            while data := read_some(shell.stderr):
                last_words = data
            self.close(last_words.decode(errors="replace").strip() or "The connection was lost")

        self._shells.append(shell)
        threading.Thread(target=await_end, name="host-link", daemon=True).start()
        if self.ended.is_set():
            shell.close()
        return shell

    def _send(self, shell: Process, script: str) -> None:
        with contextlib.suppress(OSError, ValueError):  # the missing answer tells
            shell.stdin.write(encode(script))
            shell.stdin.flush()

    def _receive(self, shell: Process, mark: bytes) -> tuple[bytes, bytes, bytes]:
        data = bytearray()
        while not (data.endswith(mark) and (end := data.rfind(mark, 0, -len(mark))) >= 0):
            if not (chunk := read_some(shell.stdout)):
                self.ended.wait(1)  # by then its standard error has named the cause
                self.close("The connection was lost")
                self.check()
            data += chunk
        status, _, errors = bytes(data[end + len(mark) : -len(mark)]).partition(b" ")
        del data[end:]
        return bytes(data), status, errors


_SERVE = "exec sh -s"
_ENVIRONMENT = "env -0 2>/dev/null || env | tr '\\n' '\\0'"


def write_command(data: bytes, path: str) -> str:
    """Return the shell command that writes a small file."""
    escaped = "".join(chr(byte) if byte in _PLAIN_BYTES else f"\\{byte:03o}" for byte in data)
    return f"printf '{escaped}' >{quote(path)}"


def _script(name: str) -> str:
    return decode(_unix_lines(paths.bundled("resources", "hosts", name).read_bytes()))


def _unix_lines(data: bytes) -> bytes:
    """Convert line endings to LF, since a checkout on Windows may have changed them."""
    return data.replace(b"\r\n", b"\n")
