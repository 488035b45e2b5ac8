"""Carries out one agent's tool calls: validate, put to the policy, run, report.

Neighbouring reads run in parallel and neighbouring edits share a review; otherwise calls run in
the order given. A failure is a result for the model, and never stops the calls after it.
"""

import itertools
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from terax_qt.agent.changes import ChangeSet
from terax_qt.agent.context.instructions import folder_instructions
from terax_qt.agent.events import Mode, Status, ToolFinished, ToolStarted
from terax_qt.agent.executor import execute, failure
from terax_qt.agent.masking import mask_result
from terax_qt.agent.pictures import fit_picture
from terax_qt.agent.policy import stricter
from terax_qt.agent.tools.base import Context, Result, Tool, ToolKind
from terax_qt.agent.tools.catalogue import LEAN
from terax_qt.agent.tools.editing import Edit
from terax_qt.agent.tools.missing import no_such_file
from terax_qt.agent.tools.patching import WRITES_PATCHES, ApplyPatch
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.services.models.types import ToolCall, ToolSpec
from terax_qt.shell.execution.output import head_and_tail
from terax_qt.shell.safety import visible

MAX_PARALLEL = 8
FAILURES_IN_A_ROW = 3
_MAX_SUMMARY = 200


class _Parsed(NamedTuple):
    call: ToolCall
    tool: Tool | TeraxError

    @property
    def group(self) -> str:
        if isinstance(self.tool, Edit):
            return "edits"
        return "reads" if isinstance(self.tool, Tool) and self.tool.parallel else "others"


class Toolbox:
    """Offers an agent its tools, and runs the calls that it makes."""

    def __init__(self, context: Context, kinds: Iterable[ToolKind]) -> None:
        self.context = context
        self._kinds = {kind.name: kind for kind in kinds}
        self._names: dict[str, str] = {}  # of the tool behind each running call
        self._failures: Counter[str] = Counter()
        self._knows_what_was_read = True

    @property
    def mode(self) -> Mode:
        return stricter(self.context.runtime.mode, self.context.ceiling)

    def offered(self, lean: bool, model: str) -> tuple[list[ToolSpec], list[ToolSpec]]:
        """The agent's own tools and its MCP servers'. They do not follow the chat's mode."""
        kinds = [
            kind
            for kind in self._kinds.values()
            if kind.available(self.context)
            and not (kind.changes_things and self.context.ceiling == "plan")
            and (kind.name in LEAN or not lean)
            and (kind.name != ApplyPatch.name or WRITES_PATCHES.search(model))
        ]
        late = [kind for kind in kinds if getattr(kind, "is_from_server", False)]
        return [it.spec() for it in kinds if it not in late], [it.spec() for it in late]

    def all_specs(self) -> list[ToolSpec]:
        """Describe every tool, also those not on offer now, which a model may call all the same."""
        return [kind.spec() for kind in self._kinds.values()]

    def run(self, calls: Sequence[ToolCall], cancel: Cancel) -> None:
        """Emits `ToolFinished` for each call that it has started, also when it is stopped."""
        parsed = map(self._parse, calls)
        for group, members in itertools.groupby(parsed, key=lambda item: item.group):
            batch = list(members)
            if group == "edits":
                self._run_edits(batch, cancel)
            elif group == "reads" and len(batch) > 1:
                with ThreadPoolExecutor(MAX_PARALLEL, thread_name_prefix="agent-tool") as pool:
                    list(pool.map(self._run_one, batch, itertools.repeat(cancel)))
            else:
                for item in batch:
                    self._run_one(item, cancel)

    def run_again(self, calls: Sequence[ToolCall], cancel: Cancel) -> None:
        """Run the calls that waited for the user when the app ended."""
        self._knows_what_was_read = False
        try:
            self.run(calls, cancel)
        finally:
            self._knows_what_was_read = True

    def _parse(self, call: ToolCall) -> _Parsed:
        kind = self._kinds.get(call.name)
        if not (kind and kind.available(self.context)):
            names = ", ".join(it.name for specs in self.offered(False, "") for it in specs)
            message = f"There is no tool {call.name!r} here. The tools are: {names}"
            return _Parsed(call, TeraxError(message))
        try:
            return _Parsed(call, kind.parse(parse_arguments(call.arguments)))
        except TeraxError as error:
            example = json.dumps(_example(kind.spec().parameters, ""))
            return _Parsed(call, TeraxError(f"{error}. Its arguments look like this: {example}"))

    def _run_one(self, item: _Parsed, cancel: Cancel) -> None:
        call, tool = item
        self._announce(item, cancel)
        with self._reporting_failure(call.id):
            if isinstance(tool, TeraxError):
                raise tool
            result = execute(tool, call.id, self.context, cancel)
            self._finish(call.id, Result(result) if isinstance(result, str) else result)

    def _run_edits(self, batch: list[_Parsed], cancel: Cancel) -> None:
        runtime = self.context.runtime
        changes = ChangeSet(runtime)
        waiting: dict[str, str] = {}  # each call's path

        def finish(call_id: str, status: Status, text: str) -> None:
            path, instructed = waiting.pop(call_id), self.context.instructed
            notes = folder_instructions(runtime.workspace, path, instructed)
            self._finish(call_id, Result("\n".join([text, *notes]), status))

        try:
            for item in batch:
                call, tool = item
                assert isinstance(tool, Edit)
                self._announce(item, cancel)
                with self._reporting_failure(call.id):
                    need = tool.need(runtime)
                    decision = runtime.authorise(need, self.context.ceiling, call.id, cancel)
                    if not self._knows_what_was_read:  # the file may have changed since
                        decision = decision._replace(action="review")
                    apply = partial(self._apply, tool, path := need.place.path)
                    changes.stage(call.id, path, apply, decision, tool.replaces_all)
                    waiting[call.id] = path
            changes.commit(cancel, finish)
        finally:
            for call_id in list(waiting):
                finish(call_id, "stopped", "Stopped before the change was written.")
            changes.announce(self.context.emit)

    def _apply(self, edit: Edit, path: str, old: str | None) -> str:
        runtime = self.context.runtime
        if old is None and not edit.replaces_all:
            raise no_such_file(runtime.workspace, edit.path)
        new = edit.apply(old)
        if edit.replaces_all and self._knows_what_was_read:
            runtime.shown.require_read(path, old or "", new)
        runtime.shown.add(path, set(new.splitlines()) - set((old or "").splitlines()))
        return new

    def _announce(self, item: _Parsed, cancel: Cancel) -> None:
        cancel.check()
        self._names[item.call.id] = item.call.name
        summary = item.tool.summary() if isinstance(item.tool, Tool) else ""
        summary = visible(" ".join(summary[:_MAX_SUMMARY].split()))
        self.context.emit(ToolStarted(item.call.id, item.call.name, summary, item.call.arguments))

    @contextmanager
    def _reporting_failure(self, call_id: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            status, text = failure(error)
            self._finish(call_id, Result("Error: " * (status == "error") + text, status))
            if status == "stopped":
                raise

    def _finish(self, call_id: str, result: Result) -> None:
        # Redacted first: half of a secret would no longer have a known shape.
        workspace, ran_command = self.context.runtime.workspace, result.exit_code is not None
        text = mask_result(workspace, result.text.rstrip(), ran_command)
        text = head_and_tail(text, self.context.output_limit)
        text = text.encode(errors="backslashreplace").decode()
        fitted = list(map(fit_picture, result.images))
        text += "\n[One of these is not a picture that a model can read.]" * (None in fitted)
        ending = (tuple(filter(None, fitted)), result.timed_out, result.exit_code)
        self.context.emit(ToolFinished(call_id, result.status, text, *ending))
        name = self._names.pop(call_id, "")
        self._failures[name] = self._failures[name] + 1 if result.status == "error" else 0
        if self._failures[name] == FAILURES_IN_A_ROW:
            self._failures[name] = 0
            self.context.on_failing()


def _example(schema: dict[str, Any], name: str) -> object:
    """A value that fits the schema. Small models follow an example better than a description."""
    match schema.get("type"):
        case "object":
            fields = schema.get("properties", {})
            return {
                key: _example(fields.get(key, {}), key) for key in schema.get("required", fields)
            }
        case "array":
            return [_example(schema.get("items", {}), name)]
        case "integer" | "number":
            return 1
        case "boolean":
            return False
    return next(iter(schema.get("enum", ())), f"<{name}>")


def parse_arguments(text: str) -> dict[str, Any]:
    """Validate a call's JSON.

    Never repaired: a guess at cut-off arguments could write half a file.
    """
    try:
        arguments = json.loads(text.strip() or "{}", strict=False)
        if isinstance(arguments, str):
            arguments = json.loads(arguments, strict=False)
        json.dumps(arguments, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise TeraxError(f"The arguments are not valid JSON: {error}") from None
    if not isinstance(arguments, dict):
        raise TeraxError("The arguments must be a JSON object")
    return arguments
