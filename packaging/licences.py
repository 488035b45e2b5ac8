"""One file with the licence of everything that the frozen app holds."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from project import BUILD, ROOT

PREFACE = """\
Terax Qt is under the Apache License 2.0, and includes the software below.

Qt and PySide6 are used under the GNU LGPL version 3, as unmodified shared libraries that you may
replace. That licence stands under "pyte" below, and supplements the GNU GPL version 3:
https://www.gnu.org/licenses/gpl-3.0.html. Their source is at https://download.qt.io. Qt includes
Chromium, FFmpeg and other works, whose licences are at
https://doc.qt.io/qt-6/licenses-used-in-qt.html.

The icon fonts are Phosphor (MIT), Codicons by Microsoft (CC BY 4.0) and Material Design Icons by
Pictogrammers (Apache 2.0).
"""


def text():
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    python = next(file for folder in folders for file in folder.glob("LICENSE*.txt"))
    sections = {
        "Terax Qt": (ROOT / "LICENSE").read_text(encoding="utf-8"),
        f"Python {sys.version.split()[0]}": python.read_text(encoding="utf-8"),
    }
    for distribution in sorted(
        _dependencies("terax-qt", {}).values(), key=lambda each: each.name.lower()
    ):
        if distribution.name != "terax-qt":
            sections[f"{distribution.name} {distribution.version}"] = _licence(distribution)
    sections["PyInstaller's launcher"] = _licence(metadata.distribution("pyinstaller"))
    if (gpl := Path("/usr/share/common-licenses/GPL-3")).exists():
        sections["The GNU GPL version 3"] = gpl.read_text()
    sections |= _debian_copyrights()
    return PREFACE + "".join(f"\n{'=' * 80}\n{name}\n\n{body}\n" for name, body in sections.items())


def _dependencies(name, found, extras=()):
    distribution = metadata.distribution(name)
    if distribution.name not in found or extras:
        found[distribution.name] = distribution
        for need in map(Requirement, distribution.requires or ()):
            if not need.marker or any(
                need.marker.evaluate({"extra": each}) for each in ("", *extras)
            ):
                _dependencies(need.name, found, need.extras)
    return found


def _licence(distribution):
    named = re.compile(r"\.dist-info/(.*/)?(licen[cs]e|copying|notice)", re.IGNORECASE)
    files = [file.locate() for file in distribution.files or () if named.search(file.as_posix())]
    texts = [Path(file).read_text(encoding="utf-8", errors="replace") for file in files]
    about = distribution.metadata
    classifiers = [each for each in about.get_all("Classifier", []) if each.startswith("License")]
    return "\n".join(
        texts or [about.get("License-Expression") or about.get("License") or "", *classifiers]
    )


def _debian_copyrights():
    """Of the system libraries that were copied in."""
    if not shutil.which("dpkg-query"):
        return {}
    sources = (BUILD / "bundled.txt").read_text().splitlines()
    patterns = [f"*/{Path(each).name}" for each in sources if each.startswith(("/lib", "/usr/lib"))]
    owners = subprocess.run(["dpkg-query", "-S", *patterns], capture_output=True, text=True).stdout
    files = {line.split(":")[0] for line in owners.splitlines()}
    paths = {name: Path("/usr/share/doc", name, "copyright") for name in sorted(files)}
    return {name: path.read_text(errors="replace") for name, path in paths.items() if path.exists()}
