"""Brings a run's changes into the workspace: under the policy, as one review and one Undo."""

from typing import NamedTuple

from terax_qt.agent.approval import ProposedChange, Review
from terax_qt.agent.events import Emit, FilesChanged
from terax_qt.agent.needs import Write
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.team.copies import make_executable, read_file
from terax_qt.agent.team.results import Changes, TaskFileChange
from terax_qt.agent.team.review import as_text
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import FileInfo
from terax_qt.services.diff.merge import Overlap, merge
from terax_qt.services.files import decode, encode, is_binary
from terax_qt.shell.worktrees.placing import locate

_OVERLAP = "You changed the same lines during the run; accepting replaces your version"


class _Item(NamedTuple):
    path: str
    info: FileInfo | None
    change: TaskFileChange  # from the file as it is now
    needs_review: bool
    warning: str

    def proposal(self) -> ProposedChange:
        before, after, _ = self.change
        old = None if before is None else as_text(before)
        return ProposedChange(self.path, old, as_text(after), self.warning)


class Delivered(NamedTuple):
    """Which of a run's files were written, and which the user rejected."""

    written: list[str]
    rejected: list[str]  # wholly or in part
    wish: str  # what the user wants instead of what they rejected


def deliver(runtime: AgentRuntime, changes: Changes, emit: Emit, cancel: Cancel) -> Delivered:
    """Write a run's changes to the workspace. It can be repeated after a failure."""
    items = [_prepare(runtime, name, change, cancel) for name, change in sorted(changes.items())]
    items = [item for item in items if item.change.before != item.change.after]
    proposals = {item.path: item.proposal() for item in items if item.needs_review}
    if proposals and not runtime.attended:
        warning = next(filter(None, (one.warning for one in proposals.values())), "")
        raise TeraxError(f"The changes need a review, but nobody is there to ask. {warning}")
    review = runtime.review([*proposals.values()], cancel) if proposals else Review({})
    texts, result = review.texts, Delivered([], [], review.note.strip())
    try:
        # Deletions first: a folder may take the place of a file.
        for item in sorted(items, key=lambda item: item.change.after is not None):
            data = item.change.after
            if (proposal := proposals.get(item.path)) and texts.get(item.path) != proposal.new:
                result.rejected.append(item.path)
                data = _accepted_part(item, texts.get(item.path))
            if data != item.change.before:
                _write(runtime, item, data)
                result.written.append(item.path)
    finally:
        if result.written:
            emit(FilesChanged(tuple(result.written), runtime.checkpoints.id))
    return result


def _prepare(runtime: AgentRuntime, name: str, change: TaskFileChange, cancel: Cancel) -> _Item:
    host = runtime.host
    place = runtime.workspace.locate(locate(host, runtime.workspace.root, name))
    decision = runtime.authorise(Write(place), "auto", "", cancel)
    runtime.require_saved(place.path)
    info, current = host.stat(place.path), read_file(host, place.path)
    warnings, needs_review = list(decision.reasons), decision.action == "review"
    try:
        after = merge(change.before, change.after, current)
    except Overlap:
        after, needs_review = change.after, True
        warnings.append(f"{name}: {_OVERLAP}")
    if after is None:
        warnings.append("This deletes the file")
    change = TaskFileChange(current, after, change.executable)
    return _Item(place.path, info, change, needs_review, "; ".join(warnings))


def _accepted_part(item: _Item, text: str | None) -> bytes | None:
    before, after, _ = item.change
    if text is None or text == item.proposal().old:
        return before
    versions = [data for data in (before, after) if data is not None]
    if any(is_binary(data) or decode(data).lossy for data in versions):
        raise TeraxError(f"{item.path} is not plain text, so accept all of its change or none")
    return encode(text, decode(versions[0]).encoding)


def _write(runtime: AgentRuntime, item: _Item, data: bytes | None) -> None:
    runtime.require_saved(item.path)
    if data is not None:
        runtime.checkpoints.write(item.path, data, item.info)
        if item.change.executable:
            make_executable(runtime.host, item.path)
    elif read_file(runtime.host, item.path) == item.change.before:
        runtime.checkpoints.delete(item.path)
    else:
        raise TeraxError(f"{item.path} changed in the meantime, so it was left as it is")
