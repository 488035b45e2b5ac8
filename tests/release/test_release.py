"""The release scripts, on a stand-in for the frozen app. `packaging/smoke.py` tests a real one."""

import base64
import hashlib
import os
import re
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import msgspec
import pytest
from cryptography.hazmat.primitives.serialization import load_der_public_key
from packaging.requirements import Requirement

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
    output("openssl", "genpkey", "-algorithm", "ed25519", "-out", tmp_path / "key.pem")
    said = packager(
        "import linux, feed; linux.deb(p.package_path('deb')); linux.tar(p.package_path('tar'));"
        "feed.write(p.DIST, top / 'key.pem')"
    )
    signed = ((tmp_path / "dist" / name).read_bytes() for name in ("feed.json.sig", "feed.json"))
    load_der_public_key(base64.b64decode(said.split()[-1])).verify(*signed)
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


def test_no_workflow_names_a_retired_runner():
    text = "".join(path.read_text() for path in (ROOT / ".github/workflows").glob("*.yml"))
    assert not re.search(r"macos-1[0-4]\b|ubuntu-2[02]\.04|windows-2019", text)
    assert "image: ubuntu:22.04" in text and "choco install nsis" in text


@pytest.mark.parametrize(("parser_exit_code", "installs"), [(0, True), (1, False)])
def test_the_deb_allows_user_namespaces_where_apparmor_4_runs(
    packager, tmp_path, parser_exit_code, installs
):
    packager("import linux; linux.deb(p.package_path('deb'))")
    output("dpkg-deb", "--raw-extract", *tmp_path.glob("dist/*.deb"), root := tmp_path / "root")
    (parser := tmp_path / "apparmor_parser").write_text(f"#!/bin/sh\nexit {parser_exit_code}")
    parser.chmod(0o755)
    env = {"DPKG_ROOT": str(root), "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    output(root / "DEBIAN/postinst", "configure", env=env)
    profile = root / "etc/apparmor.d/terax-qt"
    assert (profile.exists() and "userns," in profile.read_text()) == installs
    output(root / "DEBIAN/postrm", "remove", env=env)
    assert not profile.exists()


def test_the_frozen_app_gets_the_console_host_beside_its_library(packager, tmp_path):
    (tmp_path / "site/winpty").mkdir(parents=True)
    (tmp_path / "site/winpty/__init__.py").touch()
    listed = packager(
        "sys.path.append(str(top / 'site')); import contents;"
        "contents.collect_data_files = contents.copy_metadata = lambda *_, **__: [];"
        "contents.modules_imported_by_name = list;"
        "print([pathlib.Path(f).name for f, to in contents.package_files() if to == 'winpty'])"
    )
    assert "'conpty.dll', 'OpenConsole.exe'" in listed


@pytest.mark.parametrize(
    ("system", "machine", "engine"),
    [
        ("darwin", "x86_64", "pyghostty"),
        ("darwin", "arm64", "pyghostty"),
        ("win32", "AMD64", "evp"),
    ],
)
def test_each_system_gets_a_native_engine(system, machine, engine):
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    facts = {"sys_platform": system, "platform_machine": machine, "python_version": "3.13"}
    engines = [each for each in map(Requirement, listed) if each.name in ("evp", "pyghostty")]
    assert [each.name for each in engines if each.marker.evaluate(facts)] == [engine]


def test_on_windows_a_python_with_the_fast_engine_is_preferred(tmp_path):
    choose = [sys.executable, "-c", "import environment as e; print(e._python_with_fast_engine())"]
    options = {"cwd": ROOT / "scripts", "env": {"PATH": str(tmp_path)}}
    assert "hundred times slower" in output(*choose, **options)
    (tmp_path / "py").write_text('#!/bin/sh\n[ "$1" = -3.13 ]')
    (tmp_path / "py").chmod(0o755)
    assert output(*choose, **options) == f"{[str(tmp_path / 'py'), '-3.13']}\n"
