"""Reads the reports that the scripts in `resources/shell/report/` send.

A report is `ESC ] 7718 ; SECRET ; INDEX ; PIECE BEL`, once for each piece of its base64 and once
more with no piece. Output cannot forge one, because it does not know the secret. Decoded, it is
records parted by NUL: `NAME=VALUE` for a variable, and, if `definitions =SHELL` is among them,
`alias NAME=SOURCE`, `function NAME=SOURCE` and `setup =SOURCE`.
"""

import binascii

from terax_qt.hosts.base import Host
from terax_qt.hosts.shell_environment import Definition, ShellEnvironment, shell_name

OSC = 7718
MAX_PIECES = 20_000  # 13 MB
_SCRIPTS = {"bash": "report.bash", "zsh": "report.zsh", "fish": "report.fish", "pwsh": "report.ps1"}


def report_script(host: Host, program: str) -> str | None:
    """The script that makes this shell report. It blocks on a remote host."""
    shell = shell_name(program)
    # Git Bash would report paths that mean nothing to PowerShell, which runs commands there.
    if shell not in _SCRIPTS or (host.system == "windows" and shell != "pwsh"):
        return None
    return host.bundled("shell", "report", _SCRIPTS[shell])


class ReportReader:
    """One thread feeds it. Any thread may read `environment`."""

    def __init__(self, secret: str, origin: str, folds_case: bool) -> None:
        self.environment: ShellEnvironment | None = None
        self._secret = secret.encode()
        self._origin = origin
        self._folds_case = folds_case
        self._pieces: list[bytes] = []
        self._in_force: list[bytes] = []  # the last report with definitions, and the last since

    def feed(self, payload: bytes, program: str) -> ShellEnvironment | None:
        """Take one sequence's payload. Return the new environment if that completes a report."""
        secret, _, rest = payload.partition(b";")
        index, _, piece = rest.partition(b";")
        if secret != self._secret:
            return None
        if index == b"0":
            self._pieces = []
        if index != b"%d" % len(self._pieces) or len(self._pieces) > MAX_PIECES:
            self._pieces = []
            return None
        if piece:
            self._pieces.append(piece)
            return None
        pieces, self._pieces = self._pieces, []
        encoded = b"".join(pieces)
        try:
            text = binascii.a2b_base64(encoded).decode(errors="surrogateescape")
        except binascii.Error:
            return None
        found = self._parse(text, program)
        if found:
            kept = self.environment and found.definitions is self.environment.definitions
            head = b"\x1b]%d;%b;" % (OSC, secret)
            sent = b"".join(head + b"%d;%b\a" % each for each in enumerate([*pieces, b""]))
            self.environment, self._in_force = found, [*self._in_force[: bool(kept)], sent]
        return found

    def summary(self) -> list[tuple[float, bytes]]:
        """The reports that would bring `environment` back, for `PtySession.summarisers`."""
        return [(0, report) for report in self._in_force]

    def _parse(self, text: str, program: str) -> ShellEnvironment | None:
        variables, functions, aliases, others = {}, {}, {}, {}
        for record in text.split("\0"):
            key, _, value = record.partition("=")
            kind, space, name = key.partition(" ")
            if not space:
                variables[key.upper() if self._folds_case else key] = value
            elif kind == "alias":
                aliases[name] = Definition(True, value)
            elif kind == "function":
                functions[name] = Definition(False, value)
            else:
                others[kind] = value
        variables.pop("", None)
        if not variables:  # `env` did not start
            return None
        if self.environment and "definitions" not in others:
            return self.environment._replace(variables=variables)
        if (sender := others.get("definitions")) and shell_name(sender) != shell_name(program):
            program = sender  # a shell that was started in the pane's own
        definitions, setup = functions | aliases, others.get("setup", "")
        return ShellEnvironment(self._origin, program, variables, definitions, setup)
