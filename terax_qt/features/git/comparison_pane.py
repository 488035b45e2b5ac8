"""What both of git's tabs do with a file's two sides."""

from terax_qt.services.git.compare import Comparison
from terax_qt.services.git.names import printable
from terax_qt.ui.diff.pane import DiffPane


class ComparisonPane(DiffPane):
    """The base of git's tabs that show a file's diff."""

    def show_comparison(self, comparison: Comparison, keep_place: bool = False) -> None:
        name, diff = printable(comparison.change.name), comparison.diff
        notes = [printable(note) for note in comparison.notes]
        if diff and (diff.hunks or (comparison.change.group == "conflicted" and diff.new)):
            self.describe(name, diff, notes)
            self.view.show_diff(diff, name, keep_place)
        else:
            self.describe(name, None)
            title = (
                notes.pop() if notes else "No line changed" if diff and diff.new else "Empty file"
            )
            self.view.show_notice(title, ". ".join(notes))
