"""The edits of one step: staged in memory, reviewed together, then written."""

from collections.abc import Callable
from dataclasses import dataclass, field

from terax_qt.agent.approval import ProposedChange, Review
from terax_qt.agent.checkpoints import same_file_state
from terax_qt.agent.edit_checks import format_problem
from terax_qt.agent.events import Emit, FilesChanged, Status
from terax_qt.agent.masks import unmask
from terax_qt.agent.policy import Decision
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError, describe
from terax_qt.services.diff import Diff
from terax_qt.services.files import TextFile, encode, read_text
from terax_qt.services.secrets.redact import redact

MAX_EDITED_BYTES = 32 << 20
MAX_DIAGNOSTICS = 20


@dataclass
class StagedFile:
    """One file's original content and its edited text, not yet written."""

    path: str
    original: TextFile | None
    text: str
    call_ids: list[str] = field(default_factory=list)
    needs_review: bool = False
    warning: str = ""

    @property
    def old(self) -> str | None:
        return self.original.text if self.original else None

    def encoded(self, text: str) -> bytes:
        return encode(text, (self.original or TextFile("")).encoding)


class ChangeSet:
    """Collects a step's edits, has them reviewed, and writes the accepted ones."""

    def __init__(self, runtime: AgentRuntime) -> None:
        self._runtime = runtime
        self._drafts: dict[str, StagedFile] = {}
        self.written: list[str] = []
        self._written_by: list[str] = []

    def announce(self, emit: Emit) -> None:
        if self.written:
            checkpoint = self._runtime.checkpoints.id
            emit(FilesChanged(tuple(self.written), checkpoint, tuple(self._written_by)))

    def stage(
        self,
        call_id: str,
        path: str,
        change: Callable[[str | None], str],
        decision: Decision,
        replaces_all: bool,
    ) -> None:
        """Add an edit. `change` gets the text as the earlier edits of this step left it."""
        draft = self._drafts.get(path) or self._open(path, replaces_all)
        old = draft.text if draft.call_ids else draft.old
        text = unmask(old, change(old))
        draft.encoded(text)
        draft.text = text
        draft.call_ids.append(call_id)
        draft.needs_review |= decision.action == "review"
        draft.warning = "; ".join(decision.reasons)
        self._drafts[path] = draft

    def commit(
        self,
        cancel: Cancel,
        finish: Callable[[str, Status, str], object],
        given: Review | None = None,
    ) -> None:
        """Ask for a review where one is needed and none is `given`, and write what is accepted."""
        drafts = list(self._drafts.values())
        reviewed = [draft for draft in drafts if draft.needs_review and draft.text != draft.old]
        accepted = {draft.path: draft.text for draft in drafts if draft not in reviewed}
        review = Review({})
        if reviewed:
            changes = [ProposedChange(d.path, d.old, d.text, d.warning) for d in reviewed]
            review = given or self._runtime.review(changes, cancel)
            accepted = {**review.texts, **accepted}
        # Everything is written before a language server is asked, so that it sees the whole change.
        results = [self._settle(d, accepted.get(d.path), d.path in review.edited) for d in drafts]
        for draft, (status, report) in zip(drafts, results, strict=True):
            if review.note and draft in reviewed:
                report += f"\n{review.note}"
            if draft.path in self.written and not cancel.cancelled:
                report += self._diagnostics(draft.path)
            *earlier, last = draft.call_ids
            for call_id in earlier:
                finish(call_id, status, "See the result of the last edit to this file.")
            finish(last, status, report)

    def _open(self, path: str, replaces_all: bool) -> StagedFile:
        runtime = self._runtime
        runtime.require_saved(path)
        info = runtime.host.stat(path)
        if info is None:
            return StagedFile(path, None, "")
        if replaces_all and not same_file_state(runtime.seen.get(path, info), info):
            raise TeraxError(f"{path} has changed since you read it. Read it again first")
        original = read_text(runtime.host, path, limit=MAX_EDITED_BYTES)
        if original.lossy:
            raise TeraxError(f"{path} has bytes that are not valid text; editing would lose them")
        return StagedFile(path, original, original.text)

    def _settle(self, draft: StagedFile, text: str | None, edited: bool) -> tuple[Status, str]:
        name = self._runtime.workspace.show(draft.path)
        if draft.text == draft.old:
            return "ok", f"{name} already has this text; nothing changed."
        if text is None or text == draft.old:
            return "denied", f"Denied: the change to {name} was rejected. The file is unchanged."
        try:
            self._write(draft, text)
        except (TeraxError, OSError) as error:
            return "error", f"Not written: {describe(error)}."
        diff = Diff(draft.old or "", text)
        report = (
            f"{'Edited' if draft.original else 'Created'} {name} (+{diff.added} -{diff.removed})."
        )
        report += describe_review(draft.text, text, edited)
        return "ok", report + format_problem(draft.path, draft.old, text)

    def _write(self, draft: StagedFile, text: str) -> None:
        runtime = self._runtime
        runtime.require_saved(draft.path)
        if runtime.host.resolve(draft.path) != draft.path:
            raise TeraxError(f"{draft.path} has become a link in the meantime")
        expected = draft.original.info if draft.original else None
        was_current = same_file_state(runtime.seen.get(draft.path, expected), expected)
        info = runtime.checkpoints.write(draft.path, draft.encoded(text), expected, draft.call_ids)
        if was_current:
            runtime.seen[draft.path] = info
        self.written.append(draft.path)
        self._written_by += filter(None, draft.call_ids)

    def _diagnostics(self, path: str) -> str:
        editors = self._runtime.editors
        found = editors.diagnostics(path) if editors else []
        return "\nProblems in the file now:\n" + "\n".join(found[:MAX_DIAGNOSTICS]) if found else ""


def describe_review(proposed: str, accepted: str, edited: bool) -> str:
    """Tell a model how the text that the user accepted differs from what it proposed."""
    if accepted == proposed:
        return ""
    # Masked whole: a hunk may show too little of a key for it to be known as one.
    proposed, accepted = redact(proposed), redact(accepted)
    if edited:
        return (
            " The user edited your text by hand before accepting it. Keep their version. From your "
            f"proposal (-) to the file as it is now (+):\n{Diff(proposed, accepted).unified()}"
        )
    return (
        " The user accepted only part of the change. These hunks were rejected and are not in the "
        f"file; do not propose them again:\n{Diff(accepted, proposed).unified()}"
    )
