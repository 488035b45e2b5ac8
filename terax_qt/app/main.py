"""The life of the window's process, from Qt's start to the last shell's end."""

import os
import subprocess
import sys
from collections.abc import Callable

from PySide6.QtCore import QLockFile, Qt
from PySide6.QtWidgets import QApplication

from terax_qt.app import guards
from terax_qt.app.assembly import assemble
from terax_qt.app.control_verbs import ControlVerbs
from terax_qt.app.launch import Launch, start
from terax_qt.app.macos import MacApplication
from terax_qt.core import paths
from terax_qt.core.log import start_logging
from terax_qt.core.settings import Settings
from terax_qt.hosts import control_socket
from terax_qt.hosts.environment import child_environment, set_for_app
from terax_qt.hosts.keeper.client import Keeper
from terax_qt.ui import graphics
from terax_qt.ui.control_server import ControlServer
from terax_qt.ui.keyboard_layouts import AltGrKeys, LatinKeys
from terax_qt.ui.workbench import Workbench

# How long a thread may wait for the interpreter. At the usual 5 ms, painting starves the PTY.
SWITCH_SECONDS = 0.0002
_WITHOUT_GPU = (
    "The app crashed while starting the GPU last time, so it is not using the GPU now. If "
    "that happens again, set terminal.renderer to raster."
)


def run_window(
    launch: Launch,
    settings: Settings,
    keeper: Keeper,
    on_start: Callable[[Workbench], object] | None = None,
) -> int:
    sys.setswitchinterval(SWITCH_SECONDS)
    start_logging()
    application = _start_qt()
    workbench = assemble(settings)
    if isinstance(application, MacApplication):
        application.serve(workbench)
    workbench.window_opened.connect(_set_icon, Qt.ConnectionType.SingleShotConnection)
    guards.report_exceptions(workbench)
    guards.on_termination(workbench, workbench.close_windows)
    workbench.last_window_closed.connect(lambda: workbench.tasks.post(application.quit))
    main_lock = None if launch.separate else _claim_main_instance()
    workbench.keeper = keeper if main_lock else None
    suffix = "" if main_lock else f"-{os.getpid()}"
    workbench.socket_path = launch.listen or control_socket.default_address(suffix)
    server = ControlServer(workbench.socket_path, ControlVerbs(workbench).handle)
    try:
        start(workbench, launch, remembers=main_lock is not None)
        if graphics.crashed_before:
            workbench.toast(_WITHOUT_GPU, "warning")
        guards.collect_on_this_thread(workbench)
        if on_start:
            on_start(workbench)
        application.exec()
    finally:
        graphics.forget_start()
        server.close()
        workbench.close()
        if main_lock:
            main_lock.unlock()
    if workbench.restarts:
        _start_again(launch.overrides)
    return 0


def _start_again(overrides: list[str]) -> None:
    """Start the app as it is now installed, with the same overrides and no paths."""
    from terax_qt.shell.integration.command import own_command

    options = [word for override in overrides for word in ("-o", override)]
    subprocess.Popen([*own_command(), *options], env=child_environment(), start_new_session=True)


def _start_qt() -> QApplication:
    # PySide6 has no fcitx plugin, and fcitx also speaks the ibus protocol.
    if os.environ.get("QT_IM_MODULE", "").startswith("fcitx"):
        set_for_app("QT_IM_MODULE", "ibus")
    graphics.before_application()
    kind = MacApplication if sys.platform == "darwin" else QApplication
    application = kind(["terax-qt", "-style", "Fusion"])
    application.setApplicationName("Terax Qt")
    application.setDesktopFileName("terax-qt")
    application.setQuitOnLastWindowClosed(False)
    if sys.platform == "linux":
        LatinKeys(application)
    elif sys.platform == "win32":
        AltGrKeys(application)
    return application


def _set_icon() -> None:
    from PySide6.QtGui import QIcon

    QApplication.setWindowIcon(QIcon(str(paths.bundled("resources", "icon.svg"))))


def _claim_main_instance() -> QLockFile | None:
    """Try to become the main instance.

    One instance has the usual socket and the stored layout. A lock of a dead one is taken.
    """
    paths.data_dir().mkdir(parents=True, exist_ok=True, mode=0o700)
    lock = QLockFile(str(paths.data_dir() / "main.lock"))
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None
