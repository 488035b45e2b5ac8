"""The file on disk against the buffer, shown in the editor's place."""

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import describe
from terax_qt.features.editor.buffer import Buffer
from terax_qt.services.diff import Diff
from terax_qt.services.files.open_file import read_content
from terax_qt.ui.diff.view import DiffView
from terax_qt.ui.widgets import Label, Surface, column
from terax_qt.ui.workbench import Workbench

MAX_BYTES = 20 << 20


class Comparison(Surface):
    """Shows how the buffer differs from its file."""

    def __init__(self, buffer: Buffer, workbench: Workbench) -> None:
        self.view = DiffView(workbench)
        legend = Label("− on disk    + in this editor", "muted", "small")
        legend.setContentsMargins(12, 4, 12, 4)
        layout = column(legend)
        layout.addWidget(self.view, 1)
        super().__init__("background", layout)
        self._buffer = buffer
        self.setFocusProxy(self.view)

    def compare(self) -> None:
        buffer = self._buffer
        if buffer.document.length() > MAX_BYTES:
            self.view.show_notice("Too large to compare", f"The limit is {MAX_BYTES >> 20} MB.")
            return
        host, path, text = buffer.host, buffer.path or "", buffer.document.text()

        def work(_: Cancel) -> Diff:
            return Diff(read_content(host, path, buffer.chosen_encoding).data.decode(), text)

        def show(diff: Diff) -> None:
            if diff.hunks:
                self.view.show_diff(diff, buffer.title)
            else:
                self.view.show_notice("The text is the same as on disk")

        def failed(error: Exception) -> None:
            self.view.show_notice("The file on disk cannot be shown", describe(error))

        buffer.services.tasks.run(work, show, failed, owner=self)
