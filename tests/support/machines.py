"""Other machines for the tests: a real sshd on loopback, and stand-ins for docker and wsl.exe.

Each has a /far/home and a /tmp of its own. The programs that reach them are first on the PATH, so
neither the user's ssh config nor a real docker is ever used.
"""

import contextlib
import os
import shlex
import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.support.ports import free_port
from tests.support.waiting import wait_for

HOME = "/far/home"
NAMES = {"ssh": "ssh:box", "docker": "docker:web", "wsl": "wsl:Ubuntu-24.04"}
PASSPHRASE = "open sesame"
_STAND_INS = Path(__file__).parent / "stand_ins"
_CHECKOUT = str(Path(__file__).parents[2])
_OWN = ("/dev", "/proc", "/tmp", "/far")


class Machine:
    def __init__(self, folder):
        self.folder, self.bin = folder, folder / "bin"
        self.inherited = set()  # from earlier tests, which cut links and kill programs
        for name in ("bin", "far/home", "far/busybox", "tmp"):
            (folder / name).mkdir(parents=True)
        (folder / "passwd").write_text(f"me:x:1000:1000::{HOME}:/bin/bash\n")
        (folder / "group").write_text("me:x:1000:\n")
        shared = [e.path for e in os.scandir("/") if e.is_dir() and e.path not in _OWN]
        self.enter = [
            *("bwrap", "--unshare-user", "--uid", "1000", "--gid", "1000"),
            *(word for path in shared for word in ("--ro-bind-try", path, path)),
            *("--bind", f"{folder}/far", "/far", "--bind", f"{folder}/tmp", "/tmp"),
            *("--ro-bind", _CHECKOUT, _CHECKOUT),  # It holds sshd, and may itself be under /tmp.
            *("--ro-bind", f"{folder}/passwd", "/etc/passwd"),
            *("--ro-bind", f"{folder}/group", "/etc/group"),
        ]
        enter = shlex.join([*self.enter, "--dev-bind", "/dev", "/dev", "--bind", "/proc", "/proc"])
        self.install("enter-machine", f'exec {enter} "$@"')
        for name in ("docker", "wsl.exe"):
            self.install(name, f". {shlex.quote(str(_STAND_INS / name))}")
        busybox = shutil.which("busybox")
        for name in subprocess.check_output([busybox, "--list"], text=True).split():
            (folder / "far/busybox" / name).symlink_to(busybox)

    def install(self, name, script):
        (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / name).chmod(0o755)

    def near(self, path):
        """Where a test finds the same file."""
        return self.folder / path.lstrip("/")

    def describe_leftovers(self):
        folders = (self.near("/tmp") / name for name in self.leftovers())
        return str({folder.name: sorted(os.listdir(folder)) for folder in folders})

    def leftovers(self):
        return {path.name for path in self.near("/tmp").glob(".terax-qt.*")} - self.inherited


class SshServer:
    """`box` logs in with a key. `locked` has an unknown host key and a key with a passphrase.

    `behind` is the same server, with `box` as its jump host.
    """

    def __init__(self, machine):
        keys = machine.near("/far/ssh")
        keys.mkdir()
        for name, phrase in (("host", ""), ("plain", ""), ("locked", PASSPHRASE)):
            make = ["ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", phrase, "-f", keys / name]
            subprocess.run(make, check=True)
        public = {name: (keys / f"{name}.pub").read_text() for name in ("host", "plain", "locked")}
        (keys / "authorized").write_text(public["plain"] + public["locked"])
        (keys / "known").write_text(f"box {public['host']}")
        self.learned = keys / "learned"
        port = free_port()
        (keys / "sshd").write_text(
            f"ListenAddress 127.0.0.1:{port}\nHostKey /far/ssh/host\nPidFile none\n"
            "AuthorizedKeysFile /far/ssh/authorized\nStrictModes no\nPasswordAuthentication no\n"
            "KbdInteractiveAuthentication no\nPerSourcePenalties no\n"
        )
        self.log = keys / "log"
        # Bubblewrap's own /proc has parts covered, and no sandbox could then start on the machine.
        own_processes = ["unshare", "--map-root-user", "--pid", "--mount-proc", "--kill-child"]
        enter = ["setpriv", "--pdeathsig", "KILL", *own_processes, *machine.enter]
        isolation = ["--dev", "/dev", "--bind", "/proc", "/proc"]
        sshd = [shutil.which("sshd"), "-D", "-E", "/far/ssh/log", "-f", "/far/ssh/sshd"]
        self._process = subprocess.Popen([*enter, *isolation, "--chdir", "/", *sshd])
        wait_for(lambda: self.log.exists() and "Server listening" in self.log.read_text())
        self.wire = Wire(port)
        (keys / "config").write_text(
            f"Host box\nHostKeyAlias box\nIdentityFile {keys}/plain\n"
            f"UserKnownHostsFile {keys}/known\n"
            f"Host behind\nProxyJump box\nPort {port}\nHostKeyAlias box\n"
            f"IdentityFile {keys}/plain\nUserKnownHostsFile {keys}/known\n"
            f"Host locked\nIdentityFile {keys}/locked\nUserKnownHostsFile {self.learned}\n"
            f"Host *\nHostName 127.0.0.1\nPort {self.wire.port}\nUser me\nIdentitiesOnly yes\n"
            "IdentityFile none\nIdentityAgent none\nGlobalKnownHostsFile /dev/null\n"
            "KexAlgorithms curve25519-sha256\n"
        )
        machine.install("ssh", f'exec {shutil.which("ssh")} -F {keys}/config "$@"')

    def logins(self):
        return self.log.read_text().count("Accepted publickey")

    def close(self):
        self.wire.close()
        self._process.kill()
        self._process.wait()


class Wire:
    """The network between ssh and its server, which a test can cut."""

    def __init__(self, server_port):
        self._server_port, self._is_cut, self._ends = server_port, False, []
        self.is_silent = False  # as when the Wi-Fi goes: nothing arrives, and nothing says so
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self._is_cut = True
        while self._ends:
            with contextlib.suppress(OSError):
                self._ends.pop().shutdown(socket.SHUT_RDWR)

    def mend(self):
        self._is_cut = self.is_silent = False

    def close(self):
        self.cut()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while near := self._listener.accept()[0]:
                if self._is_cut:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self._server_port))
                self._ends += [near, far]
                for ends in ((near, far), (far, near)):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, target):
        with contextlib.suppress(OSError), source:
            while data := source.recv(1 << 16):
                target.sendall(b"" if self.is_silent else data)
            target.shutdown(socket.SHUT_RDWR)


@pytest.fixture(scope="session")
def shared_machine(tmp_path_factory):
    assert sys.platform == "linux", "the other machines are made with bubblewrap"
    machine = Machine(tmp_path_factory.mktemp("machine"))
    machine.sshd = SshServer(machine)
    yield machine
    machine.sshd.close()


@pytest.fixture
def machine(shared_machine, monkeypatch):
    """With an empty home. Every host is disconnected afterwards."""
    from terax_qt.hosts.remote import link, names, watch

    monkeypatch.setenv("PATH", f"{shared_machine.bin}{os.pathsep}{os.environ['PATH']}")
    # Held strongly: a host that a test drops would stay connected, and log in during a later test.
    monkeypatch.setattr(names, "_open", {})
    monkeypatch.setattr(watch, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(link, "RETRY_SECONDS", (0.1,))
    shared_machine.inherited |= shared_machine.leftovers()
    yield shared_machine
    names.close_all()
    shared_machine.sshd.wire.mend()
    shared_machine.sshd.learned.unlink(missing_ok=True)
    subprocess.run(["chmod", "-R", "u+rwX", shared_machine.near(HOME)], check=True)
    shutil.rmtree(shared_machine.near(HOME))
    shared_machine.near(HOME).mkdir()
