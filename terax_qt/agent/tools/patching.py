"""The tool that changes several files with one patch, for the models that are trained on it."""

import re
from functools import partial

from terax_qt.agent.changes import ChangeSet
from terax_qt.agent.edit_checks import require_whole
from terax_qt.agent.events import Status
from terax_qt.agent.executor import execute
from terax_qt.agent.needs import Write
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.tools.base import Call, Result, Tool
from terax_qt.agent.tools.editing import Delete, Rename
from terax_qt.core.errors import TeraxError
from terax_qt.services.files.patch import FilePatch, parse_patch

WRITES_PATCHES = re.compile(r"gpt-(4\.1|[5-9]|oss)|codex|/o[34]\b", re.IGNORECASE)


class ApplyPatch(Tool):
    """Change files with a patch from `*** Begin Patch` to `*** End Patch`, with `*** Add File:`,
    `*** Update File:`, `*** Move to:` and `*** Delete File:` sections."""

    name = "apply_patch"
    changes_things = True
    input: str

    def summary(self) -> str:
        return ", ".join(re.findall(r"(?m)^\*\*\* \w+ File: *(.+)", self.input))

    def need(self, runtime: AgentRuntime) -> None:
        """Each of its files is put to the policy as it runs."""

    def run(self, call: Call, need: None) -> Result:
        files, context, runtime = parse_patch(self.input), call.context, call.context.runtime
        changes, outcomes = ChangeSet(runtime), list[tuple[Status, str]]()
        for file in files:  # nothing is written unless every hunk fits
            if file.action == "Add" or (file.action == "Update" and file.lines):
                place = runtime.workspace.locate(file.path)
                decision = runtime.authorise(Write(place), context.ceiling, call.id, call.cancel)
                changes.stage(call.id, place.path, partial(_patched, file), decision, False)
        try:
            changes.commit(call.cancel, lambda _, *outcome: outcomes.append(outcome))
        finally:
            changes.announce(context.emit)
        reports = [report for _, report in outcomes]
        if failed := next((status for status, _ in outcomes if status != "ok"), None):
            return Result("\n".join(reports), failed)
        try:
            for file in files:
                if file.action == "Delete" or file.new_path:
                    step = Rename(file.path, file.new_path) if file.new_path else Delete(file.path)
                    reports.append(execute(step, call.id, context, call.cancel))
        except (TeraxError, OSError) as error:
            return Result("\n".join([*reports, f"The rest was not done. {error}"]), "error")
        return Result("\n".join(reports))


def _patched(file: FilePatch, old: str | None) -> str:
    require_whole(old or "", new := file.apply(old))
    return new
