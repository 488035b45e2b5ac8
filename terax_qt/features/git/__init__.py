"""Source control: the changes panel, diffs, history, and git's marks elsewhere in the window."""

from terax_qt.features.git.registration import install

__all__ = ["install"]
