"""A session for a host without bash. Each command gets a fresh `sh` or PowerShell, and only the
folder and the environment's variables are carried over, as data."""

import base64
import os
import re
import shlex

from terax_qt.core.cancel import Cancel
from terax_qt.shell.execution.launcher import Launcher, OnOutput, RunOptions
from terax_qt.shell.execution.oneshot import run_once
from terax_qt.shell.execution.output import Outcome
from terax_qt.shell.execution.session import ShellSession
from terax_qt.shell.execution.state import State

_VARIABLE = re.compile(r"(?!(?:_|PWD|OLDPWD|SHLVL)=)([A-Za-z_]\w*)=(.*)", re.DOTALL | re.ASCII)
# The report is the environment before, an empty item, the folder, and the environment after.
_SH = """__before=$(env -0 | base64); exec 9>&1
__state() {{ echo "$__before" | base64 -d; printf '\\0%s\\0' "$(pwd -P)"; env -0; }}
__report() {{ printf '{mark}%s' "$(__state | base64 | tr -d '\\n')"; }}
trap '__status=$?; set +x; __report >&9; exit $__status' EXIT
{restore}
eval {command}"""
_POWERSHELL = """
function __environment {{ Get-ChildItem Env: | ForEach-Object {{ "$($_.Name)=$($_.Value)" }} }}
$__before = __environment
try {{
{restore}
$__passed = $false; Invoke-Expression ({command} + "`n`$__passed = `$?") | Out-Default
if (-not $__passed) {{ exit $(if ($LASTEXITCODE) {{ $LASTEXITCODE }} else {{ 1 }}) }}
}} finally {{
$__report = (@($__before) + '' + $PWD.ProviderPath + @(__environment)) -join [char]0
[Console]::Write('{mark}' + [Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes($__report)))
}}"""


class PlainSession(ShellSession):
    """A shell session that keeps only its folder between commands."""

    def __init__(self, launcher: Launcher, root: str) -> None:
        super().__init__(launcher, root)
        self._is_sh = launcher.shell == "sh"
        self._mark = f"terax-state-{os.urandom(8).hex()}:"

    def words_for(self, command: str) -> list[str]:
        return self._launcher.shell_words(f"{self._restoring_script()}\n{command}")

    def run(
        self,
        command: str,
        launch: RunOptions,
        timeout: float,
        cancel: Cancel,
        on_output: OnOutput | None = None,
    ) -> Outcome:
        reporting = False

        def pass_on(data: bytes) -> None:
            nonlocal reporting
            if on_output and not reporting:
                output, marked, _ = data.partition(self._mark.encode())
                reporting = bool(marked)
                on_output(output)

        with self.lock:
            script = (_SH if self._is_sh else _POWERSHELL).format(
                mark=self._mark, restore=self._restoring_script(), command=self._quote(command)
            )
            launch = launch._replace(cwd=self._root)
            outcome = run_once(self._launcher, script, launch, timeout, cancel, pass_on)
            report = re.search(rf"{self._mark}((?:[\w+/]{{2}}[\w+/=]{{2}})*)", outcome.output)
            if not report:
                return outcome._replace(cwd=self.cwd)
            self._remember(base64.b64decode(report[1]).decode(errors="surrogateescape"))
            return outcome._replace(output=outcome.output.replace(report[0], ""), cwd=self.cwd)

    def _remember(self, report: str) -> None:
        before, _, rest = report.partition("\0\0")
        cwd, _, after = rest.partition("\0")
        fresh, now = self._variables(before), self._variables(after)
        lines = {name: self._assignment(name, now.get(name)) for name in fresh.keys() | now.keys()}
        changed = {name: line for name, line in lines.items() if now.get(name) != fresh.get(name)}
        self._state = State(cwd or self.cwd, changed, {}, {})

    def _variables(self, listing: str) -> dict[str, str]:
        found = filter(None, map(_VARIABLE.fullmatch, listing.split("\0")))
        folds_case = self._launcher.host.system == "windows"
        return {each[1].upper() if folds_case else each[1]: each[2] for each in found}

    def _assignment(self, name: str, value: str | None) -> str:
        if self._is_sh:
            return f"unset {name}" if value is None else f"export {name}={self._quote(value)}"
        return f"$env:{name} = {'$null' if value is None else self._quote(value)}"

    def _restoring_script(self) -> str:
        move = "cd {} || exit" if self._is_sh else "Set-Location -LiteralPath {} -ErrorAction Stop"
        return "\n".join([*self._state.variables.values(), move.format(self._quote(self.cwd))])

    def _quote(self, text: str) -> str:
        # PowerShell also takes typographic quotes for its own.
        return (
            shlex.quote(text) if self._is_sh else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", text) + "'"
        )
