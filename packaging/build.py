"""Freezes the app and makes this system's packages in `dist/`. A stock Python is enough."""

import argparse
import importlib
import json
import os
import shutil
import sys
from pathlib import Path

from project import APP, BUILD, DIST, ROOT, package_path, run

sys.path.append(str(ROOT / "scripts"))
import environment

SYSTEM = importlib.import_module({"darwin": "macos", "win32": "windows"}.get(sys.platform, "linux"))
MAX_INSTALLED_MB, MAX_DOWNLOAD_MB = 550, 200


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", metavar="|".join([*SYSTEM.TOOLS, "none"]))
    parser.add_argument("--feed", default="", metavar="URL", help="the release feed to build in")
    parser.add_argument("--key", default="", help="the feed's public key, as `feed.py` prints it")
    parser.add_argument(
        "--reuse", action="store_true", help="pack the app that is in dist/ already"
    )
    parser.add_argument(
        "--prepared", action="store_true", help="use this Python's packages as they are"
    )
    arguments = parser.parse_args()
    if arguments.feed and not arguments.key:
        parser.error("--feed needs --key, since the app refuses a feed that it cannot check")
    packages = [name for name in arguments.packages or SYSTEM.TOOLS if name != "none"]
    if unknown := set(packages) - set(SYSTEM.TOOLS):
        parser.error(f"this system cannot make {', '.join(unknown)}")
    if sys.platform == "linux" and not arguments.prepared:
        SYSTEM.install_tools(packages)
    for name in packages:
        if arguments.packages and not shutil.which(SYSTEM.TOOLS[name]):
            parser.error(f"{name} needs {SYSTEM.TOOLS[name]}, which is not installed")
    if not arguments.prepared:
        environment.prepare("package")
        return run(environment.PYTHON, __file__, "--prepared", *sys.argv[1:])
    if hasattr(os, "umask"):
        os.umask(0o022)
    if not arguments.reuse:
        freeze()
    for name in packages:
        pack(name, arguments.feed, arguments.key)
    return None


def freeze():
    import icons
    import licences
    import slimming

    environment.step("Freezing the app")
    BUILD.mkdir(exist_ok=True)
    icons.draw()
    options = ["--noconfirm", "--log-level", "WARN", "--distpath", DIST, "--workpath", BUILD]
    run(sys.executable, "-m", "PyInstaller", *options, ROOT / "packaging" / "terax-qt.spec")
    if sys.platform == "linux":
        slimming.slim()
    folder = SYSTEM.BUNDLE / "Contents" / "Resources" if sys.platform == "darwin" else APP
    (folder / "THIRD-PARTY-LICENCES.txt").write_text(licences.text(), encoding="utf-8")
    _report(APP, sum(path.lstat().st_size for path in APP.rglob("*")), MAX_INSTALLED_MB)


def pack(name, feed, key):
    if not shutil.which(SYSTEM.TOOLS[name]):
        return print(f"No {name}: {SYSTEM.TOOLS[name]} is not installed.")
    environment.step(f"Making the {name}")
    inside = (
        SYSTEM.BUNDLE / "Contents" / "Resources" if sys.platform == "darwin" else APP / "_internal"
    )
    stamp = inside / "terax_qt" / "_data" / "resources" / "build.json"
    stamp.write_text(json.dumps({"feed": feed, "package": name, "key": key}))
    getattr(SYSTEM, name)(target := package_path(name))
    # An AppImage is compressed for random access, and so less tightly.
    return _report(target, target.stat().st_size, None if name == "appimage" else MAX_DOWNLOAD_MB)


def _report(path: Path, size, limit_mb):
    print(f"{path.relative_to(ROOT)}: {size / 1e6:.0f} MB", flush=True)
    if limit_mb and size > limit_mb * 1e6:
        # Only Linux's packages have been measured, so only they are held to it.
        (sys.exit if sys.platform == "linux" else print)(f"That is over the {limit_mb} MB limit.")


if __name__ == "__main__":
    with environment.plain_failures():
        main()
