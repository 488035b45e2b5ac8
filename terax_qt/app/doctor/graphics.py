"""Starts Qt in a child process, because Qt aborts the process in which it finds no display."""

import json
import os
import sys
from collections.abc import Iterator

from terax_qt.app.doctor.finding import Finding
from terax_qt.core.schema import terminal
from terax_qt.core.settings import Settings
from terax_qt.hosts.base import Host
from terax_qt.hosts.run import run

_SECONDS = 60


def graphics(host: Host, settings: Settings) -> Iterator[Finding]:
    wanted, family = settings[terminal.RENDERER], settings[terminal.FONT_FAMILY]
    argv = [sys.executable, "-P", "-m", __name__, family]
    done = run(host, argv, os.path.abspath(os.sep), timeout=_SECONDS)
    if done.exit_code:
        said = done.stderr.decode(errors="replace").strip().splitlines()
        cause = next((line for line in said if "qt.qpa" in line), "".join(said[-1:]))
        advice = "Run it on a desktop, with the system libraries in docs/install.md."
        yield Finding("problem", f"Qt cannot start: {cause}", advice)
        return
    platform, driver, is_hardware, font = json.loads(done.stdout)
    on_gpu = wanted == "gpu" and driver
    drawn = f"{'gpu' if on_gpu else 'raster'} renderer on {platform}"
    if wanted == "auto" and is_hardware:
        drawn += ", or the GPU where that proves faster"
    detail = f"{drawn}; OpenGL: {driver or 'none that is recent enough'}"
    if wanted == "gpu" and not on_gpu:
        advice = "Install a driver with OpenGL 3.3, or set terminal.renderer to auto."
        yield Finding("warning", detail, advice)
    else:
        yield Finding("ok", detail)
    if family and family.casefold() != font.casefold():
        advice = "Install it, or correct terminal.font_family."
        yield Finding("warning", f"the font {family} is not installed; {font} is used", advice)


def _probe(family: str) -> None:
    from PySide6.QtGui import QFontInfo, QGuiApplication

    from terax_qt.features.terminal.view.renderers import gl_renderer, is_hardware
    from terax_qt.ui import fonts

    application = QGuiApplication(["terax-qt"])
    font = QFontInfo(fonts.monospace(13, family)).family()
    driver = gl_renderer()
    print(json.dumps([application.platformName(), driver, is_hardware(driver), font]))


if __name__ == "__main__":
    _probe(*sys.argv[1:])
