"""A real shell with our integration, on a session without a window."""

import shutil

from terax_qt.hosts.local import LocalHost
from terax_qt.hosts.shell_report import OSC, ReportReader
from terax_qt.shell.integration import prepare
from terax_qt.vt.blocks.marks import GUEST_VARIABLE, Secrets
from terax_qt.vt.blocks.tracker import BlockTracker
from terax_qt.vt.session import PtySession
from tests.support.terminals import program
from tests.support.waiting import wait_for

RC_FILES = {
    "bash": ".bashrc",
    "zsh": ".zshrc",
    "fish": ".config/fish/config.fish",
    "pwsh": ".config/powershell/Microsoft.PowerShell_profile.ps1",
    "nu": ".config/nushell/config.nu",
}
PLAIN_PROMPTS = {
    "bash": "PS1='> '",
    "zsh": "PS1='> '",
    "fish": "set fish_greeting; function fish_prompt; echo '> '; end",
    "pwsh": "function prompt { '> ' }",
    "nu": "$env.config.show_banner = false; $env.PROMPT_COMMAND = ''",
}
QUIET = {"POWERSHELL_UPDATECHECK": "Off", "POWERSHELL_TELEMETRY_OPTOUT": "1"}


def write_rc(home, name, text=""):
    file = home / RC_FILES[name]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"{PLAIN_PROMPTS[name]}\n{text}\n")
    # Without these, fish indexes every manual page and Ubuntu's zsh builds its completions.
    for base in (".local/share", ".cache"):
        (home / base / "fish/generated_completions").mkdir(parents=True, exist_ok=True)
    (home / ".zshenv").write_text("skip_global_compinit=1\n")
    return file


class Shell:
    def __init__(self, argv, cwd, env=None, engine="ghostty", cols=80, scrollback=10_000):
        assert shutil.which(argv[0]), f"{argv[0]} is not installed"
        self.secrets = Secrets.new()
        self.session = PtySession(engine, scrollback, cols, 24)
        self.tracker = BlockTracker(self.session, self.secrets)
        self.finished = []
        self.tracker.finished.connect(self.finished.append)
        self.reports = ReportReader(self.secrets.own, "your terminal", False)
        self.payloads = []
        self.session.on_osc(OSC, lambda data: self._report(data, shutil.which(argv[0])))
        env = QUIET | {GUEST_VARIABLE: self.secrets.guest} | (env or {})
        launch = prepare(LocalHost(), argv, env, self.secrets)
        self.session.start(program(*launch.argv, cwd=cwd, env=launch.env))

    def _report(self, payload, program):
        self.payloads.append(payload)
        self.reports.feed(payload, program)

    def wait(self, condition):
        return wait_for(condition, explain=self.session.all_text)

    def ready(self):
        self.wait(lambda: self.tracker.reading)

    def type(self, text):
        self.session.write(text.encode())

    def run(self, line):
        self.ready()
        count = len(self.finished)
        self.type(line + "\r")
        self.wait(lambda: len(self.finished) > count)
        self.ready()
        return self.finished[count]

    def placed(self):
        return self.tracker.placed(0, 10**9)
