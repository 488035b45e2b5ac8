"""Tells a model when the sandbox is why its command failed, and how to go on."""

import posixpath
import re
from collections.abc import Sequence

from terax_qt.shell.failures import Failure
from terax_qt.shell.safety import Part
from terax_qt.shell.sandbox.sandbox import Sandbox

WAY_ON = "To ask the user, run it again with outside_sandbox=true."
_WRITE_SIGNS = ("Read-only file system", "EROFS", "Operation not permitted", "resource busy")
_SETTING = re.compile(r"^(?:export +)?([A-Za-z_]\w{2,}) *=", re.MULTILINE)
_MAX_FILES = 20
_MAX_BYTES = 100_000


def explain_failure(
    sandbox: Sandbox, parts: Sequence[Part], output: str, failure: Failure | None
) -> list[str]:
    """Notes on a sandboxed command that failed. None if nothing points at the sandbox."""
    kind, causes = failure.kind if failure else "", []
    if any(_changes_repository(part) for part in parts):
        causes.append("keeps .git read-only")
    if hidden := _hidden_files_needed(sandbox, output):
        causes.append(f"hides {', '.join(hidden)}")
    if kind == "network" or "Terax Qt sandbox" in output:
        causes.append("has no network but its own localhost and agent.sandbox_domains")
    if not causes and (kind == "permission" or any(sign in output for sign in _WRITE_SIGNS)):
        causes.append("hides secret files, and lets it write only to the workspace and /tmp")
    if "File size limit exceeded" in output or "CPU time limit exceeded" in output:
        causes.append("limits CPU time and the size of files")
    return [f"The likely cause is the sandbox, which {' and '.join(causes)}. {WAY_ON}"] * any(
        causes
    )


def _changes_repository(part: Part) -> bool:
    return bool(part.argv) and posixpath.basename(part.argv[0]) == "git" and part.verdict != "safe"


def _hidden_files_needed(sandbox: Sandbox, output: str) -> list[str]:
    """The secret files that the output names, or one of whose settings it names."""
    words, needed = set(re.findall(r"[\w.-]+", output)), []
    for path in sandbox.survey().secret[:_MAX_FILES]:
        name = posixpath.basename(path)
        try:
            text = sandbox.host.read_bytes(path, _MAX_BYTES).decode(errors="replace")
        except OSError:
            text = ""
        if name in words or words.intersection(_SETTING.findall(text)):
            needed.append(name)
    return list(dict.fromkeys(needed))
