"""What a pane starts, where, and with which environment. No Qt."""

import contextlib
import os
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import hosts as host_settings
from terax_qt.core.schema import shell as shell_settings
from terax_qt.core.schema import terminal as terminal_settings
from terax_qt.core.settings import Settings
from terax_qt.hosts.base import Host, Pixels, Pty, absolute
from terax_qt.hosts.keeper import opening
from terax_qt.hosts.keeper.client import Keeper, KeeperUnavailable, KeptInfo
from terax_qt.hosts.keeper.kept_pty import KeptPty, Limits
from terax_qt.hosts.local import start_pty
from terax_qt.hosts.shell_environment import shell_name
from terax_qt.services.git.task_record import task_at
from terax_qt.shell import integration
from terax_qt.shell.coding_agents import Assignment, CodingAgent
from terax_qt.vt.blocks.marks import GUEST_VARIABLE, Secrets
from terax_qt.vt.session import TERMINAL_ENV

SHELLS = ("bash", "zsh", "fish", "pwsh", "nu", "powershell", "cmd")
_PLAIN_SHELLS = ("sh", "ash", "dash", "ksh", "mksh", "csh", "tcsh", "elvish", "xonsh")


class Plan(NamedTuple):
    """The program, folder and options that a terminal starts with."""

    folder: str
    argv: tuple[str, ...] = ()  # empty: the profile's, else the default shell
    profile: str = ""
    find_folder: Callable[[], str] | None = None  # blocks; it knows better than `folder`
    assignment: Assignment | None = None
    tmux: bool = False  # on another host, to survive a lost link
    secrets: Secrets | None = None  # of a shell that may still run in tmux there
    kept: KeptInfo | None = None  # a session of the keeper's, which is attached instead

    @classmethod
    def from_state(cls, state: dict[str, Any], host: Host) -> "Plan":
        argv = tuple(map(str, state.get("argv") or ()))
        folder, profile = str(state.get("folder") or host.home), str(state.get("profile") or "")
        secrets = Secrets(*state["secrets"]) if state.get("secrets") else None
        return cls(folder, argv, profile, tmux=bool(state.get("tmux")), secrets=secrets)

    @classmethod
    def from_kept(cls, kept: KeptInfo, state: dict[str, Any], host: Host) -> "Plan":
        plan = cls.from_state(kept.about | state | {"argv": kept.about["argv"]}, host)
        if agent := kept.about.get("agent"):
            work = Assignment(CodingAgent(*agent), plan.folder, branch=kept.about["branch"])
            plan = plan._replace(assignment=work)
        return plan._replace(kept=kept, secrets=None)

    def shell_state(self) -> dict[str, Any]:
        """Return the state that starts a like terminal.

        For a split or a restore. A shell is started again; any other program is not.
        """
        is_shell = len(self.argv) == 1 and shell_name(self.argv[0]) in SHELLS
        state = {"profile": self.profile, "argv": list(self.argv) if is_shell else []}
        return state | ({"tmux": True} if self.tmux else {})


class Launcher:
    """Starts a pane's program. `open_pty` blocks, and is called on the session's own thread."""

    def __init__(
        self,
        host: Host,
        plan: Plan,
        settings: Settings,
        socket_path: str,
        private: bool = False,
        keeper: Keeper | None = None,
    ) -> None:
        about = plan.kept.about if plan.kept else {}
        self.secrets = Secrets(*about["marks"]) if about else plan.secrets or Secrets.new()
        self.session_id = plan.kept.id if plan.kept else os.urandom(4).hex()
        wanted = plan.kept or (settings[shell_settings.KEEP_RUNNING] and not private)
        self.keeper = keeper if wanted else None
        self.kept: KeptPty | None = None
        self.not_kept = ""  # why, although it was to be
        self.host, self.plan, self._settings = host, plan, settings
        self._socket_path = socket_path
        self.private = private
        self._profile = settings[shell_settings.PROFILES].get(plan.profile)
        configured = self._profile["command"] if self._profile else settings[shell_settings.COMMAND]
        self._argv = list(plan.argv or configured)
        # The login shell's name is known on opening.
        self.program: str = about.get("program") or next(iter(self._argv), "")
        self.folder = plan.folder
        self.folder_missing = False
        self.integrated = bool(about.get("integrated"))
        self.in_tmux = bool(plan.secrets)

    def open_pty(self, cols: int, rows: int, pixels: Pixels) -> Pty:
        host, find_folder = self.host, self.plan.find_folder
        if self.keeper and self.plan.kept:
            return self._reattach(self.keeper, self.plan.kept)
        self.folder = folder = find_folder() if find_folder else self.folder
        if self.plan.profile and not (self._profile and self._argv):
            raise TeraxError(f"shell.profiles has no command for “{self.plan.profile}”.")
        found = host.stat(folder)
        self.folder_missing = not found or found.kind != "folder"
        if self.folder_missing:
            raise TeraxError(f"The folder {folder} does not exist.")
        argv = self._argv or self._login_shell()
        self.program = argv[0]
        env = self._environment()
        argv = [self._locate(argv[0], env), *argv[1:]]
        if self._settings[shell_settings.INTEGRATION]:
            env[GUEST_VARIABLE] = self.secrets.guest
            launch = integration.prepare(host, argv, env, self.secrets, not self.private)
            argv, env = launch or (argv, env)
        self.integrated = "TERAX_QT_SECRET" in env
        if not self.integrated:
            env.pop("TERAX_QT_BIN", None)  # only our scripts read it, and then remove it
        wants_tmux = self.plan.tmux or self.in_tmux or self._settings[host_settings.TMUX]
        if wants_tmux and (open_in_tmux := getattr(host, "open_tmux_pty", None)):
            self.in_tmux = bool(host.which("tmux"))
            if self.in_tmux:
                name = f"terax-qt-{zlib.crc32(self.secrets.own.encode()):08x}"
                pty: Pty = open_in_tmux(name, argv, folder, env, cols, rows, pixels)
                return pty
        keep = partial(self._start_kept, self.keeper) if self.keeper else None
        pty = host.open_pty(argv, folder, env, cols, rows, pixels, keep)
        if self.kept and (identity := getattr(pty, "identity", None)):
            self.kept.describe(identity())
        return pty

    @property
    def is_shell(self) -> bool:
        return shell_name(self.program) in (*SHELLS, *_PLAIN_SHELLS)

    def _start_kept(
        self,
        keeper: Keeper,
        argv: Sequence[str],
        cwd: str,
        env: Mapping[str, str],
        cols: int,
        rows: int,
        pixels: Pixels,
    ) -> Pty:
        start = argv, cwd, env, cols, rows, pixels
        try:
            self.kept = opening.start(keeper, self.session_id, self._about(), self._limits, *start)
        except KeeperUnavailable as error:
            self.not_kept = str(error)
            return start_pty(*start)
        return self.kept

    def _reattach(self, keeper: Keeper, info: KeptInfo) -> Pty:
        self.kept = opening.attach(keeper, info.id, self._limits)
        reattach, remote = getattr(self.host, "reattach", None), info.about.get("remote")
        pty: Pty = reattach(self.kept, remote) if reattach and remote else self.kept
        return pty

    def _about(self) -> dict[str, Any]:
        """What a later window needs to take the session over. Later releases must read it."""
        plan, is_here = self.plan, self.host.name == "local"
        about = {"host": self.host.name, "folder": self.folder, "profile": plan.profile}
        program = {"argv": plan.argv, "program": self.program, "integrated": self.integrated}
        # The keeper ends a shell that is idle for long, so it must know one when it sees it.
        can_be_idle = self.is_shell and (is_here or self.integrated)
        job = None if can_be_idle else shell_name(self.program)
        marks = {"marks": self.secrets, "secret": self.secrets.own, "job": job}
        work = plan.assignment
        agent = {"agent": work.agent, "branch": work.branch} if work else {}
        return {**about, **program, **marks, **agent}

    @property
    def _limits(self) -> Limits:
        return Limits.for_scrollback(self._settings[terminal_settings.SCROLLBACK])

    def _login_shell(self) -> list[str]:
        mode = self._settings[shell_settings.LOGIN]
        login = mode == "always" or (mode == "auto" and self.host.system == "darwin")
        return [self.host.login_shell(), *["-l"] * (login and self.host.system != "windows")]

    def _locate(self, program: str, env: dict[str, str]) -> str:
        paths = self.host.paths
        if paths.dirname(program):
            program = absolute(self.host, program, self.folder)
            if not self.host.stat(program):
                raise TeraxError(f"The program {program} does not exist.")
            if not self.host.which(program):
                raise TeraxError(f"{program} is not an executable program.")
        elif not self.host.which(program):
            folders = env.get("PATH", "").split(self._path_separator)
            if not any(self.host.which(paths.join(folder, program)) for folder in folders):
                raise TeraxError(f"The program {program} was not found on the PATH.")
        return program

    @property
    def _path_separator(self) -> str:
        return ";" if self.host.system == "windows" else ":"

    def _environment(self) -> dict[str, str]:
        env = {**TERMINAL_ENV, "PWD": self.folder, **self._settings[shell_settings.ENV]}
        env |= self._profile.get("env", {}) if self._profile else {}
        env |= self.plan.assignment.environment(self.host) if self.plan.assignment else {}
        if task := task_at(self.host, self.folder):
            env |= task.variables(self.host, {**self.host.environment(), **env})
        if self.host.name == "local" and self._socket_path:
            env["TERAX_QT_SOCKET"] = self._socket_path
            # A cache folder that cannot be written is no reason to go without a shell.
            with contextlib.suppress(OSError):
                self._add_own_command(env)
        return env

    def _add_own_command(self, env: dict[str, str]) -> None:
        from terax_qt.shell.integration.command import command_folder, command_variables

        env |= command_variables()
        env["TERAX_QT_BIN"] = folder = command_folder()
        path = env.get("PATH") or self.host.environment().get("PATH") or "/usr/bin:/bin"
        if folder not in path.split(self._path_separator):
            env["PATH"] = path + self._path_separator + folder
