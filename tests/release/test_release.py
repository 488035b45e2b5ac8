"""The release scripts, on a stand-in for the frozen app. `packaging/smoke.py` tests a real one."""

import hashlib
import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import msgspec
import pytest

from terax_qt import __version__
from terax_qt.services import updates

ROOT = Path(__file__).parents[2]


def output(*argv, **options):
    done = subprocess.run(argv, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def packager(tmp_path):
    """Runs Python among the packaging modules, with `build/` and `dist/` under `tmp_path`."""
    (app := tmp_path / "dist/terax-qt/_internal").mkdir(parents=True)
    (tmp_path / "build").mkdir()
    (app.parent / "terax-qt").write_text('#!/bin/sh\necho "started with $1"\n')
    (app.parent / "terax-qt").chmod(0o755)
    (app / "library").write_text("library")
    setup = (
        f"import sys, pathlib; sys.path += [{str(ROOT / 'scripts')!r}]; import project as p;"
        f"top = pathlib.Path({str(tmp_path)!r}); p.BUILD, p.DIST = top / 'build', top / 'dist';"
        "p.APP = p.DIST / 'terax-qt'; import icons; icons.draw();"
    )
    return lambda code: output(sys.executable, "-c", setup + code, cwd=ROOT / "packaging")


def test_the_workflows_pass_actionlint():
    assert output("actionlint", *(ROOT / ".github/workflows").glob("*.yml"), cwd=ROOT) == ""


def test_the_windows_installer_compiles_without_a_warning(packager, tmp_path):
    packager("import windows; windows.exe(p.package_path('exe'))")
    [installer] = tmp_path.glob("dist/*-setup.exe")
    assert installer.read_bytes().startswith(b"MZ")


def test_the_linux_packages_install_and_the_app_reads_their_feed(packager, tmp_path, home):
    packager(
        "import linux, feed; linux.deb(p.package_path('deb')); linux.tar(p.package_path('tar'));"
        "feed.write(p.DIST)"
    )
    release = msgspec.json.decode((tmp_path / "dist/feed.json").read_bytes(), type=updates.Release)
    deb, tar = (tmp_path / "dist" / release.asset_for(kind).name for kind in ("deb", "tar"))
    assert release.version == __version__
    assert release.asset_for("deb").sha256 == hashlib.sha256(deb.read_bytes()).hexdigest()
    output("sha256sum", "--check", "SHA256SUMS", cwd=tmp_path / "dist")

    output("dpkg-deb", "--extract", deb, tmp_path / "root")
    assert output(tmp_path / "root/usr/bin/terax-qt", "x") == "started with x\n"
    assert (tmp_path / "root/usr/share/icons/hicolor/256x256/apps/terax-qt.png").exists()

    output("tar", "-xf", tar, "-C", tmp_path)
    (kept := home / ".local/share/terax-qt/chats").parent.mkdir(parents=True)
    kept.touch()
    output(tmp_path / "terax-qt/install.sh")
    assert output(home / ".local/bin/terax-qt", "y") == "started with y\n"
    output("desktop-file-validate", home / ".local/share/applications/terax-qt.desktop")
    output(home / ".local/lib/terax-qt/install.sh", "--uninstall")
    assert [Path(top, name) for top, _, names in os.walk(home) for name in names] == [kept]


def test_the_pyinstaller_function_that_we_replace_is_still_what_loads_qt():
    """When this fails, look at what `packaging/defer_qt.py` has to do now."""
    files = {it.name: it for it in metadata.files("pyinstaller") if "rth" in str(it)}
    assert ".create_embedded_qt_conf(" in files["pyi_rth_pyside6.py"].read_text()
    assert "\ndef create_embedded_qt_conf(" in files["qt.py"].read_text()
