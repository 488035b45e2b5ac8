"""Makes the agent's attachments from panes and pictures."""

import base64
from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QImage

from terax_qt.core.errors import TeraxError
from terax_qt.core.records import Attachment
from terax_qt.ui.model_picture import for_model
from terax_qt.ui.pane import Pane
from terax_qt.ui.shell_pane import ShellPane

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp")


def from_pane(pane: Pane | None) -> Callable[[], Attachment]:
    """Return a blocking function that gives its selection, else its last command or its file."""
    from terax_qt.shell.safety.secret_paths import secret_reason

    if pane is None:
        raise TeraxError("Nothing is open to attach.")
    if pane.private:
        raise TeraxError("A private pane is never shown to the agent.")
    path, text, host = pane.path() or "", pane.selected_text(), pane.host
    label = f"{'Terminal' if isinstance(pane, ShellPane) else pane.title()} selection"

    def selection() -> Attachment:
        if path and (reason := secret_reason(path) or secret_reason(host.resolve(path))):
            raise TeraxError(f"That is from {reason}, which is never sent to a model.")
        return Attachment("selection", label, f"From {path}:\n" * bool(path) + text)

    if text:
        return selection
    if isinstance(pane, ShellPane) and (blocks := pane.blocks(1)):
        command, cwd, exit_code, output = blocks[0]
        state = "still running" if exit_code is None else f"exit code {exit_code}"
        return partial(
            Attachment, "terminal", command, f"$ {command}\n{output}\n[{state}, in {cwd}]"
        )
    if path:
        return partial(Attachment, "file", path)
    raise TeraxError("Select some text to attach first.")


def from_image(image: QImage, label: str) -> Attachment:
    """Make an attachment of a picture. Safe on any thread."""
    if image.isNull():
        raise TeraxError(f"{label} could not be read as an image.")
    kind, data = for_model(image)
    url = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    return Attachment("image", label, url)
