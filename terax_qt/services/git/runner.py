"""The one way in which the app runs git. Safe on any thread but the GUI's."""

import contextlib
from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from contextlib import closing
from functools import partial

from terax_qt.core.cancel import Cancel
from terax_qt.hosts.base import EnvChanges, Host, Process
from terax_qt.services.git import guard, pipes
from terax_qt.services.git.errors import GitError, GitMissing, NotARepository, Untrusted, failure
from terax_qt.services.git.names import decode
from terax_qt.services.project_environment import project_environment

# Time for git to remove its lock files after being asked to stop.
STOP_GRACE_SECONDS = 2.0
# The first release that takes config from the environment, which the guard relies on.
MIN_VERSION = (2, 31)

_ENVIRONMENT: EnvChanges = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_EDITOR": "true",
    "LANGUAGE": "en",  # failures are told apart by their wording
    # Set when the app itself was started by a hook or an alias of another repository.
    **dict.fromkeys(("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")),
    **dict.fromkeys(("GIT_CONFIG", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")),
}
_READING: EnvChanges = {"GIT_OPTIONAL_LOCKS": "0", "GIT_FLUSH": "0"}
# A partial clone would otherwise fetch, by a command that its config may name.
_OFFLINE: EnvChanges = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
# Hooks would inherit literal pathspecs, so of the writing commands only these get them.
_TAKE_PATHS = ("add", "rm", "mv", "reset", "restore", "clean")
_recent_enough: set[str] = set()


class GitRunner:
    """Runs git in one repository."""

    def __init__(
        self,
        host: Host,
        folder: str,
        trusted: bool = False,
        env: EnvChanges | None = None,
        config: Mapping[str, str] | None = None,
    ) -> None:
        self.host = host
        self.folder = folder
        self.trusted = trusted
        self._env = env or {}
        self._config = config or {}

    def read(
        self,
        *arguments: str,
        stdin: bytes = b"",
        ok: Collection[int] = (0,),
        cancel: Cancel | None = None,
        timeout: float | None = None,
    ) -> bytes:
        """The output of a command that changes nothing."""
        return _finish(self._start_reading(arguments), arguments[0], stdin, ok, cancel, timeout)

    def stream(
        self,
        *arguments: str,
        stdin: bytes = b"",
        ok: Collection[int] = (0,),
        cancel: Cancel | None = None,
    ) -> Generator[bytes, None, None]:
        """Like `read`, in chunks as they come. Closing the generator ends the command."""
        cancel = cancel or Cancel()
        messages = bytearray()
        with closing(self._start_reading(arguments)) as process, cancel.interrupting(process.kill):
            pipes.in_background(pipes.feed, process.stdin, stdin)
            collector = pipes.in_background(pipes.collect, process.stderr, messages, None)
            try:
                yield from pipes.chunks(process.stdout)
                exit_code = process.wait()
            finally:
                if process.wait(0) is None:
                    process.kill()
                collector.join()
        cancel.check()
        if exit_code not in ok:
            raise failure(arguments[0], exit_code or 0, messages.decode(errors="replace"))

    def write(
        self,
        *arguments: str,
        stdin: bytes = b"",
        cancel: Cancel | None = None,
        on_output: Callable[[str], object] | None = None,
        env: EnvChanges | None = None,
    ) -> bytes:
        """Run with the user's hooks, filters and helpers. `on_output` gets git's progress."""
        self.check_trust()
        cancel = cancel or Cancel()
        cancel.check()
        output, messages = bytearray(), bytearray()
        process = self._start(arguments, env or {}, {})
        stop = partial(pipes.in_background, process.kill, STOP_GRACE_SECONDS)
        with cancel.interrupting(stop):
            pipes.in_background(pipes.feed, process.stdin, stdin)
            readers = [
                pipes.in_background(pipes.drain, process.stdout, output),
                pipes.in_background(pipes.collect, process.stderr, messages, on_output),
            ]
            exit_code = process.wait()
        # A hook may leave a daemon behind that holds the pipes open for ever.
        for reader in readers:
            reader.join(STOP_GRACE_SECONDS)
        if not any(reader.is_alive() for reader in readers):
            process.close()
        if exit_code:
            cancel.check()
            said = output[-pipes.MAX_MESSAGE_BYTES :] + messages
            raise failure(arguments[0], exit_code, said.decode(errors="replace"))
        return bytes(output)

    def check_trust(self) -> None:
        """Raise `Untrusted` if a change here could start a program of the folder's choosing."""
        if self.trusted:
            return
        if key := guard.first_unusual_key(self._folder_config()):
            raise Untrusted(
                f"This folder's git config sets {key}, which might make git run a program. Trust "
                "the folder first."
            )
        paths = self.host.paths
        found = self._plain("rev-parse", "--git-path", "hooks", ok=(0, 128))
        if name := decode(found).removesuffix("\n"):
            with contextlib.suppress(FileNotFoundError, NotADirectoryError):
                entries = self.host.list_folder(paths.join(self.folder, name))
                if any(not entry.name.endswith(".sample") for entry in entries):
                    raise Untrusted(
                        f"This folder has git hooks in {name}, which run programs. Trust the "
                        "folder first."
                    )
        # A nested repository brings a config of its own, which `add` and `commit` would obey.
        if b"\x00160000 " in b"\0" + self.read("ls-files", "--stage", "-z", ok=(0, 128)):
            raise Untrusted(
                "This folder has git submodules, whose settings can run programs. Trust the "
                "folder first."
            )

    def _start_reading(self, arguments: Sequence[str]) -> Process:
        command, *rest = arguments
        # `check-ignore` refuses literal pathspecs.
        env = {**_READING, "GIT_LITERAL_PATHSPECS": None if command == "check-ignore" else "1"}
        config = {"diff.autoRefreshIndex": "false"}  # this takes the lock whatever else is set
        if self.trusted:
            return self._start(arguments, env, config)
        config |= guard.read_overrides(self._folder_config())
        return self._start(
            [command, *guard.read_options(command), *rest], {**env, **_OFFLINE}, config
        )

    def _folder_config(self) -> list[tuple[str, str]]:
        """Read for every command, because the file can change at any time."""
        if self.host.name not in _recent_enough:
            version = decode(self._plain("version")).split()[2]
            if tuple(map(int, version.split(".")[:2])) < MIN_VERSION:
                raise GitMissing(f"Git {version} is too old. Install 2.31 or later.")
            _recent_enough.add(self.host.name)
        return guard.folder_config(self._plain(*guard.LIST_CONFIG))

    def _plain(self, *arguments: str, ok: Collection[int] = (0,)) -> bytes:
        return _finish(self._start(arguments, {}, {}), arguments[0], b"", ok, None, None)

    def _start(
        self, arguments: Sequence[str], env: EnvChanges, config: Mapping[str, str]
    ) -> Process:
        from terax_qt.services.git.wrapper import HostGit  # GitPython is slow to import

        # Hooks and filters find the project's tools as they would in its terminal.
        user = project_environment(self.host, self.folder) if self.trusted else None
        changes = {**(user.changes(self.host) if user else {}), **_ENVIRONMENT, **env, **self._env}
        if arguments[0] in _TAKE_PATHS:
            changes.setdefault("GIT_LITERAL_PATHSPECS", "1")
        if entries := {**self._config, **config}:
            variables = user.variables if user else self.host.environment()
            first = int(variables.get("GIT_CONFIG_COUNT") or 0)
            for number, (key, value) in enumerate(entries.items(), first):
                changes |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
            changes["GIT_CONFIG_COUNT"] = str(first + len(entries))
        return HostGit(self.host, self.folder).start(arguments[0], arguments[1:], changes)


def find_root(host: Host, folder: str) -> str | None:
    """The top level of the worktree that holds `folder`; None outside one, or without git."""
    try:
        return top_level(host, folder)
    except GitError:
        return None


def top_level(host: Host, folder: str) -> str:
    """Like `find_root`, but says why there is none. `folder` may have been deleted."""
    while not host.stat(folder) and host.paths.dirname(folder) != folder:
        folder = host.paths.dirname(folder)
    found = decode(
        GitRunner(host, folder).read("rev-parse", "--is-inside-work-tree", "--show-cdup")
    )
    inside, _, way_up = found.partition("\n")
    if inside != "true":
        raise NotARepository("This folder is not in a git repository.")
    # Keep the user's spelling of the path, unless a link makes the way up lead elsewhere.
    spelled = host.paths.normpath(host.paths.join(folder, way_up.strip()))
    real = host.paths.normpath(host.paths.join(host.resolve(folder), way_up.strip()))
    return spelled if host.resolve(spelled) == real else real


def _finish(
    process: Process,
    command: str,
    stdin: bytes,
    ok: Collection[int],
    cancel: Cancel | None,
    timeout: float | None,
) -> bytes:
    cancel = cancel or Cancel()
    with closing(process), cancel.interrupting(process.kill):
        try:
            output, messages = process.communicate(stdin, timeout)
        except TimeoutError:
            raise GitError(f"git {command} did not finish within {timeout:g} s") from None
        exit_code = process.wait() or 0
    cancel.check()
    if exit_code not in ok:
        raise failure(command, exit_code, messages.decode(errors="replace"))
    return output
