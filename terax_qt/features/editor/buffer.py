"""The model of an open file: its text, and what is known of it on disk. It knows no pane."""

from functools import partial
from typing import Literal

from PySide6.QtCore import QObject, QSignalBlocker, Signal

from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import editor as editor_settings
from terax_qt.hosts.base import Host
from terax_qt.services.files import UTF_8, Encoding
from terax_qt.services.files.backups import Backups
from terax_qt.services.files.conventions import Conventions, Indent
from terax_qt.services.files.languages import Language
from terax_qt.services.files.long_lines import BrokenLines
from terax_qt.services.files.open_file import Opened, Version, open_file
from terax_qt.ui.code.document import END_OF_LINE, CodeDocument
from terax_qt.ui.shared_services import SharedServices

LOAD_STEP_BYTES = 4 << 20  # between two turns of the event loop
Conflict = Literal["", "changed", "deleted"]


class Buffer(QObject):
    """A file's text and state, shared by every pane that shows it."""

    moved = Signal()  # it has another path
    loaded = Signal()
    changed = Signal()  # anything but the text

    def __init__(
        self, services: SharedServices, backups: Backups, host: Host, path: str | None, name: str
    ) -> None:
        """`name` is the path, or an id for a buffer that has never been saved."""
        super().__init__(services)
        self.services, self.host, self.path, self.name = services, host, path, name
        self.real_path = path
        self.document = CodeDocument()
        self.document.setReadOnly(True)
        self.ready = False
        self.failure: Exception | None = None  # why it could not be opened
        self.version = Version()
        self.encoding = UTF_8  # of the next save
        self.chosen_encoding: str | None = None  # by the user, so never guessed again
        self.conventions = Conventions(self.default_indent())
        self.ending, self.mixed_endings = "\n", False
        self.conflict: Conflict = ""
        self.recovered = False
        self.breaks_long_lines = True
        self.saving = False
        self.save_error: Exception | None = None
        self._differs = False  # from the disk, in a way that the undo history does not show
        self.backups = backups
        self.document.savePointChanged.connect(self.changed)
        self.load()

    @property
    def title(self) -> str:
        return self.host.paths.basename(self.path) if self.path else "Untitled"

    @property
    def modified(self) -> bool:
        return self.ready and (self._differs or self.document.modify())

    @property
    def backup_lane(self) -> tuple[str, str, str]:
        return "backup", self.host.name, self.name

    def require_savable(self) -> None:
        if not self.ready:
            raise TeraxError(f"{self.title} is not open, so there is nothing to save")
        if self.document.broken:
            raise TeraxError(
                f"{self.title} is read-only because it has very long lines. Choose “Edit anyway”"
            )
        if self.version.lossy:
            raise TeraxError(
                f"{self.title} is not valid {self.version.encoding.label}, so saving would "
                "destroy the bytes that could not be read. Reopen it in another encoding"
            )

    def default_indent(self) -> Indent:
        settings = self.services.settings
        size = settings[editor_settings.INDENT_SIZE]
        return Indent(settings[editor_settings.INDENT_WITH_TABS], size, size)

    def load(self) -> None:
        self.failure = None
        work = partial(
            open_file, self.host, self.path, self.name, self.default_indent(), self.backups
        )
        # In the backups' lane, so that it sees what closing this file just left or removed.
        self.services.tasks.run(
            lambda _: work(), self._fill, self._fail, owner=self, lane=self.backup_lane
        )
        self.changed.emit()

    def show_whole(self, data: bytes, broken: BrokenLines | None) -> None:
        """Take a text whose lines were broken until now, or are from now on. Undo starts afresh."""
        document = self.document
        with document.unrecorded():
            document.clearAll()
            document.broken = broken
            document.append(broken.shown if broken else data)
        document.emptyUndoBuffer()
        document.setReadOnly(self.version.lossy or bool(broken))
        document.set_language(document.language)
        self.mark(differs=False)

    def join_long_lines(self) -> None:
        if broken := self.document.broken:
            self.breaks_long_lines = False
            self.show_whole(broken.stored, None)

    def mark(self, *, differs: bool) -> None:
        """Note the text that is being saved. Whether the buffer is modified is measured from it."""
        self._differs = differs
        self.document.setSavePoint()
        self.changed.emit()

    def mark_written(self, version: Version) -> None:
        """The text that was last marked is on disk now."""
        self._differs = self.encoding != version.encoding
        self.version, self.conflict, self.recovered = version, "", False
        self.changed.emit()

    def set_language(self, language: Language) -> None:
        self.document.set_language(language)
        self.changed.emit()

    def set_indent(self, indent: Indent) -> None:
        self.conventions = self.conventions._replace(indent=indent)
        self.document.setUseTabs(indent.tabs)
        self.document.setIndent(indent.size)
        self.document.setTabWidth(indent.tab_width)
        self.changed.emit()

    def set_encoding(self, encoding: Encoding) -> None:
        self.encoding, self.chosen_encoding = encoding, encoding.name
        self.mark(differs=True)

    def convert_endings(self, ending: str) -> None:
        self.note_endings((ending,))
        self.document.convertEOLs(END_OF_LINE[ending])

    def note_endings(self, used: tuple[str, ...]) -> None:
        native = "\r\n" if self.host.system == "windows" else "\n"
        self.ending = used[0] if used else self.conventions.line_ending or native
        self.mixed_endings = len(used) > 1
        self.document.setEOLMode(END_OF_LINE[self.ending])
        self.changed.emit()

    def move_to(self, path: str, real_path: str) -> None:
        self.path, self.real_path, self.name = path, real_path, path
        if self.conflict == "deleted":
            self.conflict = ""
        self.moved.emit()
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self.failure = error
        self.changed.emit()

    def _fill(self, opened: Opened, start: int = 0) -> None:
        broken = self.document.broken = opened.content.broken
        data, end = broken.shown if broken else opened.content.data, start + LOAD_STEP_BYTES
        with self.document.unrecorded(), self.document.unannounced():
            if not start:
                self.document.allocate(len(data) + 65536)
            self.document.append(data[start:end])
        if end < len(data):
            self.services.tasks.run(lambda _: None, lambda _: self._fill(opened, end), owner=self)
        else:
            self._finish(opened)

    def _finish(self, opened: Opened) -> None:
        self.version, self.conventions = opened.content.version, opened.conventions
        self.real_path, self.recovered = opened.real_path, opened.recovered
        known = self.version.digest or opened.recovered
        self.encoding = self.version.encoding if known else self.conventions.encoding
        self.document.setReadOnly(self.version.lossy or bool(self.document.broken))
        self.document.set_language(opened.language)
        with QSignalBlocker(self):  # each would redraw the tab and the status bar
            self.set_indent(self.conventions.indent)
            self.note_endings(opened.content.endings)
            self.ready = True
            self.mark(differs=opened.recovered)
        self.changed.emit()
        self.loaded.emit()
