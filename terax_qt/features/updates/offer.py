"""From the news of a release to the system's installer, one click at each step."""

from __future__ import annotations

import logging
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QProgressBar

from terax_qt import __version__
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError, describe
from terax_qt.core.schema import updates as update_settings
from terax_qt.ui.dialogs import Dialog
from terax_qt.ui.workbench import Workbench

if TYPE_CHECKING:
    from terax_qt.services.updates import Asset

# These have no installer to hand over to.
_SELF_CONTAINED = ("tar", "appimage")
log = logging.getLogger(__name__)


def look_for_update(workbench: Workbench, asked: bool) -> None:
    """Check for a new version. If the user did not ask, speak only when there is one."""
    chosen_feed = workbench.settings[update_settings.FEED]

    def look(cancel: Cancel) -> tuple[str, str | None, Asset | None]:
        from terax_qt.services import updates

        build = updates.this_build()
        if not (feed := chosen_feed or build.feed):
            raise TeraxError(f"This copy has no release feed. Set {update_settings.FEED.key}.")
        release = updates.newer_release(feed, cancel)
        return (
            (feed, release.version, release.asset_for(build.package))
            if release
            else (feed, None, None)
        )

    def tell(found: tuple[str, str | None, Asset | None]) -> None:
        feed, version, asset = found
        if version and asset:
            download = partial(_download, workbench, feed, asset)
            workbench.toast(f"Terax Qt {version} is available.", action=("Download", download))
        elif version:
            workbench.toast(
                f"Terax Qt {version} is available. Update it the same way that you installed it."
            )
        elif asked:
            workbench.toast(f"Terax Qt {__version__} is the latest release.", "success")

    def failed(error: Exception) -> None:
        log.info("The update check failed: %s", describe(error))
        if asked:
            workbench.report(error)

    workbench.tasks.run(look, tell, failed)


def _download(workbench: Workbench, feed: str, asset: Asset) -> None:
    from terax_qt.services import updates

    bar = QProgressBar()
    dialog = Dialog(workbench.window, "Downloading the update", asset.name, (), bar)
    dialog.buttons["Cancel"].set_label("Cancel")

    def progress(percent: int) -> None:
        workbench.tasks.post(partial(bar.setValue, percent), bar)

    def done(path: Path) -> None:
        dialog.accept()
        standalone = asset.package in _SELF_CONTAINED
        hand_over = partial(_hand_over, workbench, path.parent if standalone else path)
        action = ("Show" if standalone else "Install", hand_over)
        workbench.toast(f"{asset.name} is downloaded and matches its checksum.", "success", action)

    def failed(error: Exception) -> None:
        dialog.accept()
        workbench.report(error)

    work = partial(updates.download, feed, asset, on_progress=progress)
    workbench.tasks.run(work, done, failed, owner=dialog)


def _hand_over(workbench: Workbench, path: Path) -> None:
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
        workbench.toast(f"No program could open {path}. Install it manually.", "warning")
