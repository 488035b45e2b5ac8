"""Records all that a turn changes in the workspace, and takes it back on request.

The record is in the app's own database, so commits, the index and other files stay as they are.
"""

from terax_qt.agent.checkpoints.diffs import FileChange
from terax_qt.agent.checkpoints.recorder import Checkpoints, NoCheckpoints, same_file_state

__all__ = ["Checkpoints", "FileChange", "NoCheckpoints", "same_file_state"]
