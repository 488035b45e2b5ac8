"""Formats a buffer, on request and before a save. A formatter that fails never stops the save."""

import re
from collections.abc import Callable
from functools import partial

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError, describe
from terax_qt.core.schema import editor as editor_settings
from terax_qt.features.editor.buffer import Buffer
from terax_qt.features.editor.open_file import OpenFile
from terax_qt.services.files.edits import Edit, edits_between
from terax_qt.services.files.formatters import find_formatter, format_text
from terax_qt.ui.trust_question import ask_trust

MAX_BYTES = 10 << 20
_TRAILING_SPACE = re.compile(rb"(?<![ \t])[ \t]++(?=[\r\n]|\Z)")


class NoFormatter(TeraxError):
    """No formatter is installed for the file."""


class Untrusted(TeraxError):
    """The formatter would run the project's code, and the folder is not trusted."""

    def __init__(self, program: str, folder: str) -> None:
        super().__init__(f"{program} runs only in trusted folders.")
        self.folder = folder


def format_now(file: OpenFile) -> None:
    def failed(error: Exception) -> None:
        if isinstance(error, Untrusted):
            _ask_trust(file, error)
        else:
            file.workbench.tasks.fail(error)

    _format(file, lambda: None, failed)


def tidy(file: OpenFile, then: Callable[[], object]) -> None:
    """Format the buffer and trim its whitespace, before a save that the user asked for."""

    def finish() -> None:
        _apply_editorconfig(file.buffer)
        then()

    def failed(error: Exception) -> None:
        if not isinstance(error, NoFormatter):
            way = None
            if isinstance(error, Untrusted):
                way = ("Trust folder…", partial(_ask_trust, file, error))
            file.workbench.toast(f"Not formatted. {describe(error)}", "warning", way)
        finish()

    if file.workbench.settings[editor_settings.FORMAT_ON_SAVE]:
        _format(file, finish, failed)
    else:
        finish()


def _format(
    file: OpenFile, done: Callable[[], object], failed: Callable[[Exception], object]
) -> None:
    workbench, buffer = file.workbench, file.buffer
    host, document = buffer.host, buffer.document
    if document.length() > MAX_BYTES:
        failed(NoFormatter(f"Files over {MAX_BYTES >> 20} MB are not formatted"))
        return
    path, language, indent = buffer.path, document.language, buffer.conventions.indent
    choices = workbench.settings[editor_settings.FORMATTERS]
    choice = {key.lower(): value.strip() for key, value in choices.items()}.get(language.id, "")
    text, revision = document.text(), document.revision
    served = file.servers.current() if file.servers else None
    missing = NoFormatter(
        f"No formatter for {language.name} is installed or set in editor.formatters"
    )

    def by_server(cancel: Cancel) -> str:
        from terax_qt.services.lsp import queries

        try:
            if served:
                return queries.formatted(served, text, indent, cancel)
        except queries.Unsupported:
            pass
        raise TeraxError("No language server formats this file") if choice else missing

    def work(cancel: Cancel) -> list[Edit]:
        if not path or choice.lower() == "none":
            raise (
                missing
                if path
                else NoFormatter(
                    "Save the file first, because its name decides how it is formatted"
                )
            )
        trusts = partial(workbench.trust.covers, host)
        formatter = choice.lower() != "lsp" and find_formatter(
            host, path, language.id, choice, trusts
        )
        if not formatter:
            return edits_between(text, by_server(cancel))
        if formatter.needs_trust_in and not trusts(formatter.needs_trust_in):
            raise Untrusted(formatter.name, formatter.needs_trust_in)
        return edits_between(text, format_text(host, formatter, text, cancel))

    def apply(edits: list[Edit]) -> None:
        if document.revision == revision:
            document.replace_all(edits)
            done()
        else:
            failed(TeraxError("The text changed while it was being formatted."))

    workbench.tasks.run(work, apply, failed, owner=buffer)


def _ask_trust(file: OpenFile, error: Untrusted) -> None:
    def again() -> None:
        if file.views:
            format_now(file)

    ask_trust(file.workbench, file.buffer.host, error.folder, str(error), again)


def _apply_editorconfig(buffer: Buffer) -> None:
    document, wanted = buffer.document, buffer.conventions
    with document.undo_group():
        if wanted.trim_trailing_space and document.length() <= MAX_BYTES:
            found = _TRAILING_SPACE.finditer(document.data())
            document.replace_all([(*each.span(), "") for each in found])
        end = document.length()
        if wanted.final_newline and end and document.data(end - 1) not in b"\r\n":
            document.replace(end, end, buffer.ending)
